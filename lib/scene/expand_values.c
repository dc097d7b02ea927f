#include "scene/expand_values.h"

#include "scene/evaluation/closures.h"
#include "scene/evaluation/evaluate.h"
#include "scene/evaluation/inclusions.h"
#include "scene/evaluation/typed_values.h"
#include "scene/expand_data.h"
#include "scene/name_outline.h"

#include <inttypes.h>

static void write_value(p2_expander *self, const p2_value *value, int subtype);

void p2_expand_word(p2_scene_writer *writer, const p2_field *field, uint64_t bits) {
    const char *word = p2_word_for(field->words, (int64_t)bits);
    if (field->type == P2_TYPE_COLOR) {
        p2_text_format(&writer->text, "\"#%08" PRIx64 "\"", bits);
    } else if (word) {
        p2_text_add(&writer->text, word);
    } else if (field->type != P2_TYPE_CHOICES) {
        p2_text_format(&writer->text, bits > UINT16_MAX && field->words ? "0x%" PRIx64 : "%" PRIu64,
                       bits);
    } else {
        p2_write_open(writer, '[');
        for (const p2_word *flag = field->words; flag->name; flag++) {
            if (flag->value != 0 && (bits & (uint64_t)flag->value) == (uint64_t)flag->value) {
                p2_write_next(writer);
                p2_text_add(&writer->text, flag->name);
            }
        }
        p2_write_close(writer, ']');
    }
}

/* JSON would escape `<` and the quotes around names, which expressions are full of. */
static void add_quoted(p2_text *text, const char *string) {
    for (const char *next = string; *next; next++) {
        if (*next < ' ' || *next > '~' || *next == '\'') {
            p2_text_add_json(text, string);
            return;
        }
    }
    p2_text_format(text, "'%s'", string);
}

/* ---- Expressions ---- */

typedef struct rewrite {
    p2_evaluator *evaluator;
    const p2_expression *expression;
    p2_text text;
    size_t copied; /* bytes of the source */
} rewrite;

static void substitute(rewrite *job, const p2_term *term) {
    bool is_hole = term->kind == P2_TERM_HOLE;
    double value = is_hole || term->kind == P2_TERM_NAME
                       ? p2_evaluate_term(job->evaluator, job->expression, term)
                       : NAN;
    if (isnan(value)) {
        for (const p2_term *operand = term->operands; operand; operand = operand->next) {
            substitute(job, operand);
        }
        return;
    }
    /* A bare minus sign would end a name, or bind less tightly than a power. */
    const char *brackets = is_hole ? "{}" : "()";
    size_t bracket_size = signbit(value) ? 1 : 0;
    p2_text_add_span(&job->text, job->expression->text + job->copied, term->start - job->copied);
    p2_text_add_span(&job->text, brackets, bracket_size);
    if (is_hole) {
        p2_text_add_integer(&job->text, (int64_t)value);
    } else {
        p2_text_add_double(&job->text, value);
    }
    p2_text_add_span(&job->text, brackets + 1, bracket_size);
    job->copied = term->end;
}

static void write_number(p2_expander *self, const p2_value *value, double number) {
    bool is_switch = value->field->type == P2_TYPE_BOOLEAN ||
                     value->field->type == P2_TYPE_CONDITION ||
                     (value->key && (value->field->traits & P2_MAY_BE_OFF));
    if (is_switch) {
        p2_text_add(&self->writer.text, number != 0 ? "true" : "false");
    } else if (value->field->type == P2_TYPE_BITS && number >= 0 && number < 0x1p64 &&
               number == floor(number)) {
        p2_expand_word(&self->writer, value->field, (uint64_t)number);
    } else {
        p2_write_double_value(&self->writer, number);
    }
}

static void write_expression(p2_expander *self, const p2_value *value) {
    const p2_expression *expression = value->expression;
    bool keeps_text = value->kind == P2_VALUE_TEMPLATE || expression->in_seconds ||
                      value->field->type == P2_TYPE_CONDITION;
    double number = keeps_text ? NAN : p2_evaluate(self->evaluator, value);
    if (!isnan(number)) {
        write_number(self, value, number);
        return;
    }
    rewrite job = {.evaluator = self->evaluator, .expression = expression};
    substitute(&job, expression->root);
    p2_text_add(&job.text, expression->text + job.copied);
    add_quoted(&self->writer.text, p2_text_string(&job.text));
    self->writer.text.failed |= job.text.failed;
    p2_text_free(&job.text);
}

/* ---- Mappings ---- */

static void forget(const p2_locals *locals) {
    for (size_t i = 0; i < p2_binding_count(locals->bindings); i++) {
        locals->values[i] = NAN;
    }
}

static void write_binding(p2_expander *self, const p2_value *bindings, size_t index) {
    p2_write_text_key(&self->writer, p2_binding_name(bindings, index)->text);
    write_value(self, p2_binding_value(bindings, index), P2_NONE);
}

/* Where `growing` is given, each value sees only the names before it there. */
static void write_bindings(p2_expander *self, const p2_value *bindings, p2_locals *growing) {
    const p2_locals *outside = self->evaluator->scope.locals;
    self->evaluator->scope.locals = growing ? growing : outside;
    p2_write_open(&self->writer, '{');
    for (size_t i = 0; i < p2_binding_count(bindings); i++) {
        if (growing) {
            growing->visible = i;
        }
        write_binding(self, bindings, i);
    }
    p2_write_close(&self->writer, '}');
    if (growing) {
        growing->visible = p2_binding_count(bindings);
    }
    self->evaluator->scope.locals = outside;
}

static void write_pair(p2_expander *self, const p2_value *value, int subtype) {
    if (p2_field_applies(value->field, subtype)) {
        p2_write_key(&self->writer, value->key == P2_KEY_FILE ? "scene" : value->field->name);
        write_value(self, value, subtype);
    }
}

static void write_cell(void *self, const p2_value *cell) {
    write_value(self, cell, P2_NONE);
}

void p2_expand_tables(p2_expander *self, const p2_inclusion *inclusion) {
    p2_enter_inclusion(self->evaluator, inclusion);
    p2_expand_data(&self->writer, self->evaluator, write_cell, self);
}

static bool is_placed(const p2_inclusion *inclusion, const p2_value *definition) {
    while (inclusion && inclusion->definition->items != definition->items) {
        inclusion = inclusion->parent;
    }
    return inclusion != NULL;
}

/* A prefab of `home`, or with NULL a file. Its params stay, as each placement may give others. */
static void write_definition(p2_expander *self, const p2_value *definition,
                             const p2_inclusion *home) {
    p2_evaluator *evaluator = self->evaluator;
    p2_scope outside = evaluator->scope;
    p2_inclusion inclusion = {
        .parent = outside.inclusion, .definition = definition, .prefix = "", .index = P2_NONE};
    p2_link_inclusion(&inclusion, home);
    inclusion.params.values = p2_arena_new(&evaluator->work, double, inclusion.params.visible);
    /* A cycle of includes is no error in a part of the scene that never runs. */
    bool is_endless = !home && (is_placed(outside.inclusion, definition) ||
                                inclusion.depth > 2 * P2_MAX_INCLUDE_DEPTH);
    /* Files that each include the next several times multiply without bound. */
    self->writer.text.failed |= self->writer.text.length >= INT32_MAX;
    p2_write_open(&self->writer, '{');
    if (p2_allocated(evaluator, inclusion.params.values) && !is_endless &&
        !self->writer.text.failed) {
        forget(&inclusion.params);
        p2_enter_inclusion(evaluator, &inclusion);
        for (const p2_value *value = definition->items;
             value < definition->items + definition->count; value++) {
            if (value->key == P2_KEY_PARAMS) {
                p2_write_key(&self->writer, "params");
                write_bindings(self, value, &inclusion.params);
            } else if (value->key == P2_KEY_DATA) {
                p2_expand_tables(self, &inclusion);
            } else if (value->key == P2_KEY_PREFABS) {
                p2_expand_prefabs(self, &inclusion);
            } else if (value->field->type == P2_TYPE_ENTRIES) {
                write_pair(self, value, P2_NONE);
            }
        }
    }
    p2_write_close(&self->writer, '}');
    evaluator->scope = outside;
}

void p2_expand_prefabs(p2_expander *self, const p2_inclusion *file) {
    const p2_value *prefabs = p2_value_get(file->definition, P2_KEY_PREFABS);
    p2_enter_inclusion(self->evaluator, file);
    p2_write_key(&self->writer, "prefabs");
    p2_write_open(&self->writer, '{');
    for (size_t i = 0; i < p2_binding_count(prefabs); i++) {
        p2_write_text_key(&self->writer, p2_binding_name(prefabs, i)->text);
        write_definition(self, p2_binding_value(prefabs, i), file);
    }
    p2_write_close(&self->writer, '}');
}

void p2_expand_check_and_task(p2_expander *self) {
    const p2_inclusion *root = self->evaluator->inclusions.items[0];
    const p2_value *check = p2_value_get(root->definition, P2_KEY_CHECK);
    const p2_value *task = p2_value_get(root->definition, P2_KEY_TASK);
    p2_enter_inclusion(self->evaluator, root);
    if (check) {
        write_pair(self, check, P2_NONE);
    }
    if (task) {
        write_pair(self, task, P2_NONE);
    }
}

static void write_entry(p2_expander *self, const p2_value *mapping) {
    p2_iteration iteration;
    if (!p2_iteration_open(self->evaluator, &iteration, mapping)) {
        return;
    }
    forget(&iteration.loops);
    forget(&iteration.lets);
    p2_entry entry;
    p2_entry_open(self->evaluator, &entry, mapping,
                  mapping->field->section ? mapping->field->section : &p2_point_section);
    p2_write_open(&self->writer, '{');
    for (size_t i = 0; i < entry.count; i++) {
        if (entry.values[i]->key == P2_KEY_REPEAT) {
            p2_write_key(&self->writer, "repeat");
            write_bindings(self, entry.values[i], &iteration.loops);
        } else {
            write_pair(self, entry.values[i], entry.subtype);
        }
    }
    p2_write_close(&self->writer, '}');
    p2_iteration_close(self->evaluator, &iteration);
}

static void write_collection(p2_expander *self, const p2_value *value, int subtype) {
    bool is_list = value->kind == P2_VALUE_LIST;
    p2_write_open(&self->writer, is_list ? '[' : '{');
    for (const p2_value *item = value->items; item < value->items + value->count; item++) {
        if (!is_list) {
            write_pair(self, item, subtype);
            continue;
        }
        p2_write_next(&self->writer);
        if (item->kind == P2_VALUE_MAPPING) {
            write_entry(self, item);
        } else {
            write_value(self, item, subtype);
        }
    }
    p2_write_close(&self->writer, is_list ? ']' : '}');
}

static void write_value(p2_expander *self, const p2_value *value, int subtype) {
    if (value->key == P2_KEY_FILE || value->key == P2_KEY_SCENE) {
        write_definition(self,
                         value->key == P2_KEY_SCENE
                             ? value
                             : &self->evaluator->scene->documents.items[value->count].root,
                         NULL);
        return;
    }
    switch (value->kind) {
    case P2_VALUE_NUMBER:
        write_number(self, value, value->number);
        break;
    case P2_VALUE_WORD:
        p2_expand_word(&self->writer, value->field, value->bits);
        break;
    case P2_VALUE_TEXT:
        if (value->key == P2_KEY_USER_DATA) {
            p2_write_json(&self->writer, value->text);
        } else {
            add_quoted(&self->writer.text, value->text);
        }
        break;
    case P2_VALUE_BINDINGS:
        write_bindings(self, value, NULL);
        break;
    case P2_VALUE_LIST:
    case P2_VALUE_MAPPING:
        write_collection(self, value, subtype);
        break;
    default:
        write_expression(self, value);
    }
}

/* ---- Closures ---- */

static bool is_needed(const p2_evaluator *evaluator, const p2_locals *locals, size_t index) {
    const p2_term *name = p2_binding_name(locals->bindings, index);
    return p2_find_local(evaluator, name->hash) == &locals->values[index] &&
           !isnan(locals->values[index]) &&
           p2_hash_map_has(&evaluator->scene->read_outlines, p2_term_outline_hash(name));
}

/* Of the locals from these outward to `end`. Returns how many there are. */
static size_t write_needed(p2_expander *self, const p2_locals *locals, const p2_locals *end,
                           bool writes) {
    size_t count = 0;
    for (; locals != end; locals = locals->outer) {
        for (size_t i = 0; i < locals->visible; i++) {
            bool needed = is_needed(self->evaluator, locals, i);
            count += needed;
            if (needed && writes) {
                p2_write_text_key(&self->writer, p2_binding_name(locals->bindings, i)->text);
                p2_text_add_double(&self->writer.text, locals->values[i]);
            }
        }
    }
    return count;
}

void p2_expand_needed_params(p2_expander *self, const p2_inclusion *inclusion) {
    p2_enter_inclusion(self->evaluator, inclusion);
    if (write_needed(self, &inclusion->params, NULL, false) > 0) {
        p2_write_key(&self->writer, "params");
        p2_write_open(&self->writer, '{');
        write_needed(self, &inclusion->params, NULL, true);
        p2_write_close(&self->writer, '}');
    }
}

static void write_closure_lets(p2_expander *self, const p2_closure *closure) {
    const p2_locals *lets = &closure->lets;
    bool any = write_needed(self, lets, &closure->inclusion->params, false) > 0;
    for (size_t i = 0; i < lets->visible; i++) {
        any = any || isnan(lets->values[i]);
    }
    if (!any) {
        return;
    }
    p2_write_key(&self->writer, "let");
    p2_write_open(&self->writer, '{');
    write_needed(self, lets, &closure->inclusion->params, true);
    for (size_t i = 0; i < lets->visible; i++) {
        if (isnan(lets->values[i])) {
            write_binding(self, lets->bindings, i);
        }
    }
    p2_write_close(&self->writer, '}');
}

void p2_expand_closure(p2_expander *self, const p2_closure *closure) {
    const p2_scene_traits *traits = &self->evaluator->scene->traits;
    const p2_value *entry = closure->entry;
    p2_enter_closure(self->evaluator, closure);
    p2_set_late_lets(closure, NAN);
    write_closure_lets(self, closure);
    for (const p2_value *value = entry->items; value < entry->items + entry->count; value++) {
        if (value->key != P2_KEY_REPEAT && value->key != P2_KEY_LET && value->key != P2_KEY_IF &&
            value->key != P2_KEY_DRAW_KEY) {
            write_pair(self, value, P2_NONE);
        }
    }
    /* What it spawns may draw through defaults or a prefab. */
    if ((entry->marks & P2_HAS_DRAWS) || (closure->is_event && traits->draws && traits->spawns)) {
        p2_write_key(&self->writer, "draw_key");
        p2_text_format(&self->writer.text, "\"%016" PRIx64 "\"", closure->key);
    }
    p2_set_late_lets(closure, 0);
}
