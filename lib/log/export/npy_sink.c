#include "log/export/npy_sink.h"

#include "log/bytes.h"
#include "log/labels.h"
#include "log/selection.h"

#include <math.h>

#define DERIVED_TABLES (0 P2_LIST_DERIVED_TABLES(P2_OR_TABLE_BIT))

enum {
    WORD = sizeof(uint64_t),
    NO_ROW = -1
};

/* A body, fixture, joint or group of this run, and the rows that define it. */
typedef struct object {
    int64_t serial;
    int32_t first_row, row;
} object;

typedef P2_ARRAY(object) object_list;

/* A table's real columns make one matrix, and each other column is an array of its own. */
typedef struct table_arrays {
    p2_table table;
    const p2_table_spec *spec;
    p2_npy_array *offsets;
    p2_npy_array *frames; /* unless it is sampled */
    p2_npy_array *reals, *columns[P2_MAX_COLUMNS];
    p2_npy_array *vertex_offsets;
    p2_npy_array *nodes; /* if its rows are the edges of a sample's graph */
    uint64_t row_count;  /* in all runs so far */
} table_arrays;

typedef struct npy_sink {
    p2_sink sink;
    p2_selection selection;
    p2_npy_folder *folder;
    p2_npy_array *run_offsets, *frames, *times, *probes, *labels;
    p2_table label_table;
    P2_ARRAY(table_arrays) tables; /* what is referred to comes before what refers to it */

    object_list objects[P2_FORMAT_1_TABLE_COUNT];
    P2_ARRAY(int64_t) nodes; /* the bodies of this sample */
    p2_name_table string_places;
    P2_ARRAY(const char *) strings;
} npy_sink;

/* ---- Laying out a table ---- */

static bool is_written(const p2_column *column) {
    return !(column->flags & P2_COLUMN_UNCOMPARED);
}

static bool add_reals(npy_sink *out, table_arrays *arrays, p2_error *error) {
    const p2_table_spec *spec = arrays->spec;
    const char *names[P2_MAX_COLUMNS];
    size_t count = 0;
    bool wide = false;
    for (const p2_column *column = spec->columns; column < spec->columns + spec->column_count;
         column++) {
        if (p2_column_is_real(column)) {
            names[count++] = column->name;
            wide |= column->type == P2_COLUMN_DOUBLE;
        }
    }
    char name[P2_ERROR_CAPACITY / 4];
    (void)snprintf(name, sizeof name, "%s_columns", spec->name);
    return count == 0 || ((arrays->reals = p2_npy_folder_array(out->folder, wide ? "f8" : "f4",
                                                               count, error, "%s", spec->name)) &&
                          p2_npy_folder_texts(out->folder, name, names, count, error));
}

/* Offsets start with a zero, and each run or sample adds its end. */
static p2_npy_array *add_offsets(npy_sink *out, const char *stem, const char *ending,
                                 p2_error *error) {
    p2_npy_array *array = p2_npy_folder_array(out->folder, "i8", 0, error, "%s%s", stem, ending);
    return array && (array->row_count > 0 || p2_npy_add(array, 0, error)) ? array : NULL;
}

static const char *type_of(const p2_column *column) {
    switch (column->type) {
    case P2_COLUMN_INTEGER:
        return column->size == WORD ? "i8" : "i4";
    case P2_COLUMN_FLAG:
        return "b1";
    case P2_COLUMN_COLOR:
        return "u4";
    case P2_COLUMN_POINTS:
        return "f4";
    default:
        return "i4";
    }
}

static bool add_column(npy_sink *out, table_arrays *arrays, size_t index, p2_error *error) {
    const p2_column *column = &arrays->spec->columns[index];
    bool points = column->type == P2_COLUMN_POINTS;
    p2_npy_array *array = arrays->columns[index] =
        p2_npy_folder_array(out->folder, type_of(column), points ? 2 : 0, error, "%s_%s",
                            arrays->spec->name, column->name);
    if (array && column->type == P2_COLUMN_LABEL) {
        char name[P2_ERROR_CAPACITY / 4];
        (void)snprintf(name, sizeof name, "%s_names", array->name);
        return p2_npy_folder_texts(out->folder, name, column->labels, column->label_count, error);
    }
    return array &&
           (!points || (arrays->vertex_offsets = add_offsets(out, array->name, "_offsets", error)));
}

static bool has_edges(const p2_table_spec *spec) {
    return spec->base == P2_TABLE_JOINTS || spec->base == P2_TABLE_FORCES;
}

static bool add_table(npy_sink *out, const p2_log_header *header, p2_table table, p2_error *error) {
    const p2_table_spec *spec = p2_spec_of(header, table);
    table_arrays arrays = {table, spec, .offsets = add_offsets(out, spec->name, "_offsets", error)};
    bool sampled = p2_table_is_sampled(spec);
    bool good =
        arrays.offsets && add_reals(out, &arrays, error) &&
        (sampled || (arrays.frames = p2_npy_folder_array(out->folder, "i8", 0, error, "%s_frame",
                                                         spec->name))) &&
        (!has_edges(spec) ||
         (arrays.nodes = p2_npy_folder_array(out->folder, "i4", 2, error, "%s_nodes", spec->name)));
    for (size_t i = 0; good && i < spec->column_count; i++) {
        good = p2_column_is_real(&spec->columns[i]) || !is_written(&spec->columns[i]) ||
               add_column(out, &arrays, i, error);
    }
    if (!good) {
        return false;
    }
    if (arrays.offsets->row_count !=
        (sampled ? out->frames->row_count + 1 : out->run_offsets->row_count)) {
        return p2_fail(error, "only some of the runs keep the %s table", spec->name);
    }
    arrays.row_count = arrays.offsets->last_item;
    return p2_array_push(&out->tables, arrays) || p2_fail_memory(error);
}

/* A row for each of `bodies`. The runs of a sweep have one scene, and so the same labels. */
static bool add_label_array(npy_sink *out, const p2_log_header *header, p2_error *error) {
    out->label_table = p2_label_table(header);
    const p2_table_spec *spec =
        out->label_table == P2_NO_TABLE ? NULL : p2_spec_of(header, out->label_table);
    size_t count = spec ? spec->column_count - 1 : 0;
    const char *names[P2_MAX_LABELS];
    for (size_t i = 0; i < count; i++) {
        names[i] = spec->columns[i + 1].name;
    }
    if (out->frames->row_count > 0 && (count > 0) != (out->labels != NULL)) {
        return p2_fail(error, "only some of the runs have labels");
    }
    out->labels = count > 0 ? p2_npy_folder_array(out->folder, "f8", count, error, "labels") : NULL;
    return count == 0 ||
           (out->labels && p2_npy_folder_texts(out->folder, "labels_columns", names, count, error));
}

/* Definitions, then bodies, which are the nodes, then the rest. -1 for one that is left out. */
static int rank_of(const p2_log_header *header, p2_table table) {
    p2_table base = p2_spec_of(header, table)->base;
    if (p2_table_names_objects(base)) {
        return p2_stored_table(header, table) == table ? 0 : -1;
    }
    bool is_kept = p2_table_is_shown(header, table) && p2_log_has_table(header, table);
    if (!is_kept || base == P2_TABLE_PROBES || table == p2_label_table(header) ||
        (base != P2_NO_TABLE && (DERIVED_TABLES & P2_TABLE_BIT(base)))) {
        return -1;
    }
    return base == P2_TABLE_BODIES ? 1 : 2;
}

/* ---- Cells ---- */

static object *find_object(npy_sink *out, p2_table table, int64_t serial, bool adds) {
    static const p2_table_spec spec = {.row_size = sizeof(object)};
    object_list *list = &out->objects[table];
    size_t place =
        p2_rows_search(&spec, (p2_rows){list->items, list->count}, serial, (size_t)serial);
    if (place < list->count && list->items[place].serial == serial) {
        return &list->items[place];
    }
    if (!adds || !p2_array_reserve(list, list->count + 1)) {
        return NULL;
    }
    object *added = &list->items[place];
    memmove(added + 1, added, (list->count++ - place) * sizeof *added);
    *added = (object){serial, NO_ROW, NO_ROW};
    return added;
}

static bool define(npy_sink *out, const table_arrays *arrays, const void *row, p2_error *error) {
    object *defined = find_object(out, arrays->spec->base, p2_row_key(row), true);
    if (!defined) {
        return p2_fail_memory(error);
    }
    defined->row = (int32_t)arrays->row_count;
    defined->first_row = defined->first_row == NO_ROW ? defined->row : defined->first_row;
    return arrays->row_count < INT32_MAX ||
           p2_fail(error, "the %s table has too many rows; choose fewer runs", arrays->spec->name);
}

/* A definition's own key gives its first row, by which it is known for good. */
static int32_t row_of(npy_sink *out, const p2_table_spec *spec, const p2_column *column,
                      const void *row) {
    const object *found =
        p2_table_names_objects(column->target)
            ? find_object(out, column->target, p2_cell_integer(column, row), false)
            : NULL;
    return !found ? NO_ROW : column->target == spec->base ? found->first_row : found->row;
}

static bool add_string(npy_sink *out, p2_npy_array *array, const char *text, p2_error *error) {
    int32_t place = p2_name_table_find(&out->string_places, text);
    if (place == P2_NO_NAME) {
        place = (int32_t)out->strings.count;
        text = p2_arena_string(&out->selection.arena, text, strlen(text));
        if (!text || !p2_array_push(&out->strings, text) ||
            !p2_name_table_set(&out->string_places, text, place)) {
            return p2_fail_memory(error);
        }
    }
    return p2_npy_add(array, (uint64_t)place, error);
}

static bool add_cell(npy_sink *out, const table_arrays *arrays, size_t index, const void *row,
                     p2_error *error) {
    const p2_column *column = &arrays->spec->columns[index];
    p2_npy_array *array = arrays->columns[index];
    if (column->type == P2_COLUMN_POINTS) {
        const p2_shape *shape = p2_cell(column, row);
        uint8_t *bytes = p2_npy_extend(array, shape->vertex_count, error);
        return bytes && p2_put_le_words(bytes, shape->vertices, 2 * shape->vertex_count) &&
               p2_npy_add(arrays->vertex_offsets, array->row_count, error);
    }
    if (column->type >= P2_COLUMN_TEXT) {
        return add_string(out, array, p2_cell_text(column, row), error);
    }
    return p2_npy_add(array,
                      column->type == P2_COLUMN_REFERENCE
                          ? (uint64_t)row_of(out, arrays->spec, column, row)
                          : p2_cell_bits(column, row),
                      error);
}

static uint8_t *put_real(uint8_t *bytes, size_t size, const p2_column *column, const void *row) {
    return size == WORD ? p2_put_le_double(bytes, p2_cell_number(column, row))
                        : p2_put_le(bytes, p2_cell_bits(column, row), sizeof(float));
}

static uint8_t *put_node(const npy_sink *out, uint8_t *bytes, int64_t body) {
    static const p2_table_spec spec = {.row_size = sizeof(int64_t)};
    size_t place = 0;
    bool found = p2_rows_find(&spec, (p2_rows){out->nodes.items, out->nodes.count}, body, &place);
    return p2_put_le(bytes, found ? place - 1 : UINT64_MAX, sizeof(int32_t));
}

static bool add_edge(const npy_sink *out, const table_arrays *arrays, const p2_log_state *state,
                     const void *row, p2_error *error) {
    const p2_table_spec *spec = arrays->spec;
    if (spec->base == P2_TABLE_JOINTS) {
        spec = &p2_table_specs[P2_TABLE_LINKS];
        row = p2_log_find(state, P2_TABLE_LINKS, p2_row_key(row));
    }
    uint8_t *bytes = p2_npy_extend(arrays->nodes, 1, error);
    for (int end = 0; bytes && end < 2; end++) {
        const p2_column *column = p2_find_column(spec, end == 0 ? "body_a" : "body_b");
        bytes = put_node(out, bytes, row && column ? p2_cell_integer(column, row) : P2_NONE);
    }
    return bytes != NULL;
}

static bool add_node(npy_sink *out, const p2_log_state *state, int64_t body, p2_error *error) {
    if (!p2_array_push(&out->nodes, body)) {
        return p2_fail_memory(error);
    }
    if (!out->labels) {
        return true;
    }
    const p2_table_spec *spec = p2_spec_of(state->header, out->label_table);
    const void *row = p2_rows_find(spec, state->all.of[out->label_table], body, &(size_t){0});
    uint8_t *bytes = p2_npy_extend(out->labels, 1, error);
    for (size_t i = 1; bytes && i < spec->column_count; i++) {
        bytes = p2_put_le_double(bytes, row ? p2_cell_number(&spec->columns[i], row) : (double)NAN);
    }
    return bytes != NULL;
}

static bool add_row(npy_sink *out, table_arrays *arrays, const p2_log_state *state, const void *row,
                    p2_error *error) {
    const p2_table_spec *spec = arrays->spec;
    uint8_t *reals = arrays->reals ? p2_npy_extend(arrays->reals, 1, error) : NULL;
    bool good = (reals || !arrays->reals) &&
                (!p2_table_names_objects(spec->base) || define(out, arrays, row, error)) &&
                (!arrays->frames || p2_npy_add(arrays->frames, (uint64_t)state->frame, error)) &&
                (!arrays->nodes || add_edge(out, arrays, state, row, error));
    for (size_t i = 0; good && i < spec->column_count; i++) {
        if (arrays->columns[i]) {
            good = add_cell(out, arrays, i, row, error);
        } else if (reals && p2_column_is_real(&spec->columns[i])) {
            reals = put_real(reals, arrays->reals->item_size, &spec->columns[i], row);
        }
    }
    arrays->row_count++;
    return good && (spec->base != P2_TABLE_BODIES || add_node(out, state, p2_row_key(row), error));
}

/* ---- Frames and runs ---- */

static bool add_rows(npy_sink *out, table_arrays *arrays, const p2_log_state *state,
                     p2_error *error) {
    const p2_table_spec *spec = arrays->spec;
    if (!arrays->frames && !state->sampled) {
        return true;
    }
    /* Every definition is kept, so that what is chosen can refer to what is not. */
    p2_rows rows = p2_candidate_rows(&out->selection, state, arrays->table);
    bool good = rows.count == 0 || p2_table_names_objects(spec->base) ||
                p2_select_rows(&out->selection, state, arrays->table, &rows) ||
                p2_fail_memory(error);
    for (size_t i = 0; good && i < rows.count; i++) {
        good = add_row(out, arrays, state, p2_row_at(spec, rows, i), error);
    }
    return good && (arrays->frames || p2_npy_add(arrays->offsets, arrays->row_count, error));
}

static bool add_probes(npy_sink *out, const p2_log_state *state, p2_error *error) {
    uint8_t *bytes = p2_npy_extend(out->probes, 1, error);
    for (size_t i = 0; bytes && i < out->probes->width; i++) {
        const double *value = state->all.probes.count > 0
                                  ? p2_selected_probe(&out->selection, state->all.probes.items, i)
                                  : NULL;
        bytes = p2_put_le_double(bytes, value ? *value : (double)NAN);
    }
    return bytes != NULL;
}

static bool write_frame(p2_sink *sink, const p2_log_state *state, p2_error *error) {
    npy_sink *out = (npy_sink *)sink;
    p2_selection_advance(&out->selection, state);
    out->nodes.count = 0;
    bool good = true;
    for (size_t i = 0; good && i < out->tables.count; i++) {
        good = add_rows(out, &out->tables.items[i], state, error);
    }
    return good &&
           (!state->sampled || (p2_npy_add(out->frames, (uint64_t)state->frame, error) &&
                                p2_npy_add(out->times, p2_load_bits(&state->time, WORD), error) &&
                                (!out->probes || add_probes(out, state, error))));
}

/* The last run's header is gone by now. */
static bool end_run(npy_sink *out, p2_error *error) {
    bool good = !out->run_offsets || p2_npy_add(out->run_offsets, out->frames->row_count, error);
    for (size_t i = 0; good && i < out->tables.count; i++) {
        const table_arrays *arrays = &out->tables.items[i];
        good = !arrays->frames || p2_npy_add(arrays->offsets, arrays->row_count, error);
    }
    out->tables.count = 0;
    for (size_t i = 0; i < P2_COUNT_OF(out->objects); i++) {
        out->objects[i].count = 0;
    }
    return good;
}

static bool add_common_arrays(npy_sink *out, p2_error *error) {
    p2_npy_folder *folder = out->folder;
    size_t probe_count = out->selection.probe_count;
    return (out->frames = p2_npy_folder_array(folder, "i8", 0, error, "frame")) &&
           (out->times = p2_npy_folder_array(folder, "f8", 0, error, "time")) &&
           (out->run_offsets = add_offsets(out, "run", "_offsets", error)) &&
           (probe_count == 0 ||
            ((out->probes = p2_npy_folder_array(folder, "f8", probe_count, error, "probes")) &&
             p2_npy_folder_texts(folder, "probes_columns", out->selection.probe_names, probe_count,
                                 error)));
}

static bool begin(p2_sink *sink, const p2_log_header *header, p2_error *error) {
    npy_sink *out = (npy_sink *)sink;
    size_t table_count = out->tables.count;
    bool good = end_run(out, error) &&
                (p2_selection_begin(&out->selection, header) || p2_fail_memory(error)) &&
                add_common_arrays(out, error) && add_label_array(out, header, error);
    for (int rank = 0; rank <= 2; rank++) {
        for (p2_table table = 0; good && table < p2_table_count(header); table++) {
            good = rank_of(header, table) != rank || add_table(out, header, table, error);
        }
    }
    return good && (out->tables.count >= table_count ||
                    p2_fail(error, "the runs do not all keep the same tables"));
}

static bool finish(p2_sink *sink, const char *stop_reason, p2_error *error) {
    (void)stop_reason;
    npy_sink *out = (npy_sink *)sink;
    return end_run(out, error) && p2_npy_folder_texts(out->folder, "strings", out->strings.items,
                                                      out->strings.count, error);
}

static void destroy(p2_sink *sink) {
    npy_sink *out = (npy_sink *)sink;
    for (size_t i = 0; i < P2_COUNT_OF(out->objects); i++) {
        p2_array_free(&out->objects[i]);
    }
    p2_array_free(&out->tables);
    p2_array_free(&out->nodes);
    p2_array_free(&out->strings);
    p2_name_table_free(&out->string_places);
    p2_selection_free(&out->selection);
    free(out);
}

p2_sink *p2_npy_sink_create(const p2_output_options *options, p2_npy_folder *folder) {
    npy_sink *out = malloc(sizeof *out);
    if (!out) {
        return NULL;
    }
    *out = (npy_sink){.sink = {begin, write_frame, NULL, finish, destroy},
                      .selection = {.options = *options},
                      .folder = folder};
    return &out->sink;
}
