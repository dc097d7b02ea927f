/* Writes parts of the checked tree back as text, for what `expand` must leave to the run.
 * Locals that are known become numbers, defaults are merged in, and included files are written in
 * place.
 */
#ifndef P2_SCENE_EXPAND_VALUES_H
#define P2_SCENE_EXPAND_VALUES_H

#include "scene/evaluation/evaluator.h"
#include "scene/scene_writer.h"

typedef struct p2_expander {
    p2_scene_writer writer;
    p2_evaluator *evaluator; /* muted and folding */
} p2_expander;

/* Each writes keys with their values. */
void p2_expand_closure(p2_expander *self, const p2_closure *closure);
void p2_expand_prefabs(p2_expander *self, const p2_inclusion *file);
void p2_expand_tables(p2_expander *self, const p2_inclusion *inclusion);
void p2_expand_check_and_task(p2_expander *self);
/* Only those that a name with holes could come to read. */
void p2_expand_needed_params(p2_expander *self, const p2_inclusion *inclusion);

/* A value of a field that is stored as exact bits or as one of its words. */
void p2_expand_word(p2_scene_writer *writer, const p2_field *field, uint64_t bits);

#endif
