/* A table of cases, with a column for each param and perhaps one named `seed`. It is checked whole
 * when it is opened, and then waits in a temporary file, so its length costs no memory. */
#ifndef P2_SWEEP_CASES_H
#define P2_SWEEP_CASES_H

#include <stdio.h>

#include "scene/scene.h"

#define P2_SEED_COLUMN "seed"

typedef struct p2_cases {
    P2_ARRAY(const char *) names; /* the scene's own copies, or P2_SEED_COLUMN */
    int64_t count;
    uint64_t hash; /* of the names and values, however the file spelt them */

    FILE *values; /* row after row, each value terminated */
    int64_t rows_read;
    p2_text row;
} p2_cases;

/* Close the cases whether or not this succeeds. */
bool p2_cases_open(p2_cases *cases, const char *path, const p2_scene *scene, p2_error *error);
void p2_cases_close(p2_cases *cases);

/* That row's values, one after another, each terminated; an empty one leaves the scene's own. They
 * last until the next call, which may not ask for an earlier row. */
const char *p2_cases_row(p2_cases *cases, int64_t index, p2_error *error);

#endif
