/* Lines up the rows of islands that are to share the lanes of a pack. They must have the same
 * bodies, joints and order of elimination, but each has its own contacts. The pack has the rows of
 * all, and each island finds its own among them in its own order. */
#ifndef P2_RIGID_DIRECT_LINEUP_H
#define P2_RIGID_DIRECT_LINEUP_H

#include "model/body.h"
#include "rigid/direct/assembly.h"

enum {
    P2_WIDEST_PACK = 8
};

/* A row of the pack. */
typedef struct p2_lined_row {
    int32_t own[P2_WIDEST_PACK]; /* its number in each island, or P2_NONE */
    int32_t model;               /* an island that has it */
    int32_t coordinate;          /* of the pack */
    uint64_t kind;               /* of a contact's row: those of one kind can share */
} p2_lined_row;

typedef struct p2_lineup {
    p2_assembly *islands[P2_WIDEST_PACK];
    int count;
    P2_ARRAY(p2_lined_row) rows;
    size_t joint_rows, joint_coordinates; /* each of the contacts' rows has one more coordinate */
    size_t coordinate_count;
} p2_lineup;

/* Whether it can be in a pack at all. */
bool p2_can_line_up(const p2_assembly *island);
bool p2_lines_up_with(const p2_assembly *island, const p2_assembly *other);
/* Sets the rest from `islands`. False without memory. */
bool p2_line_up(p2_lineup *lineup);

#endif
