/* The description of a table, which drives storing, dumping, comparing and reading by name. The
 * values of the enumerations are part of the file format. */
#ifndef P2_LOG_COLUMNS_H
#define P2_LOG_COLUMNS_H

#include "log/tables.h"

#include <assert.h>
#include <string.h>

enum {
    P2_MAX_COLUMNS = 128
};

typedef enum p2_column_type {
    P2_COLUMN_INTEGER,
    P2_COLUMN_FLOAT,
    P2_COLUMN_DOUBLE,
    P2_COLUMN_FLAG,
    P2_COLUMN_COLOR,
    P2_COLUMN_LABEL,     /* an enumeration, shown by its label */
    P2_COLUMN_REFERENCE, /* a serial number in `target`, shown by its name */
    P2_COLUMN_TEXT,      /* from here on, a cell points at its value */
    P2_COLUMN_JSON,
    P2_COLUMN_POINTS /* the vertices of a p2_shape */
} p2_column_type;

/* What a stored value is the difference from. */
typedef enum p2_predictor {
    P2_PREDICT_ZERO,
    P2_PREDICT_ABOVE,  /* the row above, in the same frame */
    P2_PREDICT_KEY,    /* one more than the row above: the serial number, which leads its row */
    P2_PREDICT_LAST,   /* the same object's last value */
    P2_PREDICT_CARRIED /* that, extrapolated by the last and present values of `rate` */
} p2_predictor;

enum {
    P2_COLUMN_HIDDEN = 1,     /* stored and compared, but not dumped; such columns come last */
    P2_COLUMN_ROUNDED = 2,    /* a float, to `log.precision` */
    P2_COLUMN_DISCRETE = 4,   /* can jump at the least change, so a tolerance skips it */
    P2_COLUMN_UNCOMPARED = 8, /* says how the log was kept, not what happened */
    P2_STORED_COLUMN_FLAGS = 15,
    P2_COLUMN_PLOTTABLE = 16, /* as OWNER.name: see quantities.h */
    P2_COLUMN_READABLE = 32   /* likewise, in a scene's expressions */
};

typedef struct p2_column {
    const char *name, *unit;
    size_t offset, size;
    p2_column_type type;
    p2_predictor predictor;
    unsigned flags;
    p2_table target;
    size_t rate;
    const char *const *labels;
    size_t label_count;
} p2_column;

typedef enum p2_table_kind {
    P2_KIND_DEFINITION, /* a row stands until it is replaced or removed */
    P2_KIND_TRACKED,    /* likewise, but it changes only in sampled frames */
    P2_KIND_SAMPLED,    /* a sampled frame has all of its rows */
    P2_KIND_EVENT       /* its rows belong to their frame, and every frame keeps them */
} p2_table_kind;

typedef struct p2_table_spec {
    const char *name;
    p2_table_kind kind;
    size_t row_size; /* a multiple of 8 */
    const p2_column *columns;
    size_t column_count;
    bool timed; /* dumps put `time` after `frame` */
    /* A known table's own number. Of an added one, the known table that gets a converted copy of
     * its rows, or P2_NO_TABLE. */
    p2_table base;
} p2_table_spec;

extern const p2_table_spec p2_table_specs[P2_TABLE_COUNT];

/* Whether references and removals can name its rows. */
static inline bool p2_table_names_objects(p2_table table) {
    return table < P2_FORMAT_1_TABLE_COUNT && p2_table_specs[table].kind == P2_KIND_DEFINITION;
}

static inline bool p2_table_has_key(const p2_table_spec *spec) {
    return spec->kind <= P2_KIND_TRACKED || spec->columns[0].predictor == P2_PREDICT_KEY;
}

/* Whether it has rows only in sampled frames. Those are predicted from the sample before. */
static inline bool p2_table_is_sampled(const p2_table_spec *spec) {
    return spec->kind == P2_KIND_TRACKED || spec->kind == P2_KIND_SAMPLED;
}

static inline bool p2_table_persists(const p2_table_spec *spec) {
    return spec->kind <= P2_KIND_TRACKED;
}

/* The place of its key among its columns, or their count. */
size_t p2_key_column(const p2_table_spec *spec);
/* NULL if it has none of that name. */
const p2_column *p2_find_column(const p2_table_spec *spec, const char *name);
/* Whether a log describes them alike, units aside. */
bool p2_specs_equal(const p2_table_spec *a, const p2_table_spec *b);
/* Likewise, but either may have further labels, as after a release adds a type of joint. */
bool p2_specs_match(const p2_table_spec *a, const p2_table_spec *b);

static inline bool p2_column_is_real(const p2_column *column) {
    return column->type == P2_COLUMN_FLOAT || column->type == P2_COLUMN_DOUBLE;
}

static inline const void *p2_row_at(const p2_table_spec *spec, p2_rows rows, size_t index) {
    return (const char *)rows.items + index * spec->row_size;
}

static inline int64_t p2_row_key(const void *row) {
    return *(const int64_t *)row;
}

static inline const void *p2_cell(const p2_column *column, const void *row) {
    return (const char *)row + column->offset;
}

static inline const char *p2_cell_text(const p2_column *column, const void *row) {
    const char *text = *(const char *const *)p2_cell(column, row);
    return text ? text : "";
}

/* The bits of a field of 1, 4 or 8 bytes, extended with zeros. */
static inline uint64_t p2_load_bits(const void *field, size_t size) {
    uint64_t wide = 0;
    uint32_t narrow = 0;
    if (size == sizeof narrow) {
        memcpy(&narrow, field, sizeof narrow);
        return narrow;
    }
    if (size == sizeof wide) {
        memcpy(&wide, field, sizeof wide);
        return wide;
    }
    return *(const uint8_t *)field;
}

static inline void p2_store_bits(void *field, size_t size, uint64_t bits) {
    uint32_t narrow = (uint32_t)bits;
    if (size == sizeof narrow) {
        memcpy(field, &narrow, sizeof narrow);
    } else if (size == sizeof bits) {
        memcpy(field, &bits, sizeof bits);
    } else {
        *(uint8_t *)field = (uint8_t)bits;
    }
}

static inline uint64_t p2_cell_bits(const p2_column *column, const void *row) {
    return p2_load_bits(p2_cell(column, row), column->size);
}

/* Signed, whatever the size of the field. */
static inline int64_t p2_cell_integer(const p2_column *column, const void *row) {
    uint64_t bits = p2_cell_bits(column, row);
    return column->size == sizeof(uint32_t) ? (int32_t)bits : (int64_t)bits;
}

static inline double p2_cell_number(const p2_column *column, const void *row) {
    assert(column->type < P2_COLUMN_TEXT);
    return column->type == P2_COLUMN_FLOAT    ? (double)*(const float *)p2_cell(column, row)
           : column->type == P2_COLUMN_DOUBLE ? *(const double *)p2_cell(column, row)
                                              : (double)p2_cell_integer(column, row);
}

/* Whether two rows hold the same bits in that column, or in all that have none of those flags. */
bool p2_cells_equal(const p2_column *column, const void *a, const void *b);
bool p2_rows_equal(const p2_table_spec *spec, const void *a, const void *b, unsigned skipped_flags);

/* The place of the first row whose key is not below `key`. */
size_t p2_rows_bisect(const p2_table_spec *spec, p2_rows rows, int64_t key);

/* Likewise, and quick if that place is `guess` or the next. */
static inline size_t p2_rows_search(const p2_table_spec *spec, p2_rows rows, int64_t key,
                                    size_t guess) {
    if (guess < rows.count && p2_row_key(p2_row_at(spec, rows, guess)) == key) {
        return guess;
    }
    return guess < rows.count && guess + 1 < rows.count &&
                   p2_row_key(p2_row_at(spec, rows, guess + 1)) == key
               ? guess + 1
               : p2_rows_bisect(spec, rows, key);
}

/* The row with that key, or NULL. `guess` moves past it, ready for the next higher key. */
static inline const void *p2_rows_find(const p2_table_spec *spec, p2_rows rows, int64_t key,
                                       size_t *guess) {
    *guess = p2_rows_search(spec, rows, key, *guess);
    if (*guess == rows.count || p2_row_key(p2_row_at(spec, rows, *guess)) != key) {
        return NULL;
    }
    return p2_row_at(spec, rows, (*guess)++);
}

/* The same, compiled for the size of a row of `bodies`, the hottest table. */
static inline const p2_log_body *p2_bodies_find(p2_rows bodies, int64_t body, size_t *guess) {
    static const p2_table_spec spec = {.row_size = sizeof(p2_log_body)};
    return p2_rows_find(&spec, bodies, body, guess);
}

#endif
