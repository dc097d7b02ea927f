#include "scene/evaluation/settings.h"

#include "scene/evaluation/evaluate.h"
#include "scene/evaluation/typed_values.h"
#include "scene/evaluation/variants.h"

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

/* ---- The check, the log and the view ---- */

void p2_read_check(p2_evaluator *self) {
    const p2_value *mapping = p2_top_level(self, P2_KEY_CHECK);
    const p2_value *tolerance = p2_value_get(mapping, P2_KEY_TOLERANCE);
    p2_scene_check *check = &self->instance->check;
    for (size_t kind = 0; kind < P2_CHECK_KIND_COUNT; kind++) {
        check->tolerance[kind] = NAN;
    }
    check->has_tolerance = tolerance != NULL;
    if (tolerance && tolerance->kind == P2_VALUE_MAPPING && tolerance->count == 0) {
        p2_reject(self, tolerance->place,
                  "this tolerance names no kind of quantity, so nothing would be compared");
    }
    p2_store_mapping(self, tolerance, P2_RECORD_CHECK, check);
    p2_store_mapping(self, mapping, P2_RECORD_CHECK, check);
    check->until = p2_read_number(self, p2_value_get(mapping, P2_KEY_UNTIL), INFINITY) *
                   self->instance->settings.dt;
}

void p2_read_log(p2_evaluator *self, const p2_overrides *overrides) {
    const p2_value *mapping = p2_top_level(self, P2_KEY_LOG);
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
        p2_allocated(self, p2_array_push(&log->bodies, "")); /* a pattern that matches nothing */
    }
}

void p2_read_view(p2_evaluator *self) {
    const p2_value *mapping = p2_top_level(self, P2_KEY_VIEW);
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
