#include "scene/evaluation/measures.h"

#include "scene/evaluation/closures.h"
#include "scene/evaluation/evaluate.h"
#include "scene/evaluation/shapes.h"

static int32_t find_frame(p2_evaluator *self, const p2_value *name, uint32_t use) {
    if (!name) {
        return P2_NONE;
    }
    p2_meaning meaning = p2_evaluate_reference(self, name, use);
    int32_t id = p2_find_meant(self, &meaning);
    if (id == P2_NONE && p2_takes_effect(self)) {
        p2_reject(self, name->place, "there is no %s '%s' now, and this probe needs it",
                  p2_kind_name(meaning.kind), meaning.reference.text);
    }
    return id;
}

static double cast_ray(p2_evaluator *self, const p2_value *ray, const p2_scene_placement *frame,
                       const p2_probe_filter *filter) {
    p2_query query = {.type = P2_QUERY_RAY, .filter = *filter};
    for (size_t i = 0; i < p2_list_count(ray); i++) {
        query.ray[i] = p2_place_point(frame, p2_read_point(self, &ray->items[i], (p2_point){0}));
    }
    return p2_ask(self, &query);
}

static double count_overlaps(p2_evaluator *self, const p2_value *overlap,
                             const p2_scene_placement *frame, const p2_probe_filter *filter) {
    if (!overlap || overlap->kind != P2_VALUE_MAPPING) {
        return NAN;
    }
    p2_entry entry;
    p2_entry_open(self, &entry, overlap, overlap->field->section);
    p2_entry_check_subtype(self, &entry, overlap->field->section);
    p2_query query = {.type = P2_QUERY_OVERLAP, .filter = *filter};
    if (p2_read_shape(self, &entry, NULL, &query.shape)) {
        p2_place_shape(self, &query.shape, frame, overlap->place);
    }
    return p2_ask(self, &query);
}

static double measure_space(p2_evaluator *self, const p2_closure *closure) {
    const p2_value *entry = closure->code.entry;
    const p2_value *body = p2_value_get(entry, P2_KEY_BODY);
    const p2_value *ray = p2_value_get(entry, P2_KEY_RAY);
    p2_probe_filter filter = {.mask =
                                  p2_read_bits(self, p2_value_get(entry, P2_KEY_MASK), UINT64_MAX)};
    filter.body = find_frame(self, body, P2_USE_BODY);
    filter.group = find_frame(self, p2_value_get(entry, P2_KEY_GROUP), P2_USE_GROUP);
    p2_scene_placement frame = body ? p2_placement_at((p2_point){0}, 0) : closure->inclusion->world;
    return ray ? cast_ray(self, ray, &frame, &filter)
               : count_overlaps(self, p2_value_get(entry, P2_KEY_OVERLAP), &frame, &filter);
}

double p2_measure_probe(p2_evaluator *self, const p2_closure *closure) {
    p2_evaluate_late_lets(self, closure, false);
    return closure->code.subject ? p2_read_number(self, closure->code.subject, 0)
                                 : measure_space(self, closure);
}

bool p2_expectation_holds(p2_evaluator *self, const p2_closure *closure) {
    p2_evaluate_late_lets(self, closure, false);
    return p2_read_flag(self, closure->code.subject, true);
}
