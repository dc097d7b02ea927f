/* Reads the values of a mapping by their fields: evaluated, checked against their ranges, and
 * stored where the key tables say. */
#ifndef P2_SCENE_EVALUATION_TYPED_VALUES_H
#define P2_SCENE_EVALUATION_TYPED_VALUES_H

#include "scene/evaluation/entry.h"

/* Each gives `fallback` if the value is NULL. */
double p2_read_number(p2_evaluator *self, const p2_value *value, double fallback);
bool p2_read_flag(p2_evaluator *self, const p2_value *value, bool fallback);
uint64_t p2_read_bits(p2_evaluator *self, const p2_value *value, uint64_t fallback);
/* Also if it is not known. Seconds become frames, and `inf` INT64_MAX. */
int64_t p2_read_whole(p2_evaluator *self, const p2_value *value, int64_t fallback);
p2_point p2_read_point(p2_evaluator *self, const p2_value *value, p2_point fallback);
/* A point in the present inclusion, as a point of the world. */
p2_point p2_read_world_point(p2_evaluator *self, const p2_value *value);
/* Rejects a zero vector. */
p2_point p2_unit_vector(p2_evaluator *self, p2_point direction, const p2_value *source);
p2_scene_color p2_read_color(p2_evaluator *self, const p2_value *value);

/* Whether what is stored keeps its remainder; see base/remainder.h. */
static inline bool p2_keeps_doubles(const p2_evaluator *self) {
    return self->instance->settings.solver == P2_SOLVER_PRECISE;
}

/* Stores the values that belong in this record. Points, directions and angles follow the present
 * inclusion's placement. */
void p2_store_fields(p2_evaluator *self, const p2_entry *entry, p2_record_kind record,
                     void *target);
void p2_store_mapping(p2_evaluator *self, const p2_value *mapping, p2_record_kind record,
                      void *target);

/* Name, colour and user data. The name gets the inclusion's prefix unless it is a fixture's, and
 * lies in the scratch memory. */
p2_metadata p2_read_metadata(p2_evaluator *self, const p2_entry *entry, int kind);
/* Where a message about an entry's name should point. */
p2_place p2_name_place(const p2_entry *entry);

#endif
