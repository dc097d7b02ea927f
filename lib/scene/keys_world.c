/* The keys of the things in a world: those that lib/model lists, and those that are read by code.
 * Those of the scene around them are in keys_scene.c. */
#include "model/joint.h"
#include "model/particles.h"
#include "scene/key_rows.h"

/* ---- Any entry of a list ---- */

const p2_field p2_entry_fields[] = {
    {KEY(REPEAT, "repeat", BINDINGS),
     .help = "Nested loops: each name runs from 0 to its count - 1."},
    {KEY(LET, "let", BINDINGS),
     .help = "Local values, evaluated in order once per loop iteration or firing."},
    {KEY(IF, "if", BOOLEAN), .help = "Drops the entry, or one iteration of its loop, when false."},
    {KEY(DRAW_KEY, "draw_key", NAME),
     .help = "Stands in for the entry's path and loop indices in draws."},
    {0}};

const p2_field p2_name_fields[] = {
    {KEY(NAME, "name", NAME), .help = "Any text; {expr} is replaced by its integer value."}, {0}};

#define USER_DATA                                                                                  \
    { KEY(USER_DATA, "user_data", ANY), .help = "Any YAML value; it is kept in the log." }
#define COLOR                                                                                      \
    { KEY(COLOR, "color", COLOR), .help = "The colour in pictures." }

/* ---- Bodies ---- */

#define MASS(...) LISTED(MASS, p2_mass_data, , __VA_ARGS__)
static const p2_field mass_fields[] = {KEYS_OF(P2_MASS_FIELDS, MASS){0}};
static const p2_section mass_section = {
    .title = "mass_data", .noun = "mass_data", .tables = {mass_fields}};

#define DRAG(...) LISTED(DRAG, p2_drag, , __VA_ARGS__)
static const p2_field drag_fields[] = {{KEY(AXIS, "axis", VECTOR), .fallback = "[1, 0]",
                                        .help = "The local direction that meets no drag."},
                                       {KEY(UNTIL_TOUCH, "until_touch", BOOLEAN),
                                        .fallback = "false",
                                        .help = "Ends at the body's first contact."},
                                       KEYS_OF(P2_DRAG_FIELDS, DRAG){0}};
static const p2_section drag_section = {.title = "drag", .noun = "drag", .tables = {drag_fields}};

static const p2_field clearance_fields[] = {
    {KEY(GAP, "gap", FLOAT), .traits = P2_NOT_NEGATIVE, .fallback = "0",
     .help = "The least distance to any other body."},
    {KEY(TRIES, "tries", INTEGER), .traits = P2_POSITIVE, .fallback = "100",
     .help = "Running out of tries is an error."},
    {0}};
static const p2_section clearance_section = {
    .title = "avoid_overlap", .noun = "avoid_overlap", .tables = {clearance_fields}};

static const p2_word body_words[] = {{"static", P2_BODY_STATIC},
                                     {"kinematic", P2_BODY_KINEMATIC},
                                     {"dynamic", P2_BODY_DYNAMIC},
                                     {0}};
static const p2_word alignment_words[] = {{"until_touch", P2_UNTIL_TOUCH}, {0}};

#define BODY(...) LISTED(BODY, p2_body_def, , __VA_ARGS__)
const p2_field p2_body_fields[] = {
    {KEY(MASS_DATA, "mass_data", MAPPING), .section = &mass_section, .traits = P2_MAY_BE_OFF,
     .help = "Replaces what the fixtures give."},
    {KEY(DRAG, "drag", MAPPING), .section = &drag_section, .traits = P2_MAY_BE_OFF,
     .help = "Aerodynamic drag, as on an arrow's tail."},
    {KEY(AVOID_OVERLAP, "avoid_overlap", MAPPING), .section = &clearance_section,
     .traits = P2_MAY_BE_OFF | P2_MAY_BE_ON,
     .help = "Repeats the entry's draws until the body clears all earlier ones."},
    {KEY(LABELS, "labels", BINDINGS), .traits = P2_MAY_BE_EMPTY,
     .help = "Named numbers for the log, such as a class to learn."},
    COLOR,
    USER_DATA,
    KEYS_OF(P2_BODY_FIELDS, BODY){0}};

const p2_field p2_fixture_list_fields[] = {{KEY(FIXTURES, "fixtures", ENTRIES),
                                            .section = &p2_fixture_section,
                                            .help = "The body's shapes."},
                                           {0}};

const p2_section p2_body_section = {
    .title = "body",
    .noun = "a body",
    .tables = {p2_name_fields, p2_body_fields, p2_fixture_list_fields, p2_entry_fields},
    .default_key = P2_KEY_BODY};

/* ---- Shapes and fixtures ---- */

static const p2_field point_fields[] = {
    {KEY(X, "x", FLOAT), .traits = P2_REQUIRED, .help = "The first coordinate."},
    {KEY(Y, "y", FLOAT), .traits = P2_REQUIRED, .help = "The second coordinate."},
    {0}};
const p2_section p2_point_section = {
    .title = "point", .noun = "a point", .tables = {point_fields, p2_entry_fields}};

static const p2_field transform_fields[] = {
    {KEY(TRANSLATE, "translate", VECTOR), .traits = P2_ONE_OF, .help = "Moves the shape."},
    {KEY(ROTATE, "rotate", FLOAT), .traits = P2_ONE_OF, .help = "Turns it by this angle."},
    {KEY(SCALE, "scale", SCALE), .traits = P2_ONE_OF, .help = "One factor, or one for each axis."},
    {KEY(ABOUT, "about", VECTOR), .fallback = "[0, 0]",
     .help = "The point that turning or scaling leaves in place."},
    {KEY(MATRIX, "matrix", MATRIX), .traits = P2_ONE_OF, .help = "[[a, b, tx], [c, d, ty]]"},
    {0}};
static const p2_section transform_section = {
    .title = "transform", .noun = "a transform", .tables = {transform_fields, p2_entry_fields}};

const p2_word p2_shape_words[] = {{"circle", P2_SHAPE_CIRCLE},   {"box", P2_SHAPE_BOX},
                                  {"polygon", P2_SHAPE_POLYGON}, {"capsule", P2_SHAPE_CAPSULE},
                                  {"segment", P2_SHAPE_SEGMENT}, {"edge", P2_SHAPE_SEGMENT},
                                  {"chain", P2_SHAPE_CHAIN},     {0}};

enum {
    CIRCLE = 1 << P2_SHAPE_CIRCLE,
    BOX = 1 << P2_SHAPE_BOX,
    POLYGON = 1 << P2_SHAPE_POLYGON,
    CAPSULE = 1 << P2_SHAPE_CAPSULE,
    SEGMENT = 1 << P2_SHAPE_SEGMENT,
    CHAIN = 1 << P2_SHAPE_CHAIN,
    SOLID = CIRCLE | BOX | POLYGON | CAPSULE
};

#define SHAPE(...) LISTED(SHAPE, p2_shape, , __VA_ARGS__)
const p2_field p2_shape_fields[] = {
    {KEY(SHAPE, "shape", CHOICE), .words = p2_shape_words, .help = "The kind of shape."},
    {KEY(CENTER, "center", VECTOR), .subtypes = CIRCLE | BOX, .fallback = "[0, 0]",
     .help = "In the body's frame."},
    {KEY(SIZE, "size", VECTOR), .subtypes = BOX, .traits = P2_POSITIVE,
     .help = "The full width and height."},
    {KEY(HALF_SIZE, "half_size", VECTOR), .subtypes = BOX, .traits = P2_POSITIVE,
     .help = "Half the width and height."},
    {KEY(CORNERS, "corners", POINTS), .subtypes = BOX,
     .help = "A box's four corners, counter-clockwise, as expand writes a turned one."},
    {KEY(VERTICES, "vertices", POINTS), .subtypes = POLYGON | CAPSULE | SEGMENT | CHAIN,
     .help = "Points; an entry with repeat, x and y yields many."},
    {KEY(TRANSFORM, "transform", ENTRIES), .section = &transform_section,
     .subtypes = SOLID | SEGMENT | CHAIN, .help = "Maps applied to the shape, in order."},
    KEYS_OF(P2_SHAPE_FIELDS, SHAPE){0}};

const p2_field p2_box_angle_fields[] = {{KEY(ANGLE, "angle", FLOAT), .subtypes = BOX,
                                         .fallback = "0", .help = "Turns a box about its centre."},
                                        {0}};

const p2_word p2_boolean_words[] = {{"true", 1}, {"false", 0}, {"yes", 1}, {"no", 0},
                                    {"on", 1},   {"off", 0},   {0}};
const p2_word p2_mask_words[] = {{"all", -1}, {0}};

#define MATERIAL(...) LISTED(MATERIAL, p2_material, , __VA_ARGS__)
#define FILTER(...) LISTED(MATERIAL, p2_material, filter., __VA_ARGS__)
const p2_field p2_material_fields[] = {
    KEYS_OF(P2_MATERIAL_FIELDS, MATERIAL) KEYS_OF(P2_FILTER_FIELDS, FILTER) COLOR, USER_DATA, {0}};

const p2_section p2_fixture_section = {.title = "fixture",
                                       .noun = "a fixture",
                                       .tables = {p2_name_fields, p2_shape_fields,
                                                  p2_box_angle_fields, p2_material_fields,
                                                  p2_entry_fields},
                                       .subtype_key = P2_KEY_SHAPE,
                                       .default_key = P2_KEY_FIXTURE};

/* ---- Joints ---- */

#define JOINT_WORD(id, name, ...) {#name, P2_JOINT_##id},
const p2_word p2_joint_words[] = {P2_JOINT_TYPES(JOINT_WORD){0}};

#define MOTOR(...) LISTED(MOTOR, p2_motor, , __VA_ARGS__)
#define EFFORT EXACT(MOTOR, p2_motor, max_effort), .traits = P2_ZERO_TO_INFINITY
static const p2_field motor_fields[] = {
    KEYS_OF(P2_MOTOR_FIELDS, MOTOR){KEY(MAX_FORCE, "max_force", FLOAT), EFFORT,
                                    .needs = P2_HAS_LINEAR_MOTOR,
                                    .help = "The most that it pushes with."},
    {KEY(MAX_TORQUE, "max_torque", FLOAT), EFFORT, .needs = P2_HAS_ANGULAR_MOTOR,
     .help = "The most that it turns with."},
    {0}};
static const p2_section motor_section = {
    .title = "motor", .noun = "a motor", .tables = {motor_fields}};

#define SPRING(...) LISTED(SPRING, p2_spring, , __VA_ARGS__)
#define SPRING_EFFORT                                                                              \
    EXACT(SPRING, p2_spring, max_effort), .traits = P2_ZERO_TO_INFINITY, .fallback = "inf"
static const p2_field spring_fields[] = {KEYS_OF(P2_SPRING_FIELDS, SPRING){0}};
static const p2_field coordinate_spring_fields[] = {
    {KEY(TARGET, "target", FLOAT), EXACT(SPRING, p2_spring, target), .needs = P2_ANY_SPRING,
     .traits = P2_NO_DEFAULT, .help = "The coordinate at rest: 0, or a distance joint's length."},
    {KEY(MAX_FORCE, "max_force", FLOAT), SPRING_EFFORT,
     .needs = P2_HAS_LINEAR_SPRING | P2_HAS_TARGET,
     .help = "The most that it pushes or pulls with."},
    {KEY(MAX_TORQUE, "max_torque", FLOAT), SPRING_EFFORT, .needs = P2_HAS_ANGULAR_SPRING,
     .help = "The most that it turns with."},
    {0}};
static const p2_section spring_section = {
    .title = "spring", .noun = "a spring", .tables = {spring_fields, coordinate_spring_fields}};
static const p2_field linear_spring_fields[] = {
    {KEY(MAX_FORCE, "max_force", FLOAT), SPRING_EFFORT, .help = "The most that it pulls with."},
    {0}};
static const p2_section linear_spring_section = {.title = "linear_spring",
                                                 .noun = "a linear spring",
                                                 .tables = {spring_fields, linear_spring_fields}};

const p2_field p2_joint_identity_fields[] = {
    {KEY(TYPE, "type", CHOICE), .words = p2_joint_words, .help = "The kind of joint."},
    {KEY(BODY_A, "body_a", NAME), .needs = P2_HAS_BODIES,
     .help = "The first body; left out, the world."},
    {KEY(BODY_B, "body_b", NAME), .needs = P2_HAS_BODIES, .help = "The second body."},
    {KEY(JOINT_A, "joint_a", NAME), .needs = P2_HAS_JOINTS,
     .help = "A revolute or prismatic joint."},
    {KEY(JOINT_B, "joint_b", NAME), .needs = P2_HAS_JOINTS,
     .help = "Another revolute or prismatic joint."},
    {0}};

#define JOINT(...) LISTED(JOINT, p2_joint_def, , __VA_ARGS__)
const p2_field p2_joint_fields[] = {
    {KEY(ANCHOR, "anchor", VECTOR), .needs = P2_HAS_ANCHORS,
     .help = "One world point for both bodies."},
    {KEY(ANCHOR_A, "anchor_a", VECTOR), .needs = P2_HAS_ANCHORS,
     .help = "Body a's anchor, in the world."},
    {KEY(ANCHOR_B, "anchor_b", VECTOR), .needs = P2_HAS_ANCHORS,
     .help = "Body b's anchor, in the world."},
    {KEY(AXIS, "axis", VECTOR), .needs = P2_HAS_AXIS,
     .help = "The direction of sliding, in the world."},
    {KEY(LIMIT, "limit", INTERVAL), .needs = P2_ANY_MOTOR,
     .traits = P2_MAY_BE_OFF | P2_MAY_BE_INFINITE,
     .help = "[low, high] of the joint's coordinate."},
    {KEY(MOTOR, "motor", MAPPING), .section = &motor_section, .needs = P2_ANY_MOTOR,
     .traits = P2_MAY_BE_OFF, .help = "Drives the joint's coordinate, or a wheel's hub."},
    {KEY(SPRING, "spring", MAPPING), .section = &spring_section,
     .needs = P2_ANY_SPRING | P2_HAS_TARGET, .traits = P2_MAY_BE_OFF,
     .help = "Pulls the joint's coordinate to a target."},
    {KEY(LINEAR_SPRING, "linear_spring", MAPPING), .section = &linear_spring_section,
     .needs = P2_HAS_ANCHOR_SPRING, .traits = P2_MAY_BE_OFF,
     .help = "Lets a weld's anchors part, and pulls them together."},
    KEYS_OF(P2_JOINT_FIELDS, JOINT) USER_DATA,
    {KEY(LENGTH, "max_length", FLOAT), EXACT(JOINT, p2_joint_def, length),
     .needs = P2_HAS_MAX_LENGTH, .traits = P2_NOT_NEGATIVE | P2_NO_DEFAULT,
     .help = "Of a rope; by default, as placed."},
    {0}};

const p2_section p2_joint_section = {
    .title = "joint",
    .noun = "a joint",
    .tables = {p2_name_fields, p2_joint_identity_fields, p2_joint_fields, p2_entry_fields},
    .subtype_key = P2_KEY_TYPE,
    .default_key = P2_KEY_JOINT};

/* ---- Particles ---- */

static const p2_word flag_words[] = {{"water", P2_PARTICLE_WATER},
                                     {"wall", P2_PARTICLE_WALL},
                                     {"spring", P2_PARTICLE_SPRING},
                                     {"elastic", P2_PARTICLE_ELASTIC},
                                     {"viscous", P2_PARTICLE_VISCOUS},
                                     {"powder", P2_PARTICLE_POWDER},
                                     {"tensile", P2_PARTICLE_TENSILE},
                                     {"color_mixing", P2_PARTICLE_COLOR_MIXING},
                                     {"barrier", P2_PARTICLE_BARRIER},
                                     {"static_pressure", P2_PARTICLE_STATIC_PRESSURE},
                                     {"reactive", P2_PARTICLE_REACTIVE},
                                     {"repulsive", P2_PARTICLE_REPULSIVE},
                                     {0}};

const p2_word p2_substance_words[] = {{"liquid", P2_LIQUID},
                                      {"granular", P2_GRANULAR},
                                      {"paste", P2_PASTE},
                                      {"elastic", P2_ELASTIC_SOLID},
                                      {0}};
static const p2_word preset_words[] = {{"water", 0}, {"syrup", 1}, {"sand", 2},
                                       {"goop", 3},  {"jelly", 4}, {0}};

#define SUBSTANCE(...) LISTED(SUBSTANCE, p2_substance, , __VA_ARGS__)
static const p2_field substance_fields[] = {{KEY(TYPE, "type", CHOICE), .words = p2_substance_words,
                                             .traits = P2_ONE_OF, .help = "The kind of material."},
                                            {KEY(LIKE, "like", CHOICE), .words = preset_words,
                                             .traits = P2_ONE_OF,
                                             .help = "A material that the other keys alter."},
                                            KEYS_OF(P2_SUBSTANCE_FIELDS, SUBSTANCE){0}};
const p2_section p2_substance_section = {
    .title = "material", .noun = "a material", .tables = {substance_fields}};

static const p2_field anchor_fields[] = {
    {KEY(BODY, "body", NAME), .help = "What holds them; left out, the world."}, {0}};
static const p2_section fixed_section = {
    .title = "fixed",
    .noun = "'fixed'",
    .tables = {p2_shape_fields, p2_box_angle_fields, anchor_fields},
    .subtype_key = P2_KEY_SHAPE};
static const p2_field fixed_fields[] = {
    {KEY(FIXED, "fixed", MAPPING), .section = &fixed_section,
     .help = "Fastens the particles in a shape, in the group's frame."},
    {0}};

#define GROUP(...) LISTED(EMITTER, p2_emitter_def, group., __VA_ARGS__)
static const p2_field group_fields[] = {
    {KEY(POINTS, "points", POINTS), .help = "A particle at each, in place of a shape."},
    {KEY(MATERIAL, "material", MAPPING), .section = &p2_substance_section, .words = preset_words,
     .help = "What it is made of, in physical units."},
    KEYS_OF(P2_GROUP_FIELDS, GROUP){0}};
const p2_section p2_group_section = {
    .title = "group",
    .noun = "a particle group",
    .tables = {p2_name_fields, p2_shape_fields, group_fields, fixed_fields, p2_entry_fields},
    .subtype_key = P2_KEY_SHAPE};

#define EMITTER(...) LISTED(EMITTER, p2_emitter_def, , __VA_ARGS__)
static const p2_field emitter_fields[] = {KEYS_OF(P2_EMITTER_FIELDS, EMITTER){0}};
const p2_section p2_emitter_section = {
    .title = "emitter",
    .noun = "an emitter",
    .tables = {p2_name_fields, p2_shape_fields, group_fields, emitter_fields, p2_entry_fields},
    .subtype_key = P2_KEY_SHAPE};

#define DRAIN(...) LISTED(DRAIN, p2_drain_def, , __VA_ARGS__)
static const p2_field drain_fields[] = {KEYS_OF(P2_DRAIN_FIELDS, DRAIN){0}};
const p2_section p2_drain_section = {
    .title = "drain",
    .noun = "a drain",
    .tables = {p2_name_fields, p2_shape_fields, p2_box_angle_fields, drain_fields, p2_entry_fields},
    .subtype_key = P2_KEY_SHAPE};

static const p2_word iteration_words[] = {{"auto", 0}, {0}};

#define SYSTEM(...) LISTED(SYSTEM, p2_system_def, , __VA_ARGS__)
static const p2_field system_fields[] = {
    {KEY(GROUPS, "groups", ENTRIES), .section = &p2_group_section,
     .help = "Particles that are there from the start."},
    {KEY(EMITTERS, "emitters", ENTRIES), .section = &p2_emitter_section,
     .help = "Sources of particles."},
    {KEY(DRAINS, "drains", ENTRIES), .section = &p2_drain_section,
     .help = "Shapes that remove the particles inside them."},
    KEYS_OF(P2_SYSTEM_FIELDS, SYSTEM){0}};
const p2_section p2_system_section = {.title = "system",
                                      .noun = "a particle system",
                                      .tables = {p2_name_fields, system_fields, p2_entry_fields}};
