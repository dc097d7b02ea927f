/* The state behind an instance, which every file that evaluates a checked tree works on.
 *
 * A number that is not known is a NaN: one whose error has been reported, or one that only the run
 * will tell. It passes every check and spreads silently, so reading goes on after an error, and
 * a dry run finds the mistakes in an action with the same code that later performs it. */
#ifndef P2_SCENE_EVALUATION_EVALUATOR_H
#define P2_SCENE_EVALUATION_EVALUATOR_H

#include "geometry/tree.h"
#include "scene/document.h"
#include "scene/evaluation/placement.h"
#include "scene/host.h"
#include "scene/instance.h"

/* The values of one `params`, `repeat` or `let`. */
typedef struct p2_locals {
    const struct p2_locals *outer;
    const p2_value *bindings; /* or NULL */
    double *values;
    size_t visible;       /* so many of the first can be read */
    uint64_t degree_bits; /* for a warning: which of the first 64 params may lack their `deg` */
} p2_locals;

/* One inclusion of a prefab or a file. The scene itself is the root inclusion. */
typedef struct p2_inclusion {
    const struct p2_inclusion *parent;
    const struct p2_inclusion *home; /* the file that defines it; a file is its own */
    const p2_value *definition;
    p2_locals params;
    const char *prefix; /* of the names inside: "", or with a dot at the end */
    p2_scene_placement local, world;
    uint64_t key;  /* for draws */
    int32_t index; /* among the initial inclusions; P2_NONE if it was spawned */
    int depth;
    bool in_place; /* written under `scene` */
    bool vague;    /* its prefix has a number that only the run will tell */
} p2_inclusion;

typedef struct p2_scope {
    const p2_inclusion *inclusion;
    const p2_locals *locals;
    uint64_t key; /* of the innermost entry's iteration, for draws */
} p2_scope;

/* What has a name, besides the kinds of p2_object_kind. */
enum {
    P2_NAMED_PROBE = P2_OBJECT_KIND_COUNT,
    P2_NAMED_INPUT,
    P2_NAMED_PARAM,
    P2_NAMED_WORLD,
    P2_NAMED_CONTACT,
    P2_NAMED_KIND_COUNT
};

/* A resolved name: what it stands for in an expression or an action. */
typedef struct p2_meaning {
    int kind;     /* P2_NONE if it is not known */
    int role;     /* a p2_role, or P2_NONE */
    int32_t item; /* the index of a probe or an input */
    p2_quantity quantity;
    p2_reference reference;
} p2_meaning;

/* Names that have been looked up, so that the next time compares no text. */
typedef struct p2_name_cache {
    p2_arena arena;
    p2_hash_map indices;
    P2_ARRAY(p2_meaning) meanings;
} p2_name_cache;

/* The bodies of one spawn, which its events share. */
typedef struct p2_owners {
    size_t user_count;
    size_t count; /* so many of the first may still live */
    p2_matched_body bodies[];
} p2_owners;

/* What a closure runs: its entry, or later a specialised copy, with the keys found. */
typedef struct p2_closure_code {
    const p2_value *entry, *lets, *actions;
    const p2_value *subject;         /* `when`, `that`, or a probe's value */
    struct p2_listed_action *listed; /* in place of `actions`, or NULL */
    struct p2_probe_fan *fan;        /* that this probe begins, or NULL */
    bool may_draw;
    bool is_timeless;       /* its subject cannot change unless p2_present_version does */
    uint64_t quiet_version; /* at which an event's timeless `when` was false */
} p2_closure_code;

struct p2_closure {
    const p2_value *entry;
    p2_closure_code code;
    int32_t run_count; /* up to the run that specialises it */
    const p2_inclusion *inclusion;
    p2_locals loops, lets; /* the values of one follow the other's */
    double *memory;        /* and then these: what the `let`s of its actions last held */
    size_t value_count;    /* of all three */
    uint64_t key;
    uint32_t roles; /* a bit for each p2_role that its trigger gives */
    bool is_event;
    /* Only of a spawned event, which lies in this cache's arena. */
    p2_name_cache *cache;
    p2_owners *owners; /* NULL if it waits for no bodies */
    bool orphaned;     /* all its owners were destroyed before this frame */
};

typedef enum p2_evaluation_phase {
    P2_READING,
    P2_DRY_RUN, /* events and probes are evaluated on the initial world, to no effect */
    P2_RUNNING
} p2_evaluation_phase;

enum {
    /* Each include may nest an event and an action; then come a body, a fixture and a point. */
    P2_MOST_LEVELS = 3 * (P2_MAX_INCLUDE_DEPTH + 1) + 8,
    /* See p2_can_afford_to_look_ahead. */
    P2_MAX_LOOK_AHEAD_TERMS = P2_MAX_TERMS / 20
};

/* Whether errors are reported, and what has gone wrong so far. */
typedef struct p2_report_state {
    int muted;       /* while above 0, nothing is reported */
    bool failed;     /* an error has been reported */
    bool halted;     /* by a limit, or for lack of memory */
    bool stopped;    /* by a `stop` action */
    bool lost_names; /* an error hides a name, so unknown names are not reported */
    p2_text *trace;  /* gets each value that is read, or NULL */
} p2_report_state;

/* The event, probe or expectation that is being evaluated. */
typedef struct p2_firing {
    const p2_closure *closure;
    p2_moment moment;
    int64_t count;                        /* of the event's earlier firings */
    uint64_t salt;                        /* of draws: the frame, the matched bodies and the try */
    const p2_inclusion *spawner;          /* in which the present spawn takes place, or NULL */
    P2_ARRAY(p2_matched_body) new_bodies; /* of that spawn */
} p2_firing;

/* Counts for the limits on work. They start anew in each phase and frame. */
typedef struct p2_effort {
    double iterations; /* of loops */
    uint64_t terms;    /* an entry and each name of its `let` count as one */
} p2_effort;

/* Buffers that are used again, so that a steady step allocates nothing. */
typedef struct p2_evaluation_stacks {
    P2_ARRAY(double) levels[P2_MOST_LEVELS]; /* locals, by how deep their entry is */
    size_t depth;
    bool in_cell; /* of a table */
    P2_ARRAY(p2_point) points;
    P2_ARRAY(p2_scene_fixture) fixtures;
    P2_ARRAY(const char *) fixture_names; /* fixture0, fixture1, ... */
    p2_int_array targets;
    p2_text text; /* names that are being put together */
} p2_evaluation_stacks;

/* The symbol table, which references.h searches. */
typedef struct p2_scene_names {
    /* index * P2_NAMED_KIND_COUNT + kind, of the initial names that do not end in their index */
    p2_name_table indices;
    P2_ARRAY(const char *) initial[P2_OBJECT_KIND_COUNT]; /* by index; not of fixtures */
    p2_arena texts;
    /* Only of bodies with many: "BODY NAME" to a fixture's place in the body of that index. */
    p2_name_table fixtures;
    p2_name_table symbols;
    p2_name_cache cache;
    struct p2_declarations *declarations;
    P2_ARRAY(p2_meaning) forward; /* references to what does not exist at the start */
    p2_hash_map forward_hashes;
} p2_scene_names;

/* What initial_objects.h keeps besides the instance's lists. */
typedef struct p2_initial_state {
    p2_arena arena;              /* fixtures and vertices, until they are released */
    p2_int_array first_fixtures; /* of each body, counting through all of them */
    size_t fixture_count;
    size_t particle_entry_count; /* systems, groups, emitters and drains */
    double least_particle_count;
    bool dropped_entries; /* an `if` or an empty loop left something out */
    /* The shapes, as far as `avoid_overlap` has needed them. */
    p2_tree obstacle_tree;
    p2_convex_array obstacles;
    size_t obstacle_body_count;
} p2_initial_state;

typedef struct p2_evaluator {
    p2_instance *instance;
    const p2_scene *scene;
    p2_diagnostics *diagnostics;
    const p2_host *host;
    void *world; /* the host's `self` */
    p2_host_versions versions;
    uint64_t probe_changes;
    bool probes_are_timeless;
    uint64_t quiet_version; /* at which timeless probes kept their values */

    p2_evaluation_phase phase;
    bool folding; /* constant folding: draws and the world's values count as unknown */
    p2_scope scope;
    P2_ARRAY(const p2_inclusion *) inclusions; /* the initial ones, and then those of a spawn */
    p2_arena arena, work, scratch; /* last as long as the instance, a firing, and one object */
    size_t compiled_size;          /* bytes of `arena` */

    p2_report_state report;
    p2_firing firing;
    p2_effort effort;
    p2_evaluation_stacks stacks;
    p2_scene_names names;
    p2_initial_state initial;
} p2_evaluator;

/* Reports an error, with the loop iteration, the placement and the frame. Returns NaN. */
double p2_reject(p2_evaluator *self, p2_place place, const char *format, ...) P2_PRINTF(3);
/* A warning, unless the scene is running. */
void p2_warn(p2_evaluator *self, p2_place place, const char *format, ...) P2_PRINTF(3);
/* The same, for one that --strict passes. */
void p2_warn_mildly(p2_evaluator *self, p2_place place, const char *format, ...) P2_PRINTF(3);
/* Reports that there is more of something than `limit`, and halts. */
void p2_reject_excess(p2_evaluator *self, p2_place place, const char *what, double limit);
/* Takes whether an allocation succeeded, and returns the same. */
bool p2_allocated(p2_evaluator *self, bool succeeded);
/* Likewise for a call that has filled in `error` if it failed. */
bool p2_succeeded(p2_evaluator *self, p2_place place, bool succeeded, const p2_error *error);
/* These ask the host. Only while the scene is read or run do the last two take effect. */
p2_object p2_get_object(const p2_evaluator *self, p2_object_kind kind, int32_t id);
/* A body's frame, or with P2_NONE the world's. */
p2_scene_placement p2_body_frame(const p2_evaluator *self, int32_t id);
double p2_ask(p2_evaluator *self, const p2_query *query);
/* The value of an input, as the present closure sees it. */
double p2_read_input(const p2_evaluator *self, int32_t index);
/* Returns whether it was done. An error is reported at `place`. */
bool p2_perform(p2_evaluator *self, p2_place place, p2_command *command);

static inline bool p2_should_stop(const p2_evaluator *self) {
    return self->report.halted ||
           (self->phase == P2_RUNNING ? self->report.failed || self->report.stopped
                                      : p2_diagnostics_full(self->diagnostics));
}

/* It stays the same until something moves or is edited, or a probe gets another value. */
static inline uint64_t p2_present_version(const p2_evaluator *self) {
    return *self->versions.state + self->probe_changes;
}

/* Whether what has been evaluated goes to the host. */
static inline bool p2_takes_effect(const p2_evaluator *self) {
    return self->phase != P2_DRY_RUN && !p2_should_stop(self);
}

static inline double p2_scaled_limit(const p2_evaluator *self, double limit) {
    return floor(limit * self->scene->limit_scale);
}

/* Size estimates and dry runs only find errors early, so they may give up when they take long. */
static inline bool p2_can_afford_to_look_ahead(const p2_evaluator *self) {
    return self->effort.terms < P2_MAX_LOOK_AHEAD_TERMS;
}

/* The value of a key of the present inclusion's file or prefab, or NULL. */
static inline const p2_value *p2_top_level(const p2_evaluator *self, p2_key key) {
    return p2_value_get(self->scope.inclusion->definition, key);
}

/* The value of a local name or a param, or NULL. */
const double *p2_find_local(const p2_evaluator *self, uint64_t name_hash);
/* The index of an initial thing with this whole name, and its kind; or P2_NONE for both. */
int32_t p2_find_initial(const p2_evaluator *self, const char *name, size_t length, int *kind);
/* A fixture's place in an initial body, or P2_NONE. */
int32_t p2_find_initial_fixture(p2_evaluator *self, int32_t body, const char *name);
/* "body", "joint" and so on. */
const char *p2_kind_name(int kind);

void p2_name_cache_free(p2_name_cache *cache);

#endif
