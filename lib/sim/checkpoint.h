/* The checkpoint format: a simulation's state, with what tells whether it may be resumed.
 *
 * All is little-endian. A signature of 8 bytes, the format version and the physics revision (4
 * bytes each), the header that checkpoint.c describes, the state as the simulation archives it, and
 * last the p2_hash_bytes of all that comes before (8 bytes).
 *
 * Version 2 has what a branch inherits, and names the members of each definition (base/record.h).
 * Other state that an earlier version lacks is archived under p2_archive_since. */
#ifndef P2_SIM_CHECKPOINT_H
#define P2_SIM_CHECKPOINT_H

#include "log/recorder.h"
#include "sim/simulation.h"

enum {
    P2_CHECKPOINT_VERSION = 3
};

/* Replaces the bytes. The header gives the run's options, for the message that refuses others. */
bool p2_checkpoint_save(p2_simulation *simulation, const p2_log_header *header, p2_log_mark mark,
                        p2_byte_array *bytes, p2_error *error);

typedef struct p2_checkpoint_source {
    const void *bytes;
    size_t size;
    const char *name; /* for messages */
    bool branches;    /* the run may have other params, inputs, actions and seed */
} p2_checkpoint_source;

/* Gives a branch the checkpoint's params, and its seed unless the overrides have one. */
bool p2_checkpoint_inherit(const p2_checkpoint_source *source, const p2_scene *scene,
                           p2_arena *arena, p2_overrides *overrides, p2_error *error);

/* Loads a simulation that has just been created. One of another physics revision draws a warning;
 * damage, another scene and other options are errors. */
bool p2_checkpoint_load(p2_simulation *simulation, const p2_compute_options *compute,
                        const p2_checkpoint_source *source, p2_log_mark *mark, p2_error *error);

/* Rewrites the checksum at the end of bytes that are at least as long as one. */
void p2_checkpoint_seal(uint8_t *bytes, size_t size);

#endif
