/* The values that scenes, plots and the player name as OWNER.name, such as `ball.vx`. Each is a
 * marked column in table_columns.c, so a run and its log agree on its name, unit and meaning. */
#ifndef P2_LOG_QUANTITIES_H
#define P2_LOG_QUANTITIES_H

#include "log/state.h"

#include <math.h>

typedef struct p2_quantity {
    p2_table table;
    const p2_column *column; /* NULL: none */
} p2_quantity;

/* An owner is P2_TABLE_PROPERTIES (a body), _LINKS (a joint), _GROUPS or _WORLD. A use is
 * P2_COLUMN_READABLE or P2_COLUMN_PLOTTABLE. */

/* Moves to the owner's next quantity, or from a zeroed one to its first. False after the last. */
bool p2_next_quantity(p2_table owner, unsigned use, p2_quantity *quantity);
p2_quantity p2_find_quantity(p2_table owner, unsigned use, const char *name);

/* What a tolerance can bound by itself. */
typedef enum p2_quantity_kind {
    P2_QUANTITY_POSITION,
    P2_QUANTITY_ANGLE,
    P2_QUANTITY_VELOCITY,
    P2_QUANTITY_SPIN,
    P2_QUANTITY_FORCE, /* and torque */
    P2_QUANTITY_ENERGY,
    P2_QUANTITY_PROBE,
    P2_QUANTITY_KIND_COUNT,
    P2_QUANTITY_OTHER = P2_QUANTITY_KIND_COUNT
} p2_quantity_kind;

/* Ends with NULL. */
extern const char *const p2_quantity_kind_names[P2_QUANTITY_KIND_COUNT + 1];

p2_quantity_kind p2_kind_of_unit(const char *unit);
/* The column's unit in the row with that key: a joint's coordinate is a length or an angle. */
const char *p2_unit_in(const p2_log_state *state, const p2_column *column, int64_t key);

/* The load that broke the joint in this frame, or NULL. */
const p2_log_load *p2_log_find_break(const p2_log_state *state, int64_t joint);

/* Of the object with that serial number, or of the world. False if the state lacks it. A joint has
 * its loads once more in the frame that breaks it. */
bool p2_log_read(const p2_log_state *state, p2_quantity quantity, int64_t serial, double *value);

static inline double p2_magnitude(p2_vec2 vector) {
    return sqrt((double)vector.x * (double)vector.x + (double)vector.y * (double)vector.y);
}

static inline p2_joint_readout p2_joint_readout_of(const p2_log_joint *row) {
    return (p2_joint_readout){row->joint, p2_magnitude(row->force), (double)fabsf(row->torque)};
}

#endif
