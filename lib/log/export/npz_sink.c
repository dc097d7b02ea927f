/* Writes every table as NumPy arrays: bodies and particles dense, and the others as records. */
#include "base/disk_space.h"
#include "base/name_table.h"
#include "log/bytes.h"
#include "log/export/npz_grid.h"
#include "log/export/npz_table.h"
#include "log/formats.h"

#define FLOAT_NAN UINT64_C(0x7fc00000)
#define DOUBLE_NAN UINT64_C(0x7ff8000000000000)

enum {
    WORD = sizeof(uint64_t)
};

static const p2_grid_layer clock_layers[] = {{"frame", "'<i8'", 0, WORD, 1, UINT64_MAX, true},
                                             {"time", "'<f8'", WORD, WORD, 1, DOUBLE_NAN, true}};
static const p2_grid_layer body_layers[] = {
    {"bodies", "'<f4'", 0, 4, P2_MOTION_COLUMNS, FLOAT_NAN, false},
    {"awake", "'|b1'", 3 * WORD, 1, 1, 0, false}};
static const p2_grid_layer wide_body_layers[] = {
    {"bodies", "'<f8'", 0, WORD, P2_MOTION_COLUMNS, DOUBLE_NAN, false},
    {"awake", "'|b1'", WORD *P2_MOTION_COLUMNS, 1, 1, 0, false}};
static const p2_grid_layer particle_layers[] = {
    {"particles", "'<f4'", 0, 4, 4, FLOAT_NAN, false},
    {"particle_colors", "'<u4'", 2 * WORD, 4, 1, 0, false}};

/* A body's place in the grid goes by its name, which is what runs have in common. */
typedef struct known_body {
    int64_t serial;
    int32_t name;
} known_body;

typedef struct npz_sink {
    p2_sink sink;
    p2_selection selection;
    size_t places[P2_MAX_LOG_TABLES]; /* of this run's tables among the selection's; or SIZE_MAX */
    uint32_t record_tables; /* P2_TABLE_BIT of those that have a place and are not dense */
    p2_table body_table;
    const p2_column *body_columns[P2_MOTION_COLUMNS + 1]; /* in the order of the known table */
    const p2_grid_layer *body_layers;
    p2_grid_axes axes;
    p2_grid clock, bodies, particles;
    P2_ARRAY(p2_npz_table) records; /* one for each of the selection's tables */
    p2_name_table name_places;
    P2_ARRAY(const char *) names;
    P2_ARRAY(known_body) last_bodies; /* of the last sample, to spare the search by name */
    p2_zip_file npz;
} npz_sink;

static bool is_dense(const p2_table_spec *spec) {
    return spec->base == P2_TABLE_BODIES || spec->base == P2_TABLE_PARTICLES;
}

static size_t cell_size_of(const p2_grid_layer layers[2]) {
    return layers[1].offset + layers[1].item_size;
}

/* The place of the sink's own copy among its names; P2_NO_NAME without memory. */
static int32_t intern(npz_sink *out, const char *name) {
    int32_t place = p2_name_table_find(&out->name_places, name);
    if (place != P2_NO_NAME) {
        return place;
    }
    const char *copy = p2_arena_string(&out->selection.arena, name, strlen(name));
    place = (int32_t)out->names.count;
    return copy && p2_array_push(&out->names, copy) &&
                   p2_name_table_set(&out->name_places, copy, place)
               ? place
               : P2_NO_NAME;
}

static bool add_clock(npz_sink *out, const p2_log_state *state, p2_error *error) {
    uint8_t *bytes = p2_grid_add_sample(&out->clock, 1, error);
    if (bytes) {
        bytes = p2_put_le(p2_put_le(bytes, 0, WORD), (uint64_t)state->frame, WORD);
        p2_put_le_double(bytes, state->time);
    }
    return bytes != NULL;
}

static bool enter_body(npz_sink *out, const p2_log_state *state, int64_t serial,
                       known_body *known) {
    *known = (known_body){serial, intern(out, p2_log_name(state, P2_TABLE_PROPERTIES, serial))};
    p2_grid_object *object =
        known->name == P2_NO_NAME ? NULL : p2_grid_enter(&out->bodies, known->name);
    if (object) {
        object->name = out->names.items[known->name];
    }
    return object != NULL;
}

static uint8_t *put_body(const npz_sink *out, uint8_t *bytes, const void *row) {
    if (out->body_table == P2_TABLE_BODIES) {
        _Static_assert(offsetof(p2_log_body, awake) - offsetof(p2_log_body, position) ==
                           P2_MOTION_COLUMNS * sizeof(float),
                       "the floats lie side by side, in the array's order");
        bytes = p2_put_le_words(bytes, (const char *)row + offsetof(p2_log_body, position),
                                P2_MOTION_COLUMNS);
    }
    for (size_t i = 0; out->body_table != P2_TABLE_BODIES && i < P2_MOTION_COLUMNS; i++) {
        bytes = p2_put_le_double(bytes, p2_cell_number(out->body_columns[i], row));
    }
    *bytes = *(const bool *)p2_cell(out->body_columns[P2_MOTION_COLUMNS], row);
    return bytes + 1;
}

static bool add_bodies(npz_sink *out, const p2_log_state *state, p2_error *error) {
    p2_rows rows;
    size_t known_count = out->last_bodies.count;
    if (!p2_select_rows(&out->selection, state, out->body_table, &rows) ||
        !p2_array_resize(&out->last_bodies, rows.count)) {
        return p2_fail_memory(error);
    }
    uint8_t *bytes = p2_grid_add_sample(&out->bodies, rows.count, error);
    known_body *known = out->last_bodies.items;
    const p2_table_spec *spec = p2_spec_of(state->header, out->body_table);
    for (size_t i = 0; bytes && i < rows.count; i++) {
        const void *row = p2_row_at(spec, rows, i);
        if ((i >= known_count || known[i].serial != p2_row_key(row)) &&
            !enter_body(out, state, p2_row_key(row), &known[i])) {
            return p2_fail_memory(error);
        }
        bytes = put_body(out, p2_put_le(bytes, (uint64_t)known[i].name, WORD), row);
    }
    return bytes != NULL;
}

static bool add_particles(npz_sink *out, const p2_log_state *state, p2_error *error) {
    uint8_t *bytes = p2_grid_add_sample(&out->particles, state->all.particles.count, error);
    for (size_t i = 0; bytes && i < state->all.particles.count; i++) {
        const p2_log_particle *particle = &state->all.particles.items[i];
        p2_grid_object *object = p2_grid_enter(&out->particles, particle->particle);
        if (object && !object->name) {
            int32_t name = intern(out, p2_log_name(state, P2_TABLE_GROUPS, particle->group));
            object->name = name == P2_NO_NAME ? NULL : out->names.items[name];
        }
        if (!object || !object->name) {
            return p2_fail_memory(error);
        }
        bytes = p2_put_le(bytes, (uint64_t)particle->particle, WORD);
        bytes = p2_put_le_words(bytes, &particle->position, 2);
        bytes = p2_put_le_words(bytes, &particle->velocity, 2);
        bytes = p2_put_le(bytes, particle->color, sizeof particle->color);
    }
    return bytes != NULL;
}

static bool add_tables(npz_sink *out, const p2_log_header *header, p2_error *error) {
    out->record_tables = 0;
    for (p2_table table = 0; table < p2_table_count(header); table++) {
        out->places[table] = SIZE_MAX;
        if (p2_table_is_shown(header, table) && p2_log_has_table(header, table) &&
            !p2_selection_add_table(&out->selection, p2_spec_of(header, table), &out->places[table],
                                    error)) {
            return false;
        }
        if (out->places[table] != SIZE_MAX && !is_dense(p2_spec_of(header, table))) {
            out->record_tables |= P2_TABLE_BIT(table);
        }
        if (out->records.count < out->selection.tables.count &&
            !p2_array_push(&out->records, (p2_npz_table){0})) {
            return p2_fail_memory(error);
        }
    }
    return true;
}

static bool begin(p2_sink *sink, const p2_log_header *header, p2_error *error) {
    npz_sink *out = (npz_sink *)sink;
    const int64_t *run = out->selection.options.run;
    if (!add_tables(out, header, error)) {
        return false;
    }
    out->body_table = p2_stored_table(header, P2_TABLE_BODIES);
    for (size_t i = 0; i < P2_COUNT_OF(out->body_columns); i++) {
        out->body_columns[i] = p2_find_column(p2_spec_of(header, out->body_table),
                                              p2_table_specs[P2_TABLE_BODIES].columns[i + 1].name);
    }
    const p2_grid_layer *layers =
        out->body_table == P2_TABLE_BODIES ? body_layers : wide_body_layers;
    if (out->body_layers && out->body_layers != layers) {
        return p2_fail(error, "the runs' bodies tables have different columns");
    }
    out->body_layers = layers;
    out->bodies.cell_size = cell_size_of(layers);
    out->last_bodies.count = 0;
    return (p2_selection_begin(&out->selection, header) &&
            p2_array_push(&out->axes.runs, (p2_grid_run){run ? *run : 0, 0})) ||
           p2_fail_memory(error);
}

static bool write_frame(p2_sink *sink, const p2_log_state *state, p2_error *error) {
    npz_sink *out = (npz_sink *)sink;
    p2_selection_advance(&out->selection, state);
    for (uint32_t left = out->record_tables; left != 0; left &= left - 1) {
        p2_table table = (p2_table)__builtin_ctz(left);
        if (p2_candidate_rows(&out->selection, state, table).count > 0 &&
            !p2_npz_table_add(&out->records.items[out->places[table]], &out->selection, state,
                              table, error)) {
            return false;
        }
    }
    out->axes.runs.items[out->axes.runs.count - 1].sample_count += state->sampled;
    return !state->sampled || (add_clock(out, state, error) && add_bodies(out, state, error) &&
                               add_particles(out, state, error));
}

/* The 64-bit numbers that lead the items of an array. */
static bool write_keys(npz_sink *out, const char *name, p2_rows items, size_t item_size,
                       p2_error *error) {
    bool good =
        p2_npz_begin_array(&out->npz, name, "'<i8'", (p2_npy_shape){{items.count}, 1}, error);
    uint8_t *bytes = good ? p2_zip_extend(&out->npz, items.count * WORD, error) : NULL;
    for (size_t i = 0; bytes && i < items.count; i++) {
        bytes =
            p2_put_le(bytes, (uint64_t)p2_row_key((const char *)items.items + i * item_size), WORD);
    }
    return bytes && p2_zip_end_member(&out->npz, error);
}

static bool write_layers(npz_sink *out, p2_grid *grid, const p2_grid_layer layers[2],
                         p2_error *error) {
    return p2_grid_write(grid, &out->axes, &layers[0], &out->npz, error) &&
           p2_grid_write(grid, &out->axes, &layers[1], &out->npz, error);
}

static bool write_numbers(npz_sink *out, size_t place, p2_error *error) {
    p2_table base = out->selection.tables.items[place].base;
    if (base == P2_TABLE_PARTICLES) {
        p2_rows objects = {out->particles.objects.items, out->particles.objects.count};
        return write_layers(out, &out->particles, particle_layers, error) &&
               write_keys(out, "particle_ids", objects, sizeof(p2_grid_object), error);
    }
    return base == P2_TABLE_BODIES
               ? write_layers(out, &out->bodies, out->body_layers, error)
               : base != P2_TABLE_FIXTURES ||
                     p2_npz_table_write_vertices(&out->records.items[place], &out->npz, error);
}

static bool write_groups(npz_sink *out, size_t place, p2_error *error) {
    return out->selection.tables.items[place].base != P2_TABLE_PARTICLES ||
           p2_grid_write_names(&out->particles, "particle_groups", &out->npz, error);
}

static bool write_records(npz_sink *out, size_t place, p2_error *error) {
    const p2_table_spec *spec = &out->selection.tables.items[place];
    return spec->base == P2_TABLE_BODIES || spec->base == P2_TABLE_PARTICLES ||
           p2_npz_table_write(&out->records.items[place], &out->selection, spec, &out->npz, error);
}

/* Padding can make the dense arrays far larger than the logs. */
static bool check_room(const npz_sink *out, p2_error *error) {
    const double headers_of_a_table = 1000;
    double size = p2_grid_size(&out->clock, &out->axes, true) +
                  p2_grid_size(&out->bodies, &out->axes, false) +
                  p2_grid_size(&out->particles, &out->axes, false);
    for (size_t i = 0; i < out->records.count; i++) {
        size += headers_of_a_table + (double)p2_npz_table_size(&out->records.items[i]);
    }
    return p2_check_room(out->selection.options.path, size, out->selection.options.max_size, error);
}

static bool finish(p2_sink *sink, const char *stop_reason, p2_error *error) {
    (void)stop_reason;
    npz_sink *out = (npz_sink *)sink;
    p2_rows runs = {out->axes.runs.items, out->axes.runs.count};
    bool good =
        check_room(out, error) &&
        (!out->axes.has_run_axis || write_keys(out, "run", runs, sizeof(p2_grid_run), error)) &&
        write_layers(out, &out->clock, clock_layers, error);
    /* Numbers, names, then records: cnpy stops at the first text, and aborts at a record. So
     * `body_names` is there even if the log keeps no bodies. */
    for (size_t i = 0; good && i < out->records.count; i++) {
        good = write_numbers(out, i, error);
    }
    good = good && p2_grid_write_names(&out->bodies, "body_names", &out->npz, error);
    for (size_t i = 0; good && i < out->records.count; i++) {
        good = write_groups(out, i, error);
    }
    for (size_t i = 0; good && i < out->records.count; i++) {
        good = write_records(out, i, error);
    }
    return good && p2_zip_commit(&out->npz, error);
}

static void destroy(p2_sink *sink) {
    npz_sink *out = (npz_sink *)sink;
    for (size_t i = 0; i < out->records.count; i++) {
        p2_npz_table_free(&out->records.items[i]);
    }
    p2_array_free(&out->records);
    p2_grid_free(&out->clock);
    p2_grid_free(&out->bodies);
    p2_grid_free(&out->particles);
    p2_array_free(&out->axes.runs);
    p2_array_free(&out->names);
    p2_array_free(&out->last_bodies);
    p2_name_table_free(&out->name_places);
    p2_selection_free(&out->selection);
    p2_zip_free(&out->npz);
    free(out);
}

p2_sink *p2_npz_sink_create(const p2_output_options *options, p2_output_file file) {
    npz_sink *out = malloc(sizeof *out);
    if (!out) {
        return NULL;
    }
    *out = (npz_sink){.sink = {begin, write_frame, NULL, finish, destroy},
                      .selection = {.options = *options},
                      .axes = {.has_run_axis = options->run != NULL},
                      .clock = {.cell_size = cell_size_of(clock_layers)},
                      .particles = {.cell_size = cell_size_of(particle_layers)},
                      .npz = {.file = file}};
    return &out->sink;
}
