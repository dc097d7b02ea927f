#include "particles/nearby_parts.h"

#include "particles/cells.h"

enum {
    MOST_TILE_SHIFT = 26 /* a tile is at most 2^this rows high, a small part of the grid */
};

/* Particles with more room each than a square of this many ranges are searched for by tiles. */
static const double SPARSE_SPACING = 16;
/* A box no wider than this many margins is searched whole, however few particles it has. */
static const double LEAST_SPARSE_MARGINS = 4;
/* The least side of a tile. */
static const float TILE_RANGES = 256;

static bool add_parts_in(p2_world *world, p2_surroundings *around, p2_bounds box) {
    if (!p2_world_find_parts(world, box, &around->found)) {
        return false;
    }
    for (size_t i = 0; i < around->found.count; i++) {
        if (!around->found.items[i].material->sensor &&
            !p2_array_push(&around->parts, around->found.items[i])) {
            return false;
        }
    }
    return true;
}

static float cell_edge(int32_t cell, double cells_per_length) {
    return (float)((cell - P2_CELL_OF_ORIGIN) / cells_per_length);
}

static p2_bounds system_bounds(const p2_system *system) {
    p2_cell_box box = p2_no_cells();
    for (size_t i = 0; i < p2_chunk_count(system); i++) {
        box = p2_cells_union(box, system->chunks.items[i].cells);
    }
    double rows = p2_rows_per_length(system->range);
    double columns = rows * P2_CELLS_PER_RANGE;
    return (p2_bounds){
        {cell_edge(box.low_column, columns), cell_edge(box.low_row, rows)},
        {cell_edge(box.high_column + 1, columns), cell_edge(box.high_row + 1, rows)}};
}

static int compare_tiles(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first;
    uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* Lists the squares of 2^shift rows that hold particles, in order and perhaps with repeats. */
static bool list_tiles(p2_surroundings *around, const p2_system *system, int shift) {
    enum {
        REMEMBERED = 64
    };
    uint64_t recent[REMEMBERED] = {0};
    around->tiles.count = 0;
    for (int32_t i = 0; i < system->count; i++) {
        uint32_t row = (uint32_t)system->derived.unsorted_row[i] >> shift;
        uint32_t column =
            (uint32_t)system->derived.unsorted_column[i] / P2_CELLS_PER_RANGE >> shift;
        uint64_t tile = (uint64_t)row << 32 | column;
        if (recent[column % REMEMBERED] != tile + 1) {
            recent[column % REMEMBERED] = tile + 1;
            if (!p2_array_push(&around->tiles, tile)) {
                return false;
            }
        }
    }
    qsort(around->tiles.items, around->tiles.count, sizeof(uint64_t), compare_tiles);
    return true;
}

/* One box around scattered particles would bring in every part between them. */
static bool add_parts_by_tiles(p2_world *world, p2_system *system, float margin) {
    p2_surroundings *around = &system->surroundings;
    int shift = 0;
    while (shift < MOST_TILE_SHIFT &&
           (float)(1 << shift) < p2_max(TILE_RANGES, 2 * margin / system->range)) {
        shift++;
    }
    if (!list_tiles(around, system, shift)) {
        return false;
    }
    double rows = p2_rows_per_length(system->range);
    double size = (1 << shift) / rows;
    for (size_t i = 0; i < around->tiles.count; i++) {
        uint64_t tile = around->tiles.items[i];
        if (i > 0 && tile == around->tiles.items[i - 1]) {
            continue;
        }
        double x =
            (double)(tile & UINT32_MAX) * size - P2_CELL_OF_ORIGIN / P2_CELLS_PER_RANGE / rows;
        double y = (double)(tile >> 32) * size - P2_CELL_OF_ORIGIN / rows;
        p2_bounds box = {{(float)x, (float)y}, {(float)(x + size), (float)(y + size)}};
        if (!add_parts_in(world, around, p2_bounds_widen(box, margin))) {
            return false;
        }
    }
    return true;
}

static int compare_parts(const void *first, const void *second) {
    const p2_part_view *a = first;
    const p2_part_view *b = second;
    return a->fixture != b->fixture ? (a->fixture > b->fixture) - (a->fixture < b->fixture)
                                    : (a->number > b->number) - (a->number < b->number);
}

static void drop_repeated_parts(p2_part_view_array *parts) {
    bool ascending = true;
    for (size_t i = 1; i < parts->count && ascending; i++) {
        ascending = compare_parts(&parts->items[i - 1], &parts->items[i]) < 0;
    }
    if (ascending) {
        return;
    }
    qsort(parts->items, parts->count, sizeof *parts->items, compare_parts);
    size_t kept = 1;
    for (size_t i = 1; i < parts->count; i++) {
        if (compare_parts(&parts->items[kept - 1], &parts->items[i]) != 0) {
            parts->items[kept++] = parts->items[i];
        }
    }
    parts->count = kept;
}

bool p2_find_nearby_parts(p2_world *world, p2_system *system, float margin) {
    p2_surroundings *around = &system->surroundings;
    around->parts.count = 0;
    if (system->count == 0) {
        return true;
    }
    p2_bounds box = around->bounds = system_bounds(system);
    double area =
        ((double)box.high.x - box.low.x + margin) * ((double)box.high.y - box.low.y + margin);
    double spacing = SPARSE_SPACING * system->range;
    bool sparse = area > spacing * spacing * system->count +
                             LEAST_SPARSE_MARGINS * LEAST_SPARSE_MARGINS * margin * margin;
    if (!(sparse ? add_parts_by_tiles(world, system, margin)
                 : add_parts_in(world, around, p2_bounds_widen(box, margin)))) {
        return false;
    }
    drop_repeated_parts(&around->parts);
    return true;
}
