#include "rigid/joints/joints.h"

#include "rigid/joints/types.h"

#include <assert.h>

P2_SIMD_DECLARE(p2_joint_kernels, p2_joint_kernels);

enum {
    MAX_BLOCK_FIELDS = 128 /* of any type, with the header */
};

_Static_assert((int)P2_REFERENCE_ANGLE == (int)P2_JOINT_MEMORY_SIZE,
               "the memory is the first fields of a block");

static const p2_joint_class *class_of(p2_joint_type type) {
    return P2_LANES_NAME(p2_joint_classes)[type];
}

p2_joint_memory p2_joint_start(const p2_joint_view *joint) {
    p2_joint_memory memory = {0};
    const p2_joint_class *class = class_of(p2_packed_type(joint->def));
    if (class->keep) {
        class->keep(joint, NULL, &memory.values[P2_KEPT_FIRST]);
    }
    return memory;
}

bool p2_joint_keeps_constant(p2_joint_type type) {
    return class_of(type)->keep != NULL;
}

void p2_joint_revise_constant(const p2_joint_view *joint, const p2_joint_def *before,
                              p2_joint_memory *memory) {
    class_of(joint->def->type)->keep(joint, before, &memory->values[P2_KEPT_FIRST]);
}

void p2_joint_revise(const p2_joint_def *def, const p2_joint_def *before, p2_joint_memory *memory) {
    /* What a drive that is gone last did must not be repeated. */
    if (def->limit.enabled != before->limit.enabled ||
        def->motor.enabled != before->motor.enabled ||
        def->spring.enabled != before->spring.enabled ||
        def->spring.hertz != before->spring.hertz ||
        p2_spring_acts(def->spring) != p2_spring_acts(before->spring)) {
        memory->values[P2_SPRING_IMPULSE] = 0;
        memory->values[P2_MOTOR_IMPULSE] = 0;
        memory->values[P2_LIMIT_IMPULSE] = 0;
    }
}

double p2_joint_coordinate(const p2_joint_view *joint) {
    return class_of(p2_packed_type(joint->def))->measure(joint).position;
}

p2_joint_reading p2_joint_read(const p2_joint_view *joint, const p2_joint_memory *memory,
                               const p2_time_step *step) {
    p2_joint_measure own = class_of(p2_packed_type(joint->def))->measure(joint);
    const float *values = memory->values;
    p2_vec2 impulse = {values[P2_REACTION_X], values[P2_REACTION_Y]};
    /* Unpacking adds the last substep's impulse, unless that is part of the memory itself. */
    int force = class_of(p2_packed_type(joint->def))->solver->applied_force;
    if (force < P2_JOINT_MEMORY_SIZE) {
        impulse = p2_add(impulse, (p2_vec2){values[force], values[force + 1]});
    }
    return (p2_joint_reading){(float)own.position,
                              own.speed,
                              {impulse.x / step->dt, impulse.y / step->dt},
                              values[P2_REACTION_COUPLE] / step->dt};
}

void p2_joint_set_reaction(const p2_joint_def *def, p2_joint_memory *memory, p2_vec2 impulse,
                           float couple) {
    float *values = memory->values;
    int force = class_of(p2_packed_type(def))->solver->applied_force;
    if (force < P2_JOINT_MEMORY_SIZE) {
        impulse = p2_sub(impulse, (p2_vec2){values[force], values[force + 1]});
    }
    values[P2_REACTION_X] = impulse.x + 0.0F;
    values[P2_REACTION_Y] = impulse.y + 0.0F;
    values[P2_REACTION_COUPLE] = couple + 0.0F;
}

/* Each type works its own out as it is packed. */
p2_spring_mobility p2_joint_spring_mobility(const p2_joint_view *joint,
                                            const p2_joint_memory *memory,
                                            const p2_time_step *step) {
    union {
        p2_joint_block block;
        float room[MAX_BLOCK_FIELDS * P2_BLOCK_LANES];
    } lanes;
    assert(p2_joint_block_size(p2_packed_type(joint->def)) <= sizeof lanes);
    lanes.block.drives = 0;
    p2_joint_pack(&lanes.block, 0, joint, memory, step);
    return (p2_spring_mobility){lanes.block.fields[P2_SPRING_MOBILITY][0],
                                joint->ends[0].inverse_mass.linear +
                                    joint->ends[1].inverse_mass.linear};
}

size_t p2_joint_block_size(p2_joint_type type) {
    return p2_joint_block_bytes(class_of(type)->solver->field_count);
}

void p2_joint_block_clear(p2_joint_type type, void *block, int32_t idle_slot) {
    p2_joint_block *joints = memset(block, 0, p2_joint_block_size(type));
    for (int end = 0; end < P2_MAX_JOINT_ENDS; end++) {
        for (int lane = 0; lane < P2_BLOCK_LANES; lane++) {
            joints->slots[end][lane] = idle_slot;
        }
    }
}

void p2_joint_pack(void *block, int lane, const p2_joint_view *joint, const p2_joint_memory *memory,
                   const p2_time_step *step) {
    const p2_joint_def *def = joint->def;
    const p2_joint_class *class = class_of(p2_packed_type(def));
    p2_packing packing = {block, lane, def, joint, step};
    for (int field = 0; field < class->solver->field_count; field++) {
        *p2_packed(&packing, field) = field < P2_JOINT_MEMORY_SIZE ? memory->values[field] : 0;
    }
    *p2_packed(&packing, P2_REFERENCE_ANGLE) = def->reference_angle;
    *p2_packed(&packing, P2_LIMIT_LOW) = -INFINITY;
    *p2_packed(&packing, P2_LIMIT_HIGH) = INFINITY;
    p2_pack_end(&packing, 0, def->local_anchor_a);
    p2_pack_end(&packing, 1, def->local_anchor_b);
    class->pack(&packing);
}

void p2_joint_set_end_mass(void *block, int lane, int end, p2_inverse_mass inverse_mass) {
    p2_joint_block *joints = block;
    joints->fields[P2_END_FIELD(end, P2_INVERSE_MASS)][lane] = inverse_mass.linear;
    joints->fields[P2_END_FIELD(end, P2_INVERSE_INERTIA)][lane] = inverse_mass.angular;
}

void p2_joint_unpack(p2_joint_type type, const void *block, int lane, p2_joint_memory *memory) {
    const p2_joint_block *joints = block;
    for (int field = 0; field < P2_JOINT_MEMORY_SIZE; field++) {
        memory->values[field] = joints->fields[field][lane] + 0.0F;
    }
    int force = class_of(type)->solver->applied_force;
    if (force >= P2_JOINT_MEMORY_SIZE) {
        memory->values[P2_REACTION_X] += joints->fields[force][lane];
        memory->values[P2_REACTION_Y] += joints->fields[force + 1][lane];
    }
    memory->values[P2_REACTION_COUPLE] += joints->fields[P2_APPLIED_COUPLE][lane];
}

void p2_joint_silence(p2_joint_type type, void *block, int lane) {
    for (int field = 0; field < class_of(type)->solver->field_count; field++) {
        ((p2_joint_block *)block)->fields[field][lane] = 0;
    }
}

p2_vec2 p2_joint_held_impulse(p2_joint_type type, const void *block, int lane) {
    const p2_joint_block *joints = block;
    int second = type == P2_JOINT_WHEEL ? P2_LIMIT_IMPULSE : P2_HOLD_IMPULSE_Y;
    return (p2_vec2){joints->fields[P2_HOLD_IMPULSE_X][lane], joints->fields[second][lane]};
}

const p2_joint_kernels *p2_joint_kernels_for(p2_simd level) {
    return P2_SIMD_SELECT(p2_joint_kernels, level);
}
