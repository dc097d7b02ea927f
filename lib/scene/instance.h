/* One run's reading of a scene: params, loops, draws and includes are resolved to plain data, and
 * events, probes and expectations are ready for runtime.h. An instance belongs to one thread, and
 * its scene must outlive it. */
#ifndef P2_SCENE_INSTANCE_H
#define P2_SCENE_INSTANCE_H

#include "log/tables.h"
#include "model/settings.h"
#include "scene/expression.h"
#include "scene/force_field.h"
#include "scene/scene.h"

/* `--set NAME=VALUE`. The value is an expression, as in the file. */
typedef struct p2_param_setting {
    const char *name, *value;
} p2_param_setting;

/* Inputs that a caller has given as it stepped: rows of a frame, and then each input's value from
 * that frame on. Frames rise. */
typedef P2_ARRAY(double) p2_input_history;

/* What the command line replaces. Zeroed, it replaces nothing: a count or a step of 0 is absent. */
typedef struct p2_overrides {
    bool has_frames, has_seed, has_solver, has_position_iterations;
    int64_t frames;
    uint64_t seed;
    p2_solver solver;
    double dt, tolerance;
    int32_t substeps, velocity_iterations, position_iterations, particle_iterations;
    int32_t least_steps; /* the fewest steps of the precise solver in a frame, or 0 */
    int64_t log_every;
    uint32_t also;                  /* P2_TABLE_BIT of further tables to log */
    const p2_param_setting *params; /* of two with one name, the later counts */
    size_t param_count;
    p2_table_files
        tables;          /* p2_scene_open reads them; here they are only listed with the options */
    const char *variant; /* one of the scene's, under all of the above; or NULL */
    const p2_input_history *history; /* or NULL; it is borrowed, and may grow between steps */
    const char *from;                /* the name of the checkpoint that it branches from, or NULL */
    const double *inherited;         /* that checkpoint's params, which the run fills in */
    size_t inherited_count;
} p2_overrides;

typedef struct p2_param {
    const char *name;
    double value;
} p2_param;

/* The frames from `from` to `until`, both included, counting in steps of `every`. */
typedef struct p2_schedule {
    int64_t from, until, every;
} p2_schedule;

static inline bool p2_schedule_has(p2_schedule schedule, int64_t frame) {
    return schedule.from <= frame && frame <= schedule.until &&
           (schedule.every == 1 || (frame - schedule.from) % schedule.every == 0);
}

typedef enum p2_trigger {
    P2_TRIGGER_FRAME,   /* tried once a frame */
    P2_TRIGGER_EACH,    /* tried for each body that `a` matches */
    P2_TRIGGER_TOUCH,   /* tried for each pair that `a` and `b` match */
    P2_TRIGGER_SEPARATE /* likewise */
} p2_trigger;

typedef enum p2_role {
    P2_ROLE_EACH,
    P2_ROLE_FIRST,
    P2_ROLE_SECOND,
    P2_ROLE_COUNT
} p2_role;

/* A body that a trigger matched. If the id has another serial number by now, the body is gone. */
typedef struct p2_matched_body {
    int32_t id; /* may be P2_NONE, for one that is gone already */
    int64_t serial;
} p2_matched_body;

/* When an event or an expectation is evaluated, and for which bodies. */
typedef struct p2_moment {
    int64_t frame;
    p2_matched_body bodies[P2_ROLE_COUNT]; /* only the roles that the trigger gives are read */
    /* Of a touch: the real columns of `contacts`, with the normal from first to second. */
    const double *contact;
} p2_moment;

/* An entry with the local values and the placement in which it was made. */
typedef struct p2_closure p2_closure;

typedef struct p2_event {
    p2_place place;
    p2_schedule schedule;
    p2_trigger trigger;
    p2_reference a, b;
    /* With a touch or a separation, `each` as well: the pair is tried for each body it matches. */
    bool has_each;
    p2_reference each;
    bool once;
    int64_t count; /* of its firings so far */
    p2_closure *closure;
} p2_event;

typedef struct p2_probe {
    const char *name;
    p2_place place;
    double value;      /* `initial`, until the first update */
    p2_reference each; /* the bodies of a `sum`, `mean`, `min` or `max` */
    p2_closure *closure;
} p2_probe;

typedef struct p2_input {
    const char *name;
    double initial, low, high;
    const double *values; /* one for each row of the table of inputs, or NULL */
    int32_t inclusion;    /* that declares it */
} p2_input;

/* From when on each row of the table of inputs holds. With neither column, from its own frame. */
typedef struct p2_input_rows {
    size_t count;
    const double *frames, *times;
} p2_input_rows;

/* The log's number for it: its columns depend on the scene, so it is the first added table. */
#define P2_TABLE_INPUTS P2_TABLE_COUNT

/* Indices of probes. A scene without a task observes none. */
typedef struct p2_scene_task {
    p2_int_array observed;
    int32_t reward;
} p2_scene_task;

typedef struct p2_expectation {
    p2_place place; /* of its expression */
    const char *text;
    bool at_end; /* at the last frame, rather than by the schedule */
    p2_schedule schedule;
    bool has_each;
    p2_reference each;
    p2_closure *closure;
} p2_expectation;

typedef P2_ARRAY(p2_expectation) p2_expectation_array;

typedef struct p2_scene_log {
    int64_t every;
    P2_ARRAY(const char *) bodies; /* patterns, with their escapes; none: every body */
    uint32_t tables;               /* P2_TABLE_BIT of each */
    uint32_t also;                 /* those of them that were asked for besides */
    double precision;              /* 0: exact */
} p2_scene_log;

typedef struct p2_scene_view {
    bool has_region, y_down;
    p2_bounds region;
    const char *follow; /* a body's name, or NULL */
    p2_scene_color background;
} p2_scene_view;

/* The kinds of quantity that `check.tolerance` bounds. */
enum {
    P2_CHECK_POSITION,
    P2_CHECK_ANGLE,
    P2_CHECK_VELOCITY,
    P2_CHECK_SPIN,
    P2_CHECK_FORCE,
    P2_CHECK_ENERGY,
    P2_CHECK_PROBE,
    P2_CHECK_KIND_COUNT
};

typedef struct p2_scene_check {
    bool has_tolerance;
    double tolerance[P2_CHECK_KIND_COUNT]; /* NaN for a kind that is left out */
    double until;                          /* in seconds, or infinite */
    uint32_t ignore;                       /* P2_TABLE_BIT of each */
} p2_scene_check;

typedef struct p2_instance {
    const p2_scene *scene;
    const char *name, *description; /* or NULL */
    P2_ARRAY(p2_param) params;
    p2_settings settings;
    int64_t frames;
    uint64_t seed;
    double limit_scale; /* positive */
    /* Of the sources, params, seed and settings, but not of `frames` or the log's options: two
     * instances with one fingerprint go through the same states. */
    uint64_t fingerprint;
    uint64_t settings_hash; /* of the step and the solver alone */

    /* Each list is in order of creation. */
    P2_ARRAY(p2_scene_body) bodies;
    P2_ARRAY(p2_scene_joint) joints;
    P2_ARRAY(p2_scene_system) systems;
    P2_ARRAY(p2_scene_group) groups; /* and emitters */

    /* Spawning a prefab appends its events, which are first tried at the next frame. */
    P2_ARRAY(p2_event *) events;
    size_t initial_event_count; /* these keep their places */
    P2_ARRAY(p2_force_field) fields;
    P2_ARRAY(p2_probe) probes;
    P2_ARRAY(p2_input) inputs;
    p2_input_rows input_rows;
    const p2_input_history *history; /* or NULL; from its first frame on, it replaces the rows */
    p2_expectation_array expectations, requirements;
    size_t symbol_count;
    /* Whether any part of the scene, spawned ones too, has these. */
    bool uses_contact_events; /* `touch` or `separate` */
    uint8_t reads;            /* P2_READS_ bits */
    bool can_stop;

    p2_scene_log log;
    p2_scene_view view;
    p2_scene_check check;
    p2_scene_task task;
    struct p2_evaluator *evaluator;
} p2_instance;

/* Returns NULL after an error, and may add warnings. `overrides` may be NULL. */
p2_instance *p2_instance_create(const p2_scene *scene, const p2_overrides *overrides,
                                p2_diagnostics *diagnostics);
/* Reads only the params and `world`, so that a run that cannot be made can still be described. */
p2_instance *p2_instance_create_settings(const p2_scene *scene, const p2_overrides *overrides,
                                         p2_diagnostics *diagnostics);
/* The seed alone, which is known even if params that it does not need are invalid. */
bool p2_find_seed(const p2_scene *scene, const p2_overrides *overrides, uint64_t *seed,
                  p2_diagnostics *diagnostics);
/* Empties the lists of initial bodies, joints and groups, once a running host has copied them. */
void p2_instance_release_objects(p2_instance *instance);
void p2_instance_free(p2_instance *instance);

#endif
