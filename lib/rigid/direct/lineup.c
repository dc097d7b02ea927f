#include "rigid/direct/lineup.h"

#include <string.h>

enum {
    MAX_PACKED_ROWS = 512 /* a pack of larger islands would not fit the cache */
};

/* Islands bounce at times of their own, so they could share little. */
bool p2_can_line_up(const p2_assembly *island) {
    return !island->bouncy && island->rows.count <= MAX_PACKED_ROWS;
}

static size_t count_joint_rows(const p2_assembly *island) {
    size_t count = island->rows.count;
    while (count > 0 && p2_is_of_contact(&island->rows.items[count - 1])) {
        count--;
    }
    return count;
}

static size_t count_joint_coordinates(const p2_assembly *island, size_t joint_rows) {
    const p2_assembly_row *next = island->rows.items + joint_rows;
    return joint_rows < island->rows.count && next->law == P2_LAW_CONTACT
               ? (size_t)next->coordinate
               : island->coordinates.count;
}

static bool are_equal(const p2_int_array *a, const p2_int_array *b) {
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++) {
        equal = a->items[i] == b->items[i];
    }
    return equal;
}

static bool are_alike(const p2_assembly_coordinate *a, const p2_assembly_coordinate *b) {
    bool alike = a->end_count == b->end_count;
    for (int end = 0; alike && end < a->end_count; end += 2) {
        alike = a->bodies[end] == b->bodies[end] && a->bodies[end + 1] == b->bodies[end + 1] &&
                a->terms[end / 2].kind == b->terms[end / 2].kind;
    }
    return alike;
}

static bool have_same_joints(const p2_assembly *a, const p2_assembly *b) {
    size_t rows = count_joint_rows(a);
    size_t coordinates = count_joint_coordinates(a, rows);
    bool same = rows == count_joint_rows(b) && coordinates == count_joint_coordinates(b, rows);
    for (size_t i = 0; same && i < rows; i++) {
        const p2_assembly_row *ours = &a->rows.items[i];
        const p2_assembly_row *theirs = &b->rows.items[i];
        same = ours->law == theirs->law && ours->coordinate == theirs->coordinate &&
               ours->leads_pair == theirs->leads_pair && ours->follows_pair == theirs->follows_pair;
    }
    for (size_t i = 0; same && i < coordinates; i++) {
        same = are_alike(&a->coordinates.items[i], &b->coordinates.items[i]);
    }
    return same;
}

bool p2_lines_up_with(const p2_assembly *island, const p2_assembly *other) {
    return island->dynamic_count == other->dynamic_count &&
           island->bodies.count == other->bodies.count && island->has_loops == other->has_loops &&
           island->opening == other->opening && p2_can_line_up(other) &&
           are_equal(&island->matrix.order, &other->matrix.order) &&
           are_equal(&island->matrix.starts, &other->matrix.starts) &&
           are_equal(&island->matrix.entries, &other->matrix.entries) &&
           have_same_joints(island, other);
}

/* ---- Merging ---- */

enum {
    BODY_BITS = 24,
    FIRST_BODY_SHIFT = 40
};

/* It begins with the contact's first body, by which contacts mostly come in order. */
static uint64_t kind_of(const p2_assembly *island, const p2_assembly_row *row) {
    const p2_assembly_coordinate *coordinate = p2_coordinate_of(island, row);
    bool turned = coordinate->bodies[1] < coordinate->bodies[0];
    uint64_t bodies =
        (uint64_t)coordinate->bodies[turned] << BODY_BITS | coordinate->bodies[!turned];
    return bodies << (FIRST_BODY_SHIFT - BODY_BITS) | coordinate->terms[0].kind << 1 | turned;
}

static p2_lined_row *insert_row(p2_lineup *lineup, size_t place, int model) {
    p2_lined_row *row = &lineup->rows.items[place];
    memmove(row + 1, row, (lineup->rows.count++ - place) * sizeof *row);
    memset(row->own, P2_NONE, sizeof row->own);
    row->model = model;
    return row;
}

static void merge_contacts(p2_lineup *lineup, int lane) {
    const p2_assembly *island = lineup->islands[lane];
    p2_lined_row *rows = lineup->rows.items;
    size_t place = lineup->joint_rows;
    for (size_t i = place; i < island->rows.count && island->rows.items[i].law != P2_LAW_PUSH;
         i++) {
        uint64_t kind = kind_of(island, &island->rows.items[i]);
        while (place < lineup->rows.count && rows[place].kind != kind &&
               rows[place].kind >> FIRST_BODY_SHIFT <= kind >> FIRST_BODY_SHIFT) {
            place++;
        }
        if (place == lineup->rows.count || rows[place].kind != kind) {
            insert_row(lineup, place, lane)->kind = kind;
        }
        rows[place++].own[lane] = (int32_t)i;
    }
}

/* They come last, in the order of the rows that leave their overlaps to them. */
static void merge_pushes(p2_lineup *lineup) {
    int32_t next[P2_WIDEST_PACK];
    bool any = false;
    for (int lane = 0; lane < lineup->count; lane++) {
        const p2_assembly *island = lineup->islands[lane];
        next[lane] = (int32_t)island->rows.count;
        while (island->pushed && island->rows.items[next[lane] - 1].law == P2_LAW_PUSH) {
            next[lane]--;
            any = true;
        }
    }
    for (size_t i = 0, count = lineup->rows.count; any && i < count; i++) {
        const p2_lined_row *row = &lineup->rows.items[i];
        p2_lined_row *push = NULL;
        for (int lane = 0; lane < lineup->count; lane++) {
            if (row->own[lane] != P2_NONE &&
                lineup->islands[lane]->rows.items[row->own[lane]].excused != 0) {
                push = push ? push : insert_row(lineup, lineup->rows.count, lane);
                push->coordinate = row->coordinate;
                push->own[lane] = next[lane]++;
            }
        }
    }
}

bool p2_line_up(p2_lineup *lineup) {
    const p2_assembly *first = lineup->islands[0];
    size_t most = 0;
    for (int lane = 0; lane < lineup->count; lane++) {
        most += lineup->islands[lane]->rows.count;
    }
    if (!p2_array_reserve(&lineup->rows, most)) {
        return false;
    }
    lineup->rows.count = lineup->joint_rows = count_joint_rows(first);
    lineup->coordinate_count = lineup->joint_coordinates =
        count_joint_coordinates(first, lineup->joint_rows);
    for (int32_t i = 0; i < (int32_t)lineup->joint_rows; i++) {
        lineup->rows.items[i] =
            (p2_lined_row){{i, i, i, i, i, i, i, i}, .coordinate = first->rows.items[i].coordinate};
    }
    for (int lane = 0; lane < lineup->count; lane++) {
        merge_contacts(lineup, lane);
    }
    for (size_t i = lineup->joint_rows; i < lineup->rows.count; i++) {
        lineup->rows.items[i].coordinate = (int32_t)lineup->coordinate_count++;
    }
    merge_pushes(lineup);
    return true;
}
