/* The scene format as tables. They drive checking, suggestions, reading, the set_* actions,
 * `expand` and the JSON Schema. The rows of the keys that a definition stores come from its list of
 * fields, in lib/model.
 */
#ifndef P2_SCENE_KEYS_H
#define P2_SCENE_KEYS_H

#include "model/joint.h"

/* The keys that code asks for by name. */
typedef enum p2_key {
    P2_KEY_OTHER, /* of a field that is only stored */
    P2_KEY_ABOUT,
    P2_KEY_ACCELERATION,
    P2_KEY_ANCHOR,
    P2_KEY_ANCHOR_A,
    P2_KEY_ANCHOR_B,
    P2_KEY_ANGLE,
    P2_KEY_ANGULAR,
    P2_KEY_ANGULAR_OFFSET,
    P2_KEY_ANGULAR_VELOCITY,
    P2_KEY_AT,
    P2_KEY_AVOID_OVERLAP,
    P2_KEY_AXIS,
    P2_KEY_BACKGROUND,
    P2_KEY_BETWEEN,
    P2_KEY_BODIES,
    P2_KEY_BODY,
    P2_KEY_BODY_A,
    P2_KEY_BODY_B,
    P2_KEY_CENTER,
    P2_KEY_CHECK,
    P2_KEY_COLOR,
    P2_KEY_COLUMNS,
    P2_KEY_CONSTANT,
    P2_KEY_CORNERS,
    P2_KEY_DATA,
    P2_KEY_DAMPING,
    P2_KEY_DAMPING_RATIO,
    P2_KEY_DEFAULTS,
    P2_KEY_DESCRIPTION,
    P2_KEY_DO,
    P2_KEY_DRAG,
    P2_KEY_DRAINS,
    P2_KEY_DRAW_KEY,
    P2_KEY_DT,
    P2_KEY_DURATION,
    P2_KEY_EACH,
    P2_KEY_EMITTERS,
    P2_KEY_EVENTS,
    P2_KEY_EVERY,
    P2_KEY_EXPECT,
    P2_KEY_FIELDS,
    P2_KEY_FILE,
    P2_KEY_FIXED,
    P2_KEY_FIXTURE,
    P2_KEY_FIXTURES,
    P2_KEY_FOLLOW,
    P2_KEY_FRAMES,
    P2_KEY_FRICTION_ANGLE,
    P2_KEY_FROM,
    P2_KEY_GAP,
    P2_KEY_GROUND_A,
    P2_KEY_GROUND_B,
    P2_KEY_GROUP,
    P2_KEY_GROUPS,
    P2_KEY_HALF_SIZE,
    P2_KEY_HERTZ,
    P2_KEY_HZ,
    P2_KEY_IF,
    P2_KEY_INCLUDE,
    P2_KEY_INERTIA,
    P2_KEY_INITIAL,
    P2_KEY_INPUTS,
    P2_KEY_JOINT,
    P2_KEY_JOINTS,
    P2_KEY_JOINT_A,
    P2_KEY_JOINT_B,
    P2_KEY_LABELS,
    P2_KEY_LENGTH,
    P2_KEY_LET,
    P2_KEY_LIKE,
    P2_KEY_LIMIT,
    P2_KEY_LINEAR,
    P2_KEY_LINEAR_OFFSET,
    P2_KEY_LINEAR_SPRING,
    P2_KEY_LINEAR_VELOCITY,
    P2_KEY_LOCAL_ANCHOR_A,
    P2_KEY_LOCAL_ANCHOR_B,
    P2_KEY_LOCAL_AXIS,
    P2_KEY_LOCAL_POINT,
    P2_KEY_LOG,
    P2_KEY_MASK,
    P2_KEY_MASS,
    P2_KEY_MASS_DATA,
    P2_KEY_MATERIAL,
    P2_KEY_MATRIX,
    P2_KEY_MAX,
    P2_KEY_MAX_FORCE,
    P2_KEY_MAX_SPEED,
    P2_KEY_MAX_TORQUE,
    P2_KEY_MEAN,
    P2_KEY_MIN,
    P2_KEY_MOTOR,
    P2_KEY_NAME,
    P2_KEY_OBSERVE,
    P2_KEY_ONCE,
    P2_KEY_OVERLAP,
    P2_KEY_PARAMS,
    P2_KEY_PARTICLES,
    P2_KEY_POINT,
    P2_KEY_POINTS,
    P2_KEY_POISSON_RATIO,
    P2_KEY_POSITION,
    P2_KEY_POSITION_ITERATIONS,
    P2_KEY_PREFAB,
    P2_KEY_PREFABS,
    P2_KEY_PROBES,
    P2_KEY_PULL,
    P2_KEY_RADIUS,
    P2_KEY_RANGE,
    P2_KEY_RATIO,
    P2_KEY_RAY,
    P2_KEY_REFERENCE_ANGLE,
    P2_KEY_REGION,
    P2_KEY_REPEAT,
    P2_KEY_REQUIRE,
    P2_KEY_RESTITUTION_THRESHOLD,
    P2_KEY_REWARD,
    P2_KEY_ROTATE,
    P2_KEY_SCALE,
    P2_KEY_SCENE,
    P2_KEY_SEED,
    P2_KEY_SEPARATE,
    P2_KEY_SET_BODY,
    P2_KEY_SET_FIXTURE,
    P2_KEY_SHAPE,
    P2_KEY_SIZE,
    P2_KEY_SOLVER,
    P2_KEY_SOUND_SPEED,
    P2_KEY_SPAWN,
    P2_KEY_SPRING,
    P2_KEY_STATIC_FRICTION,
    P2_KEY_STEP,
    P2_KEY_STOP,
    P2_KEY_STIFFNESS,
    P2_KEY_SUM,
    P2_KEY_SYSTEM,
    P2_KEY_TARGET,
    P2_KEY_TASK,
    P2_KEY_THAT,
    P2_KEY_TOLERANCE,
    P2_KEY_TOUCH,
    P2_KEY_TRANSFORM,
    P2_KEY_TRANSLATE,
    P2_KEY_TRIES,
    P2_KEY_TYPE,
    P2_KEY_UNTIL,
    P2_KEY_UNTIL_TOUCH,
    P2_KEY_USER_DATA,
    P2_KEY_VALUE,
    P2_KEY_VARIANTS,
    P2_KEY_VERSION,
    P2_KEY_VERTICES,
    P2_KEY_VIEW,
    P2_KEY_WHEN,
    P2_KEY_WITHIN,
    P2_KEY_WORLD,
    P2_KEY_X,
    P2_KEY_Y
} p2_key;

/* Whether it makes one value of a probe's values for each body. */
static inline bool p2_is_reduction(p2_key key) {
    return key == P2_KEY_SUM || key == P2_KEY_MEAN || key == P2_KEY_MIN || key == P2_KEY_MAX;
}

typedef enum p2_type {
    /* One expression, or one of the field's words. Each is stored as the C type named. */
    P2_TYPE_FLOAT,
    P2_TYPE_DOUBLE,
    P2_TYPE_INTEGER, /* int32_t or an enumeration */
    P2_TYPE_LONG,    /* int64_t */
    P2_TYPE_BITS,    /* uint64_t; a literal is exact */
    P2_TYPE_TIME,    /* int64_t frames, which may be written in seconds */
    P2_TYPE_SECONDS, /* double, with or without the suffix */
    P2_TYPE_BOOLEAN,
    P2_TYPE_CONDITION, /* a boolean whose text is kept */
    /* Lists of expressions. */
    P2_TYPE_VECTOR, /* p2_vec2 */
    P2_TYPE_SCALE,  /* a number or a vector */
    P2_TYPE_INTERVAL,
    P2_TYPE_POINT_PAIR,
    P2_TYPE_MATRIX,
    P2_TYPE_COLOR, /* uint32_t */
    /* Words and names. */
    P2_TYPE_CHOICE,  /* an enumeration */
    P2_TYPE_CHOICES, /* uint32_t bits */
    P2_TYPE_TEXT,
    P2_TYPE_PATH,
    P2_TYPE_NAME, /* with {holes} */
    P2_TYPE_NAMES,
    P2_TYPE_NAME_PAIR,
    /* Nested. */
    P2_TYPE_MAPPING,
    P2_TYPE_ENTRIES,
    P2_TYPE_POINTS,   /* vectors, and entries that yield them */
    P2_TYPE_BINDINGS, /* names to expressions */
    P2_TYPE_NAMED,    /* names to mappings */
    P2_TYPE_COLUMNS,  /* names to lists of expressions */
    P2_TYPE_ANY,      /* kept as JSON */
    P2_TYPE_IGNORED
} p2_type;

/* Bits of p2_field.traits. */
enum {
    P2_NOT_NEGATIVE = 1 << 0,
    P2_POSITIVE = 1 << 1,
    P2_MAY_BE_INFINITE = 1 << 2,
    P2_REQUIRED = 1 << 3,
    P2_MAY_BE_OFF = 1 << 4,   /* `false` stands for the mapping or the list */
    P2_MAY_BE_ON = 1 << 5,    /* so does any boolean */
    P2_MAY_BE_EMPTY = 1 << 6, /* a mapping that is absent when left empty, as every list is */
    /* How a prefab's placement changes it. */
    P2_IS_POINT = 1 << 7,
    P2_IS_DIRECTION = 1 << 8,
    P2_IS_ANGLE = 1 << 9,
    P2_NO_DEFAULT = 1 << 10,  /* it is needed, or follows from other keys, so `expand` writes it */
    P2_MAY_BE_BARE = 1 << 11, /* a single value stands for an entry with only its first key */
    P2_ONE_OF = 1 << 12,      /* a mapping needs exactly one of the keys that have this */
    P2_ZERO_TO_INFINITY = P2_NOT_NEGATIVE | P2_MAY_BE_INFINITE
};

/* The struct in which a field is stored, at its offset. */
typedef enum p2_record_kind {
    P2_RECORD_NONE,
    P2_RECORD_SETTINGS,
    P2_RECORD_SOLVER, /* the settings that belong to one solver */
    P2_RECORD_BODY,
    P2_RECORD_MASS,
    P2_RECORD_DRAG,
    P2_RECORD_SHAPE,
    P2_RECORD_MATERIAL,
    P2_RECORD_JOINT,
    P2_RECORD_MOTOR,
    P2_RECORD_SPRING,
    P2_RECORD_SYSTEM,
    P2_RECORD_EMITTER,
    P2_RECORD_DRAIN,
    P2_RECORD_SUBSTANCE,
    P2_RECORD_COMMAND,
    P2_RECORD_CHECK,
    P2_RECORD_LOG,
    P2_RECORD_VIEW
} p2_record_kind;

typedef struct p2_word {
    const char *name; /* NULL ends a list; of two with one value, the first is the usual one */
    int64_t value;
} p2_word;

/* A row of a key table: one key of a mapping. A scene's `fields` are p2_force_field. */
typedef struct p2_field {
    const char *name; /* NULL ends a table */
    const char *help;
    const char *alias;
    const void *initial;  /* the default of a definition's field */
    const char *fallback; /* the default in words, where `initial` does not tell it */
    p2_key key;
    p2_type type;
    uint32_t traits;
    uint32_t subtypes; /* a bit for each kind of shape or material that takes it; 0: all */
    uint32_t needs;    /* a joint takes it if it has any of these traits; 0: all do */
    p2_record_kind record;
    uint32_t offset;
    uint32_t remainder_offset; /* see base/remainder.h; 0: it has none */
    double most;               /* 0: whatever the type holds */
    const p2_word *words;
    const struct p2_section *section;
} p2_field;

enum {
    P2_MAX_TABLES = 7,
    P2_MAX_FIELDS = 48,   /* of a section */
    P2_SUBTYPE_POINTS = 6 /* a particle group's, after the shapes */
};

/* A kind of mapping, such as a body or an event, with the tables of its keys. */
typedef struct p2_section {
    const char *title; /* an identifier, for the schema */
    const char *noun;  /* as in "unknown key in a fixture" */
    const p2_field *tables[P2_MAX_TABLES + 1];
    p2_key subtype_key; /* `shape` or `type`, where that decides which keys apply */
    p2_key default_key; /* its key under `defaults` */
    int command;        /* of an action: its p2_command_type */
} p2_section;

extern const p2_section p2_scene_section, p2_prefab_section, p2_world_section, p2_body_section,
    p2_fixture_section, p2_joint_section, p2_point_section, p2_system_section, p2_group_section,
    p2_emitter_section, p2_drain_section, p2_event_section, p2_action_section, p2_probe_section,
    p2_force_field_section, p2_expect_section;

extern const p2_section p2_substance_section;
extern const p2_word p2_substance_words[];
extern const p2_word p2_boolean_words[], p2_shape_words[], p2_joint_words[];

/* Start with a zeroed cursor. Returns NULL after the last field. */
typedef struct p2_field_cursor {
    size_t table, row;
} p2_field_cursor;

const p2_field *p2_next_field(const p2_section *section, p2_field_cursor *cursor);
/* By any spelling, or by key; NULL if there is none. */
const p2_field *p2_find_field(const p2_section *section, const char *name);
const p2_field *p2_field_with_key(const p2_section *section, p2_key key);
const p2_word *p2_find_word(const p2_word *words, const char *name);
/* Only case is free here, since `n - o` is an expression and `n_o` a name. */
const p2_word *p2_find_boolean(const char *text);
#define P2_BOOLEAN_NAME_WARNING "a value that is just '%s' is a boolean, not this name; rename it"
const char *p2_word_for(const p2_word *words, int64_t value);

/* Of what a stored field takes in its record. */
size_t p2_field_size(const p2_field *field);

/* Whether two keys are ways to say one thing, so that a mapping may have only one. */
bool p2_keys_clash(p2_key a, p2_key b);

/* A subtype is a kind of shape, joint or material. Every field applies to P2_NONE. */
static inline bool p2_field_applies(const p2_field *field, int subtype) {
    if (field->needs != 0 && subtype >= 0) {
        return p2_joint_has((p2_joint_type)subtype, field->needs);
    }
    return field->subtypes == 0 || subtype < 0 || (field->subtypes >> subtype & 1U) != 0;
}

#endif
