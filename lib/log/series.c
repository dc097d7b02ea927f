#include "log/series.h"

#include "base/maths.h"
#include "base/search.h"

/* Times this close, relative to their size, are one: sums and products of steps are inexact. */
#define SAME_TIME 1e-9

const p2_table p2_owner_tables[] = {P2_TABLE_WORLD, P2_TABLE_PROPERTIES, P2_TABLE_LINKS,
                                    P2_TABLE_GROUPS};

void p2_series_set_free(p2_series_set *set) {
    for (size_t i = 0; i < set->list.count; i++) {
        p2_array_free(&set->list.items[i].samples);
    }
    p2_array_free(&set->list);
    p2_name_table_free(&set->places);
    p2_arena_free(&set->arena);
}

p2_series *p2_series_find(const p2_series_set *set, const char *name) {
    int32_t place = p2_name_table_find(&set->places, name);
    return place == P2_NO_NAME ? NULL : &set->list.items[place];
}

p2_series *p2_series_add(p2_series_set *set, const char *name) {
    p2_series *known = p2_series_find(set, name);
    if (known) {
        return known;
    }
    p2_series series = {.name = p2_arena_string(&set->arena, name, strlen(name)),
                        .table = "probes",
                        .kind = P2_QUANTITY_PROBE};
    if (!series.name || !p2_array_push(&set->list, series) ||
        !p2_name_table_set(&set->places, series.name, (int32_t)set->list.count - 1)) {
        return NULL;
    }
    /* Until a log says better, the name decides. */
    p2_series *added = &set->list.items[set->list.count - 1];
    const char *dot = strrchr(name, '.');
    p2_table owner =
        strncmp(name, "world.", strlen("world.")) == 0 ? P2_TABLE_WORLD : P2_TABLE_PROPERTIES;
    p2_quantity quantity = p2_find_quantity(owner, P2_COLUMN_PLOTTABLE, dot ? dot + 1 : "");
    if (quantity.column) {
        added->kind = p2_kind_of_unit(quantity.column->unit);
        added->table = p2_table_specs[quantity.table].name;
    }
    return added;
}

/* ---- Values at any time ---- */

static bool is_earlier(const void *sample, const void *time) {
    return ((const p2_sample *)sample)->time < *(const double *)time;
}

static double slack_at(double time) {
    return SAME_TIME * fmax(1, fabs(time));
}

/* The place of the first sample that is not before the time. */
static size_t place_of(const p2_series *series, double time) {
    time -= slack_at(time);
    return p2_array_lower_bound(&series->samples, &time, is_earlier);
}

bool p2_series_has_time(const p2_series *series, double time) {
    size_t place = place_of(series, time);
    return place < series->samples.count &&
           series->samples.items[place].time <= time + slack_at(time);
}

double p2_series_at(const p2_series *series, double time) {
    size_t place = place_of(series, time);
    if (place == series->samples.count) {
        return (double)NAN;
    }
    const p2_sample *later = &series->samples.items[place];
    if (later->time <= time + slack_at(time)) {
        return later->value;
    }
    if (place == 0) {
        return (double)NAN;
    }
    p2_sample earlier = later[-1];
    double change = later->value - earlier.value;
    change = series->wraps ? remainder(change, 2 * P2_PI) : change;
    return earlier.value + change * ((time - earlier.time) / (later->time - earlier.time));
}

double p2_series_interval(const p2_series *series) {
    size_t count = series->samples.count;
    return count < 2 ? (double)INFINITY
                     : (series->samples.items[count - 1].time - series->samples.items[0].time) /
                           (double)(count - 1);
}

/* ---- Reading a log ---- */

/* The latest object of each kind that has had one name; P2_NONE if none has. */
typedef struct owner {
    int64_t serials[P2_OWNER_KIND_COUNT];
} owner;

typedef struct binding {
    int32_t probe, owner; /* or P2_NO_NAME */
    p2_quantity quantities[P2_OWNER_KIND_COUNT];
    const p2_column *input; /* or NULL */
    double input_value;
} binding;

typedef struct series_reader {
    p2_series_set *set;
    binding *bindings;
    p2_table inputs; /* or P2_NO_TABLE */
    P2_ARRAY(owner) owners;
    p2_name_table owner_places, probe_places;
    p2_arena arena;
} series_reader;

static bool bind(series_reader *self, const p2_log_header *header, const char *name,
                 binding *bound) {
    const char *dot = strrchr(name, '.');
    *bound = (binding){p2_name_table_find(&self->probe_places, name), P2_NO_NAME,
                       .input_value = (double)NAN};
    bound->input =
        self->inputs == P2_NO_TABLE ? NULL : p2_find_column(p2_spec_of(header, self->inputs), name);
    if (bound->probe != P2_NO_NAME || !dot) {
        return true;
    }
    for (size_t i = 0; i < P2_OWNER_KIND_COUNT; i++) {
        bound->quantities[i] = p2_find_quantity(p2_owner_tables[i], P2_COLUMN_PLOTTABLE, dot + 1);
    }
    bound->owner = p2_name_table_find_span(&self->owner_places, name, (size_t)(dot - name));
    if (bound->owner != P2_NO_NAME) {
        return true;
    }
    bound->owner = (int32_t)self->owners.count;
    const char *copy = p2_arena_string(&self->arena, name, (size_t)(dot - name));
    return copy && p2_name_table_set(&self->owner_places, copy, bound->owner) &&
           p2_array_push(&self->owners, (owner){{strcmp(copy, "world") == 0 ? 0 : P2_NONE, P2_NONE,
                                                 P2_NONE, P2_NONE}});
}

static bool bind_all(series_reader *self, const p2_log_header *header) {
    self->inputs = p2_find_kept_table(header, "inputs");
    self->bindings = p2_arena_new(&self->arena, binding, self->set->list.count);
    bool good = self->bindings != NULL;
    for (size_t i = 0; good && i < header->probe_count; i++) {
        good = p2_name_table_set(&self->probe_places, header->probe_names[i], (int32_t)i);
    }
    for (size_t i = 0; good && i < self->set->list.count; i++) {
        good = bind(self, header, self->set->list.items[i].name, &self->bindings[i]);
    }
    return good;
}

static void note_owners(series_reader *self, const p2_log_state *state,
                        const p2_log_tables *tables) {
    for (size_t kind = 1; kind < P2_OWNER_KIND_COUNT; kind++) {
        p2_table table = p2_owner_tables[kind];
        for (size_t i = 0; i < tables->of[table].count; i++) {
            int64_t serial = p2_row_key(p2_row_at(&p2_table_specs[table], tables->of[table], i));
            int32_t place =
                p2_name_table_find(&self->owner_places, p2_log_name(state, table, serial));
            if (place != P2_NO_NAME && serial > self->owners.items[place].serials[kind]) {
                self->owners.items[place].serials[kind] = serial;
            }
        }
    }
}

static double read_value(const series_reader *self, const p2_log_state *state, const binding *bound,
                         p2_series *series) {
    const p2_log_probe *probe =
        bound->probe == P2_NO_NAME ? NULL : p2_log_find(state, P2_TABLE_PROBES, bound->probe);
    if (probe || bound->input) {
        series->unit = "";
        series->table = probe ? "probes" : "inputs";
        series->kind = P2_QUANTITY_PROBE;
        return probe ? probe->value : bound->input_value;
    }
    for (size_t kind = 0; bound->owner != P2_NO_NAME && kind < P2_OWNER_KIND_COUNT; kind++) {
        p2_quantity quantity = bound->quantities[kind];
        int64_t serial = self->owners.items[bound->owner].serials[kind];
        double value = 0;
        if (!quantity.column || serial == P2_NONE ||
            !p2_log_read(state, quantity, serial, &value)) {
            continue;
        }
        if (!series->unit) {
            series->unit = p2_unit_in(state, quantity.column, serial);
            series->table = p2_table_specs[quantity.table].name;
            series->kind = p2_kind_of_unit(series->unit);
        }
        return value;
    }
    return (double)NAN;
}

static bool take_sample(const series_reader *self, const p2_log_state *state, const binding *bound,
                        p2_series *series) {
    p2_sample sample = {.time = state->time};
    if (!series->measure) {
        sample.value = read_value(self, state, bound, series);
    } else if (!series->measure(series->subject, state, &sample.value)) {
        return false;
    } else if (!isnan(sample.value)) {
        series->unit = "";
    }
    return p2_array_push(&series->samples, sample);
}

static bool take_state(series_reader *self, const p2_log_state *state, bool first) {
    note_owners(self, state, first ? &state->all : &state->changed);
    p2_rows inputs = self->inputs == P2_NO_TABLE ? (p2_rows){0} : state->all.of[self->inputs];
    for (size_t i = 0; (state->sampled || inputs.count > 0) && i < self->set->list.count; i++) {
        p2_series *series = &self->set->list.items[i];
        binding *bound = &self->bindings[i];
        if (bound->input && inputs.count > 0 && p2_column_is_real(bound->input)) {
            bound->input_value = p2_cell_number(bound->input, inputs.items);
        }
        if (state->sampled && !take_sample(self, state, bound, series)) {
            return false;
        }
    }
    return true;
}

bool p2_series_read_log(p2_series_set *set, p2_log_reader *reader, p2_series_span span,
                        p2_error *error) {
    const p2_log_header *header = p2_log_get_header(reader);
    series_reader self = {.set = set};
    bool good = bind_all(&self, header) || p2_fail_memory(error);
    /* An input holds until its next row, so a log with inputs is read from the start. */
    double start = self.inputs == P2_NO_TABLE ? floor(span.from / header->dt + SAME_TIME) : 0;
    good = good && p2_log_seek_sample(reader, (int64_t)fmin(fmax(start, 0), P2_FRAME_BOUND), error);
    const p2_log_state *state = NULL;
    for (bool first = true; good && (good = p2_log_next(reader, &state, error)) && state;
         first = false) {
        good = (take_state(&self, state, first) || p2_fail_memory(error)) &&
               (!span.proceed || span.proceed(span.context, state->frame, error));
        if (state->sampled && state->time >= span.until - slack_at(state->time)) {
            break;
        }
    }
    p2_array_free(&self.owners);
    p2_name_table_free(&self.owner_places);
    p2_name_table_free(&self.probe_places);
    p2_arena_free(&self.arena);
    return good;
}

bool p2_series_add_usual(p2_series_set *set, p2_log_reader *reader, p2_error *error) {
    const p2_log_state *state = NULL;
    if (!p2_log_seek(reader, 0, error) || !p2_log_next(reader, &state, error)) {
        return false;
    }
    const p2_column *motions = p2_table_specs[P2_TABLE_BODIES].columns + 1;
    bool good = true;
    for (size_t i = 0; state && i < state->all.properties.count; i++) {
        const p2_log_properties *body = &state->all.properties.items[i];
        for (size_t k = 0; good && body->type != P2_BODY_STATIC && k < P2_MOTION_COLUMNS; k++) {
            const char *name = p2_arena_format(&set->arena, "%s.%s", body->name, motions[k].name);
            good = name && p2_series_add(set, name);
        }
    }
    const p2_log_header *header = p2_log_get_header(reader);
    for (size_t i = 0; good && i < header->probe_count; i++) {
        good = p2_series_add(set, header->probe_names[i]) != NULL;
    }
    return good || p2_fail_memory(error);
}

void p2_add_value_names(p2_text *text, const p2_log_header *header) {
    static const char *const words[] = {"world", "BODY", "JOINT", "GROUP"};
    for (size_t i = 0; i < P2_OWNER_KIND_COUNT; i++) {
        p2_text_format(text, "%s%s.", i > 0 ? ", " : "", words[i]);
        char separator = '{';
        for (p2_quantity each = {0};
             p2_next_quantity(p2_owner_tables[i], P2_COLUMN_PLOTTABLE, &each); separator = ',') {
            p2_text_format(text, "%c%s", separator, each.column->name);
        }
        p2_text_add_char(text, '}');
    }
    for (size_t i = 0; i < header->probe_count; i++) {
        p2_text_format(text, ", %s", header->probe_names[i]);
    }
}
