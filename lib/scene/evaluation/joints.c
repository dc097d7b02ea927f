#include "scene/evaluation/joints.h"

#include "base/maths.h"
#include "base/pattern.h"
#include "scene/evaluation/degrees.h"
#include "scene/evaluation/evaluate.h"
#include "scene/evaluation/typed_values.h"

#include <string.h>

typedef struct p2_waiting_gear {
    const p2_inclusion *inclusion;
    p2_scene_joint joint;
    p2_place name_place;
    p2_mention geared[2];
} p2_waiting_gear;

/* A joint that is being read, with where its bodies are. */
typedef struct reading {
    p2_entry entry;
    p2_joint_def *def;
    p2_scene_placement bodies[2];
    bool holds_world;
    bool is_new;
} reading;

static bool has(const reading *joint, uint32_t traits) {
    return p2_joint_has(joint->def->type, traits);
}

static const p2_value *given(const reading *joint, p2_key key) {
    return p2_entry_get(&joint->entry, key);
}

/* ---- Limits, motors and springs ---- */

static void read_limit(p2_evaluator *self, const p2_value *value, p2_joint_def *def) {
    def->limit = (p2_limit){0};
    if (value->kind != P2_VALUE_LIST) {
        return;
    }
    p2_point ends = p2_read_point(self, value, (p2_point){0});
    def->limit.enabled = true;
    P2_SET_REAL(def->limit, low, ends.x, p2_keeps_doubles(self));
    P2_SET_REAL(def->limit, high, ends.y, p2_keeps_doubles(self));
    if (ends.x > ends.y) {
        p2_reject(self, value->place, "the limit is inverted: %.9g is above %.9g", ends.x, ends.y);
    } else if (ends.x == INFINITY || ends.y == -INFINITY) {
        p2_reject(self, value->place, "no finite value lies within this limit");
    } else if (p2_joint_has(def->type, P2_HAS_LENGTH) && ends.y < 0) {
        p2_reject(self, value->place,
                  "a distance cannot be below 0, so it cannot lie within this limit");
    }
}

/* Returns whether it is on. A default's keys that do not apply are skipped. */
static bool read_drive(p2_evaluator *self, const reading *joint, const p2_value *value,
                       p2_record_kind record, void *drive) {
    p2_entry entry;
    p2_entry_open_as(&entry, value, joint->entry.subtype);
    entry.own_count = p2_entry_owns(&joint->entry, value) ? entry.own_count : 0;
    p2_entry_check_subtype(self, &entry, &p2_joint_section);
    p2_store_fields(self, &entry, record, drive);
    return value->kind == P2_VALUE_MAPPING;
}

static void read_motor(p2_evaluator *self, const reading *joint, const p2_value *value) {
    p2_motor *motor = &joint->def->motor;
    motor->enabled = read_drive(self, joint, value, P2_RECORD_MOTOR, motor);
    if (joint->is_new && motor->enabled && !p2_value_get(value, P2_KEY_MAX_FORCE) &&
        !p2_value_get(value, P2_KEY_MAX_TORQUE)) {
        p2_warn(self, value->key_place, "this motor does nothing until it has a '%s'",
                has(joint, P2_HAS_LINEAR_MOTOR) ? "max_force" : "max_torque");
    }
}

/* `hertz` and `stiffness` each clear the other, and so do `damping_ratio` and `damping`. */
static void read_spring(p2_evaluator *self, const reading *joint, const p2_value *value,
                        p2_spring *spring) {
    bool was_on = spring->enabled || (!joint->is_new && self->phase == P2_DRY_RUN);
    if (!spring->enabled && has(joint, P2_HAS_LENGTH)) {
        P2_SET_REAL(*spring, target, P2_EXACT(*joint->def, length), true);
    }
    const p2_value *hertz = p2_value_get(value, P2_KEY_HERTZ);
    const p2_value *stiffness = p2_value_get(value, P2_KEY_STIFFNESS);
    const p2_value *damping = p2_value_get(value, P2_KEY_DAMPING);
    spring->hertz = stiffness ? 0 : spring->hertz;
    spring->stiffness = hertz ? 0 : spring->stiffness;
    spring->damping_ratio = damping ? 0 : spring->damping_ratio;
    spring->damping = p2_value_get(value, P2_KEY_DAMPING_RATIO) ? 0 : spring->damping;
    spring->enabled = read_drive(self, joint, value, P2_RECORD_SPRING, spring);
    if (!spring->enabled) {
        *spring = p2_default_spring();
    } else if (!was_on && !hertz && !stiffness && !damping) {
        p2_reject(self, value->key_place, "a spring needs 'hertz' or 'stiffness'");
    }
}

static void read_drives(p2_evaluator *self, const reading *joint) {
    const p2_value *limit = given(joint, P2_KEY_LIMIT);
    const p2_value *motor = given(joint, P2_KEY_MOTOR);
    const p2_value *spring = given(joint, P2_KEY_SPRING);
    const p2_value *linear_spring = given(joint, P2_KEY_LINEAR_SPRING);
    if (limit) {
        read_limit(self, limit, joint->def);
    }
    bool limits_angle = joint->entry.subtype != P2_NONE && has(joint, P2_HAS_ANGULAR_SPRING);
    for (size_t i = 0; limits_angle && i < p2_list_count(limit); i++) {
        p2_warn_if_degrees(self, &limit->items[i]);
    }
    if (motor) {
        read_motor(self, joint, motor);
    }
    if (spring) {
        read_spring(self, joint, spring, &joint->def->spring);
    }
    if (linear_spring) {
        read_spring(self, joint, linear_spring, &joint->def->linear_spring);
    }
}

/* ---- Geometry ---- */

static p2_point world_anchor(const reading *joint, int end) {
    return p2_place_point(&joint->bodies[end], end ? P2_EXACT_POINT(*joint->def, local_anchor_b)
                                                   : P2_EXACT_POINT(*joint->def, local_anchor_a));
}

static void read_anchors(p2_evaluator *self, const reading *joint) {
    const p2_scene_placement *inclusion = &self->scope.inclusion->world;
    p2_joint_def *def = joint->def;
    bool from_own_origins = has(joint, P2_HAS_LENGTH | P2_HAS_MAX_LENGTH | P2_HAS_GROUNDS);
    const p2_value *shared = given(joint, P2_KEY_ANCHOR);
    p2_point shared_point = p2_read_point(self, shared, (p2_point){0});
    for (int end = 0; end < 2; end++) {
        p2_point local;
        const p2_value *own = given(joint, end ? P2_KEY_ANCHOR_B : P2_KEY_ANCHOR_A);
        const p2_value *local_value =
            given(joint, end ? P2_KEY_LOCAL_ANCHOR_B : P2_KEY_LOCAL_ANCHOR_A);
        if (end == 0 && joint->holds_world &&
            (local_value || (joint->is_new && from_own_origins && !own && !shared))) {
            local = p2_read_world_point(self, local_value);
        } else if (own || shared) {
            p2_point point = p2_place_point(inclusion, p2_read_point(self, own, shared_point));
            local = p2_unplace_point(&joint->bodies[end], point);
        } else if (end == 0 && joint->is_new && !local_value && !from_own_origins &&
                   has(joint, P2_HAS_ANCHORS)) {
            local = p2_unplace_point(&joint->bodies[0], joint->bodies[1].position);
        } else {
            continue;
        }
        if (end == 0) {
            P2_SET_POINT(*def, local_anchor_a, local, p2_keeps_doubles(self));
        } else {
            P2_SET_POINT(*def, local_anchor_b, local, p2_keeps_doubles(self));
        }
    }
}

static void read_axis(p2_evaluator *self, const reading *joint) {
    const p2_value *world = given(joint, P2_KEY_AXIS);
    const p2_value *value = world ? world : given(joint, P2_KEY_LOCAL_AXIS);
    if (!value && !(joint->is_new && has(joint, P2_HAS_AXIS))) {
        return;
    }
    p2_point axis = p2_read_point(self, value, (p2_point){1, 0});
    if (world || joint->holds_world) {
        p2_scene_placement seen_from_a = p2_placement_at(
            (p2_point){0}, self->scope.inclusion->world.angle - joint->bodies[0].angle);
        axis = p2_rotate_point(&seen_from_a, axis);
    }
    P2_SET_POINT(*joint->def, local_axis, p2_unit_vector(self, axis, value),
                 p2_keeps_doubles(self));
}

/* In a prefab, the world's frame is the prefab's. */
static void read_offsets(p2_evaluator *self, const reading *joint) {
    p2_joint_def *def = joint->def;
    bool exactly = p2_keeps_doubles(self);
    double rotation = joint->holds_world ? self->scope.inclusion->world.angle : 0;
    const struct {
        p2_key key;
        float *angle;
        int32_t *remainder;
    } angles[] = {{P2_KEY_REFERENCE_ANGLE, &def->reference_angle, def->remainder.reference_angle},
                  {P2_KEY_ANGULAR_OFFSET, &def->angular_offset, def->remainder.angular_offset}};
    for (size_t i = 0; i < P2_COUNT_OF(angles); i++) {
        const p2_value *value = given(joint, angles[i].key);
        if (value && rotation != 0) {
            p2_split_real(angles[i].angle, angles[i].remainder,
                          p2_read_number(self, value, 0) + rotation, exactly);
        } else if (!value && joint->is_new &&
                   p2_field_applies(p2_field_with_key(&p2_joint_section, angles[i].key),
                                    (int)def->type)) {
            p2_split_real(angles[i].angle, angles[i].remainder,
                          joint->bodies[1].angle - joint->bodies[0].angle, exactly);
        }
    }
    const p2_value *offset = given(joint, P2_KEY_LINEAR_OFFSET);
    if (offset && joint->holds_world) {
        P2_SET_POINT(*def, linear_offset, p2_read_world_point(self, offset), exactly);
    } else if (!offset && joint->is_new && has(joint, P2_HAS_OFFSETS)) {
        P2_SET_POINT(*def, linear_offset,
                     p2_unplace_point(&joint->bodies[0], joint->bodies[1].position), exactly);
    }
}

static void default_from_pose(const reading *joint, bool exactly) {
    p2_joint_def *def = joint->def;
    p2_point a = world_anchor(joint, 0);
    p2_point b = world_anchor(joint, 1);
    if (has(joint, P2_HAS_LENGTH | P2_HAS_MAX_LENGTH) && !given(joint, P2_KEY_LENGTH)) {
        P2_SET_REAL(*def, length, p2_hypot(b.x - a.x, b.y - a.y), exactly);
    }
    if (has(joint, P2_HAS_TARGET) && !given(joint, P2_KEY_TARGET)) {
        P2_SET_POINT(*def, target, b, exactly);
    }
}

/* ---- The whole joint ---- */

static void check_own_keys(p2_evaluator *self, const reading *joint) {
    const p2_joint_def *def = joint->def;
    const p2_value *ratio = given(joint, P2_KEY_RATIO);
    const p2_value *step = given(joint, P2_KEY_STEP);
    p2_place place = joint->entry.mapping->place;
    bool is_driven = def->limit.enabled || def->motor.enabled || def->spring.enabled;
    if (ratio && has(joint, P2_HAS_GROUNDS) && def->ratio <= 0) {
        p2_reject(self, ratio->place, "a pulley's ratio must be positive");
    } else if (ratio && has(joint, P2_HAS_JOINTS) && def->ratio == 0) {
        p2_reject(self, ratio->place, "a gear's ratio cannot be 0");
    } else if (ratio && is_driven && (joint->is_new || self->phase == P2_RUNNING)) {
        p2_reject(
            self, ratio->key_place,
            "'ratio' makes an angular joint rigid, so it cannot have a limit, a motor or a spring");
    }
    if (has(joint, P2_HAS_TEETH) && def->step == 0) {
        p2_reject(self, step ? step->place : place, "a ratchet needs a 'step' that is not 0");
    }
    if (joint->is_new && has(joint, P2_HAS_GROUNDS) &&
        !(given(joint, P2_KEY_GROUND_A) && given(joint, P2_KEY_GROUND_B))) {
        p2_reject(self, place, "a pulley needs 'ground_a' and 'ground_b'");
    }
    if (joint->is_new && has(joint, P2_HAS_TARGET) && !given(joint, P2_KEY_MAX_FORCE)) {
        p2_warn(self, place, "this mouse joint does nothing until it has a 'max_force'");
    }
}

/* A controller may do this in every frame, and it needs none of the bodies' poses. */
static bool changes_only_drives(const reading *joint) {
    for (size_t i = 0; i < joint->entry.count; i++) {
        p2_key key = joint->entry.values[i]->key;
        if (key != P2_KEY_JOINT && !p2_is_drive(key)) {
            return false;
        }
    }
    return !joint->is_new;
}

static void read_keys(p2_evaluator *self, reading *joint) {
    p2_joint_def *def = joint->def;
    bool needs_poses = !changes_only_drives(joint);
    if (needs_poses) {
        joint->bodies[0] = p2_body_frame(self, def->body_a);
        joint->bodies[1] = p2_body_frame(self, def->body_b);
    }
    bool spring_follows_length =
        has(joint, P2_HAS_LENGTH) && def->spring.enabled && def->spring.target == def->length;
    p2_store_fields(self, &joint->entry, P2_RECORD_JOINT, def);
    if (needs_poses && has(joint, P2_HAS_BODIES)) {
        read_anchors(self, joint);
        read_axis(self, joint);
        read_offsets(self, joint);
    }
    if (joint->is_new) {
        default_from_pose(joint, p2_keeps_doubles(self));
    }
    if (spring_follows_length) {
        P2_SET_REAL(def->spring, target, P2_EXACT(*def, length), true);
    }
    read_drives(self, joint);
    if (joint->entry.subtype != P2_NONE) {
        check_own_keys(self, joint);
    }
}

static bool same_thing(const p2_meaning *a, const p2_meaning *b) {
    if (a->kind == P2_NONE || a->role != b->role) {
        return false;
    }
    return a->role != P2_NONE || (a->reference.text && b->reference.text &&
                                  strcmp(a->reference.text, b->reference.text) == 0);
}

/* While the scene runs, a joint to something that is gone is not made. */
static int32_t find_end(p2_evaluator *self, const p2_meaning *meaning, p2_place place) {
    int32_t id = p2_find_meant(self, meaning);
    if (id == P2_NONE && meaning->kind != P2_NONE && self->phase == P2_READING &&
        !self->report.lost_names) {
        p2_reject(self, place, "the %s '%s' does not exist at the start",
                  p2_kind_name(meaning->kind), meaning->reference.text);
    }
    return id;
}

/* Returns whether both exist. */
static bool find_bodies(p2_evaluator *self, reading *joint) {
    const p2_value *a = given(joint, P2_KEY_BODY_A);
    const p2_value *b = given(joint, P2_KEY_BODY_B);
    joint->holds_world = !a;
    if (!b) {
        p2_reject(self, joint->entry.mapping->place, "a joint needs 'body_b'%s",
                  a ? "; to hold one body to the world, leave out body_a" : "");
        return false;
    }
    p2_meaning ends[] = {p2_evaluate_reference(self, a, P2_USE_BODY),
                         p2_evaluate_reference(self, b, P2_USE_BODY)};
    p2_joint_def *def = joint->def;
    def->body_a = a ? find_end(self, &ends[0], a->place) : P2_NONE;
    def->body_b = find_end(self, &ends[1], b->place);
    if (same_thing(&ends[0], &ends[1]) || (def->body_a == def->body_b && def->body_b != P2_NONE)) {
        p2_reject(self, b->place, "a joint cannot join a body to itself");
    }
    return def->body_b != P2_NONE && (!a || def->body_a != P2_NONE);
}

static void add_joint(p2_evaluator *self, const p2_scene_joint *joint, p2_place name_place) {
    p2_perform(self, name_place,
               &(p2_command){.type = P2_COMMAND_SPAWN,
                             .object = {.kind = P2_OBJECT_JOINT, .joint = *joint}});
}

static p2_joint_def present_joint(const p2_evaluator *self, int32_t id) {
    return id == P2_NONE ? p2_default_joint(P2_JOINT_REVOLUTE)
                         : p2_get_object(self, P2_OBJECT_JOINT, id).joint.def;
}

static void finish_gear(p2_evaluator *self, p2_waiting_gear *gear) {
    p2_joint_def *def = &gear->joint.def;
    p2_meaning meanings[2];
    int32_t *joints[] = {&def->joint_a, &def->joint_b};
    int32_t *bodies[] = {&def->body_a, &def->body_b};
    for (int i = 0; i < 2; i++) {
        meanings[i] = p2_resolve(self, &gear->geared[i]);
        *joints[i] = find_end(self, &meanings[i], gear->geared[i].place);
        p2_joint_def geared = present_joint(self, *joints[i]);
        *bodies[i] = geared.body_b;
        if (!p2_joint_has(geared.type, P2_HAS_GEAR_COORDINATE)) {
            p2_reject(self, gear->geared[i].place,
                      "a gear needs revolute or prismatic joints, and '%s' is of type %s",
                      gear->geared[i].text, p2_word_for(p2_joint_words, geared.type));
        }
    }
    if (same_thing(&meanings[0], &meanings[1])) {
        p2_reject(self, gear->geared[1].place, "a gear needs two different joints");
    }
    if (self->phase == P2_READING || (def->joint_a != P2_NONE && def->joint_b != P2_NONE)) {
        add_joint(self, &gear->joint, gear->name_place);
    }
}

static bool exists_inside(p2_evaluator *self, const p2_mention *mention) {
    const char *prefix = self->scope.inclusion->prefix;
    char *whole = p2_arena_format(&self->scratch, "%s%s", prefix, mention->text);
    if (!p2_allocated(self, whole)) {
        return false;
    }
    p2_pattern_unescape(whole + strlen(prefix));
    p2_reference name = {.text = whole, .symbol = P2_NONE, .body = P2_NONE};
    return self->host->find(self->world, P2_OBJECT_JOINT, &name) != P2_NONE;
}

static void start_gear(p2_evaluator *self, const reading *joint, const p2_scene_joint *made,
                       p2_waiting_gears *gears) {
    p2_waiting_gear gear = {.inclusion = self->scope.inclusion,
                            .joint = *made,
                            .name_place = p2_name_place(&joint->entry)};
    bool is_ready = true;
    for (int i = 0; i < 2; i++) {
        const p2_value *name = given(joint, i ? P2_KEY_JOINT_B : P2_KEY_JOINT_A);
        if (!name) {
            p2_reject(self, joint->entry.mapping->place, "a gear needs 'joint_a' and 'joint_b'");
            return;
        }
        gear.geared[i] = (p2_mention){.text = p2_evaluate_pattern(self, name, &self->work),
                                      .place = name->place,
                                      .use = P2_USE_JOINT,
                                      .has_holes = true};
        if (!gear.geared[i].text) {
            return;
        }
        is_ready = is_ready && exists_inside(self, &gear.geared[i]);
    }
    if (is_ready) {
        finish_gear(self, &gear);
        return;
    }
    const char *name = made->metadata.name;
    gear.joint.metadata.name = name ? p2_arena_string(&self->work, name, strlen(name)) : NULL;
    p2_allocated(self, (gear.joint.metadata.name || !name) && p2_array_push(gears, gear));
}

void p2_finish_gears(p2_evaluator *self, p2_waiting_gears *gears) {
    p2_scope outside = self->scope;
    for (size_t i = 0; i < gears->count && !p2_should_stop(self); i++) {
        self->scope = (p2_scope){.inclusion = gears->items[i].inclusion};
        finish_gear(self, &gears->items[i]);
    }
    self->scope = outside;
    p2_array_free(gears);
}

void p2_make_joint(p2_evaluator *self, p2_iteration *iteration, void *context) {
    p2_arena_reset(&self->scratch);
    p2_scene_joint made;
    reading joint = {.def = &made.def, .is_new = true};
    p2_entry_open(self, &joint.entry, iteration->entry, &p2_joint_section);
    if (joint.entry.subtype == P2_NONE) {
        self->report.lost_names = true;
        if (!given(&joint, P2_KEY_TYPE)) {
            p2_reject(self, iteration->entry->place,
                      "a joint needs a 'type', such as revolute, prismatic, distance or weld");
        }
        return;
    }
    p2_entry_check_subtype(self, &joint.entry, &p2_joint_section);
    made = (p2_scene_joint){p2_read_metadata(self, &joint.entry, P2_OBJECT_JOINT),
                            p2_default_joint((p2_joint_type)joint.entry.subtype)};
    P2_SET_REAL(made.def, correction_factor, P2_DEFAULT_CORRECTION, p2_keeps_doubles(self));
    if (has(&joint, P2_HAS_BODIES) && !find_bodies(self, &joint) && self->phase == P2_RUNNING) {
        return;
    }
    read_keys(self, &joint);
    if (has(&joint, P2_HAS_JOINTS)) {
        start_gear(self, &joint, &made, context);
    } else {
        add_joint(self, &made, p2_name_place(&joint.entry));
    }
}

/* The action's motor, if it sets nothing else and no rule of read_keys bears on it. */
static const p2_value *lone_motor(const p2_value *action, const p2_joint_def *def) {
    const p2_value *motor = action->count == 2 ? p2_value_get(action, P2_KEY_MOTOR) : NULL;
    bool is_plain = motor && motor->kind == P2_VALUE_MAPPING &&
                    p2_field_applies(motor->field, (int)def->type) &&
                    !(def->spring.enabled && p2_joint_has(def->type, P2_HAS_LENGTH));
    for (size_t i = 0; is_plain && i < motor->count; i++) {
        is_plain = p2_field_applies(motor->items[i].field, (int)def->type);
    }
    return is_plain ? motor : NULL;
}

static void change_joint(p2_evaluator *self, const p2_value *action, int32_t id,
                         p2_scene_joint *changed) {
    reading joint = {.def = &changed->def, .holds_world = changed->def.body_a == P2_NONE};
    p2_entry_open_as(&joint.entry, action, id == P2_NONE ? P2_NONE : (int)changed->def.type);
    p2_entry_check_subtype(self, &joint.entry, &p2_joint_section);
    changed->metadata = p2_read_metadata(self, &joint.entry, P2_OBJECT_JOINT);
    read_keys(self, &joint);
}

bool p2_read_set_joint(p2_evaluator *self, p2_iteration *iteration, const p2_value *action,
                       p2_command *command) {
    (void)iteration;
    p2_object *object = &command->object;
    p2_joint_def *def = &object->joint.def;
    if (object->id == P2_NONE) {
        *def = present_joint(self, P2_NONE);
    } else {
        self->host->get(self->world, object);
    }
    const p2_value *motor = self->phase == P2_RUNNING ? lone_motor(action, def) : NULL;
    if (motor) {
        p2_store_mapping(self, motor, P2_RECORD_MOTOR, &def->motor);
        def->motor.enabled = true;
    } else {
        change_joint(self, action, object->id, &object->joint);
    }
    return true;
}
