#include "scene/runtime.h"

#include "base/hash.h"
#include "scene/evaluation/actions.h"
#include "scene/evaluation/closures.h"
#include "scene/evaluation/evaluate.h"
#include "scene/evaluation/fans.h"
#include "scene/evaluation/measures.h"
#include "scene/evaluation/specialise.h"

#include <assert.h>

void p2_instance_attach(p2_instance *instance, const p2_host *host, void *self,
                        p2_diagnostics *diagnostics) {
    p2_evaluator *evaluator = instance->evaluator;
    evaluator->host = host;
    evaluator->world = self;
    evaluator->versions = host->versions(self);
    evaluator->quiet_version = P2_NO_VERSION;
    evaluator->diagnostics = diagnostics;
    evaluator->phase = P2_RUNNING;
    evaluator->effort = (p2_effort){0};
}

static uint64_t salt_of(const p2_closure *closure, const p2_moment *moment) {
    uint64_t salt = p2_hash_add(0, (uint64_t)moment->frame);
    for (int role = 0; closure->roles >> role != 0; role++) {
        if (closure->roles >> role & 1U) {
            salt = p2_hash_add(salt, (uint64_t)moment->bodies[role].serial);
        }
    }
    return salt;
}

static inline void begin(p2_evaluator *self, const p2_closure *closure, const p2_moment *moment) {
    assert(self->phase == P2_RUNNING && self->stacks.depth == 0);
    p2_enter_closure(self, closure);
    p2_arena_reset(&self->scratch);
    if (moment->frame != self->firing.moment.frame) {
        self->effort = (p2_effort){0};
    }
    self->firing.moment = *moment;
    self->report.failed = self->report.halted = self->report.stopped = false;
    if (closure->code.may_draw && self->scene->traits.draws) {
        self->firing.salt = salt_of(closure, moment);
    }
}

/* A closure is compiled at its second run, as many events fire only once. */
static void specialise_if_due(p2_evaluator *self, p2_closure *closure) {
    if (closure->run_count < 2 && ++closure->run_count == 2) {
        p2_specialise(self, closure);
    }
}

/* With no body, a sum is 0 and the others keep their last value. */
static double reduce(p2_evaluator *self, const p2_probe *probe, int64_t frame) {
    const p2_value *reduction = p2_reduction_of(probe->closure->entry);
    p2_int_array *bodies = &self->stacks.targets;
    size_t start = bodies->count;
    begin(self, probe->closure, &(p2_moment){.frame = frame});
    p2_list_meant(self,
                  &(p2_meaning){.kind = P2_OBJECT_BODY, .role = P2_NONE, .reference = probe->each});
    size_t count = bodies->count - start;
    double result = count > 0 || reduction->key == P2_KEY_SUM ? 0 : probe->value;
    for (size_t i = 0; i < count && !self->report.failed; i++) {
        int32_t id = bodies->items[start + i];
        p2_matched_body body = {id, self->host->serial(self->world, P2_OBJECT_BODY, id)};
        begin(self, probe->closure, &(p2_moment){.frame = frame, .bodies[P2_ROLE_EACH] = body});
        double value = p2_measure_probe(self, probe->closure);
        if (reduction->key == P2_KEY_SUM || reduction->key == P2_KEY_MEAN) {
            result += value;
        } else if (i == 0 || (reduction->key == P2_KEY_MIN ? value < result : value > result)) {
            result = value;
        }
    }
    bodies->count = start;
    if (isnan(result) && !self->report.failed) {
        return p2_reject(self, reduction->place, "this adds infinities of both signs");
    }
    return reduction->key == P2_KEY_MEAN && count > 0 ? result / (double)count : result;
}

/* All probes run in every frame, so they are compiled in the same one. */
static bool specialise_probes(p2_evaluator *self, const p2_moment *moment) {
    bool ok = true;
    for (size_t i = 0; ok && i < self->instance->probes.count; i++) {
        p2_closure *closure = self->instance->probes.items[i].closure;
        begin(self, closure, moment);
        specialise_if_due(self, closure);
        ok = !self->report.failed;
    }
    if (ok && self->instance->probes.items[0].closure->run_count == 2) {
        p2_find_fans(self);
        self->probes_are_timeless = true;
        for (size_t i = 0; i < self->instance->probes.count; i++) {
            self->probes_are_timeless &= self->instance->probes.items[i].closure->code.is_timeless;
        }
    }
    return !self->report.failed;
}

/* Returns how many probes got their values, from this one on: 0 after an error. */
static size_t measure(p2_evaluator *self, p2_probe *probe, const p2_moment *moment) {
    const p2_closure *closure = probe->closure;
    size_t count = closure->code.fan ? p2_measure_fan(self, probe) : 0;
    if (count > 0) {
        return count;
    }
    begin(self, closure, moment);
    double value =
        closure->roles ? reduce(self, probe, moment->frame) : p2_measure_probe(self, closure);
    if (self->report.failed) {
        return 0;
    }
    self->probe_changes += value != probe->value || signbit(value) != signbit(probe->value);
    probe->value = value;
    return 1;
}

static bool measure_all(p2_instance *instance, int64_t frame) {
    p2_evaluator *self = instance->evaluator;
    const p2_moment moment = {.frame = frame};
    p2_probe *probes = instance->probes.items;
    if (instance->probes.count > 0 && probes->closure->run_count < 2 &&
        !specialise_probes(self, &moment)) {
        return false;
    }
    size_t measured = 1;
    for (size_t i = 0; measured > 0 && i < instance->probes.count; i += measured) {
        measured = measure(self, &probes[i], &moment);
    }
    return measured > 0;
}

bool p2_instance_update_probes(p2_instance *instance, int64_t frame) {
    p2_evaluator *self = instance->evaluator;
    uint64_t version = p2_present_version(self);
    if (version == self->quiet_version) {
        return true;
    }
    bool ok = measure_all(instance, frame);
    self->quiet_version = ok && self->probes_are_timeless ? version : P2_NO_VERSION;
    return ok;
}

double p2_field_read_held(p2_instance *instance, const p2_force_field *field,
                          const p2_field_input *input, const p2_moment *moment) {
    p2_evaluator *self = instance->evaluator;
    begin(self, field->closure, moment);
    self->report.muted++;
    double value = p2_evaluate_term(self, input->expression, input->term);
    self->report.muted--;
    return value;
}

bool p2_expectation_check(p2_instance *instance, const p2_expectation *expectation,
                          const p2_moment *moment, bool *holds, p2_text *values) {
    p2_evaluator *self = instance->evaluator;
    begin(self, expectation->closure, moment);
    specialise_if_due(self, expectation->closure);
    *holds = p2_expectation_holds(self, expectation->closure);
    if (!*holds && values && !self->report.failed) {
        p2_text trace = {0};
        self->report.trace = &trace;
        p2_evaluate(self, p2_value_get(expectation->closure->entry, P2_KEY_THAT));
        self->report.trace = NULL;
        p2_text_add(values, trace.length > 0 ? trace.data + strlen(", ") : "");
        p2_text_free(&trace);
    }
    return !self->report.failed;
}

bool p2_instance_check_requirements(p2_instance *instance, const char **unmet) {
    bool ok = true;
    *unmet = NULL;
    for (size_t i = 0; ok && !*unmet && i < instance->requirements.count; i++) {
        const p2_expectation *requirement = &instance->requirements.items[i];
        p2_text values = {0};
        bool holds = true;
        ok = p2_expectation_check(instance, requirement, &(p2_moment){0}, &holds, &values);
        if (ok && !holds) {
            *unmet = requirement->text;
            p2_scene_report(instance->scene, instance->evaluator->diagnostics, P2_SEVERITY_ERROR,
                            requirement->place, "requirement not met, so nothing is run: %s%s%s",
                            *unmet, values.length > 0 ? ", where " : "", p2_text_string(&values));
        }
        p2_text_free(&values);
    }
    return ok;
}

bool p2_event_try(p2_instance *instance, p2_event *event, const p2_moment *moment) {
    p2_evaluator *self = instance->evaluator;
    p2_closure_code *code = &event->closure->code;
    if (code->quiet_version == p2_present_version(self) || !p2_event_is_due(event, moment->frame)) {
        return true;
    }
    begin(self, event->closure, moment);
    specialise_if_due(self, event->closure);
    p2_arena_reset(&self->work);
    self->firing.count = event->count;
    if (p2_fire(self, event->closure)) {
        event->count++;
    } else if (code->is_timeless && !self->report.failed) {
        code->quiet_version = p2_present_version(self);
    }
    return !self->report.failed;
}

/* Drops destroyed owners from the end, so that a steady step checks only one. */
static bool has_died_out(const p2_evaluator *self, p2_owners *owners) {
    for (; owners->count > 0; owners->count--) {
        p2_matched_body body = owners->bodies[owners->count - 1];
        if (self->host->serial(self->world, P2_OBJECT_BODY, body.id) == body.serial) {
            return false;
        }
    }
    return true;
}

static bool is_over(const p2_evaluator *self, p2_event *event, int64_t frame) {
    if ((event->once && event->count > 0) || frame >= event->schedule.until) {
        return true;
    }
    /* An event is tried once more after its owners are gone, so that it can react to that. */
    p2_closure *closure = event->closure;
    bool was_orphaned = closure->orphaned;
    closure->orphaned = closure->owners && has_died_out(self, closure->owners);
    return was_orphaned && p2_schedule_has(event->schedule, frame);
}

void p2_instance_retire_events(p2_instance *instance, int64_t frame) {
    p2_evaluator *self = instance->evaluator;
    size_t kept = instance->initial_event_count;
    for (size_t i = kept; i < instance->events.count; i++) {
        p2_event *event = instance->events.items[i];
        if (is_over(self, event, frame)) {
            p2_free_event(event);
        } else {
            instance->events.items[kept++] = event;
        }
    }
    instance->events.count = kept;
    self->firing.closure = NULL;
    self->scope = (p2_scope){0};
}
