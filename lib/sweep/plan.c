#include "sweep/plan.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "base/name_table.h"
#include "base/number_text.h"
#include "sweep/params.h"

enum {
    BY_SET,
    BY_SEED,
    BY_SEEDS,
    BY_CASES,
    BY_VARY
};

static const char *const SOURCES[] = {"--set", "--seed", "--seeds", "--cases", "--vary"};

/* Of two sources for one value, one would be ignored. Only --set may replace itself. */
static bool claim(p2_name_table *claims, const char *name, int32_t source, p2_error *error) {
    int32_t earlier = p2_name_table_find(claims, name);
    if (earlier != P2_NO_NAME && source != BY_SET) {
        return p2_fail(error, "'%s' is given twice: by %s and by %s", name, SOURCES[earlier],
                       SOURCES[source]);
    }
    return p2_name_table_set(claims, name, source) || p2_fail_memory(error);
}

static bool claim_param(p2_name_table *claims, const p2_scene *scene, const char *name,
                        int32_t source, p2_error *error) {
    p2_error cause;
    if (!p2_find_param(scene, name, false, &cause)) {
        return p2_fail(error, "%s: %s", SOURCES[source],
                       strcmp(name, P2_SEED_COLUMN) == 0
                           ? "the seed is no param; use --seed or --seeds"
                           : cause.message);
    }
    return claim(claims, name, source, error);
}

static bool check_value(const p2_scene *scene, const char *name, const char *value, int32_t source,
                        p2_error *error) {
    p2_error cause;
    return p2_check_param_value(scene, value, &cause) ||
           p2_fail(error, "%s %s: %s", SOURCES[source], name, cause.message);
}

static bool check_values(const p2_sweep_design *design, const p2_scene *scene, p2_error *error) {
    bool valid = true;
    for (size_t i = 0; valid && i < design->overrides.param_count; i++) {
        const p2_param_setting *setting = &design->overrides.params[i];
        valid = check_value(scene, setting->name, setting->value, BY_SET, error);
    }
    for (size_t i = 0; i < design->axis_count; i++) {
        const p2_axis *axis = &design->axes[i];
        for (int64_t j = 0; valid && j < (axis->is_range ? 2 : axis->count); j++) {
            valid = check_value(scene, axis->name, axis->items[j], BY_VARY, error);
        }
    }
    return valid;
}

static bool check_names(const p2_plan *plan, const p2_scene *scene, p2_error *error) {
    const p2_sweep_design *design = &plan->design;
    p2_name_table claims = {0};
    bool valid = (!design->overrides.has_seed || claim(&claims, P2_SEED_COLUMN, BY_SEED, error)) &&
                 (design->seed_count == 0 || claim(&claims, P2_SEED_COLUMN, BY_SEEDS, error));
    for (size_t i = 0; valid && i < design->overrides.param_count; i++) {
        valid = claim_param(&claims, scene, design->overrides.params[i].name, BY_SET, error);
    }
    for (size_t i = 0; valid && i < plan->cases.names.count; i++) {
        valid = claim(&claims, plan->cases.names.items[i], BY_CASES, error);
    }
    for (size_t i = 0; valid && i < design->axis_count; i++) {
        valid = claim_param(&claims, scene, design->axes[i].name, BY_VARY, error);
    }
    p2_name_table_free(&claims);
    return valid;
}

/* A factor of 0 stands for seeds or cases that were not given. A product past the limit stays just
 * past it. */
static int64_t multiply(int64_t count, int64_t factor) {
    if (factor == 0) {
        return count;
    }
    return factor > P2_MOST_RUNS / count ? P2_MOST_RUNS + 1 : count * factor;
}

bool p2_plan_open(p2_plan *plan, const p2_sweep_design *design, const p2_scene *scene,
                  p2_error *error) {
    *plan = (p2_plan){.design = *design, .runs_per_case = multiply(1, design->seed_count)};
    if ((design->cases_path && !p2_cases_open(&plan->cases, design->cases_path, scene, error)) ||
        !check_names(plan, scene, error) || !check_values(design, scene, error)) {
        return false;
    }
    for (size_t i = 0; i < design->axis_count; i++) {
        plan->runs_per_case = multiply(plan->runs_per_case, design->axes[i].count);
    }
    plan->run_count = multiply(plan->runs_per_case, plan->cases.count);
    return plan->run_count <= P2_MOST_RUNS ||
           p2_fail(error, "the sweep has more runs than the limit of %d", P2_MOST_RUNS);
}

void p2_plan_close(p2_plan *plan) {
    p2_cases_close(&plan->cases);
}

static bool set_param(p2_planned_run *run, const char *name, const char *value) {
    p2_param_setting setting = {name, p2_arena_string(&run->arena, value, strlen(value))};
    return setting.value && p2_array_push(&run->params, setting);
}

static bool apply_case(const p2_cases *cases, const char *value, p2_planned_run *run) {
    for (size_t i = 0; i < cases->names.count; i++, value += strlen(value) + 1) {
        if (strcmp(cases->names.items[i], P2_SEED_COLUMN) == 0) {
            run->overrides.has_seed = p2_parse_unsigned(value, &run->overrides.seed);
        } else if (*value && !set_param(run, cases->names.items[i], value)) {
            return false;
        }
    }
    return true;
}

static bool apply_grid(const p2_plan *plan, p2_planned_run *run) {
    const p2_sweep_design *design = &plan->design;
    int64_t stride = plan->runs_per_case;
    for (size_t i = 0; i < design->axis_count; i++) {
        const p2_axis *axis = &design->axes[i];
        stride /= axis->count;
        p2_text_truncate(&run->scratch, 0);
        p2_axis_add_value(axis, run->number / stride % axis->count, &run->scratch);
        if (run->scratch.failed || !set_param(run, axis->name, run->scratch.data)) {
            return false;
        }
    }
    if (design->seed_count > 0) {
        run->overrides.has_seed = true;
        run->overrides.seed = design->first_seed + (uint64_t)(run->number % design->seed_count);
    }
    return true;
}

bool p2_plan_get(p2_plan *plan, int64_t number, p2_planned_run *run, p2_error *error) {
    assert(number >= 0 && number < plan->run_count);
    const p2_overrides *common = &plan->design.overrides;
    const char *values = plan->cases.count > 0
                             ? p2_cases_row(&plan->cases, number / plan->runs_per_case, error)
                             : "";
    if (!values) {
        return false;
    }
    run->number = number;
    run->overrides = *common;
    run->params.count = 0;
    p2_arena_reset(&run->arena);
    bool stored = true;
    for (size_t i = 0; stored && i < common->param_count; i++) {
        stored = p2_array_push(&run->params, common->params[i]);
    }
    stored = stored && apply_case(&plan->cases, values, run) && apply_grid(plan, run);
    run->overrides.params = run->params.items;
    run->overrides.param_count = run->params.count;
    return stored || p2_fail_memory(error);
}

void p2_planned_run_free(p2_planned_run *run) {
    p2_array_free(&run->params);
    p2_arena_free(&run->arena);
    p2_text_free(&run->scratch);
}

static void describe_axis(const p2_axis *axis, p2_text *text) {
    p2_text_add_char(text, ' ');
    p2_text_add_printable(text, axis->name);
    for (int64_t i = 0; i < (axis->is_range ? 3 : axis->count); i++) {
        const char *separator = axis->is_range ? ":" : ",";
        p2_text_add(text, i == 0 ? "=" : separator);
        p2_text_add_printable(text, axis->items[i]);
    }
}

void p2_plan_describe(const p2_plan *plan, p2_text *text) {
    const p2_sweep_design *design = &plan->design;
    p2_text_add(text, "cases:");
    if (plan->cases.count > 0) {
        p2_text_format(text, " %" PRId64 " with hash %016" PRIx64, plan->cases.count,
                       plan->cases.hash);
    }
    p2_text_add(text, "\nvary:");
    for (size_t i = 0; i < design->axis_count; i++) {
        describe_axis(&design->axes[i], text);
    }
    p2_text_add(text, "\nseeds:");
    if (design->seed_count > 0) {
        p2_text_format(text, " %" PRIu64 ":%" PRIu64, design->first_seed,
                       design->first_seed + (uint64_t)(design->seed_count - 1));
    }
    p2_text_format(text, "\nruns: %" PRId64 "\n", plan->run_count);
}
