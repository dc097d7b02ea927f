/* Which names a scene can ever have: those of its initial things, and those that its spawns spell
 * out. A hole in a spawned name counts as any number. */
#ifndef P2_SCENE_EVALUATION_CENSUS_H
#define P2_SCENE_EVALUATION_CENSUS_H

#include "scene/evaluation/evaluator.h"

/* Of the kinds whose bits are set, the one that can have this whole name; or P2_NONE. If `vague`,
 * the numbers in the name do not count, nor does whether an entry is dropped by its `if`. */
int p2_census_kind(p2_evaluator *self, const char *name, uint32_t kinds, bool vague);

/* Whether a spawn or a move could give this whole name to something new. */
bool p2_census_may_renew(p2_evaluator *self, const char *name, int kind);

/* Whether a pattern, read inside a part, can match anything there. In doubt, true. */
bool p2_census_matches(p2_evaluator *self, const p2_scene_part *part, const char *pattern,
                       uint32_t kinds);

void p2_census_free(struct p2_census *census);

#endif
