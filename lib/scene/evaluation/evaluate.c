#include "scene/evaluation/evaluate.h"

#include "base/hash.h"
#include "base/pattern.h"
#include "log/wide.h"
#include "scene/evaluation/columns.h"
#include "scene/evaluation/routine.h"
#include "scene/functions.h"
#include "scene/word_matching.h"

typedef struct evaluation {
    p2_evaluator *evaluator;
    const p2_expression *expression;
} evaluation;

/* For each kind of term. As calls through a table, the common ones stay small and quick. */
typedef double term_reader(evaluation job, const p2_term *term);
static term_reader *const readers[P2_TERM_VARIABLE + 1];

static inline double value_of(evaluation job, const p2_term *term) {
    job.evaluator->effort.terms++;
    return term->kind == P2_TERM_NUMBER ? term->number : readers[term->kind](job, term);
}

/* ---- Names with holes ---- */

static double whole_value(evaluation job, const p2_term *hole) {
    double value = value_of(job, hole->operands);
    if (isnan(value) || (value == floor(value) && fabs(value) <= 0x1p53)) {
        return value;
    }
    return p2_reject(job.evaluator, hole->place,
                     "{...} needs a whole number, and this is %.9g; use //, floor or round", value);
}

/* A filled name on top of the evaluator's stack of texts. */
typedef struct filling {
    size_t start;
    bool vague;
} filling;

static filling fill(evaluation job, const p2_term *name) {
    p2_text *text = &job.evaluator->stacks.text;
    filling filled = {.start = text->length};
    p2_text_add(text, name->operands ? "" : name->text);
    for (const p2_term *piece = name->operands; piece; piece = piece->next) {
        if (piece->kind != P2_TERM_HOLE) {
            p2_text_add(text, piece->text);
            continue;
        }
        double value = whole_value(job, piece);
        filled.vague |= isnan(value);
        p2_text_add_integer(text, isnan(value) ? 0 : (int64_t)value);
    }
    p2_allocated(job.evaluator, !text->failed);
    return filled;
}

static const char *text_of(const p2_evaluator *self, filling filled) {
    return self->stacks.text.failed ? "" : p2_text_string(&self->stacks.text) + filled.start;
}

/* Takes the filled name off the stack, and returns its hash. */
static uint64_t drop(p2_evaluator *self, filling filled) {
    uint64_t hash = p2_name_hash(text_of(self, filled));
    p2_text_truncate(&self->stacks.text, filled.start);
    return hash;
}

static char *keep_filled(p2_evaluator *self, const p2_value *name, const char *prefix,
                         p2_arena *arena, bool *vague) {
    if (name->kind != P2_VALUE_TEMPLATE) {
        return NULL;
    }
    size_t start = self->stacks.text.length;
    p2_text_add(&self->stacks.text, prefix);
    filling filled = fill((evaluation){self, name->expression}, name->expression->root);
    char *kept = self->stacks.text.failed ? NULL
                                          : p2_arena_string(arena, self->stacks.text.data + start,
                                                            self->stacks.text.length - start);
    p2_text_truncate(&self->stacks.text, start);
    if (vague) {
        *vague |= filled.vague;
    }
    return p2_allocated(self, kept) && (vague || !filled.vague) ? kept : NULL;
}

const char *p2_evaluate_name(p2_evaluator *self, const p2_value *name, const char *prefix,
                             p2_arena *arena, bool *vague) {
    char *kept = keep_filled(self, name, prefix, arena, vague);
    if (kept) {
        p2_pattern_unescape(kept + strlen(prefix));
    }
    return kept;
}

const char *p2_evaluate_pattern(p2_evaluator *self, const p2_value *name, p2_arena *arena) {
    return keep_filled(self, name, "", arena, NULL);
}

uint64_t p2_evaluate_name_hash(p2_evaluator *self, const p2_value *name) {
    if (name->kind != P2_VALUE_TEMPLATE || !name->expression->root->operands) {
        return name->kind == P2_VALUE_TEMPLATE ? name->expression->root->hash : 0;
    }
    self->report.muted++;
    filling filled = fill((evaluation){self, name->expression}, name->expression->root);
    self->report.muted--;
    return drop(self, filled);
}

/* A name term as it reads now. */
typedef struct spelt_name {
    p2_mention mention;
    uint64_t hash;
    size_t stack_start;
} spelt_name;

static spelt_name spell(evaluation job, const p2_term *name, uint32_t use) {
    p2_evaluator *self = job.evaluator;
    spelt_name spelt = {{name->text, name->place, use, name->operands != NULL, false},
                        name->hash,
                        self->stacks.text.length};
    if (name->operands) {
        filling filled = fill(job, name);
        spelt.mention.text = text_of(self, filled);
        spelt.mention.vague = filled.vague;
        spelt.hash = p2_name_hash(spelt.mention.text);
    }
    return spelt;
}

static void release(p2_evaluator *self, const spelt_name *spelt) {
    if (spelt->mention.has_holes) {
        p2_text_truncate(&self->stacks.text, spelt->stack_start);
    }
}

static bool is_settled(const p2_term *name) {
    return name->meaning && name->meaning->kind != P2_NONE;
}

/* A cached meaning holds for the whole run, so a specialised name keeps a copy. */
static p2_meaning look_up(p2_evaluator *self, const p2_term *name, const spelt_name *spelt) {
    p2_meaning meaning;
    uint64_t key = p2_mention_key(self, spelt->hash, spelt->mention.use);
    if (spelt->mention.vague || !p2_recall_meaning(self, key, spelt->mention.place, &meaning)) {
        meaning = p2_resolve(self, &spelt->mention);
    } else if (name->meaning) {
        *name->meaning = meaning;
    }
    if (spelt->mention.vague) {
        meaning.reference.text = NULL; /* its kind is known, but not which object it is */
    }
    return meaning;
}

static p2_meaning seek(evaluation job, const p2_term *name, uint32_t use) {
    spelt_name spelt = spell(job, name, use);
    p2_meaning meaning = look_up(job.evaluator, name, &spelt);
    release(job.evaluator, &spelt);
    return meaning;
}

static inline p2_meaning refer(evaluation job, const p2_term *name, uint32_t use) {
    return is_settled(name) ? *name->meaning : seek(job, name, use);
}

p2_meaning p2_refer(p2_evaluator *self, const p2_expression *expression, const p2_term *name,
                    uint32_t use) {
    return refer((evaluation){self, expression}, name, use);
}

p2_meaning p2_evaluate_reference(p2_evaluator *self, const p2_value *name, uint32_t use) {
    if (!name || name->kind != P2_VALUE_TEMPLATE) {
        return p2_no_meaning;
    }
    return refer((evaluation){self, name->expression}, name->expression->root, use);
}

void p2_list_meant(p2_evaluator *self, const p2_meaning *meaning) {
    p2_reference reference = p2_host_reference(self, meaning);
    if (reference.is_pattern) {
        p2_allocated(self, self->host->match(self->world, (p2_object_kind)meaning->kind, &reference,
                                             &self->stacks.targets));
        return;
    }
    int32_t id = p2_find_meant(self, meaning);
    p2_allocated(self, id == P2_NONE || p2_array_push(&self->stacks.targets, id));
}

/* ---- Reading the run ---- */

static bool sees_run(const p2_evaluator *self) {
    return self->phase == P2_RUNNING && !self->folding && !self->report.failed;
}

/* Adds what was read to the trace, once, if there is a trace. Returns the value. */
static double trace_value(p2_evaluator *self, const char *text, size_t length, double value) {
    if (!self->report.trace) {
        return value;
    }
    p2_text line = {0};
    p2_text_format(&line, ", %.*s = ", (int)length, text);
    const char *earlier = p2_text_string(self->report.trace);
    if (!line.failed && !strstr(earlier, line.data)) {
        p2_text_add(self->report.trace, line.data);
        if ((double)(float)value == value) {
            p2_text_add_float(self->report.trace, (float)value);
        } else {
            p2_text_add_double(self->report.trace, value);
        }
    }
    p2_text_free(&line);
    return value;
}

static double reject_gone(p2_evaluator *self, p2_place place, const p2_meaning *meaning) {
    if (meaning->role != P2_NONE) {
        return p2_reject(self, place, "this body has been destroyed; guard it with exists()");
    }
    return p2_reject(self, place, "there is no %s '%s' now; guard it with exists()",
                     p2_kind_name(meaning->kind), meaning->reference.text);
}

static double reject_too_early(p2_evaluator *self, const p2_mention *mention) {
    return p2_reject(self, mention->place,
                     "'%s' is known only while the scene runs, and this is evaluated before%s",
                     mention->text,
                     self->firing.closure && self->firing.closure->is_event
                         ? "; a condition on the run goes under 'when'"
                         : "");
}

static double reject_unknown_local(p2_evaluator *self, const p2_term *term,
                                   const p2_mention *mention) {
    if (self->report.muted || self->report.lost_names || mention->vague ||
        p2_reject_if_column(self, mention->text, mention->place)) {
        return NAN;
    }
    if (term->builtin || strchr(mention->text, '.')) {
        return reject_too_early(self, mention);
    }
    p2_suggestion suggestion = {.word = mention->text};
    for (const p2_locals *locals = self->scope.locals; locals; locals = locals->outer) {
        if (p2_binding_index(self->scene, locals->bindings, term->hash) != SIZE_MAX) {
            return p2_reject(self, mention->place, "'%s' is used before it is defined",
                             mention->text);
        }
        p2_offer_bindings(&suggestion, locals->bindings, locals->visible);
    }
    int kind = P2_NONE;
    p2_find_initial(self, mention->text, strlen(mention->text), &kind);
    if (kind == P2_NAMED_PROBE || kind == P2_NAMED_INPUT) {
        return reject_too_early(self, mention);
    }
    return p2_reject(self, mention->place, "unknown name '%s'%s", mention->text,
                     kind == P2_NAMED_PARAM ? "; an included file sees only its own params"
                                            : p2_suggestion_phrase(&suggestion));
}

static double read_builtin(evaluation job, const p2_term *term) {
    p2_evaluator *self = job.evaluator;
    if (term->builtin == P2_BUILTIN_COUNT &&
        !(self->firing.closure && self->firing.closure->is_event)) {
        return p2_reject(self, term->place, "'count' is known only in an event");
    }
    if (self->phase != P2_RUNNING || self->report.failed) {
        return NAN;
    }
    if (term->builtin == P2_BUILTIN_COUNT) {
        return (double)self->firing.count;
    }
    return (double)self->firing.moment.frame *
           (term->builtin == P2_BUILTIN_TIME ? self->instance->settings.dt : 1);
}

static double read_meant(p2_evaluator *self, const p2_meaning *meaning, const char *name,
                         p2_place place) {
    if (meaning->kind == P2_NAMED_CONTACT &&
        !(self->firing.closure && p2_value_get(self->firing.closure->entry, P2_KEY_TOUCH))) {
        return p2_reject(self, place, "'contact' is known only under a 'touch' trigger");
    }
    if (meaning->kind == P2_NONE || !sees_run(self)) {
        return NAN;
    }
    if (meaning->kind == P2_NAMED_CONTACT) {
        return self->firing.moment.contact[p2_place_among_reals(&p2_table_specs[P2_TABLE_CONTACTS],
                                                                meaning->quantity.column)];
    }
    if (meaning->kind == P2_NAMED_PROBE) {
        return self->instance->probes.items[meaning->item].value;
    }
    if (meaning->kind == P2_NAMED_INPUT) {
        return p2_read_input(self, meaning->item);
    }
    int32_t id = meaning->kind == P2_NAMED_WORLD ? P2_NONE : p2_find_meant(self, meaning);
    if (id == P2_NONE && meaning->kind != P2_NAMED_WORLD) {
        return reject_gone(self, place, meaning);
    }
    double value = self->host->read(self->world, meaning->quantity, id);
    return isnan(value) ? p2_reject(self, place, "'%s' has no value now", name) : value;
}

static double seek_and_read(evaluation job, const p2_term *term) {
    p2_evaluator *self = job.evaluator;
    spelt_name spelt = spell(job, term, P2_USE_VALUE);
    const double *local = spelt.mention.vague ? NULL : p2_find_local(self, spelt.hash);
    double value = NAN;
    if (local) {
        value = *local;
    } else if (self->phase == P2_READING) {
        reject_unknown_local(self, term, &spelt.mention);
    } else if (term->builtin) {
        value = read_builtin(job, term);
    } else if (!self->folding) {
        p2_meaning meaning = look_up(self, term, &spelt);
        value = read_meant(self, &meaning, spelt.mention.text, term->place);
    }
    if (self->report.trace && term->builtin != P2_BUILTIN_FRAME) {
        trace_value(self, spelt.mention.text, strlen(spelt.mention.text), value);
    }
    release(self, &spelt);
    return value;
}

static double read_name(evaluation job, const p2_term *term) {
    return is_settled(term) ? read_meant(job.evaluator, term->meaning, term->text, term->place)
                            : seek_and_read(job, term);
}

static double read_variable(evaluation job, const p2_term *term) {
    (void)job;
    return *term->variable;
}

static double ask_exists(evaluation job, const p2_term *name) {
    p2_evaluator *self = job.evaluator;
    p2_meaning meaning = refer(job, name, P2_USE_ANY_OBJECT | P2_USE_PATTERN | P2_USE_INQUIRY);
    if (meaning.kind == P2_NONE) {
        return 0;
    }
    if (!sees_run(self)) {
        return NAN;
    }
    size_t start = self->stacks.targets.count;
    bool tries_every_kind = meaning.reference.is_pattern && meaning.role == P2_NONE;
    do {
        p2_list_meant(self, &meaning);
    } while (tries_every_kind && self->stacks.targets.count == start &&
             ++meaning.kind < P2_OBJECT_KIND_COUNT);
    bool found = self->stacks.targets.count > start;
    self->stacks.targets.count = start;
    return found;
}

p2_query_type p2_query_of_pair(p2_function_kind kind) {
    static const p2_query_type types[] = {[P2_FUNCTION_TOUCHING] = P2_QUERY_TOUCHING,
                                          [P2_FUNCTION_FORCE_X] = P2_QUERY_FORCE_X,
                                          [P2_FUNCTION_FORCE_Y] = P2_QUERY_FORCE_Y,
                                          [P2_FUNCTION_GAP] = P2_QUERY_GAP};
    return types[kind];
}

uint32_t p2_use_in_pair(p2_function_kind kind) {
    return P2_USE_BODY | P2_USE_FIXTURE | P2_USE_PATTERN |
           (kind == P2_FUNCTION_TOUCHING ? 0 : P2_USE_GROUP);
}

static double ask_of_pair(evaluation job, p2_function_kind kind, const p2_term *first) {
    p2_evaluator *self = job.evaluator;
    p2_meaning a = refer(job, first, p2_use_in_pair(kind));
    p2_meaning b = refer(job, first->next, p2_use_in_pair(kind));
    if (!sees_run(self)) {
        return NAN;
    }
    p2_query query = {.type = p2_query_of_pair(kind),
                      .pair = {p2_host_reference(self, &a), p2_host_reference(self, &b)}};
    double answer = p2_ask(self, &query);
    return isnan(answer) && p2_takes_effect(self)
               ? p2_reject(self, first->place,
                           "the force between particle groups is not measured if either is "
                           "reactive or a barrier; "
                           "let one side be only bodies or fixtures")
               : answer;
}

static double map_point(evaluation job, p2_function_kind kind, const p2_term *name) {
    p2_evaluator *self = job.evaluator;
    p2_meaning meaning = refer(job, name, P2_USE_BODY);
    p2_point point = {value_of(job, name->next), 0};
    point.y = value_of(job, name->next->next);
    if (!sees_run(self)) {
        return NAN;
    }
    int32_t id = p2_find_meant(self, &meaning);
    if (id == P2_NONE) {
        return reject_gone(self, name->place, &meaning);
    }
    p2_scene_placement body = p2_body_frame(self, id);
    bool to_world = kind == P2_FUNCTION_WORLD_X || kind == P2_FUNCTION_WORLD_Y;
    point = to_world ? p2_place_point(&body, point) : p2_unplace_point(&body, point);
    double value = kind == P2_FUNCTION_WORLD_X || kind == P2_FUNCTION_LOCAL_X ? point.x : point.y;
    return isnan(value) ? p2_reject(self, name->next->place, "the point must be finite") : value;
}

static double ask_run(evaluation job, const p2_term *term, const p2_function *function) {
    p2_evaluator *self = job.evaluator;
    if (self->phase == P2_READING) {
        return reject_too_early(self, &(p2_mention){.text = function->name, .place = term->place});
    }
    if (self->folding) {
        return NAN;
    }
    double value = 0;
    if (function->kind == P2_FUNCTION_EXISTS) {
        value = ask_exists(job, term->operands);
    } else if (function->name_count == 2) {
        value = ask_of_pair(job, function->kind, term->operands);
    } else {
        value = map_point(job, function->kind, term->operands);
    }
    return trace_value(self, job.expression->text + term->start, term->end - term->start, value);
}

/* ---- Tables ---- */

static p2_column_view find_column(evaluation job, const p2_term *name) {
    p2_evaluator *self = job.evaluator;
    p2_column_view view = {.place = name->place, .evaluate = p2_evaluate};
    spelt_name spelt = spell(job, name, 0);
    if (!spelt.mention.vague) {
        p2_find_table_column(self, spelt.mention.text, spelt.hash, &view);
    }
    release(self, &spelt);
    return view;
}

p2_column_view p2_column_named(p2_evaluator *self, const p2_expression *expression,
                               const p2_term *name) {
    return find_column((evaluation){self, expression}, name);
}

static double trace_term(evaluation job, const p2_term *term, double value) {
    return trace_value(job.evaluator, job.expression->text + term->start, term->end - term->start,
                       value);
}

static double read_index(evaluation job, const p2_term *term) {
    p2_column_view view = find_column(job, term->operands);
    view.place = term->place;
    return trace_term(job, term,
                      p2_column_at(job.evaluator, &view, value_of(job, term->operands->next)));
}

static double read_length(evaluation job, const p2_term *term) {
    const p2_data_column *column = find_column(job, term->operands).column;
    return trace_term(job, term, column ? (double)column->table->numbers.row_count : NAN);
}

static double interpolate(evaluation job, const p2_term *term) {
    double x = value_of(job, term->operands);
    p2_column_view xs = find_column(job, term->operands->next);
    p2_column_view ys = find_column(job, term->operands->next->next);
    return trace_term(job, term, p2_interpolate(job.evaluator, x, &xs, &ys));
}

/* ---- Arithmetic ---- */

static double draw(evaluation job, const p2_term *term, const p2_function *function,
                   const double *arguments) {
    const p2_evaluator *self = job.evaluator;
    uint64_t key =
        p2_hash_add(p2_hash_add(self->instance->seed, self->scope.key), job.expression->path);
    return function->draw(arguments[0], arguments[1],
                          p2_hash_add(p2_hash_add(key, term->hash), self->firing.salt));
}

static bool hides_draws(const p2_evaluator *self) {
    return self->folding || self->phase == P2_DRY_RUN;
}

/* As in Python, every argument is evaluated. */
static double draw_choice(evaluation job, const p2_term *term, const p2_function *function) {
    double range[] = {0, -1};
    for (const p2_term *operand = term->operands; operand; operand = operand->next) {
        range[1]++;
    }
    int chosen = (int)draw(job, term, function, range);
    double result = NAN;
    for (const p2_term *operand = term->operands; operand; operand = operand->next) {
        double value = value_of(job, operand);
        result = chosen-- == 0 ? value : result;
    }
    return hides_draws(job.evaluator) ? NAN : result;
}

static double evaluate_call(evaluation job, const p2_term *term) {
    const p2_function *function = &p2_functions[term->function];
    if (function->kind == P2_FUNCTION_CHOICE) {
        return draw_choice(job, term, function);
    }
    if (function->column_count > 0) {
        return function->kind == P2_FUNCTION_LENGTH ? read_length(job, term)
                                                    : interpolate(job, term);
    }
    if (function->name_count > 0) {
        return ask_run(job, term, function);
    }
    double arguments[3] = {0};
    int count = 0;
    bool known = true;
    for (const p2_term *operand = term->operands; operand; operand = operand->next) {
        if (function->kind == P2_FUNCTION_FOLD && count == 2) {
            arguments[0] = function->binary(arguments[0], arguments[1]);
            count = 1;
        }
        arguments[count] = value_of(job, operand);
        known = !isnan(arguments[count++]) && known;
    }
    bool is_draw = function->kind == P2_FUNCTION_DRAW;
    if (!known) {
        return NAN;
    }
    double result = is_draw ? draw(job, term, function, arguments)
                            : p2_call_function(function, arguments, count);
    if (isnan(result)) {
        return p2_reject(job.evaluator, term->place, "%s() needs %s", function->name,
                         function->domain ? function->domain : "finite numbers");
    }
    return is_draw && hides_draws(job.evaluator) ? NAN : result;
}

static double evaluate_arithmetic(evaluation job, const p2_term *term) {
    double result = value_of(job, term->operands);
    for (const p2_term *operand = term->operands->next; operand; operand = operand->next) {
        double left = result;
        double right = value_of(job, operand);
        if (isnan(left) || isnan(right)) {
            result = NAN;
            continue;
        }
        result = p2_operate(operand->joiner, left, right);
        if (isnan(result)) {
            p2_reject(job.evaluator, term->place, "%s",
                      p2_divides_by_zero(operand->joiner, left, right)
                          ? "division by zero"
                          : "the result is not a real number");
        }
    }
    return result;
}

static double evaluate_comparison(evaluation job, const p2_term *term) {
    double left = value_of(job, term->operands);
    double result = 1;
    for (const p2_term *operand = term->operands->next; operand; operand = operand->next) {
        double right = value_of(job, operand);
        if (isnan(left) || isnan(right)) {
            result = NAN;
        } else if (p2_operate(operand->joiner, left, right) == 0) {
            return 0;
        }
        left = right;
    }
    return result;
}

/* As in Python, the result is the operand that decides. */
static double evaluate_and_or(evaluation job, const p2_term *term) {
    bool known = true;
    double value = 0;
    for (const p2_term *operand = term->operands; operand; operand = operand->next) {
        value = value_of(job, operand);
        known = known && !isnan(value);
        if (!isnan(value) && (value != 0) == (term->kind == P2_TERM_OR)) {
            return known || term->kind == P2_TERM_AND ? value : NAN;
        }
    }
    return known ? value : NAN;
}

static double evaluate_conditional(evaluation job, const p2_term *term) {
    const p2_term *condition = term->operands->next;
    double truth = value_of(job, condition);
    if (!isnan(truth)) {
        return value_of(job, truth != 0 ? term->operands : condition->next);
    }
    value_of(job, term->operands);
    value_of(job, condition->next);
    return NAN;
}

static double evaluate_negation(evaluation job, const p2_term *term) {
    return -value_of(job, term->operands);
}

static double evaluate_not(evaluation job, const p2_term *term) {
    double truth = value_of(job, term->operands);
    return isnan(truth) ? truth : truth == 0;
}

static term_reader *const readers[P2_TERM_VARIABLE + 1] = {
    [P2_TERM_NAME] = read_name,
    [P2_TERM_HOLE] = whole_value,
    [P2_TERM_NEGATE] = evaluate_negation,
    [P2_TERM_NOT] = evaluate_not,
    [P2_TERM_ARITHMETIC] = evaluate_arithmetic,
    [P2_TERM_COMPARISON] = evaluate_comparison,
    [P2_TERM_AND] = evaluate_and_or,
    [P2_TERM_OR] = evaluate_and_or,
    [P2_TERM_CONDITIONAL] = evaluate_conditional,
    [P2_TERM_INDEX] = read_index,
    [P2_TERM_CALL] = evaluate_call,
    [P2_TERM_VARIABLE] = read_variable};

double p2_evaluate_term(p2_evaluator *self, const p2_expression *expression, const p2_term *term) {
    return value_of((evaluation){self, expression}, term);
}

static double evaluate_expression(p2_evaluator *self, const p2_expression *expression) {
    double value = expression->routine && !self->report.failed
                       ? p2_routine_run(self, expression->routine)
                       : NAN;
    return isnan(value) ? p2_evaluate_term(self, expression, expression->root) : value;
}

double p2_evaluate(p2_evaluator *self, const p2_value *value) {
    switch (value->kind) {
    case P2_VALUE_NUMBER:
        return value->number;
    case P2_VALUE_WORD:
        return (double)value->bits;
    case P2_VALUE_EXPRESSION:
        return evaluate_expression(self, value->expression);
    default:
        return NAN;
    }
}
