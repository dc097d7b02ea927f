#include "scene/evaluation/task.h"

#include "base/pattern.h"
#include "scene/evaluation/evaluate.h"

/* Appends the probes that a name or a pattern matches, in the scene's order. */
static void match_probes(p2_evaluator *self, const p2_value *name, p2_int_array *found) {
    const p2_instance *instance = self->instance;
    const char *pattern = name ? p2_evaluate_pattern(self, name, &self->scratch) : NULL;
    if (!pattern) {
        return;
    }
    size_t before = found->count;
    for (size_t i = 0; i < instance->probes.count; i++) {
        if (p2_pattern_matches(pattern, instance->probes.items[i].name)) {
            p2_allocated(self, p2_array_push(found, (int32_t)i));
        }
    }
    if (found->count > before || self->report.lost_names) {
        return;
    }
    p2_suggestion suggestion = {.word = pattern};
    for (size_t i = 0; i < instance->probes.count; i++) {
        p2_suggestion_offer(&suggestion, instance->probes.items[i].name);
    }
    p2_reject(self, name->place, "a task reads probes, and no probe matches '%s'%s", pattern,
              p2_suggestion_phrase(&suggestion));
}

void p2_read_task(p2_evaluator *self) {
    const p2_value *mapping = p2_top_level(self, P2_KEY_TASK);
    const p2_value *observed = p2_value_get(mapping, P2_KEY_OBSERVE);
    const p2_value *reward = p2_value_get(mapping, P2_KEY_REWARD);
    p2_scene_task *task = &self->instance->task;
    for (size_t i = 0; i < p2_list_count(observed); i++) {
        match_probes(self, &observed->items[i], &task->observed);
    }
    if (observed && observed->kind == P2_VALUE_LIST && observed->count == 0) {
        p2_reject(self, observed->place, "a task must observe at least one probe");
    }
    p2_int_array rewards = {0};
    match_probes(self, reward, &rewards);
    if (reward && rewards.count > 1) {
        p2_reject(self, reward->place, "the reward is one probe, and this matches %zu",
                  rewards.count);
    }
    task->reward = rewards.count > 0 ? rewards.items[0] : P2_NONE;
    p2_array_free(&rewards);
}
