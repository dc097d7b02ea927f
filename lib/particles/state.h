/* The data of the particle engine, shared by its modules and by nothing else.
 *
 * A particle has two positions in memory. Its *index* is its place in the columns, which are sorted
 * by cell before every particle step. Its *rank* is its place among the records, which stay in
 * order of id, and changes only when older particles are removed. */
#ifndef P2_PARTICLES_STATE_H
#define P2_PARTICLES_STATE_H

#include "particles/particles.h"
#include "rigid/query.h"

#include <assert.h>

enum {
    /* Particles in a task. Sums are taken chunk by chunk, so results depend on this number. */
    P2_CHUNK_SIZE = 512,
    /* Entries before and after every column that kernels may read. */
    P2_COLUMN_PADDING = 4 * P2_WIDEST_LANES,
    /* A cell is one range high and this many times narrower. */
    P2_CELLS_PER_RANGE = 4,
    /* More neighbours than this are an error, which keeps memory linear. */
    P2_MAX_NEIGHBORS = 4096
};

/* One range, with a margin for searches that must miss nothing. */
#define P2_SAFE_RANGE 1.1F

/* Flags beyond those of p2_particle_flag. */
enum {
    P2_PARTICLE_RIGID = 1 << 11,
    P2_PARTICLE_SOLID = 1 << 12,
    P2_PARTICLE_MASKED = 1 << 13,     /* its mask leaves out some category */
    P2_PARTICLE_COINCIDENT = 1 << 14, /* of blocks only: two particles share a point */
    P2_PARTICLE_VACANT = 1 << 15,     /* of groups only: destroyed, and its number is free */
    P2_PARTICLE_FIXED = 1 << 16       /* of particles and systems only: fastened to a body */
};

enum {
    /* These particles do not move one by one. */
    P2_PARTICLE_UNYIELDING = P2_PARTICLE_WALL | P2_PARTICLE_RIGID
};

/* ---- Particles ---- */

typedef P2_ARRAY(p2_vec2) p2_point_array;

enum {
    P2_COLUMN_COUNT = 22
};

/* What moves with a particle when it is sorted. */
typedef union p2_columns {
    struct {
        float *x, *y, *vx, *vy;
        int32_t *rank, *group, *flags;
        union {
            struct {                    /* LiquidFun's */
                int32_t *color;         /* valid for colour-mixing particles alone */
                float *static_pressure; /* 0 without that flag */
                float *depth;           /* 0 outside solid groups */
            };
            struct {                      /* a continuum's; stresses are in Pa */
                float *low_x, *low_y;     /* what rounding left out of the position */
                float *pressure;          /* of an elastic particle: that of contact */
                float *mean_pressure;     /* recent; of an elastic particle: that of its stress */
                float *slope_x, *slope_y; /* the gradient of the pressure */
                float *shear;             /* the greatest shear stress in any direction */
                float *kernel_sum;        /* of V W, which is 1 inside matter at rest */
                float *stress_xx, *stress_xy; /* deviatoric, of granular matter and paste */
                float *tension;               /* of its surface */
                float *rest_x, *rest_y;       /* in its elastic group's lattice, in spacings */
                float *rest_weight;           /* the kernel sum over that lattice */
                int32_t *node;                /* its number in the p2_lattice */
            };
        };
    };
    void *all[P2_COLUMN_COUNT];
} p2_columns;

enum {
    P2_DERIVED_COUNT = 13
};

/* Columns that each particle step works out afresh. */
typedef union p2_derived {
    struct {
        int32_t *unsorted_row, *unsorted_column, *row, *column; /* of its cell */
        float *weight, *neighbor_count, *damping_limit, *pressure;
        float *viscosity;
        float *surface_x, *surface_y; /* the direction of the surface, for its tension */
        int32_t *index_of;            /* by rank: the index, while `indices_known` */
        int32_t *node;                /* by rank: its node among the bonds, or 0 */
    };
    void *all[P2_DERIVED_COUNT];
} p2_derived;

typedef struct p2_particle_record {
    int64_t id;
    int64_t expiry; /* the step count at which it is removed */
    p2_vec2 rest;   /* in the frame of its rigid group, or of what it is fastened to */
} p2_particle_record;

/* Both ends are included. */
typedef struct p2_cell_box {
    int32_t low_row, high_row, low_column, high_column;
} p2_cell_box;

/* ---- Bodies as particles see them ---- */

/* An impulse or a force, with its moment about the centre of mass. */
typedef struct p2_wrench {
    p2_vec2 linear;
    float angular;
} p2_wrench;

/* What is remembered of a body from one step to the next. */
typedef struct p2_stand_in_memory {
    int32_t body;
    p2_transform end;      /* where the particles take it to be at the end of the step */
    float speed, spin;     /* its greatest linear and angular speeds in that step */
    p2_wrench mean_load;   /* an impulse a step, averaged while it is awake */
    p2_wrench excess_load; /* the sum of departures from that while it sleeps */
} p2_stand_in_memory;

/* The inertia that a light body borrows from a continuum: see continuum/reactions.c. */
typedef struct p2_inertia_loan {
    p2_wrench owed;   /* impulses that the body has yet to get */
    p2_wrench held;   /* the momentum of the borrowed inertia */
    float borrowed;   /* in units of the body's own */
    float ballast;    /* the part of that which the rigid solver is told of */
    p2_vec2 velocity; /* as the last particle step began */
    float omega;
} p2_inertia_loan;

/* Sums over the continuum particles that touch a body, weighted by how stiffly they do. */
typedef struct p2_contact_layer {
    float feedback; /* the share of a velocity of the body's that they would undo in one step */
    float mass, inertia;
    p2_vec2 moment;          /* the first, of that mass about the body's centre */
    p2_vec2 refund_velocity; /* with refund_omega: the rigid motion that they are given back */
    float refund_omega;
} p2_contact_layer;

/* The copy of a body that takes its place in the particle steps, and reacts to the particles at
 * once. */
typedef struct p2_stand_in {
    p2_stand_in_memory memory;
    int64_t serial;
    bool asleep, moves;
    bool near; /* its path may come within reach of a particle */
    float inverse_mass, inverse_inertia;
    p2_vec2 local_center;
    p2_vec2 first_velocity; /* as the step began */
    float first_omega;
    p2_vec2 shift; /* of the centre of mass over the whole step, at that velocity */
    float turn;    /* likewise, in radians */

    p2_transform from, to;       /* over the present particle step */
    p2_vec2 center;              /* at `from` */
    float step_shift, step_turn; /* how far that moves and turns it */
    p2_vec2 velocity;
    float omega;
    float extent;      /* of its obstacles, from the centre of mass */
    p2_cell_box cells; /* from which it can be reached */
    float contact_count;
    p2_wrench load;      /* from the particles, so far in this step */
    p2_transform actual; /* the body's frame as the step began */
    p2_inertia_loan loan;
    p2_contact_layer layer;
} p2_stand_in;

/* A convex part of a solid fixture. */
typedef struct p2_obstacle {
    const p2_convex *convex;
    const p2_material *material;
    p2_filter filter;
    int32_t fixture, stand_in;
    bool one_sided;
    float extent;    /* from the body's centre of mass */
    p2_bounds swept; /* in the present particle step */
    float travel;    /* the furthest that any of its points moves in it */
    float rounding;  /* a bound on the error of a distance to it */
} p2_obstacle;

typedef P2_ARRAY(p2_stand_in) p2_stand_in_array;

typedef struct p2_surroundings {
    p2_bounds bounds; /* of the particles, as the step begins */
    p2_stand_in_array stand_ins, previous;
    p2_int_array stand_in_of_body; /* valid only where the stand-in names the same body */
    P2_ARRAY(p2_obstacle) obstacles;
    /* The cells from which each obstacle can be reached. */
    p2_int_array low_rows, high_rows;
    P2_ARRAY(p2_cell_box) boxes;
    int32_t tallest; /* the most rows between two particles that one dynamic body reaches */
    p2_part_view_array found, parts; /* of the last query, and of all this step's */
    P2_ARRAY(uint64_t) tiles;        /* that sparse particles lie in: see nearby_parts.c */
} p2_surroundings;

/* A particle that an obstacle could meet in this particle step. */
typedef struct p2_body_contact {
    int32_t particle, obstacle;
    int32_t reaction; /* in the chunk's list; P2_NONE unless the body is dynamic */
    int32_t next;     /* the particle's next nearest contact, or P2_NONE */
    float distance;
    p2_vec2 normal; /* out of the obstacle */
    float weight;   /* 0 if it is out of range, or a nearer obstacle stands for the same wall */
    float impulse;  /* on a rigid group, while that is being solved */
} p2_body_contact;

typedef struct p2_tensor {
    float xx, xy, yy;
} p2_tensor;

/* The part of a continuum particle's support that an obstacle hides, with integrals over it. W, F
 * and d are those of continuum/continuum.h. */
typedef struct p2_shadow {
    int32_t particle, obstacle, stand_in;
    float distance;
    float volume;                            /* of W */
    p2_vec2 gradient;                        /* of F d */
    p2_tensor moment;                        /* of F d d */
    p2_vec2 normal;                          /* the obstacle's mean one */
    float normal_drag, tangent_drag;         /* of F d d, times |d| over the length of its ray */
    float hessian;                           /* of the derivative of F d by d, along the normal */
    p2_vec2 change;                          /* of the particle's velocity */
    float normal_response, tangent_response; /* how that depends on the wall's velocity */
} p2_shadow;

/* What one chunk does to one dynamic body, to be added up in order. */
typedef struct p2_reaction {
    int32_t stand_in;
    int32_t contact_count;
    p2_wrench push;
} p2_reaction;

/* A particle was stopped by a dynamic body, and the two have yet to exchange momentum. */
typedef struct p2_particle_impact {
    int32_t particle, obstacle;
    p2_vec2 normal;
} p2_particle_impact;

/* An impulse that a particle got from a body, or with no stand-in from another group. Fastening has
 * no obstacle. */
typedef struct p2_noted_push {
    int32_t particle, obstacle, stand_in;
    p2_vec2 impulse;
    int32_t group;
} p2_noted_push;

/* Neighbours in different groups, both rigid or walls. */
typedef struct p2_hard_pair {
    int32_t a, b;
} p2_hard_pair;

/* ---- Chunks ---- */

typedef enum p2_chunk_fault {
    P2_CHUNK_FINE,
    P2_CHUNK_NO_MEMORY,
    P2_CHUNK_CROWDED,
    P2_CHUNK_NOT_FINITE
} p2_chunk_fault;

/* Neighbours, by blocks of one particle a lane: see diagonals.h. */
typedef struct p2_neighbor_lists {
    p2_int_array offsets;
    p2_float_array distances;
} p2_neighbor_lists;

/* Consecutive particles, and what a task finds out about them. */
typedef struct p2_chunk {
    int32_t begin, end;
    p2_chunk_fault fault;
    p2_cell_box cells; /* before sorting */
    uint32_t flags;    /* includes those of all its particles */

    p2_neighbor_lists lists; /* only between the first pass that needs them and the last */
    int32_t block_starts[P2_CHUNK_SIZE + 1];
    uint16_t block_flags[P2_CHUNK_SIZE]; /* includes those of the block and of all its neighbours */

    P2_ARRAY(p2_body_contact) contacts;
    p2_int_array nearest; /* the first contact of each particle that has any */
    P2_ARRAY(p2_reaction) reactions;
    P2_ARRAY(p2_particle_impact) impacts;
    P2_ARRAY(p2_hard_pair) hard_pairs;
    P2_ARRAY(p2_shadow) shadows;
    P2_ARRAY(p2_noted_push) pushes; /* while accounts are kept */

    uint64_t hash;
    p2_particle_totals totals;
    bool drained; /* it has marked particles for removal */
} p2_chunk;

/* ---- Systems and groups ---- */

typedef struct p2_drain {
    p2_convex_array parts; /* in the world */
    p2_bounds bounds;
} p2_drain;

typedef struct p2_system {
    p2_system_def def;
    const struct p2_particle_model *model;
    union { /* the model's own */
        void *model_state;
        struct p2_liquidfun *liquidfun;
        struct p2_continuum *continuum;
    };
    float range;       /* within which particles interact: LiquidFun's diameter */
    float mass;        /* of a particle, but for its group's `relative_mass` */
    float speed_limit; /* in the last step */
    double spacing;    /* of particles at rest */
    uint32_t flags;    /* includes those of all its groups */
    /* Whether `index_of` and the unsorted cells still hold for the particles as they are. */
    bool indices_known, located;
    int64_t next_expiry; /* no particle's is sooner */

    int32_t count;
    size_t capacity;
    p2_columns now, next; /* a pass that reads its neighbours' values writes to `next` */
    p2_derived derived;
    p2_point_array field_changes; /* of the velocities, in this particle step: see field.h */
    P2_ARRAY(p2_particle_record) records;
    p2_byte_array zombies;                   /* by rank: marked for removal */
    P2_ARRAY(p2_chunk) chunks;               /* those past the last particle keep their memory */
    P2_ARRAY(p2_neighbor_lists) spare_lists; /* with room for every chunk's */

    p2_surroundings surroundings;
    P2_ARRAY(p2_drain) drains;
    int32_t first_active;       /* a list of the groups that are rigid or being pushed */
    uint64_t measured_revision; /* at which its groups' `state` was summed */
    /* While several systems are merged into a frame: the rows of the first so many ranks. */
    int32_t *frame_rows;
    int32_t merged;
} p2_system;

/* A point, a segment or a solid part where an emitter's particles appear, with a box around it. */
typedef struct p2_patch {
    p2_convex part;
    p2_vec2 corner, along, across;
} p2_patch;

/* How a group is put into the world. */
typedef struct p2_group_start {
    p2_transform frame;
    p2_vec2 velocity;
    float omega;
} p2_group_start;

typedef struct p2_emitter {
    int32_t group;
    double rate;
    int64_t from, until;
    uint64_t draw_key;
    int64_t drawn;          /* particles so far */
    int64_t sequence_index; /* in a continuum's low-discrepancy sequence of points */
    p2_group_start placement;
    P2_ARRAY(p2_patch) patches;
    P2_ARRAY(double) running_sizes; /* the total size of the patches, up to and with each */
} p2_emitter;

/* A rigid group's frame, in doubles so that it does not wander. */
typedef struct p2_group_pose {
    double x, y, cosine, sine;
} p2_group_pose;

/* A group as one body. */
typedef struct p2_group_motion {
    double x, y; /* the mean position */
    double vx, vy, omega;
    double count;
    double inertia; /* the sum of squared distances from the mean */
    double reach;   /* the greatest of those distances */
    uint32_t contact_count;
} p2_group_motion;

/* What a continuum's kernels need of a substance. They gather each row of four at once. */
typedef struct p2_material_law {
    float density, viscosity;
    float least_viscosity; /* the artificial one, over smoothing length * c */
    float most_tension;    /* at which a negative pressure is cut off */

    float friction; /* the tangent of the friction angle, up to 1 */
    float strength; /* the shear stress at which it yields without pressure */
    float unused[2];
} p2_material_law;

typedef struct p2_group {
    int32_t system;
    uint32_t flags, color;
    float strength, relative_mass;
    p2_substance substance;
    p2_material_law law;
    int32_t fixed_body; /* the body that holds its fixed particles; P2_NONE: the world */
    int64_t fixed_body_serial;
    int32_t stand_in; /* of that body, in the present particle step; P2_NONE if it is gone */
    bool emitted;     /* it is an emitter's */
    bool active;      /* it is in its system's list */
    int32_t next_active;
    p2_filter filter;
    int64_t life;             /* in steps; 0: for ever */
    int64_t first_id, end_id; /* its particles' ids lie in this range, perhaps among others */
    p2_group_pose pose;
    p2_group_motion motion; /* while a rigid group is being solved */
    p2_wrench force;
    p2_group_state state; /* with sums in place of means */
    uint64_t state_revision;
} p2_group;

/* A thread's memory for sorting. */
typedef struct p2_sort_scratch {
    p2_int_array order, reordered, digits, counts;
    bool failed;
} p2_sort_scratch;

struct p2_particles {
    p2_world *world;
    p2_particle_options options;
    int64_t steps, next_id;
    int64_t updates;   /* see p2_particles_updates */
    int64_t frame;     /* at which the present step started */
    uint64_t revision; /* goes up with every change to any particle */
    int32_t nonfinite_group, failed_system;
    p2_particle_field *field; /* or NULL */
    void *field_context;
    double span_start; /* the time from the frame to the present exchange with the rigid world */
    P2_ARRAY(p2_system) systems;
    P2_ARRAY(p2_group) groups;
    size_t vacant_groups;
    P2_ARRAY(p2_emitter) emitters;
    bool keeps_loads;
    P2_ARRAY(p2_particle_load) loads;

    P2_ARRAY(p2_sort_scratch) scratch;
    p2_point_array new_points; /* where particles are about to be made */
    P2_ARRAY(int64_t) frame_ids;
    p2_int_array frame_words, frame_rows;
};

/* One particle step of one system. */
typedef struct p2_substep {
    p2_particles *particles;
    p2_system *system;
    double span;            /* the time between exchanges with the rigid world */
    int32_t iterations;     /* particle steps in that time */
    float h;                /* the length of each */
    float critical_speed;   /* range / h: no particle is faster */
    p2_vec2 gravity_change; /* of a velocity, over h */
    bool keeps_accounts;
} p2_substep;

typedef void p2_chunk_pass(const p2_substep *step, p2_chunk *chunk);

/* The physics of a system. The store, sorting, searches, pipeline and walls serve every model. */
typedef struct p2_particle_model {
    int column_count;
    uint32_t column_users[P2_COLUMN_COUNT]; /* the flags that bring each into use; 0: always */
    /* Whether the rigid world and the emitters take a step for each particle step. */
    bool interleaved;
    /* Sets the system's lengths and mass, and allocates `model_state`. False without memory. */
    bool (*open)(p2_system *system);
    void (*close)(p2_system *system);
    /* Completes a group that is new or has been loaded, or refuses it. May be NULL. */
    bool (*admit)(const p2_particles *particles, p2_group *group, p2_error *error);
    /* The system's last particles were just made at `new_points`. An emitter has no `def`. */
    bool (*adopt)(p2_particles *particles, p2_group *group, const p2_group_def *def,
                  p2_error *error);
    /* Particles are about to be removed: `new_rank` is P2_NONE for those. */
    void (*renumber)(p2_system *system, const int32_t *new_rank);
    void (*archive)(p2_system *system, p2_archive *archive);
    /* How many particle steps the next step needs, of a located system; 0 if it fails. */
    int32_t (*count_steps)(p2_particles *particles, p2_system *system, p2_error *error);
    /* Takes a sorted system to its new velocities in `now` and its located positions in `next`. */
    p2_chunk_fault (*advance)(const p2_substep *step, int32_t iteration);
    /* The share of its volume that a particle had lost in the last step, and the most that is
     * no cause for doubt. */
    float (*compression)(const p2_system *system, int32_t index);
    float most_compression;
} p2_particle_model;

extern const p2_particle_model p2_liquidfun_model, p2_continuum_model;

#define P2_COLUMN(name) (offsetof(p2_columns, name) / sizeof(void *))

static inline void p2_mark_phase(const p2_substep *step, const char *phase, bool parallel) {
    p2_profile_mark(step->particles->options.profile, phase, parallel);
}

static inline p2_vec2 p2_position_at(const p2_system *system, int32_t index) {
    return (p2_vec2){system->now.x[index], system->now.y[index]};
}

static inline p2_vec2 p2_velocity_in(const p2_columns *columns, int32_t index) {
    return (p2_vec2){columns->vx[index], columns->vy[index]};
}

static inline void p2_set_velocity(const p2_columns *columns, int32_t index, p2_vec2 velocity) {
    columns->vx[index] = velocity.x;
    columns->vy[index] = velocity.y;
}

static inline void p2_add_velocity(const p2_columns *columns, int32_t index, float factor,
                                   p2_vec2 direction) {
    p2_set_velocity(columns, index,
                    p2_add_scaled(p2_velocity_in(columns, index), factor, direction));
}

static inline p2_group *p2_group_at(const p2_substep *step, int32_t index) {
    assert(index >= 0 && index < step->system->count);
    return &step->particles->groups.items[step->system->now.group[index]];
}

static inline p2_system *p2_system_of(const p2_particles *particles, const p2_group *group) {
    return &particles->systems.items[group->system];
}

/* Whether the group is live, and of that system. */
static inline bool p2_group_is_in(const p2_particles *particles, const p2_group *group,
                                  const p2_system *system) {
    return group->flags != P2_PARTICLE_VACANT && p2_system_of(particles, group) == system;
}

static inline p2_stand_in *p2_stand_in_at(const p2_system *system, int32_t number) {
    return &system->surroundings.stand_ins.items[number];
}

static inline p2_obstacle *p2_obstacle_at(const p2_system *system, int32_t number) {
    return &system->surroundings.obstacles.items[number];
}

static inline float p2_mass_at(const p2_substep *step, int32_t index) {
    return step->system->mass * p2_group_at(step, index)->relative_mass;
}

static inline size_t p2_chunk_count(const p2_system *system) {
    return ((size_t)system->count + P2_CHUNK_SIZE - 1) / P2_CHUNK_SIZE;
}

#endif
