/* The keys of a scene's top level, of its world, and of what happens while it runs. */
#include "log/tables.h"
#include "scene/instance.h"
#include "scene/key_rows.h"

/* ---- Includes ---- */

static const p2_field include_fields[] = {
    {KEY(PREFAB, "prefab", NAME), .traits = P2_ONE_OF, .help = "A name under prefabs."},
    {KEY(FILE, "file", PATH), .traits = P2_ONE_OF, .help = "A scene file, relative to this one."},
    {KEY(SCENE, "scene", MAPPING), .traits = P2_ONE_OF, .section = &p2_scene_section,
     .help = "A file's contents, written in place."},
    {KEY(PARAMS, "params", BINDINGS), .traits = P2_MAY_BE_EMPTY, .help = "Values for its params."},
    {KEY(POSITION, "position", VECTOR), .fallback = "[0, 0]", .help = "Moves what is inside."},
    {KEY(ANGLE, "angle", DOUBLE), .fallback = "0", .help = "Turns what is inside."},
    {0}};
static const p2_section include_section = {
    .title = "include",
    .noun = "an include",
    .tables = {include_fields, p2_name_fields, p2_entry_fields}};

const p2_field p2_object_fields[] = {
    {KEY(BODIES, "bodies", ENTRIES), .section = &p2_body_section, .help = "Rigid bodies."},
    {KEY(JOINTS, "joints", ENTRIES), .section = &p2_joint_section,
     .help = "Joints between bodies."},
    {KEY(INCLUDE, "include", ENTRIES), .section = &include_section,
     .help = "Placements of prefabs and files."},
    {0}};

/* ---- Events, probes and expectations ---- */

static const p2_field schedule_fields[] = {
    {KEY(AT, "at", TIME), .traits = P2_NOT_NEGATIVE,
     .help = "One frame, or seconds with the suffix s."},
    {KEY(FROM, "from", TIME), .traits = P2_NOT_NEGATIVE, .help = "The first frame."},
    {KEY(UNTIL, "until", TIME), .traits = P2_NOT_NEGATIVE | P2_MAY_BE_INFINITE,
     .help = "The last frame, which is included."},
    {KEY(EVERY, "every", TIME), .traits = P2_POSITIVE,
     .help = "The interval, counting from 'from'."},
    {KEY(EACH, "each", NAME),
     .help = "A pattern: every body that it matches is taken in turn, as 'each'."},
    {0}};

static const p2_field event_fields[] = {
    {KEY(WHEN, "when", BOOLEAN), .help = "Fires only while this is true."},
    {KEY(TOUCH, "touch", NAME_PAIR),
     .help = "Fires for each matching pair that began to touch, as 'first' and 'second'."},
    {KEY(SEPARATE, "separate", NAME_PAIR),
     .help = "Fires for each matching pair that ceased to touch."},
    {KEY(ONCE, "once", BOOLEAN), .fallback = "false", .help = "Fires at most once."},
    {KEY(DO, "do", ENTRIES), .section = &p2_action_section, .traits = P2_REQUIRED,
     .help = "The actions, in order."},
    {0}};
const p2_section p2_event_section = {
    .title = "event",
    .noun = "an event",
    .tables = {p2_name_fields, schedule_fields, event_fields, p2_entry_fields}};

static const p2_section overlap_section = {.title = "overlap",
                                           .noun = "an overlap probe's shape",
                                           .tables = {p2_shape_fields, p2_box_angle_fields},
                                           .subtype_key = P2_KEY_SHAPE};

static const p2_field probe_fields[] = {
    {KEY(NAME, "name", NAME), .traits = P2_REQUIRED,
     .help = "Its column in the log, and its name in expressions."},
    {KEY(VALUE, "value", DOUBLE), .traits = P2_ONE_OF,
     .help = "An expression; reading itself gives the previous frame's value."},
    {KEY(INITIAL, "initial", DOUBLE), .fallback = "0", .help = "Its value before frame 0."},
    {KEY(RAY, "ray", POINT_PAIR), .traits = P2_ONE_OF,
     .help = "The distance to the nearest hit, or the ray's length."},
    {KEY(OVERLAP, "overlap", MAPPING), .traits = P2_ONE_OF, .section = &overlap_section,
     .help = "The number of bodies that overlap this shape."},
    {KEY(EACH, "each", NAME), .help = "A pattern of the bodies for 'sum', 'mean', 'min' or 'max'."},
    {KEY(SUM, "sum", DOUBLE), .traits = P2_ONE_OF, .help = "The sum of an expression of 'each'."},
    {KEY(MEAN, "mean", DOUBLE), .traits = P2_ONE_OF,
     .help = "The mean of an expression of 'each'."},
    {KEY(MIN, "min", DOUBLE), .traits = P2_ONE_OF, .help = "The least of an expression of 'each'."},
    {KEY(MAX, "max", DOUBLE), .traits = P2_ONE_OF,
     .help = "The greatest of an expression of 'each'."},
    {KEY(MASK, "mask", BITS), .words = p2_mask_words, .fallback = "all",
     .help = "The categories that it sees."},
    {KEY(BODY, "body", NAME), .help = "The ray or shape is in this body's frame, and ignores it."},
    {KEY(GROUP, "group", NAME), .help = "Hits or counts this group's particles, not bodies."},
    {0}};
const p2_section p2_probe_section = {
    .title = "probe", .noun = "a probe", .tables = {probe_fields, p2_entry_fields}};

static const p2_field expect_fields[] = {
    {KEY(THAT, "that", CONDITION), .traits = P2_REQUIRED,
     .help = "What must be true; without a time, at the last frame."},
    {0}};
const p2_section p2_expect_section = {
    .title = "expectation",
    .noun = "an expectation",
    .tables = {p2_name_fields, expect_fields, schedule_fields, p2_entry_fields}};

static const p2_field require_fields[] = {
    {KEY(THAT, "that", CONDITION), .traits = P2_REQUIRED, .help = "What must be true at frame 0."},
    {0}};
static const p2_section require_section = {
    .title = "requirement", .noun = "a requirement", .tables = {require_fields, p2_entry_fields}};

/* ---- Fields ---- */

static const p2_field force_field_fields[] = {
    {KEY(EACH, "each", NAME), .traits = P2_ONE_OF,
     .help = "A body, a particle group or a pattern: it acts on each, as 'each'."},
    {KEY(BETWEEN, "between", NAME_PAIR), .traits = P2_ONE_OF,
     .help = "It acts on each pair of matching bodies, as 'first' and 'second'."},
    {KEY(LINEAR, "force", VECTOR), .help = "Newtons, on a body."},
    {KEY(ANGULAR, "torque", FLOAT), .help = "Newton metres, on a body."},
    {KEY(LOCAL_POINT, "local_point", VECTOR),
     .help = "Where the force acts, in the body's frame; by default, the centre of mass."},
    {KEY(ACCELERATION, "acceleration", VECTOR), .help = "Of a body or a particle."},
    {KEY(PULL, "pull", FLOAT), .help = "The force between a pair; positive attracts."},
    {KEY(WITHIN, "within", DOUBLE), .traits = P2_POSITIVE | P2_MAY_BE_INFINITE, .fallback = "inf",
     .help = "Pairs further apart are left out."},
    {KEY(FROM, "from", TIME), .traits = P2_NOT_NEGATIVE, .fallback = "0",
     .help = "The frame at which its first step starts."},
    {KEY(UNTIL, "until", TIME), .traits = P2_ZERO_TO_INFINITY,
     .help = "The frame at which its last step starts."},
    {0}};
const p2_section p2_force_field_section = {
    .title = "field",
    .noun = "a field",
    .tables = {p2_name_fields, force_field_fields, p2_entry_fields}};

/* ---- The world, the log and the view ---- */

static const p2_word solver_words[] = {
    {"soft", P2_SOLVER_SOFT}, {"classic", P2_SOLVER_CLASSIC}, {"precise", P2_SOLVER_PRECISE}, {0}};

#define SETTING(...) LISTED(SETTINGS, p2_settings, , __VA_ARGS__)
static const p2_field world_fields[] = {
    {KEY(HZ, "hz", DOUBLE), .traits = P2_POSITIVE, .help = "Steps a second, in place of dt."},
    {KEY(FRAMES, "frames", LONG), .traits = P2_NOT_NEGATIVE, .fallback = "600",
     .help = "How many steps to take."},
    {KEY(DURATION, "duration", SECONDS), .traits = P2_NOT_NEGATIVE,
     .help = "Seconds, in place of frames."},
    {KEY(SOLVER, "solver", CHOICE), .words = solver_words,
     .help = "By default soft, or classic if position_iterations is given."},
    {KEY(SEED, "seed", BITS), .fallback = "0", .help = "Of every random draw."},
    KEYS_OF(P2_SETTINGS_FIELDS, SETTING){0}};
const p2_section p2_world_section = {.title = "world", .noun = "world", .tables = {world_fields}};

#define TABLE_WORD(id, name, row, kind) {#name, P2_TABLE_BIT(P2_TABLE_##id)},
static const p2_word table_words[] = {
    P2_LIST_USUAL_TABLES(TABLE_WORD) P2_LIST_OPTIONAL_TABLES(TABLE_WORD){"all", P2_USUAL_TABLES},
    {"inputs", P2_TABLE_BIT(P2_TABLE_INPUTS)},
    {"labels", P2_TABLE_BIT(P2_TABLE_LABELS)},
    {"links", P2_TABLE_BIT(P2_TABLE_LINK_EVENTS)},
    {0}};

#define LOG(member) STORED(LOG, p2_scene_log, member)
static const p2_field log_fields[] = {
    {ROW("every", TIME), LOG(every), .traits = P2_POSITIVE, .fallback = "1",
     .help = "Keeps every so many frames, and the first and last."},
    {KEY(BODIES, "bodies", NAMES), .help = "Patterns of the bodies to keep; by default, all."},
    {ROW("tables", CHOICES), LOG(tables), .words = table_words, .fallback = "all",
     .help = "The tables to keep."},
    {ROW("also", CHOICES), LOG(also), .words = table_words,
     .help = "Further tables to keep, such as forces, loads and budget."},
    {ROW("precision", DOUBLE), LOG(precision), .traits = P2_POSITIVE,
     .help = "Stores values to this absolute precision; by default, exactly."},
    {0}};
static const p2_section log_section = {.title = "log", .noun = "log", .tables = {log_fields}};

static const p2_field view_fields[] = {
    {KEY(REGION, "region", POINT_PAIR), .help = "Two opposite corners; by default, fitted."},
    {ROW("y_down", BOOLEAN), STORED(VIEW, p2_scene_view, y_down), .fallback = "false",
     .help = "Draws y growing downward."},
    {KEY(FOLLOW, "follow", NAME), .help = "A body to keep in the middle."},
    {KEY(BACKGROUND, "background", COLOR), .help = "The colour behind everything."},
    {0}};
static const p2_section view_section = {.title = "view", .noun = "view", .tables = {view_fields}};

/* ---- Data and inputs ---- */

static const p2_field table_file_fields[] = {
    {KEY(FILE, "file", TEXT), .traits = P2_REQUIRED,
     .help = "A CSV or .npy file, relative to this one."},
    {KEY(COLUMNS, "columns", NAMES), .help = "Names for its columns, in order."},
    {0}};
static const p2_section table_file_section = {
    .title = "table_file", .noun = "a table from a file", .tables = {table_file_fields}};

static const p2_field input_fields[] = {
    {KEY(INITIAL, "initial", DOUBLE), .fallback = "0", .help = "Its value until one is given."},
    {KEY(RANGE, "range", INTERVAL), .traits = P2_MAY_BE_INFINITE,
     .help = "Values are clamped to it."},
    {0}};
static const p2_section input_section = {
    .title = "input", .noun = "an input", .tables = {input_fields}};

static const p2_field task_fields[] = {
    {KEY(OBSERVE, "observe", NAMES), .traits = P2_REQUIRED,
     .help = "Names or patterns of the probes that a controller sees."},
    {KEY(REWARD, "reward", NAME), .traits = P2_REQUIRED,
     .help = "The probe whose value after a step is that step's reward."},
    {0}};
static const p2_section task_section = {.title = "task", .noun = "a task", .tables = {task_fields}};

/* ---- Goldens ---- */

#define TOLERANCE(kind, text, purpose)                                                             \
    ROW(text, DOUBLE), STORED(CHECK, p2_scene_check, tolerance[P2_CHECK_##kind]),                  \
        .traits = P2_ZERO_TO_INFINITY, .help = (purpose)
static const p2_field tolerance_fields[] = {
    {TOLERANCE(POSITION, "position", "Metres.")},
    {TOLERANCE(ANGLE, "angle", "Radians.")},
    {TOLERANCE(VELOCITY, "velocity", "Metres a second.")},
    {TOLERANCE(SPIN, "spin", "Radians a second.")},
    {TOLERANCE(FORCE, "force", "Of forces, torques and impulses.")},
    {TOLERANCE(ENERGY, "energy", "Joules.")},
    {TOLERANCE(PROBE, "probe", "In each probe's own unit.")},
    {0}};
static const p2_section tolerance_section = {
    .title = "tolerance", .noun = "a tolerance", .tables = {tolerance_fields}};

static const p2_field check_fields[] = {
    {KEY(TOLERANCE, "tolerance", MAPPING), .section = &tolerance_section,
     .help = "A bound for each kind of quantity; the kinds left out are not compared."},
    {KEY(UNTIL, "until", TIME), .traits = P2_ZERO_TO_INFINITY,
     .help = "The last frame that is compared."},
    {ROW("ignore", CHOICES), STORED(CHECK, p2_scene_check, ignore), .words = table_words,
     .help = "Tables that are not compared."},
    {0}};
static const p2_section check_section = {
    .title = "check", .noun = "check", .tables = {check_fields}};

static const p2_field variant_fields[] = {
    {KEY(PARAMS, "params", BINDINGS), .traits = P2_MAY_BE_EMPTY,
     .help = "Values in place of the scene's."},
    {KEY(WORLD, "world", MAPPING), .section = &p2_world_section, .traits = P2_MAY_BE_EMPTY,
     .help = "Keys in place of the scene's."},
    {0}};
static const p2_section variant_section = {
    .title = "variant", .noun = "a variant", .tables = {variant_fields}};

/* ---- The top level ---- */

#define DEFAULTS(id, text, ...)                                                                    \
    {                                                                                              \
        KEY(id, text, MAPPING), .traits = P2_MAY_BE_EMPTY,                                         \
                                .help = "Values for the keys that a " text " leaves out.",         \
                                .section = &(const p2_section) {                                   \
            .title = text "_defaults", .noun = "defaults." text, .tables = { __VA_ARGS__ }         \
        }                                                                                          \
    }

static const p2_field default_fields[] = {
    DEFAULTS(BODY, "body", p2_body_fields, p2_fixture_list_fields),
    DEFAULTS(FIXTURE, "fixture", p2_shape_fields, p2_box_angle_fields, p2_material_fields),
    DEFAULTS(JOINT, "joint", p2_joint_identity_fields, p2_joint_fields),
    {0}};
static const p2_section defaults_section = {
    .title = "defaults", .noun = "defaults", .tables = {default_fields}};

static const p2_field part_fields[] = {
    {KEY(DESCRIPTION, "description", TEXT), .help = "What it shows."},
    {KEY(PARAMS, "params", BINDINGS), .traits = P2_MAY_BE_EMPTY,
     .help = "Named numbers; each may use those above it."},
    {KEY(DEFAULTS, "defaults", MAPPING), .section = &defaults_section, .traits = P2_MAY_BE_EMPTY,
     .help = "Values for the keys that entries leave out."},
    {KEY(EVENTS, "events", ENTRIES), .section = &p2_event_section,
     .help = "Triggers and their actions."},
    {0}};
const p2_section p2_prefab_section = {
    .title = "prefab", .noun = "a prefab", .tables = {part_fields, p2_object_fields}};

static const p2_field scene_fields[] = {
    {KEY(VERSION, "version", INTEGER), .fallback = "1", .help = "Of the scene format."},
    {KEY(NAME, "name", TEXT), .help = "The scene's title."},
    {ROW("defs", IGNORED), .help = "Ignored: a home for YAML anchors."},
    {KEY(PREFABS, "prefabs", NAMED), .section = &p2_prefab_section, .traits = P2_MAY_BE_EMPTY,
     .help = "Partial scenes by name, for include."},
    {KEY(WORLD, "world", MAPPING), .section = &p2_world_section, .traits = P2_MAY_BE_EMPTY,
     .help = "Gravity, time and the solver."},
    {KEY(DATA, "data", NAMED), .section = &table_file_section, .traits = P2_MAY_BE_EMPTY,
     .help = "Tables of numbers by name: each a file, or a mapping of columns to lists."},
    {KEY(INPUTS, "inputs", NAMED), .section = &input_section, .traits = P2_MAY_BE_EMPTY,
     .help = "Numbers that come from outside as the scene runs."},
    {KEY(TASK, "task", MAPPING), .section = &task_section,
     .help = "Makes the scene an environment for control."},
    {KEY(PARTICLES, "particles", ENTRIES), .section = &p2_system_section,
     .help = "One particle system, or a list of them."},
    {KEY(FIELDS, "fields", ENTRIES), .section = &p2_force_field_section,
     .help = "Forces that are evaluated in every substep."},
    {KEY(PROBES, "probes", ENTRIES), .section = &p2_probe_section,
     .help = "Numbers evaluated at every frame, and logged."},
    {KEY(REQUIRE, "require", ENTRIES), .section = &require_section, .traits = P2_MAY_BE_BARE,
     .help = "Expressions that must be true at frame 0, or nothing is run."},
    {KEY(EXPECT, "expect", ENTRIES), .section = &p2_expect_section,
     .help = "What must hold for the run to pass."},
    {KEY(LOG, "log", MAPPING), .section = &log_section, .traits = P2_MAY_BE_EMPTY,
     .help = "What the log keeps."},
    {KEY(VIEW, "view", MAPPING), .section = &view_section, .traits = P2_MAY_BE_EMPTY,
     .help = "How pictures show it."},
    {KEY(CHECK, "check", MAPPING), .section = &check_section, .traits = P2_MAY_BE_EMPTY,
     .help = "How phys2d-check compares it with its goldens."},
    {KEY(VARIANTS, "variants", NAMED), .section = &variant_section, .traits = P2_MAY_BE_EMPTY,
     .help = "Other params and world keys by name, each with a golden of its own."},
    {0}};
const p2_section p2_scene_section = {
    .title = "scene", .noun = "a scene", .tables = {scene_fields, part_fields, p2_object_fields}};
