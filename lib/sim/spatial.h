/* What a scene asks about the space on its stage. Running out of memory is noted on the stage. */
#ifndef P2_SIM_SPATIAL_H
#define P2_SIM_SPATIAL_H

#include "scene/host.h"
#include "sim/stage.h"

/* Each does what the function of that name in scene/host.h says. */

bool p2_stage_touching(p2_stage *stage, const p2_reference *a, const p2_reference *b);
double p2_stage_cast_ray(p2_stage *stage, p2_vec2 from, p2_vec2 to, const p2_probe_filter *filter);
double p2_stage_count_overlaps(p2_stage *stage, const p2_shape *shape,
                               const p2_probe_filter *filter);
bool p2_stage_is_clear(p2_stage *stage, const p2_scene_body *body, float gap);
bool p2_stage_is_clear_at(p2_stage *stage, int32_t body, const p2_body_def *def, float gap);

#endif
