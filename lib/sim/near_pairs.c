#include "sim/near_pairs.h"

#include "base/hash.h"
#include "sim/distinct.h"

#include <math.h>
#include <string.h>

/* The list reaches this share of the range beyond it. */
static const double SKIN = 0.25;
/* Cells further out than this are merged, so that their numbers fit. */
static const double LAST_CELL = 0x1p30;

typedef struct cell {
    int32_t column, row;
} cell;

typedef struct p2_gridded_member {
    double x, y;
    cell home;
    int32_t index;
} gridded;

static bool still_serves(const p2_near_pairs *pairs, const p2_field_members sides[2],
                         double slack) {
    for (int side = 0; side < 2; side++) {
        if (pairs->listed[side].count != sides[side].count) {
            return false;
        }
        for (size_t i = 0; i < sides[side].count; i++) {
            const p2_field_member *now = &sides[side].items[i];
            const p2_field_member *then = &pairs->listed[side].items[i];
            double dx = now->x - then->x;
            double dy = now->y - then->y;
            if (now->serial != then->serial || now->pushed != then->pushed ||
                now->on_both_sides != then->on_both_sides ||
                !(dx * dx + dy * dy <= slack * slack)) {
                return false;
            }
        }
    }
    return true;
}

static int32_t cell_number(double position, double size) {
    double number = floor(position / size);
    return (int32_t)(number < LAST_CELL ? (number > -LAST_CELL ? number : -LAST_CELL) : LAST_CELL);
}

static cell cell_of(const p2_field_member *member, double size) {
    return (cell){cell_number(member->x, size), cell_number(member->y, size)};
}

/* The cells of a row have consecutive buckets, which keeps a search in the cache. */
static size_t bucket_of(const p2_near_pairs *pairs, cell home) {
    size_t mask = pairs->bucket_starts.count - 2;
    return (size_t)(p2_hash_scramble((uint64_t)home.row) + (uint64_t)home.column) & mask;
}

/* A counting sort by bucket. */
static bool fill_grid(p2_near_pairs *pairs, const p2_field_members *members, double size) {
    size_t buckets = 4;
    while (buckets < 2 * members->count) {
        buckets *= 2;
    }
    if (!p2_array_resize(&pairs->bucket_starts, buckets + 1) ||
        !p2_array_resize(&pairs->grid, members->count)) {
        return false;
    }
    int32_t *starts = memset(pairs->bucket_starts.items, 0, (buckets + 1) * sizeof *starts);
    for (size_t i = 0; i < members->count; i++) {
        starts[bucket_of(pairs, cell_of(&members->items[i], size))]++;
    }
    for (size_t i = 0; i < buckets; i++) {
        starts[i + 1] += starts[i];
    }
    for (size_t i = members->count; i-- > 0;) {
        const p2_field_member *member = &members->items[i];
        cell home = cell_of(member, size);
        pairs->grid.items[--starts[bucket_of(pairs, home)]] =
            (gridded){member->x, member->y, home, (int32_t)i};
    }
    return true;
}

static bool add_from_cell(p2_near_pairs *pairs, const p2_field_member *member,
                          const p2_field_members *others, cell home, double reach) {
    const int32_t *start = &pairs->bucket_starts.items[bucket_of(pairs, home)];
    for (int32_t i = start[0]; i < start[1]; i++) {
        const gridded *other = &pairs->grid.items[i];
        double dx = other->x - member->x;
        double dy = other->y - member->y;
        if (dx * dx + dy * dy <= reach * reach && other->home.column == home.column &&
            other->home.row == home.row && p2_members_pair(member, &others->items[other->index]) &&
            !p2_array_push(&pairs->partners, other->index)) {
            return false;
        }
    }
    return true;
}

static bool find_pairs(p2_near_pairs *pairs, const p2_field_members sides[2], double reach) {
    pairs->partners.count = 0;
    if (!fill_grid(pairs, &sides[1], reach) || !p2_array_resize(&pairs->ends, sides[0].count)) {
        return false;
    }
    for (size_t i = 0; i < sides[0].count; i++) {
        const p2_field_member *member = &sides[0].items[i];
        cell home = cell_of(member, reach);
        size_t first = pairs->partners.count;
        for (int k = 0; k < 9; k++) {
            cell near = {home.column + k % 3 - 1, home.row + k / 3 - 1};
            if (!add_from_cell(pairs, member, &sides[1], near, reach)) {
                return false;
            }
        }
        pairs->ends.items[i] = pairs->partners.count;
        if (pairs->partners.count > first + 1) {
            p2_sort_numbers(pairs->partners.items + first, pairs->partners.count - first);
        }
    }
    return true;
}

bool p2_near_pairs_update(p2_near_pairs *pairs, const p2_field_members sides[2], double range) {
    /* Two bodies may each come half of the skin nearer; a little less allows for rounding. */
    if (still_serves(pairs, sides, 0.49 * SKIN * range)) {
        return true;
    }
    bool ok = find_pairs(pairs, sides, (1 + SKIN) * range);
    for (int side = 0; side < 2; side++) {
        pairs->listed[side].count = 0;
        for (size_t i = 0; ok && i < sides[side].count; i++) {
            ok = p2_array_push(&pairs->listed[side], sides[side].items[i]);
        }
    }
    return ok;
}

void p2_near_pairs_free(p2_near_pairs *pairs) {
    p2_array_free(&pairs->ends);
    p2_array_free(&pairs->partners);
    p2_array_free(&pairs->listed[0]);
    p2_array_free(&pairs->listed[1]);
    p2_array_free(&pairs->bucket_starts);
    p2_array_free(&pairs->grid);
}
