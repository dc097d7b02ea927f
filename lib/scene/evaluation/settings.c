#include "scene/evaluation/settings.h"

#include "base/hash.h"
#include "scene/evaluation/branch.h"
#include "scene/evaluation/evaluate.h"
#include "scene/evaluation/initial_objects.h"
#include "scene/evaluation/typed_values.h"
#include "scene/evaluation/variants.h"
#include "scene/word_matching.h"

static const p2_value *section_of(const p2_evaluator *self, p2_key key) {
    return p2_value_get(self->scope.inclusion->definition, key);
}

/* ---- Params ---- */

static void check_settings(p2_evaluator *self, const p2_value *params,
                           const p2_overrides *overrides) {
    for (size_t i = 0; i < overrides->param_count; i++) {
        const char *name = overrides->params[i].name;
        if (p2_binding_index(self->scene, params, p2_name_hash(name)) != SIZE_MAX) {
            continue;
        }
        p2_suggestion suggestion = {.word = name};
        p2_offer_bindings(&suggestion, params, p2_binding_count(params));
        p2_reject(self, (p2_place){0}, "cannot set '%s': the scene has no such param%s", name,
                  p2_suggestion_phrase(&suggestion));
    }
}

/* The value has no place in the file, so its errors are collected apart and told again. */
static double evaluate_setting(p2_evaluator *self, const p2_param_setting *setting) {
    const p2_word *word = p2_find_boolean(setting->value);
    if (word) {
        return (double)word->value;
    }
    p2_expression expression;
    p2_expression_error error;
    if (!p2_expression_compile(&(p2_expression_source){.text = setting->value}, &self->scratch,
                               &expression, &error)) {
        p2_allocated(self, !error.out_of_memory);
        return p2_reject(self, (p2_place){0}, "cannot set '%s' to '%s': %s", setting->name,
                         setting->value, error.cause.message);
    }
    expression.path =
        p2_hash_add(p2_hash_add(0, p2_name_hash("params")), p2_name_hash(setting->name));
    p2_diagnostics *diagnostics = self->diagnostics;
    p2_diagnostics own = {0};
    self->diagnostics = &own;
    double value = p2_evaluate_term(self, &expression, expression.root);
    self->diagnostics = diagnostics;
    if (p2_allocated(self, !own.out_of_memory) && own.list.count > 0) {
        p2_reject(self, (p2_place){0}, "cannot set '%s' to '%s': %s", setting->name, setting->value,
                  own.list.items[0].message);
    }
    p2_diagnostics_free(&own);
    return value;
}

/* The last for this param, or NULL. */
static const p2_param_setting *setting_of(const p2_overrides *overrides, const char *name) {
    for (size_t i = overrides->param_count; i-- > 0;) {
        if (strcmp(overrides->params[i].name, name) == 0) {
            return &overrides->params[i];
        }
    }
    return NULL;
}

static void evaluate_params(p2_evaluator *self, p2_locals *params, const p2_overrides *overrides) {
    for (params->visible = 0; params->visible < p2_binding_count(params->bindings);
         params->visible++) {
        const p2_term *name = p2_binding_name(params->bindings, params->visible);
        const p2_param_setting *setting = setting_of(overrides, name->text);
        const p2_value *value = p2_variant_param(self, overrides->variant, name->hash);
        const p2_value *own = p2_binding_value(params->bindings, params->visible);
        const double *inherited = value ? NULL : p2_inherited_param(params, own, overrides);
        params->values[params->visible] = setting     ? evaluate_setting(self, setting)
                                          : inherited ? *inherited
                                                      : p2_evaluate(self, value ? value : own);
    }
}

static bool open_params(p2_evaluator *self, p2_locals *params) {
    params->bindings = section_of(self, P2_KEY_PARAMS);
    params->values = p2_arena_new(&self->arena, double, p2_binding_count(params->bindings));
    return p2_allocated(self, params->values);
}

/* The seed may come from params, but not from one that draws. Returns it if it is unknown. */
static const p2_value *read_seed(p2_evaluator *self, p2_locals *params,
                                 const p2_overrides *overrides) {
    const p2_value *seed = p2_value_get(p2_world_keys(self, overrides->variant), P2_KEY_SEED);
    self->folding = true;
    if (seed && seed->kind == P2_VALUE_EXPRESSION) {
        self->report.muted++;
        evaluate_params(self, params, overrides);
        self->report.muted--;
    }
    self->instance->seed = p2_read_bits(self, seed, 0);
    bool is_unknown = seed && isnan(p2_evaluate(self, seed));
    self->folding = false;
    self->instance->seed = overrides->has_seed ? overrides->seed : self->instance->seed;
    return is_unknown ? seed : NULL;
}

void p2_read_seed_alone(p2_evaluator *self, p2_inclusion *root, const p2_overrides *overrides) {
    const p2_value *unknown_seed =
        open_params(self, &root->params) ? read_seed(self, &root->params, overrides) : NULL;
    if (unknown_seed) {
        p2_reject(self, unknown_seed->place, "the seed depends on a param that has no value");
    }
}

void p2_read_params(p2_evaluator *self, p2_inclusion *root, const p2_overrides *overrides) {
    p2_locals *params = &root->params;
    if (!open_params(self, params)) {
        return;
    }
    self->report.lost_names |= params->bindings && params->bindings->kind == P2_VALUE_INVALID;
    check_settings(self, params->bindings, overrides);
    p2_check_variants(self, overrides->variant);
    const p2_value *unknown_seed = read_seed(self, params, overrides);
    evaluate_params(self, params, overrides);
    if (unknown_seed && !p2_diagnostics_failed(self->diagnostics)) {
        p2_reject(self, unknown_seed->place, "the seed cannot depend on a draw");
    }
    for (size_t i = 0; i < params->visible; i++) {
        const p2_term *name = p2_binding_name(params->bindings, i);
        if (p2_is_reserved(name->text, P2_NAMED_PARAM)) {
            p2_reject(self, name->place, "the name '%s' is reserved", name->text);
        }
        p2_claim_name(self, name->text, P2_NAMED_PARAM, i, name->place);
        p2_allocated(self, p2_array_push(&self->instance->params,
                                         (p2_param){name->text, params->values[i]}));
    }
}

/* ---- The world ---- */

/* The precise solver has a tolerance, and the others have counts of steps and iterations. */
static void check_solver_keys(p2_evaluator *self, const p2_value *world, p2_solver solver) {
    p2_entry entry;
    p2_entry_open_as(&entry, world, P2_NONE);
    for (size_t i = 0; i < entry.count; i++) {
        const p2_value *value = entry.values[i];
        bool is_tolerance = value->key == P2_KEY_TOLERANCE;
        if (value->field->record == P2_RECORD_SOLVER &&
            is_tolerance != (solver == P2_SOLVER_PRECISE)) {
            p2_reject(self, value->key_place,
                      is_tolerance ? "'%s' applies only to the precise solver"
                                   : "'%s' does not apply to the precise solver; set 'tolerance'",
                      value->field->name);
        } else if (is_tolerance && p2_read_number(self, value, 1) < P2_FINEST_TOLERANCE) {
            p2_reject(self, value->place, "'tolerance' cannot go below %g", P2_FINEST_TOLERANCE);
        }
    }
}

static void check_solver_options(p2_evaluator *self, const p2_overrides *overrides,
                                 p2_solver solver) {
    bool counts = overrides->substeps > 0 || overrides->velocity_iterations > 0 ||
                  overrides->has_position_iterations;
    if (solver == P2_SOLVER_PRECISE && counts) {
        p2_reject(self, (p2_place){0},
                  "substeps and iterations do not apply to the precise solver; use --tolerance");
    } else if (solver != P2_SOLVER_PRECISE && overrides->tolerance > 0) {
        p2_reject(self, (p2_place){0}, "a tolerance applies only to the precise solver");
    }
}

static p2_settings read_solver(p2_evaluator *self, const p2_value *world,
                               const p2_overrides *overrides) {
    const p2_value *position_iterations = p2_value_get(world, P2_KEY_POSITION_ITERATIONS);
    p2_solver written =
        (p2_solver)p2_read_whole(self, p2_value_get(world, P2_KEY_SOLVER),
                                 position_iterations ? P2_SOLVER_CLASSIC : P2_SOLVER_SOFT);
    if (written == P2_SOLVER_SOFT && position_iterations) {
        p2_reject(self, position_iterations->key_place,
                  "'position_iterations' applies only to the classic solver");
    }
    p2_solver solver = overrides->has_position_iterations ? P2_SOLVER_CLASSIC : written;
    if (overrides->has_solver && overrides->solver == P2_SOLVER_SOFT &&
        overrides->has_position_iterations) {
        p2_reject(self, (p2_place){0}, "position iterations apply only to the classic solver");
    }
    solver = overrides->has_solver ? overrides->solver : solver;
    check_solver_keys(self, world, written);
    check_solver_options(self, overrides, solver);
    p2_settings settings = p2_default_settings(written);
    p2_store_mapping(self, world, P2_RECORD_SOLVER, &settings);
    if (solver != written) {
        settings = p2_default_settings(solver);
    }
    if (overrides->tolerance > 0) {
        settings.tolerance = overrides->tolerance;
    }
    if (overrides->substeps > 0) {
        settings.substeps = overrides->substeps;
    }
    if (overrides->velocity_iterations > 0) {
        settings.velocity_iterations = overrides->velocity_iterations;
    }
    if (overrides->least_steps > 0) { /* the precise solver has no other use for this count */
        settings.velocity_iterations = overrides->least_steps;
    }
    if (overrides->has_position_iterations) {
        settings.position_iterations = overrides->position_iterations;
    }
    return settings;
}

static void read_frames(p2_evaluator *self, const p2_value *world, const p2_overrides *overrides) {
    enum {
        DEFAULT_FRAMES = 600
    };
    p2_instance *instance = self->instance;
    const p2_value *duration = p2_value_get(world, P2_KEY_DURATION);
    instance->frames = p2_read_whole(self, p2_value_get(world, P2_KEY_FRAMES), DEFAULT_FRAMES);
    double frames = floor(p2_read_number(self, duration, NAN) / instance->settings.dt + 0.5);
    if (frames > 0x1p53) {
        p2_reject(self, duration->place, "this duration is more frames than can be counted");
    } else if (!isnan(frames)) {
        instance->frames = (int64_t)frames;
    }
    instance->frames = overrides->has_frames ? overrides->frames : instance->frames;
}

static void check_step(p2_evaluator *self, double dt, p2_place place) {
    if (dt > FLT_MAX || dt < FLT_MIN) {
        p2_reject(self, place, "a step of %g s is too %s", dt, dt > 1 ? "long" : "short");
    }
}

void p2_read_world(p2_evaluator *self, const p2_overrides *overrides) {
    const p2_value *world = p2_world_keys(self, overrides->variant);
    const p2_value *hz = p2_value_get(world, P2_KEY_HZ);
    p2_settings *settings = &self->instance->settings;
    *settings = read_solver(self, world, overrides);
    p2_store_mapping(self, world, P2_RECORD_SETTINGS, settings);
    settings->dt = hz ? 1 / p2_read_number(self, hz, 1) : settings->dt;
    const p2_value *step = hz ? hz : p2_value_get(world, P2_KEY_DT);
    if (step) {
        check_step(self, settings->dt, step->place);
    }
    if (overrides->dt > 0) {
        settings->dt = overrides->dt;
        check_step(self, settings->dt, (p2_place){0});
    }
    settings->restitution_threshold *=
        p2_value_get(world, P2_KEY_RESTITUTION_THRESHOLD) ? 1 : settings->units_per_meter;
    settings->max_speed *= p2_value_get(world, P2_KEY_MAX_SPEED) ? 1 : settings->units_per_meter;
    read_frames(self, world, overrides);
}

/* ---- The log and the view ---- */

void p2_read_log(p2_evaluator *self, const p2_overrides *overrides) {
    const p2_value *mapping = section_of(self, P2_KEY_LOG);
    const p2_value *patterns = p2_value_get(mapping, P2_KEY_BODIES);
    p2_scene_log *log = &self->instance->log;
    log->every = 1;
    log->tables = P2_USUAL_TABLES;
    p2_store_mapping(self, mapping, P2_RECORD_LOG, log);

    log->every = overrides->log_every > 0 ? overrides->log_every : log->every;
    log->tables |= log->also | overrides->also;
    log->tables &= ~(P2_VIEWS | P2_TABLE_BIT(P2_TABLE_INPUTS)); /* these are always kept */
    log->tables |= log->tables & P2_TABLE_BIT(P2_TABLE_LOADS) ? P2_TABLE_BIT(P2_TABLE_BREAKS) : 0;
    for (size_t i = 0; i < p2_list_count(patterns); i++) {
        p2_evaluate_reference(self, &patterns->items[i], P2_USE_BODY | P2_USE_PATTERN);
        const char *pattern = p2_evaluate_pattern(self, &patterns->items[i], &self->arena);
        p2_allocated(self, !pattern || p2_array_push(&log->bodies, pattern));
    }
    if (patterns && p2_list_count(patterns) == 0) {
        p2_allocated(self, p2_array_push(&log->bodies, "")); /* no name is empty */
    }
}

void p2_read_view(p2_evaluator *self) {
    const p2_value *mapping = section_of(self, P2_KEY_VIEW);
    const p2_value *region = p2_value_get(mapping, P2_KEY_REGION);
    const p2_value *follow = p2_value_get(mapping, P2_KEY_FOLLOW);
    p2_scene_view *view = &self->instance->view;
    p2_store_mapping(self, mapping, P2_RECORD_VIEW, view);
    view->background = p2_read_color(self, p2_value_get(mapping, P2_KEY_BACKGROUND));
    if (p2_evaluate_reference(self, follow, P2_USE_BODY).kind != P2_NONE) {
        view->follow = p2_evaluate_name(self, follow, "", &self->arena, NULL);
    }
    view->has_region = p2_list_count(region) == 2;
    if (view->has_region) {
        p2_vec2 a = p2_round_point(p2_read_world_point(self, &region->items[0]));
        p2_vec2 b = p2_round_point(p2_read_world_point(self, &region->items[1]));
        view->region = p2_bounds_union((p2_bounds){a, a}, (p2_bounds){b, b});
        if (a.x == b.x || a.y == b.y) {
            p2_reject(self, region->place, "the region has no area");
        }
    }
}
