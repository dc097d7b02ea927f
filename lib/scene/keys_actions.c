/* The keys of the actions. Those that are stored fill the action's command; evaluation/actions.c
 * reads the others. */
#include "scene/command.h"
#include "scene/key_rows.h"

#define COMMAND(member) STORED(COMMAND, p2_command, member)

static const p2_field push_fields[] = {
    {KEY(BODY, "body", NAME), .traits = P2_ONE_OF, .help = "A body, or a pattern."},
    {KEY(GROUP, "group", NAME), .traits = P2_ONE_OF,
     .help = "A particle group, in place of a body."},
    {KEY(POINT, "point", VECTOR),
     .help = "Where it acts, in the world; by default, the centre of mass."},
    {KEY(LOCAL_POINT, "local_point", VECTOR), .help = "Where it acts, in the body's frame."},
    {0}};

static const p2_field force_fields[] = {
    {KEY(LINEAR, "force", VECTOR), .help = "Newtons, for one step."},
    {KEY(ANGULAR, "torque", FLOAT), .help = "Newton metres, for one step."},
    {0}};

static const p2_field impulse_fields[] = {
    {KEY(LINEAR, "impulse", VECTOR), .help = "Newton seconds."},
    {KEY(ANGULAR, "angular", FLOAT), .help = "An angular impulse."},
    {0}};

static const p2_field explosion_fields[] = {
    {ROW("position", VECTOR), COMMAND(explosion.position), .traits = P2_IS_POINT,
     .fallback = "[0, 0]", .help = "Of the blast."},
    {ROW("radius", FLOAT), COMMAND(explosion.radius), .traits = P2_NOT_NEGATIVE | P2_REQUIRED,
     .help = "How far it has its full strength."},
    {ROW("falloff", FLOAT), COMMAND(explosion.falloff), .traits = P2_NOT_NEGATIVE, .fallback = "0",
     .help = "The further distance over which it fades."},
    {ROW("impulse_per_length", FLOAT), COMMAND(explosion.impulse_per_length), .traits = P2_REQUIRED,
     .help = "Times a shape's width as seen from the blast."},
    {0}};

static const p2_field gravity_fields[] = {{ROW("gravity", VECTOR),
                                           EXACT(COMMAND, p2_command, gravity),
                                           .traits = P2_REQUIRED, .help = "The new gravity."},
                                          {0}};

static const p2_field body_target_fields[] = {
    {KEY(BODY, "body", NAME), .traits = P2_REQUIRED, .help = "The body."}, {0}};

static const p2_field fixture_target_fields[] = {
    {KEY(FIXTURE, "fixture", NAME), .traits = P2_REQUIRED,
     .help = "As body.fixture, or a pattern."},
    {KEY(BODY, "body", NAME), .help = "Moves it to this body, at the same local coordinates."},
    {0}};

static const p2_field joint_target_fields[] = {
    {KEY(JOINT, "joint", NAME), .traits = P2_REQUIRED, .help = "A joint, or a pattern."}, {0}};

static const p2_section added_fixture_section = {.title = "spawned_fixture",
                                                 .noun = "a spawned fixture",
                                                 .tables = {body_target_fields, p2_name_fields,
                                                            p2_shape_fields, p2_box_angle_fields,
                                                            p2_material_fields, p2_entry_fields},
                                                 .subtype_key = P2_KEY_SHAPE,
                                                 .default_key = P2_KEY_FIXTURE};

static const p2_field spawn_fields[] = {
    {KEY(FIXTURES, "fixtures", ENTRIES), .section = &added_fixture_section,
     .help = "Fixtures, each for a body that exists."},
    {KEY(GROUPS, "groups", ENTRIES), .section = &p2_group_section, .help = "Particle groups."},
    {KEY(SYSTEM, "system", INTEGER), .traits = P2_NOT_NEGATIVE,
     .help = "The index of the groups' system, if there are several."},
    {0}};

static const p2_field destroy_fields[] = {
    {KEY(BODY, "body", NAME), .traits = P2_ONE_OF,
     .help = "A body, with its fixtures and joints; or a pattern."},
    {KEY(FIXTURE, "fixture", NAME), .traits = P2_ONE_OF, .help = "As body.fixture, or a pattern."},
    {KEY(JOINT, "joint", NAME), .traits = P2_ONE_OF, .help = "A joint, or a pattern."},
    {KEY(GROUP, "group", NAME), .traits = P2_ONE_OF, .help = "A particle group, or a pattern."},
    {0}};

static const p2_field stop_fields[] = {
    {ROW("reason", TEXT), COMMAND(reason),
     .help = "Kept in the log, the summary and a sweep's manifest."},
    {0}};

#define ACTION(id, text, purpose, ...)                                                             \
    .name = (text), .type = P2_TYPE_MAPPING, .traits = P2_ONE_OF, .help = (purpose),               \
    .section = &(const p2_section) {                                                               \
        .title = (text), .noun = (text), .tables = {__VA_ARGS__}, .command = P2_COMMAND_##id       \
    }

static const p2_field action_fields[] = {
    {ACTION(APPLY_FORCE, "apply_force", "Pushes a body or a group for one step.", push_fields,
            force_fields)},
    {ACTION(APPLY_IMPULSE, "apply_impulse", "Kicks a body or a group.", push_fields,
            impulse_fields)},
    {ACTION(EXPLODE, "explode", "Pushes shapes away from a point.", explosion_fields)},
    {ACTION(SET_WORLD, "set_world", "Changes gravity.", gravity_fields)},
    {ACTION(SET_BODY, "set_body", "Changes a body's keys.", body_target_fields, p2_body_fields),
     .key = P2_KEY_SET_BODY},
    {ACTION(SET_FIXTURE, "set_fixture", "Changes a fixture's keys, shape or body.",
            fixture_target_fields, p2_name_fields, p2_shape_fields, p2_box_angle_fields,
            p2_material_fields),
     .key = P2_KEY_SET_FIXTURE},
    {ACTION(RESET_MASS, "reset_mass", "Goes back to the fixtures' mass.", body_target_fields)},
    {ACTION(SET_JOINT, "set_joint", "Changes a joint's keys.", joint_target_fields,
            p2_joint_fields)},
    {ACTION(SPAWN, "spawn", "Adds to the world.", p2_object_fields, spawn_fields),
     .key = P2_KEY_SPAWN},
    {ACTION(DESTROY, "destroy", "Removes from the world.", destroy_fields)},
    {ACTION(STOP, "stop", "Ends the run at this frame, successfully.", stop_fields),
     .key = P2_KEY_STOP},
    {0}};
const p2_section p2_action_section = {
    .title = "action", .noun = "an action", .tables = {action_fields, p2_entry_fields}};
