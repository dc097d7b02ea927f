#include "log/export/npz_grid.h"

#include "log/columns.h"

enum {
    WORD = sizeof(uint64_t)
};

void p2_grid_free(p2_grid *grid) {
    p2_array_free(&grid->objects);
    p2_spool_free(&grid->spool);
}

static size_t find_place(p2_grid *grid, int64_t key) {
    static const p2_table_spec spec = {.row_size = sizeof(p2_grid_object)};
    p2_rows objects = {grid->objects.items, grid->objects.count};
    grid->guess = p2_rows_search(&spec, objects, key, grid->guess) + 1;
    return grid->guess - 1;
}

p2_grid_object *p2_grid_enter(p2_grid *grid, int64_t key) {
    size_t place = find_place(grid, key);
    if (place == grid->objects.count || grid->objects.items[place].key != key) {
        if (!p2_array_reserve(&grid->objects, grid->objects.count + 1)) {
            return NULL;
        }
        p2_grid_object *object = &grid->objects.items[place];
        memmove(object + 1, object, (grid->objects.count++ - place) * sizeof *object);
        *object = (p2_grid_object){key, NULL};
    }
    return &grid->objects.items[place];
}

static void fill(uint8_t *places, size_t size, const p2_grid_layer *layer) {
    p2_put_le(places, layer->filler, layer->item_size);
    for (size_t done = layer->item_size; done < size; done *= 2) {
        memcpy(places + done, places, done < size - done ? done : size - done);
    }
}

/* `size` is the layer's share of a cell. A sample that is not `present` pads a short run. */
__attribute__((always_inline)) static inline bool write_sample(p2_grid *grid,
                                                               const p2_grid_layer *layer,
                                                               size_t size, bool present,
                                                               p2_zip_file *npz, p2_error *error) {
    const size_t place_count = layer->single ? 1 : grid->objects.count;
    const size_t stride = WORD + grid->cell_size;
    const size_t offset = WORD + layer->offset;
    uint8_t *places = p2_zip_extend(npz, place_count * size, error);
    const uint8_t *cells = places && present ? p2_spool_read(&grid->spool, WORD, error) : places;
    size_t count = cells && present ? (size_t)p2_get_le(cells, WORD) : 0;
    cells = count > 0 ? p2_spool_read(&grid->spool, count * stride, error) : cells;
    if (!cells) {
        return false;
    }
    /* Mostly each object is there, and in its own place. */
    const p2_grid_object *objects = layer->single ? NULL : grid->objects.items;
    size_t i = 0;
    for (; i < count && i < place_count &&
           (!objects || objects[i].key == (int64_t)p2_get_le(cells, WORD));
         i++, cells += stride) {
        memcpy(places + i * size, cells + offset, size);
    }
    if (i < place_count) {
        fill(places + i * size, (place_count - i) * size, layer);
    }
    for (; i < count; i++, cells += stride) {
        memcpy(places + find_place(grid, (int64_t)p2_get_le(cells, WORD)) * size, cells + offset,
               size);
    }
    return true;
}

/* A share of a cell is too short to call memcpy for, so the usual sizes are compiled in. */
static bool write_run(p2_grid *grid, const p2_grid_layer *layer, uint64_t sample_count,
                      uint64_t padded_count, p2_zip_file *npz, p2_error *error) {
    const size_t size = layer->item_size * layer->item_count;
    bool good = true;
    for (uint64_t i = 0; good && i < padded_count; i++) {
#define WRITE(bytes) write_sample(grid, layer, bytes, i < sample_count, npz, error)
        good = size == 1    ? WRITE(1)
               : size == 4  ? WRITE(4)
               : size == 16 ? WRITE(16)
               : size == 24 ? WRITE(24)
                            : WRITE(size);
#undef WRITE
    }
    return good;
}

static uint64_t longest_run(const p2_grid_axes *axes) {
    uint64_t longest = 0;
    for (size_t run = 0; run < axes->runs.count; run++) {
        uint64_t length = axes->runs.items[run].sample_count;
        longest = length > longest ? length : longest;
    }
    return longest;
}

double p2_grid_size(const p2_grid *grid, const p2_grid_axes *axes, bool single) {
    return (double)axes->runs.count * (double)longest_run(axes) *
           (double)(grid->cell_size * (single ? 1 : grid->objects.count));
}

bool p2_grid_write(p2_grid *grid, const p2_grid_axes *axes, const p2_grid_layer *layer,
                   p2_zip_file *npz, p2_error *error) {
    uint64_t longest = longest_run(axes);
    p2_npy_shape shape = {{axes->runs.count}, axes->has_run_axis};
    shape.lengths[shape.axis_count++] = longest;
    if (!layer->single) {
        shape.lengths[shape.axis_count++] = grid->objects.count;
    }
    if (layer->item_count > 1) {
        shape.lengths[shape.axis_count++] = layer->item_count;
    }
    bool good = p2_spool_rewind(&grid->spool, error) &&
                p2_npz_begin_array(npz, layer->name, layer->type, shape, error);
    bool has_places = layer->single || grid->objects.count > 0;
    for (size_t run = 0; good && has_places && run < axes->runs.count; run++) {
        good = write_run(grid, layer, axes->runs.items[run].sample_count, longest, npz, error);
    }
    return good && p2_zip_end_member(npz, error);
}

static const char *name_at(const void *objects, size_t index) {
    return ((const p2_grid_object *)objects)[index].name;
}

bool p2_grid_write_names(const p2_grid *grid, const char *name, p2_zip_file *npz, p2_error *error) {
    return p2_npz_add_texts(npz, name, grid->objects.items, grid->objects.count, name_at, error);
}
