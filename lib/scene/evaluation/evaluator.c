#include "scene/evaluation/evaluator.h"

#include "scene/inputs.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

static void add_loop_indices(const p2_locals *locals, p2_text *context) {
    if (!locals) {
        return;
    }
    add_loop_indices(locals->outer, context);
    for (size_t i = 0; i < locals->visible && locals->bindings->key == P2_KEY_REPEAT; i++) {
        if (!isnan(locals->values[i])) {
            p2_text_format(context, ", %s = %.0f", p2_binding_name(locals->bindings, i)->text,
                           locals->values[i]);
        }
    }
}

static void report(p2_evaluator *self, p2_severity severity, p2_place place, const char *format,
                   va_list arguments) __attribute__((format(printf, 4, 0)));

static void report(p2_evaluator *self, p2_severity severity, p2_place place, const char *format,
                   va_list arguments) {
    if (p2_diagnostics_has(self->diagnostics, severity, place)) {
        return;
    }
    p2_text message = {0};
    if (self->phase == P2_RUNNING) {
        p2_text_format(&message, "at frame %" PRId64 ": ", self->firing.moment.frame);
    }
    p2_text_format_list(&message, format, arguments);
    p2_text context = {0};
    const p2_inclusion *inclusion = self->scope.inclusion;
    if (inclusion && *inclusion->prefix && !inclusion->vague) {
        p2_text_format(&context, ", in '%.*s'", (int)strlen(inclusion->prefix) - 1,
                       inclusion->prefix);
    }
    add_loop_indices(self->scope.locals, &context);
    if (context.length > 0) {
        p2_text_format(&message, " (%s)", context.data + strlen(", "));
    }
    if (p2_allocated(self, !message.failed)) {
        p2_scene_report(self->scene, self->diagnostics, severity, place, "%s",
                        p2_text_string(&message));
    }
    p2_text_free(&context);
    p2_text_free(&message);
}

double p2_reject(p2_evaluator *self, p2_place place, const char *format, ...) {
    if (!self->report.muted && !p2_should_stop(self)) {
        va_list arguments;
        va_start(arguments, format);
        report(self, P2_SEVERITY_ERROR, place, format, arguments);
        va_end(arguments);
        self->report.failed = true;
    }
    return NAN;
}

static bool takes_warnings(const p2_evaluator *self) {
    return !self->report.muted && self->phase != P2_RUNNING &&
           self->diagnostics->warning_count < P2_MAX_DIAGNOSTICS;
}

void p2_warn(p2_evaluator *self, p2_place place, const char *format, ...) {
    if (takes_warnings(self)) {
        va_list arguments;
        va_start(arguments, format);
        report(self, P2_SEVERITY_WARNING, place, format, arguments);
        va_end(arguments);
    }
}

void p2_warn_mildly(p2_evaluator *self, p2_place place, const char *format, ...) {
    if (takes_warnings(self)) {
        va_list arguments;
        va_start(arguments, format);
        report(self, P2_SEVERITY_MILD_WARNING, place, format, arguments);
        va_end(arguments);
    }
}

void p2_reject_excess(p2_evaluator *self, p2_place place, const char *what, double limit) {
    p2_reject(self, place, "this makes more than the limit of %.0f %s; --limit-scale raises it",
              limit, what);
    self->report.halted = true;
}

bool p2_allocated(p2_evaluator *self, bool succeeded) {
    if (!succeeded) {
        self->report.failed = self->report.halted = true;
        p2_diagnostics_fail_memory(self->diagnostics);
    }
    return succeeded;
}

bool p2_succeeded(p2_evaluator *self, p2_place place, bool succeeded, const p2_error *error) {
    if (!succeeded && !self->report.halted) {
        p2_reject(self, place, "%s", error->message);
    }
    return succeeded;
}

p2_object p2_get_object(const p2_evaluator *self, p2_object_kind kind, int32_t id) {
    assert(id != P2_NONE && kind != P2_OBJECT_GROUP);
    p2_object object = {.kind = kind, .id = id};
    self->host->get(self->world, &object);
    return object;
}

p2_scene_placement p2_body_frame(const p2_evaluator *self, int32_t id) {
    p2_body_def def =
        id == P2_NONE ? (p2_body_def){0} : p2_get_object(self, P2_OBJECT_BODY, id).body.def;
    return p2_placement_at(P2_EXACT_POINT(def, position), P2_EXACT(def, angle));
}

double p2_ask(p2_evaluator *self, const p2_query *query) {
    double answer = NAN;
    p2_allocated(self, !p2_takes_effect(self) || self->host->query(self->world, query, &answer));
    return answer;
}

/* Probes and expectations come before the events of their frame, so they see the inputs that led
 * to it. A caller that gives inputs as it steps could show them no others. */
double p2_read_input(const p2_evaluator *self, int32_t index) {
    const p2_field *list = self->firing.closure->entry->field;
    bool comes_first = list && (list->key == P2_KEY_PROBES || list->key == P2_KEY_EXPECT ||
                                list->key == P2_KEY_REQUIRE);
    return p2_input_at(self->instance, (size_t)index, self->firing.moment.frame - comes_first);
}

bool p2_perform(p2_evaluator *self, p2_place place, p2_command *command) {
    p2_error error;
    bool done =
        p2_takes_effect(self) &&
        p2_succeeded(self, place, self->host->perform(self->world, command, &error), &error);
    self->report.stopped |= done && command->type == P2_COMMAND_STOP;
    return done;
}

const double *p2_find_local(const p2_evaluator *self, uint64_t name_hash) {
    for (const p2_locals *locals = self->scope.locals; locals; locals = locals->outer) {
        size_t index =
            locals->visible > 0 ? p2_binding_index(self->scene, locals->bindings, name_hash) : 0;
        if (index < locals->visible) {
            return &locals->values[index];
        }
    }
    return NULL;
}

/* As the table would answer, for the objects whose names end in their indices. */
static int32_t find_numbered(const p2_scene_names *names, const char *name, size_t length) {
    uint64_t index = (uint64_t)p2_number_in_name(name, length);
    for (int kind = 0; kind < P2_OBJECT_KIND_COUNT; kind++) {
        if (index < names->initial[kind].count &&
            p2_name_is(names->initial[kind].items[index], name, length)) {
            return (int32_t)index * P2_NAMED_KIND_COUNT + kind;
        }
    }
    return P2_NO_NAME;
}

int32_t p2_find_initial(const p2_evaluator *self, const char *name, size_t length, int *kind) {
    int32_t packed = p2_name_table_find_span(&self->names.indices, name, length);
    packed = packed == P2_NO_NAME ? find_numbered(&self->names, name, length) : packed;
    *kind = packed == P2_NO_NAME ? P2_NONE : packed % P2_NAMED_KIND_COUNT;
    return packed == P2_NO_NAME ? P2_NONE : packed / P2_NAMED_KIND_COUNT;
}

static bool list_fixtures(p2_evaluator *self, int32_t body) {
    const p2_scene_body *owner = &self->instance->bodies.items[body];
    bool stored = true;
    for (size_t i = 0; stored && i < owner->fixture_count; i++) {
        const char *key =
            p2_arena_format(&self->names.texts, "%d %s", body, owner->fixtures[i].metadata.name);
        stored = key && p2_name_table_set(&self->names.fixtures, key, (int32_t)i);
    }
    return p2_allocated(self, stored);
}

static int32_t find_listed_fixture(p2_evaluator *self, int32_t body, const char *name) {
    p2_text key = {0};
    p2_text_format(&key, "%d %s", body, name);
    int32_t place = p2_allocated(self, !key.failed)
                        ? p2_name_table_find(&self->names.fixtures, key.data)
                        : P2_NO_NAME;
    p2_text_free(&key);
    return place == P2_NO_NAME ? P2_NONE : place;
}

int32_t p2_find_initial_fixture(p2_evaluator *self, int32_t body, const char *name) {
    const size_t few_fixtures = 32;
    const p2_scene_body *owner = &self->instance->bodies.items[body];
    if (owner->fixture_count > few_fixtures) {
        bool is_listed =
            find_listed_fixture(self, body, owner->fixtures[0].metadata.name) != P2_NONE;
        return is_listed || list_fixtures(self, body) ? find_listed_fixture(self, body, name)
                                                      : P2_NONE;
    }
    for (size_t i = 0; i < owner->fixture_count; i++) {
        if (strcmp(owner->fixtures[i].metadata.name, name) == 0) {
            return (int32_t)i;
        }
    }
    return P2_NONE;
}

const char *p2_kind_name(int kind) {
    static const char *const names[P2_NAMED_KIND_COUNT] = {
        "body",        "fixture", "joint", "particle group", "probe",
        "scene input", "param",   "world", "contact"};
    return names[kind];
}

void p2_name_cache_free(p2_name_cache *cache) {
    p2_name_cache copy = *cache; /* it may lie in its own arena */
    p2_hash_map_free(&copy.indices);
    p2_array_free(&copy.meanings);
    p2_arena_free(&copy.arena);
}
