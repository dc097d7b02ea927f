/* A logged value by the name that a scene's expressions give it: "ball.y", "axle.torque",
 * "water.max_x", "world.kinetic", or a probe's. */
#ifndef P2_RENDER_QUANTITY_H
#define P2_RENDER_QUANTITY_H

#include "base/text.h"
#include "log/state.h"

typedef struct p2_quantity {
    const char *name;    /* borrowed */
    size_t owner_length; /* of the part before the last dot */
    const char *field;   /* what follows it; a probe's whole name */
    const char *unit;    /* NULL until a value has been found; may be empty */
    int64_t probe;       /* or -1 */
    size_t last_row;     /* where its owner was last found */
} p2_quantity;

p2_quantity p2_quantity_named(const char *name, const p2_log_header *header);
/* NaN where the state has no such value. */
double p2_quantity_read(p2_quantity *quantity, const p2_log_state *state);
/* Lists what can be named, for an error message. */
void p2_quantity_add_choices(p2_text *text, const p2_log_header *header);

#endif
