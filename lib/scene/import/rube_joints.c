#include "scene/import/rube_joints.h"

#include "base/maths.h"
#include "model/settings.h"

#include <string.h>

enum {
    JOINT_INDENT = 4
};

/* The joint that is being converted. */
typedef struct joint {
    p2_importer *importer;
    p2_rube_reader *reader;
    p2_scene_writer *writer;
    const p2_node *node;
    const p2_node *body_a, *body_b;
} joint;

static float number(const joint *self, const char *key) {
    return p2_rube_float(self->reader, self->node, key);
}

static p2_vec2 vector(const joint *self, const char *key) {
    return p2_rube_vector(self->reader, self->node, key);
}

static void copy_amount(const joint *self, const char *their_key, const char *key) {
    p2_write_number(self->writer, key, p2_rube_amount(self->reader, self->node, their_key));
}

/* Box2D allows a length of 0, at which the joint has no direction, so this is at least the slop. */
static void copy_length(const joint *self, const char *their_key, const char *key) {
    p2_write_number(self->writer, key, p2_max(number(self, their_key), P2_SLOP));
}

static void write_anchors(const joint *self) {
    p2_write_vector(self->writer, "local_anchor_a", vector(self, "anchorA"));
    p2_write_vector(self->writer, "local_anchor_b", vector(self, "anchorB"));
}

static p2_vec2 axis_of(const joint *self) {
    return vector(self, p2_rube_member(self->node, "localAxisA") ? "localAxisA" : "localAxis1");
}

static void write_reference_angle(const joint *self) {
    float as_placed = p2_rube_float(self->reader, self->body_b, "angle");
    as_placed -= p2_rube_float(self->reader, self->body_a, "angle");
    p2_write_number_unless(self->writer, "reference_angle", number(self, "refAngle"), as_placed);
}

static void write_limit(const joint *self) {
    p2_vec2 limit = {number(self, "lowerLimit"), 0};
    limit.y = number(self, "upperLimit");
    if (!p2_rube_flag(self->reader, self->node, "enableLimit", false)) {
        return;
    }
    if (limit.x > limit.y) {
        p2_import_drop(self->importer, self->node, "limits whose lower end is above the upper");
    } else {
        p2_write_vector(self->writer, "limit", limit);
    }
}

/* A motor that is set up but off stays as a comment: programs often switch it on later. */
static void write_motor(const joint *self, const char *their_effort, const char *effort) {
    bool enabled = p2_rube_flag(self->reader, self->node, "enableMotor", false);
    if (enabled || number(self, "motorSpeed") != 0 || number(self, their_effort) != 0) {
        p2_write_key(self->writer, enabled ? "motor" : "# motor");
        p2_write_open(self->writer, '{');
        p2_write_number(self->writer, "speed", number(self, "motorSpeed"));
        if (!enabled && number(self, their_effort) < 0) {
            p2_import_drop(self->importer, self->node,
                           "the negative torque or force of motors that are off");
            p2_write_number(self->writer, effort, 0);
        } else {
            copy_amount(self, their_effort, effort);
        }
        p2_write_close(self->writer, '}');
    }
}

static void write_spring(const joint *self, const char *frequency, const char *damping) {
    if (number(self, frequency) > 0) {
        p2_write_key(self->writer, "spring");
        p2_write_open(self->writer, '{');
        copy_amount(self, frequency, "hertz");
        copy_amount(self, damping, "damping_ratio");
        p2_write_close(self->writer, '}');
    }
}

static void write_revolute(const joint *self) {
    write_anchors(self);
    write_reference_angle(self);
    write_limit(self);
    write_motor(self, "maxMotorTorque", "max_torque");
}

static void write_prismatic(const joint *self) {
    write_anchors(self);
    p2_write_vector(self->writer, "local_axis", axis_of(self));
    write_reference_angle(self);
    write_limit(self);
    write_motor(self, "maxMotorForce", "max_force");
}

static void write_wheel(const joint *self) {
    write_anchors(self);
    p2_write_vector(self->writer, "local_axis", axis_of(self));
    write_spring(self, "springFrequency", "springDampingRatio");
    write_motor(self, "maxMotorTorque", "max_torque");
}

static void write_distance(const joint *self) {
    write_anchors(self);
    copy_length(self, "length", "length");
    write_spring(self, "frequency", "dampingRatio");
}

static void write_weld(const joint *self) {
    write_anchors(self);
    write_reference_angle(self);
    write_spring(self, "frequency", "dampingRatio");
}

static void write_rope(const joint *self) {
    write_anchors(self);
    copy_length(self, "maxLength", "max_length");
}

static void write_friction(const joint *self) {
    write_anchors(self);
    copy_amount(self, "maxForce", "max_force");
    copy_amount(self, "maxTorque", "max_torque");
}

static void write_motor_joint(const joint *self) {
    const char *offset = p2_rube_member(self->node, "linearOffset") ? "linearOffset" : "anchorA";
    p2_write_vector(self->writer, "linear_offset", vector(self, offset));
    p2_write_number(self->writer, "angular_offset", number(self, "refAngle"));
    copy_amount(self, "maxForce", "max_force");
    copy_amount(self, "maxTorque", "max_torque");
    float correction = number(self, "correctionFactor");
    if (correction < 0 || correction > 1) {
        p2_import_drop(self->importer, self->node,
                       "the part of a correction factor that is outside 0 to 1");
    }
    p2_write_number(self->writer, "correction_factor", p2_clamp(correction, 0, 1));
}

static float length_as_placed(const joint *self, const p2_node *body, const char *anchor,
                              const char *ground) {
    p2_transform frame = {.position = p2_rube_vector(self->reader, body, "position")};
    frame.rotation = p2_rotation_of(p2_rube_float(self->reader, body, "angle"));
    p2_vec2 end = p2_to_world(frame, vector(self, anchor));
    return p2_length(p2_sub(end, vector(self, ground)));
}

static void write_pulley(const joint *self) {
    float ratio = number(self, "ratio");
    write_anchors(self);
    p2_write_vector(self->writer, "ground_a", vector(self, "groundAnchorA"));
    p2_write_vector(self->writer, "ground_b", vector(self, "groundAnchorB"));
    copy_amount(self, "ratio", "ratio");
    float slack_a =
        number(self, "lengthA") - length_as_placed(self, self->body_a, "anchorA", "groundAnchorA");
    float slack_b =
        number(self, "lengthB") - length_as_placed(self, self->body_b, "anchorB", "groundAnchorB");
    if (fabsf(slack_a + ratio * slack_b) > 2 * P2_SLOP) {
        p2_import_drop(self->importer, self->node, "pulley lengths that are not as placed");
    }
}

static void write_mouse(const joint *self) {
    p2_write_vector(self->writer, "anchor", vector(self, "anchorB"));
    p2_write_vector(self->writer, "target", vector(self, "target"));
    copy_amount(self, "maxForce", "max_force");
    write_spring(self, "frequency", "dampingRatio");
}

typedef struct joint_type {
    const char *name;
    void (*write)(const joint *self);
    bool needs_axis, needs_ratio, drives_gears;
} joint_type;

static const joint_type JOINT_TYPES[] = {
    {"revolute", write_revolute, .drives_gears = true},
    {"prismatic", write_prismatic, .needs_axis = true, .drives_gears = true},
    {"wheel", write_wheel, .needs_axis = true},
    {"distance", .write = write_distance},
    {"weld", .write = write_weld},
    {"rope", .write = write_rope},
    {"friction", .write = write_friction},
    {"motor", .write = write_motor_joint},
    {"pulley", write_pulley, .needs_ratio = true},
    {"mouse", .write = write_mouse},
};

static const joint_type *type_of(const joint *self) {
    const char *name = p2_rube_text(self->reader, self->node, "type");
    for (size_t i = 0; i < P2_COUNT_OF(JOINT_TYPES); i++) {
        if (strcmp(name, JOINT_TYPES[i].name) == 0) {
            return &JOINT_TYPES[i];
        }
    }
    return NULL;
}

static void begin(const joint *self, const char *name, const char *type) {
    p2_write_item(self->writer, JOINT_INDENT);
    p2_write_name(self->writer, "name", name);
    p2_write_word(self->writer, "type", type);
}

static void end(const joint *self) {
    p2_write_flag_unless(self->writer, "collide_connected",
                         p2_rube_flag(self->reader, self->node, "collideConnected", false), false);
    p2_import_user_data(self->importer, self->node);
}

static const char *reason_to_drop(const joint *self, const joint_type *type, size_t a, size_t b) {
    size_t body_count = self->importer->bodies.count;
    if (!type) {
        return "joints of an unknown type";
    }
    if (a >= body_count || b >= body_count || a == b) {
        return "joints that do not join two of the file's bodies";
    }
    if (type->needs_axis && p2_length(axis_of(self)) == 0) {
        return "joints with no axis";
    }
    return type->needs_ratio && number(self, "ratio") == 0 ? "pulleys with no ratio" : NULL;
}

/* Returns whether it was written and a gear may use it. */
static bool write_joint(joint *self, const char *name) {
    p2_importer *importer = self->importer;
    const joint_type *type = type_of(self);
    size_t a = (size_t)p2_rube_integer(self->reader, self->node, "bodyA", 0);
    size_t b = (size_t)p2_rube_integer(self->reader, self->node, "bodyB", 0);
    const char *reason = reason_to_drop(self, type, a, b);
    if (reason) {
        p2_import_drop(importer, self->node, reason);
        return false;
    }
    self->body_a = importer->bodies.items[a];
    self->body_b = importer->bodies.items[b];
    begin(self, name, type->name);
    p2_write_name(self->writer, "body_a", importer->body_names[a]);
    p2_write_name(self->writer, "body_b", importer->body_names[b]);
    type->write(self);
    end(self);
    return type->drives_gears;
}

/* `drivers` has an item for each joint that is no gear: its name, if a gear may use it. */
static void write_gear(const joint *self, const char *name, const char **drivers, size_t count) {
    size_t a = (size_t)p2_rube_integer(self->reader, self->node, "joint1", 0);
    size_t b = (size_t)p2_rube_integer(self->reader, self->node, "joint2", 0);
    if (a >= count || b >= count || a == b || !drivers[a] || !drivers[b] ||
        number(self, "ratio") == 0) {
        p2_import_drop(self->importer, self->node,
                       "gears that lack a ratio or two revolute or prismatic joints");
        return;
    }
    begin(self, name, "gear");
    p2_write_name(self->writer, "joint_a", drivers[a]);
    p2_write_name(self->writer, "joint_b", drivers[b]);
    p2_write_number(self->writer, "ratio", number(self, "ratio"));
    end(self);
}

static bool is_gear(const joint *self) {
    return strcmp(p2_rube_text(self->reader, self->node, "type"), "gear") == 0;
}

void p2_import_joints(p2_importer *importer) {
    p2_rube_list joints = importer->joints;
    joint self = {.importer = importer, .reader = &importer->reader, .writer = &importer->writer};
    const char **drivers = p2_arena_new(&importer->reader.arena, const char *, joints.count);
    if (!drivers) {
        p2_rube_fail_memory(&importer->reader);
        return;
    }
    if (joints.count > 0) {
        p2_write_line(&importer->writer, "\njoints:");
    }
    size_t driver_count = 0;
    for (size_t i = 0; i < joints.count; i++) {
        const char *name = importer->joint_names[i];
        self.node = joints.items[i];
        if (!is_gear(&self)) {
            drivers[driver_count++] = write_joint(&self, name) ? name : NULL;
        }
    }
    for (size_t i = 0; i < joints.count; i++) {
        self.node = joints.items[i];
        if (is_gear(&self)) {
            write_gear(&self, importer->joint_names[i], drivers, driver_count);
        }
    }
}
