/* Dense NumPy arrays: a place for every object at every sample of every run, filled where the
 * object does not exist. The samples wait in a spool until all the objects are known. */
#ifndef P2_LOG_EXPORT_NPZ_GRID_H
#define P2_LOG_EXPORT_NPZ_GRID_H

#include "log/bytes.h"
#include "log/export/npz_file.h"
#include "log/export/spool.h"

typedef struct p2_grid_run {
    int64_t number;
    uint64_t sample_count;
} p2_grid_run;

typedef struct p2_grid_axes {
    bool has_run_axis;
    P2_ARRAY(p2_grid_run) runs;
} p2_grid_axes;

typedef struct p2_grid_object {
    int64_t key;
    const char *name;
} p2_grid_object;

/* Zeroed but for its cell size, it is empty and valid. */
typedef struct p2_grid {
    size_t cell_size;
    P2_ARRAY(p2_grid_object) objects; /* in order of key */
    size_t guess;
    p2_spool spool;
} p2_grid;

/* One array: a part of every cell, made of `item_count` numbers. */
typedef struct p2_grid_layer {
    const char *name, *type;
    size_t offset, item_size, item_count; /* with one item, there is no axis for them */
    uint64_t filler;                      /* the bits of an item that is absent */
    bool single;                          /* the grid has one object, which needs no axis */
} p2_grid_layer;

void p2_grid_free(p2_grid *grid);

/* Room for a sample: for each object its key, in 8 bytes, and its cell. Or NULL. */
static inline uint8_t *p2_grid_add_sample(p2_grid *grid, size_t object_count, p2_error *error) {
    const size_t word = sizeof(uint64_t);
    uint8_t *bytes =
        p2_spool_extend(&grid->spool, word + object_count * (word + grid->cell_size), error);
    grid->guess = 0;
    return bytes ? p2_put_le(bytes, object_count, word) : NULL;
}

/* Finds or adds the object, as must be done for every key in a sample. A new object's name is NULL.
 * NULL without memory. */
p2_grid_object *p2_grid_enter(p2_grid *grid, int64_t key);

/* In bytes, of all its layers. `single` is as theirs. */
double p2_grid_size(const p2_grid *grid, const p2_grid_axes *axes, bool single);
bool p2_grid_write(p2_grid *grid, const p2_grid_axes *axes, const p2_grid_layer *layer,
                   p2_zip_file *npz, p2_error *error);
bool p2_grid_write_names(const p2_grid *grid, const char *name, p2_zip_file *npz, p2_error *error);

#endif
