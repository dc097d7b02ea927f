/* Writes every table as NumPy arrays: bodies and particles dense, and the others as records. */
#include "base/name_table.h"
#include "log/bytes.h"
#include "log/export/npz_grid.h"
#include "log/export/npz_table.h"
#include "log/formats.h"

#define FLOAT_NAN UINT64_C(0x7fc00000)
#define DOUBLE_NAN UINT64_C(0x7ff8000000000000)

enum {
    WORD = sizeof(uint64_t),
    BODY_FLOATS = 6
};

_Static_assert(offsetof(p2_log_motion, awake) - offsetof(p2_log_motion, position) ==
                   BODY_FLOATS * sizeof(float),
               "a motion's floats lie side by side, in the array's order");

static const p2_grid_layer clock_layers[] = {{"frame", "'<i8'", 0, WORD, 1, UINT64_MAX, true},
                                             {"time", "'<f8'", WORD, WORD, 1, DOUBLE_NAN, true}};
static const p2_grid_layer body_layers[] = {
    {"bodies", "'<f4'", 0, 4, BODY_FLOATS, FLOAT_NAN, false},
    {"awake", "'|b1'", 3 * WORD, 1, 1, 0, false}};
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
    uint32_t tables;
    p2_grid_axes axes;
    p2_grid clock, bodies, particles;
    p2_npz_table records[P2_PUBLIC_TABLE_COUNT];
    p2_name_table name_places;
    P2_ARRAY(const char *) names;
    P2_ARRAY(known_body) last_bodies; /* of the last sample, to spare the search by name */
    p2_npz_file npz;
} npz_sink;

static bool is_dense(p2_table table) {
    return table == P2_TABLE_BODIES || table == P2_TABLE_PARTICLES;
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
        p2_put_le(bytes, p2_load_bits(&state->time, WORD), WORD);
    }
    return bytes != NULL;
}

static bool meet_body(npz_sink *out, const p2_log_state *state, int64_t serial, known_body *known) {
    *known = (known_body){serial, intern(out, p2_log_name(state, P2_TABLE_PROPERTIES, serial))};
    p2_grid_thing *thing =
        known->name == P2_NO_NAME ? NULL : p2_grid_meet(&out->bodies, known->name);
    if (thing) {
        thing->label = out->names.items[known->name];
    }
    return thing != NULL;
}

static bool add_bodies(npz_sink *out, const p2_log_state *state, p2_error *error) {
    p2_rows rows;
    size_t known_count = out->last_bodies.count;
    if (!p2_select_rows(&out->selection, state, P2_TABLE_BODIES, &rows) ||
        !p2_array_resize(&out->last_bodies, rows.count)) {
        return p2_fail_memory(error);
    }
    uint8_t *bytes = p2_grid_add_sample(&out->bodies, rows.count, error);
    known_body *known = out->last_bodies.items;
    for (size_t i = 0; bytes && i < rows.count; i++) {
        const p2_log_motion *motion = (const p2_log_motion *)rows.items + i;
        if ((i >= known_count || known[i].serial != motion->body) &&
            !meet_body(out, state, motion->body, &known[i])) {
            return p2_fail_memory(error);
        }
        bytes = p2_put_le(bytes, (uint64_t)known[i].name, WORD);
        bytes = p2_put_le_words(bytes, (const char *)motion + offsetof(p2_log_motion, position),
                                BODY_FLOATS);
        *bytes++ = motion->awake;
    }
    return bytes != NULL;
}

static bool add_particles(npz_sink *out, const p2_log_state *state, p2_error *error) {
    uint8_t *bytes = p2_grid_add_sample(&out->particles, state->all.particles.count, error);
    for (size_t i = 0; bytes && i < state->all.particles.count; i++) {
        const p2_log_particle *particle = &state->all.particles.items[i];
        p2_grid_thing *thing = p2_grid_meet(&out->particles, particle->particle);
        if (thing && !thing->label) {
            int32_t name = intern(out, p2_log_name(state, P2_TABLE_GROUPS, particle->group));
            thing->label = name == P2_NO_NAME ? NULL : out->names.items[name];
        }
        if (!thing || !thing->label) {
            return p2_fail_memory(error);
        }
        bytes = p2_put_le(bytes, (uint64_t)particle->particle, WORD);
        bytes = p2_put_le_words(bytes, &particle->position, 2);
        bytes = p2_put_le_words(bytes, &particle->velocity, 2);
        bytes = p2_put_le(bytes, particle->color, sizeof particle->color);
    }
    return bytes != NULL;
}

static bool begin(p2_sink *sink, const p2_log_header *header, p2_error *error) {
    npz_sink *out = (npz_sink *)sink;
    const int64_t *run = out->selection.options.run;
    for (p2_table table = 0; table < P2_PUBLIC_TABLE_COUNT; table++) {
        out->tables |= p2_log_has_table(header, table) ? P2_TABLE_BIT(table) : 0;
    }
    out->last_bodies.count = 0;
    return (p2_selection_begin(&out->selection, header) &&
            p2_array_push(&out->axes.runs, (p2_grid_run){run ? *run : 0, 0})) ||
           p2_fail_memory(error);
}

static bool write_frame(p2_sink *sink, const p2_log_state *state, p2_error *error) {
    npz_sink *out = (npz_sink *)sink;
    p2_selection_advance(&out->selection, state);
    for (p2_table table = 0; table < P2_PUBLIC_TABLE_COUNT; table++) {
        if (!is_dense(table) && p2_candidate_rows(&out->selection, state, table).count > 0 &&
            !p2_npz_table_add(&out->records[table], &out->selection, state, table, error)) {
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
    uint8_t *bytes = good ? p2_npz_extend(&out->npz, items.count * WORD, error) : NULL;
    for (size_t i = 0; bytes && i < items.count; i++) {
        bytes =
            p2_put_le(bytes, (uint64_t)p2_row_key((const char *)items.items + i * item_size), WORD);
    }
    return bytes && p2_npz_end_array(&out->npz, error);
}

static bool write_layers(npz_sink *out, p2_grid *grid, const p2_grid_layer layers[2],
                         p2_error *error) {
    return p2_grid_write(grid, &out->axes, &layers[0], &out->npz, error) &&
           p2_grid_write(grid, &out->axes, &layers[1], &out->npz, error);
}

static bool write_table(npz_sink *out, p2_table table, p2_error *error) {
    if (table == P2_TABLE_BODIES) {
        return write_layers(out, &out->bodies, body_layers, error) &&
               p2_grid_write_labels(&out->bodies, "body_names", &out->npz, error);
    }
    if (table == P2_TABLE_PARTICLES) {
        p2_rows things = {out->particles.things.items, out->particles.things.count};
        return write_layers(out, &out->particles, particle_layers, error) &&
               p2_grid_write_labels(&out->particles, "particle_groups", &out->npz, error) &&
               write_keys(out, "particle_ids", things, sizeof(p2_grid_thing), error);
    }
    return p2_npz_table_write(&out->records[table], &out->selection, table, &out->npz, error);
}

static bool finish(p2_sink *sink, const char *stop_reason, p2_error *error) {
    (void)stop_reason;
    npz_sink *out = (npz_sink *)sink;
    p2_rows runs = {out->axes.runs.items, out->axes.runs.count};
    bool good =
        (!out->axes.has_run_axis || write_keys(out, "run", runs, sizeof(p2_grid_run), error)) &&
        write_layers(out, &out->clock, clock_layers, error);
    for (p2_table table = 0; good && table < P2_PUBLIC_TABLE_COUNT; table++) {
        good = !(out->tables & P2_TABLE_BIT(table)) || write_table(out, table, error);
    }
    return good && p2_npz_commit(&out->npz, error);
}

static void destroy(p2_sink *sink) {
    npz_sink *out = (npz_sink *)sink;
    for (p2_table table = 0; table < P2_PUBLIC_TABLE_COUNT; table++) {
        p2_npz_table_free(&out->records[table]);
    }
    p2_grid_free(&out->clock);
    p2_grid_free(&out->bodies);
    p2_grid_free(&out->particles);
    p2_array_free(&out->axes.runs);
    p2_array_free(&out->names);
    p2_array_free(&out->last_bodies);
    p2_name_table_free(&out->name_places);
    p2_selection_free(&out->selection);
    p2_npz_free(&out->npz);
    free(out);
}

static p2_grid grid_of(const p2_grid_layer layers[2]) {
    return (p2_grid){.cell_size = layers[1].offset + layers[1].item_size};
}

p2_sink *p2_npz_sink_create(const p2_output_options *options, p2_output_file file) {
    npz_sink *out = malloc(sizeof *out);
    if (!out) {
        return NULL;
    }
    *out = (npz_sink){.sink = {begin, write_frame, NULL, finish, destroy},
                      .selection = {.options = *options},
                      .axes = {.has_run_axis = options->run != NULL},
                      .clock = grid_of(clock_layers),
                      .bodies = grid_of(body_layers),
                      .particles = grid_of(particle_layers),
                      .npz = {.file = file}};
    return &out->sink;
}
