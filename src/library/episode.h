/* All that a caller has done to a world, in the forms that a scene takes: a table of inputs, and an
 * event for each action. Zeroed, it is empty. Failures are for lack of memory. */
#ifndef P2_LIBRARY_EPISODE_H
#define P2_LIBRARY_EPISODE_H

#include "src/library/scene.h"

typedef struct p2_episode {
    p2_input_history inputs;
    p2_text events; /* of every action, as items of a YAML list */
    /* The events that a running world still needs. The first `lasting_length` bytes stay, since
     * they may declare names. The rest are those of `last_frame`, and go with it. */
    p2_text needed;
    int64_t lasting_length, last_frame, action_count;
} p2_episode;

/* A row replaces an earlier one of the same frame. */
bool p2_episode_set_inputs(p2_episode *episode, int64_t frame, const double *values, size_t count);

/* Appends what `needed` would be after the next action: those of its events that stay, and the
 * action's own. */
void p2_episode_propose(const p2_episode *episode, int64_t frame, const char *action,
                        p2_text *proposal);
/* Replaces the proposal with one that has every event. */
void p2_episode_propose_all(const p2_episode *episode, int64_t frame, const char *action,
                            p2_text *proposal);
/* Records that action, and takes over its proposal. */
bool p2_episode_commit(p2_episode *episode, int64_t frame, const char *action, p2_text *proposal);

/* The CSV of the instance's inputs up to that frame. */
void p2_write_inputs(const p2_instance *instance, int64_t last_frame, p2_text *table);

void p2_episode_archive(p2_episode *episode, p2_archive *archive);
bool p2_episode_copy(p2_episode *copy, const p2_episode *episode);
void p2_episode_free(p2_episode *episode);

#endif
