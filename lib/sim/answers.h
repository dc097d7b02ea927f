/* The version of a space's state, which changes only when something moves or is edited. Queries
 * cache their answers by it, as many runs spend most of their frames at rest. */
#ifndef P2_SIM_ANSWERS_H
#define P2_SIM_ANSWERS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct p2_answers {
    uint64_t version;
    bool world_is_still;
} p2_answers;

/* Before each step, and with false before each edit. An edit may take effect as late as the next
 * step, so that one counts as a change too. */
static inline void p2_answers_restart(p2_answers *answers, bool world_is_still) {
    answers->version += !(world_is_still && answers->world_is_still);
    answers->world_is_still = world_is_still;
}

#endif
