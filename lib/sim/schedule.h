/* Lets the frame loop pass over frames at which nothing is due. */
#ifndef P2_SIM_SCHEDULE_H
#define P2_SIM_SCHEDULE_H

#include "scene/instance.h"

/* The earlier of `sooner` and the schedule's first frame after `frame`, which may be -1. */
static inline int64_t p2_schedule_next(p2_schedule schedule, int64_t frame, int64_t sooner) {
    if (frame >= schedule.until) {
        return sooner;
    }
    int64_t wait = 1;
    if (frame < schedule.from) {
        wait = schedule.from - frame;
    } else if (schedule.every > 1) {
        wait = schedule.every - (frame - schedule.from) % schedule.every;
    }
    return frame + wait <= schedule.until && frame + wait < sooner ? frame + wait : sooner;
}

#endif
