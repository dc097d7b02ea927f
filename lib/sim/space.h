/* A space, as in Chipmunk, holds all that one run simulates: the rigid world, the particles, and
 * the names of what is in them. Events act on it, and probes read it. */
#ifndef P2_SIM_SPACE_H
#define P2_SIM_SPACE_H

#include "particles/particles.h"
#include "rigid/query.h"
#include "rigid/readouts.h"
#include "scene/host.h"
#include "scene/instance.h"
#include "sim/answers.h"
#include "sim/body_labels.h"
#include "sim/lookup.h"

/* None of these changes a result. The pointers are borrowed, and may be NULL. */
typedef struct p2_compute_options {
    p2_simd simd;
    p2_pool *pool;
    p2_profile *profile;
    bool report_contacts; /* even if the scene itself does not ask for them */
    bool keep_work;       /* likewise */
} p2_compute_options;

/* See budget.h. */
typedef struct p2_budget {
    double first_energy, energy_before_actions;
    bool is_acting; /* since the last step, with the work account kept */
    bool has_acted; /* since the doubts last looked */
} p2_budget;

/* For each fixture, a linked list of the contact forces on it. See between.c. */
typedef struct p2_force_index {
    p2_int_array first_end, next_end;
    bool is_fresh;
} p2_force_index;

typedef struct p2_space {
    p2_instance *instance;
    p2_diagnostics *diagnostics;
    p2_world *world;
    p2_particles *particles;
    p2_registry registry;
    p2_lookup lookup;
    p2_body_labels labels;
    p2_name_table value_names; /* of params, probes and inputs, which no object may take */
    int64_t frame;

    char *stop_reason;        /* once an action has ended the run */
    bool edited;              /* since the last step, in a way that can be read back */
    bool out_of_memory;       /* sticky */
    bool spawned_empty_group; /* which is warned of once, since it may happen every frame */
    bool has_totals, has_elastic_energy;
    p2_world_totals totals; /* with the particles' share */
    double elastic_energy;
    uint32_t accounts; /* P2_ACCOUNT_ bits */
    p2_budget budget;
    p2_force_index force_index;
    p2_answers answers;
    P2_ARRAY(p2_log_load) breaks; /* the last loads of the joints that the last step broke */

    /* Scratch memory. */
    p2_part_view_array parts;
    p2_convex_array pieces;
    p2_handle_array handles;
    p2_int_array ids;
    P2_ARRAY(p2_fixture_def) fixture_defs;
} p2_space;

/* Readies a space that is zeroed but for its instance and its diagnostics, which it borrows. It
 * must not move afterwards. False when memory runs out; p2_space_close is needed either way. */
bool p2_space_open(p2_space *space, const p2_compute_options *compute);
void p2_space_close(p2_space *space);
/* Saves the space, or loads it into an empty one. */
void p2_space_archive(p2_space *space, p2_archive *archive);

/* The P2_ACCOUNT_ bits that its expressions and its log need. */
uint32_t p2_accounts_needed(const p2_instance *instance);

const p2_world_totals *p2_space_totals(p2_space *space);
uint64_t p2_space_hash(p2_space *space);

/* Returns false, so that a caller can return it. */
bool p2_space_fail_memory(p2_space *space, p2_error *error);

static inline bool p2_space_lacks_memory(const p2_space *space) {
    return space->out_of_memory || space->lookup.out_of_memory;
}

static inline bool p2_space_is_precise(const p2_space *space) {
    return space->instance->settings.solver == P2_SOLVER_PRECISE;
}

static inline void p2_space_note_edit(p2_space *space) {
    space->edited = true;
    space->has_totals = space->has_elastic_energy = false;
}

static inline p2_object_info *p2_space_entry(const p2_space *space, p2_object_kind kind,
                                             int32_t id) {
    return p2_registry_entry(&space->registry, kind, id);
}

static inline size_t p2_space_count(const p2_space *space, p2_object_kind kind) {
    return space->registry.lists[kind].live_count;
}

#endif
