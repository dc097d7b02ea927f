/* Everything that exists at the start is written flat, under its whole name. The events, fields,
 * probes and expectations of a prefab or a file look names up in its scope, so an include that
 * holds only those stays. */
#include "scene/expand.h"

#include "scene/expand_data.h"
#include "scene/expand_objects.h"
#include "scene/expand_values.h"

enum {
    INDENT_STEP = 2
};

typedef enum list_kind {
    FIELDS,
    PROBES,
    EVENTS,
    REQUIRE,
    EXPECT,
    LIST_KIND_COUNT
} list_kind;

typedef struct expansion {
    p2_expander expander;
    const p2_instance *instance;
    bool *stays;                  /* for each inclusion */
    size_t next[LIST_KIND_COUNT]; /* each list is in the order of the inclusions */
    size_t next_inclusion;
} expansion;

/* NULL past the last. */
static const p2_closure *closure_at(const p2_instance *instance, list_kind kind, size_t index) {
    if (kind == FIELDS) {
        return index < instance->fields.count ? instance->fields.items[index].closure : NULL;
    }
    if (kind == PROBES) {
        return index < instance->probes.count ? instance->probes.items[index].closure : NULL;
    }
    if (kind == EVENTS) {
        return index < instance->events.count ? instance->events.items[index]->closure : NULL;
    }
    const p2_expectation_array *list =
        kind == REQUIRE ? &instance->requirements : &instance->expectations;
    return index < list->count ? list->items[index].closure : NULL;
}

static void keep_inclusion(const expansion *self, const p2_inclusion *inclusion) {
    for (; inclusion && !self->stays[inclusion->index]; inclusion = inclusion->parent) {
        self->stays[inclusion->index] = true;
    }
}

static void mark_inclusions_that_stay(const expansion *self) {
    const p2_instance *instance = self->instance;
    for (list_kind kind = 0; kind < LIST_KIND_COUNT; kind++) {
        const p2_closure *closure = NULL;
        for (size_t i = 0; (closure = closure_at(instance, kind, i)) != NULL; i++) {
            keep_inclusion(self, closure->inclusion);
        }
    }
    for (size_t i = 0; i < instance->inputs.count; i++) {
        keep_inclusion(self,
                       instance->evaluator->inclusions.items[instance->inputs.items[i].inclusion]);
    }
}

/* A key whose value follows on the next lines. */
static void write_heading(p2_scene_writer *writer, const char *key, size_t indent) {
    writer->indent = indent;
    p2_write_key(writer, key);
    p2_text_truncate(&writer->text, writer->text.length > 0 ? writer->text.length - 1 : 0);
}

static void write_name_span(p2_scene_writer *writer, const char *name, size_t length) {
    p2_text span = {0};
    p2_text_add_span(&span, name, length);
    p2_write_name(writer, "name", p2_text_string(&span));
    writer->text.failed |= span.failed;
    p2_text_free(&span);
}

static void write_forward(p2_scene_writer *writer, const p2_meaning *meaning) {
    static const char *const lists[P2_OBJECT_KIND_COUNT] = {"bodies", "bodies", "joints", "groups"};
    const char *name = meaning->reference.text;
    const char *dot = meaning->kind == P2_OBJECT_FIXTURE ? strrchr(name, '.') : NULL;
    p2_write_next(writer);
    p2_text_format(&writer->text, "{spawn: {%s: ", lists[meaning->kind]);
    p2_write_open(writer, '{');
    write_name_span(writer, name, dot ? (size_t)(dot - name) : strlen(name));
    if (dot) {
        p2_write_key(writer, "fixtures");
        p2_write_open(writer, '{');
        p2_write_name(writer, "name", dot + 1);
        p2_write_close(writer, '}');
    }
    p2_write_close(writer, '}');
    p2_text_add(&writer->text, "}}");
}

/* A name is valid even if the entry that would spawn it was dropped. To keep it so, this writes an
 * event that spawns all such names and never fires. */
static void write_declarations(p2_scene_writer *writer, const p2_evaluator *evaluator) {
    p2_write_item(writer, 2 * INDENT_STEP);
    p2_write_word(writer, "if", "false");
    p2_write_key(writer, "do");
    p2_write_open(writer, '[');
    for (size_t i = 0; i < evaluator->names.forward.count; i++) {
        write_forward(writer, &evaluator->names.forward.items[i]);
    }
    p2_write_close(writer, ']');
}

static void write_closures(expansion *self, const p2_inclusion *inclusion, list_kind kind,
                           size_t indent) {
    static const char *const keys[LIST_KIND_COUNT] = {"fields", "probes", "events", "require",
                                                      "expect"};
    p2_scene_writer *writer = &self->expander.writer;
    const p2_evaluator *evaluator = self->expander.evaluator;
    bool declares = kind == EVENTS && !inclusion->parent && evaluator->initial.dropped_entries &&
                    evaluator->names.forward.count > 0;
    if (declares) {
        write_heading(writer, keys[kind], indent);
        write_declarations(writer, evaluator);
    }
    size_t first = self->next[kind];
    const p2_closure *closure = NULL;
    for (; (closure = closure_at(self->instance, kind, self->next[kind])) != NULL &&
           closure->inclusion == inclusion;
         self->next[kind]++) {
        if (self->next[kind] == first && !declares) {
            write_heading(writer, keys[kind], indent);
        }
        p2_write_item(writer, indent + 2 * INDENT_STEP);
        p2_expand_closure(&self->expander, closure);
    }
}

static void write_placement(p2_scene_writer *writer, const p2_inclusion *inclusion) {
    const char *name = inclusion->prefix + strlen(inclusion->parent->prefix);
    if (*name) {
        write_name_span(writer, name, strlen(name) - 1);
    }
    p2_write_key(writer, "position");
    p2_text_add_char(&writer->text, '[');
    p2_text_add_double(&writer->text, inclusion->local.position.x);
    p2_text_add(&writer->text, ", ");
    p2_text_add_double(&writer->text, inclusion->local.position.y);
    p2_text_add_char(&writer->text, ']');
    p2_write_key(writer, "angle");
    p2_write_double_value(writer, inclusion->local.angle);
}

static void write_inclusion(expansion *self, const p2_inclusion *inclusion, size_t indent) {
    const p2_evaluator *evaluator = self->expander.evaluator;
    p2_scene_writer *writer = &self->expander.writer;
    writer->indent = indent;
    p2_expand_needed_params(&self->expander, inclusion);
    if (self->stays[inclusion->index]) {
        p2_expand_tables(&self->expander, inclusion);
        p2_expand_inputs(writer, self->instance, inclusion);
    }
    if (evaluator->scene->traits.spawns_inclusions &&
        p2_value_get(inclusion->definition, P2_KEY_PREFABS)) {
        p2_expand_prefabs(&self->expander, inclusion);
    }
    for (list_kind kind = 0; kind < LIST_KIND_COUNT; kind++) {
        write_closures(self, inclusion, kind, indent);
    }
    bool is_first = true;
    while (self->next_inclusion < evaluator->inclusions.count &&
           evaluator->inclusions.items[self->next_inclusion]->depth > inclusion->depth) {
        const p2_inclusion *inner = evaluator->inclusions.items[self->next_inclusion++];
        if (!self->stays[inner->index]) {
            continue;
        }
        if (is_first) {
            write_heading(writer, "include", indent);
        }
        is_first = false;
        p2_write_item(writer, indent + 2 * INDENT_STEP);
        write_placement(writer, inner);
        write_heading(writer, "scene", writer->indent);
        write_inclusion(self, inner, indent + 3 * INDENT_STEP);
    }
}

static void write_text(p2_scene_writer *writer, const char *key, const char *text) {
    if (text) {
        p2_write_key(writer, key);
        p2_text_add_json(&writer->text, text);
    }
}

bool p2_instance_expand(const p2_instance *instance, p2_text *text) {
    p2_evaluator *evaluator = instance->evaluator;
    expansion self = {.expander = {.writer.text = *text, .evaluator = evaluator},
                      .instance = instance,
                      .next_inclusion = 1};
    p2_scene_writer *writer = &self.expander.writer;
    self.stays = calloc(evaluator->inclusions.count, sizeof *self.stays);
    if (!self.stays) {
        return false;
    }
    p2_write_line(writer, "version: 1");
    write_text(writer, "name", instance->name);
    write_text(writer, "description", instance->description);
    p2_expand_objects(writer, instance);

    p2_diagnostics *diagnostics = evaluator->diagnostics;
    p2_diagnostics own = {0};
    evaluator->diagnostics = &own;
    evaluator->report.muted++;
    evaluator->folding = true;
    mark_inclusions_that_stay(&self);
    writer->indent = 0;
    p2_expand_check_and_task(&self.expander);
    write_inclusion(&self, evaluator->inclusions.items[0], 0);
    evaluator->folding = false;
    evaluator->report.muted--;
    evaluator->diagnostics = diagnostics;

    free(self.stays);
    p2_text_add_char(&writer->text, '\n');
    *text = writer->text;
    return !text->failed && !own.out_of_memory;
}
