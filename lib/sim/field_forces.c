#include "sim/field_forces.h"

#include "base/maths.h"

/* Bodies, pairs or particles that one run of a formula serves. */
typedef struct batch {
    p2_fields *fields;
    const p2_force_field *field;
    p2_field_state *state;
    const p2_particle_batch *particles; /* or NULL */
    size_t count;
    int32_t members[2][P2_BATCH_SIZE]; /* of each side, or indices of particles */
    double dx[P2_BATCH_SIZE], dy[P2_BATCH_SIZE],
        distance[P2_BATCH_SIZE]; /* squared while it fills */
} batch;

static int32_t place_at(const batch *work, int side, size_t item) {
    return work->state->sides[side].items[work->members[side][item]].place;
}

/* ---- Inputs ---- */

static p2_point turned_center(const p2_field_reading *reading, double angle) {
    p2_point center = reading->local_center;
    if (!reading->is_exact) {
        return p2_widen_point(p2_rotate(p2_rotation_of(angle), p2_round_point(center)));
    }
    return p2_rotated_point(center, angle);
}

static void take_reading(p2_field_reading *reading, const p2_field_body *body) {
    double *values = reading->values;
    values[P2_BODY_X] = values[P2_BODY_CX] = body->x;
    values[P2_BODY_Y] = values[P2_BODY_CY] = body->y;
    values[P2_BODY_VX] = body->vx;
    values[P2_BODY_VY] = body->vy;
    values[P2_BODY_SPEED] = sqrt(body->vx * body->vx + body->vy * body->vy);
    values[P2_BODY_ANGLE] = body->angle;
    values[P2_BODY_OMEGA] = body->omega;
    if (reading->local_center.x != 0 || reading->local_center.y != 0) {
        p2_point offset = turned_center(reading, body->angle);
        values[P2_BODY_X] -= offset.x;
        values[P2_BODY_Y] -= offset.y;
    }
}

static double read_joint(const p2_fields *fields, const p2_field_joint *joint, bool speed) {
    const double *ends[2];
    for (int i = 0; i < 2; i++) {
        ends[i] =
            joint->bodies[i] == P2_NONE ? NULL : fields->readings.items[joint->bodies[i]].values;
    }
    return p2_field_joint_read(joint, ends, speed);
}

static double uniform_input(const batch *work, size_t index, double share) {
    const p2_fields *fields = work->fields;
    const p2_field_input *input = &work->field->inputs[index];
    const int32_t *source = &work->state->sources.items[index];
    switch (input->kind) {
    case P2_FIELD_READS_TIME:
        return ((double)fields->frame + share) * fields->space->instance->settings.dt;
    case P2_FIELD_READS_FRAME:
        return (double)fields->frame;
    case P2_FIELD_READS_HELD:
        return work->state->held.items[*source];
    case P2_FIELD_READS_JOINT:
        return *source == P2_NONE ? NAN
                                  : read_joint(fields, &work->state->joints.items[*source],
                                               input->value == P2_BODY_SPEED);
    default:
        return *source == P2_NONE ? NAN : fields->readings.items[*source].values[input->value];
    }
}

/* For a field that has at most `count` items. */
static void begin(const batch *work, double share, size_t count) {
    const p2_force_field *field = work->field;
    p2_register *registers = work->fields->registers.items;
    for (size_t i = 0; i < field->input_count; i++) {
        int32_t instruction = field->inputs[i].instruction;
        if (field->formula.instructions[instruction].uniform) {
            registers[instruction][0] = uniform_input(work, i, share);
        }
    }
    p2_formula_prepare(field->formula, registers, count);
}

static void load_particles(const batch *work, p2_body_value value, double *target) {
    const p2_particle_batch *particles = work->particles;
    const float *columns[] = {particles->x, particles->y, particles->vx, particles->vy};
    for (size_t i = 0; i < work->count; i++) {
        int32_t index = work->members[0][i];
        target[i] = value < P2_BODY_SPEED ? columns[value][index]
                    : value == P2_BODY_SPEED
                        ? p2_length((p2_vec2){particles->vx[index], particles->vy[index]})
                        : (double)particles->id[index];
    }
}

static void load_input(const batch *work, size_t index, double *target) {
    const p2_field_input *input = &work->field->inputs[index];
    int side = input->role == P2_ROLE_SECOND;
    if (input->kind == P2_FIELD_READS_DISTANCE) {
        memcpy(target, work->distance, work->count * sizeof *target);
    } else if (work->particles) {
        load_particles(work, input->value, target);
    } else if (input->kind == P2_FIELD_READS_HELD) {
        const double *held = work->state->held.items + work->state->sources.items[index];
        for (size_t i = 0; i < work->count; i++) {
            target[i] = held[work->members[side][i]];
        }
    } else {
        for (size_t i = 0; i < work->count; i++) {
            target[i] = work->fields->readings.items[place_at(work, side, i)].values[input->value];
        }
    }
}

static void run(const batch *work) {
    const p2_force_field *field = work->field;
    p2_register *registers = work->fields->registers.items;
    for (size_t i = 0; i < field->input_count; i++) {
        int32_t instruction = field->inputs[i].instruction;
        if (!field->formula.instructions[instruction].uniform) {
            load_input(work, i, registers[instruction]);
        }
    }
    p2_formula_run(field->formula, registers, work->count);
}

/* ---- Results ---- */

static const char *name_at(const batch *work, int side, size_t item) {
    const p2_space *space = work->fields->space;
    if (work->particles) {
        return p2_space_entry(space, P2_OBJECT_GROUP,
                              work->particles->group[work->members[0][item]])
            ->name;
    }
    return p2_space_entry(space, P2_OBJECT_BODY,
                          work->fields->bodies.items[place_at(work, side, item)].id)
        ->name;
}

/* Returns whether the instruction is an input that has no value. */
static bool explain_missing(const p2_force_field *field, int32_t instruction, p2_error *cause) {
    for (size_t i = 0; i < field->input_count; i++) {
        const p2_field_input *input = &field->inputs[i];
        if (input->instruction == instruction && input->kind == P2_FIELD_READS_HELD) {
            return !p2_fail(cause, "'%.*s' has no value now",
                            (int)(input->term->end - input->term->start),
                            input->expression->text + input->term->start);
        }
        if (input->instruction == instruction && input->object.text) {
            return !p2_fail(cause, "there is no %s '%s' now; guard it with exists()",
                            input->kind == P2_FIELD_READS_JOINT ? "joint" : "body",
                            input->object.text);
        }
    }
    return false;
}

static void note_fault(const batch *work, int32_t result, size_t item) {
    const p2_force_field *field = work->field;
    p2_register *registers = work->fields->registers.items;
    p2_field_fault *fault = &work->fields->fault;
    int32_t origin = p2_formula_origin(field->formula, registers, result, item);
    p2_error cause;
    fault->happened = true;
    fault->place = field->formula.instructions[origin].place;
    fault->is_missing = explain_missing(field, origin, &cause);
    if (!fault->is_missing) {
        p2_explain_fault(&field->formula.instructions[origin], registers, item, &cause);
    }
    if (field->between) {
        p2_fail(&fault->error, "the field between bodies '%s' and '%s' is not finite: %s",
                name_at(work, 0, item), name_at(work, 1, item), cause.message);
    } else {
        p2_fail(&fault->error, "the field on %s '%s' is not finite: %s",
                work->particles ? "a particle of group" : "body", name_at(work, 0, item),
                cause.message);
    }
}

/* 0 if the field does not give it. */
static double result_of(const batch *work, p2_field_result which, size_t item) {
    int32_t instruction = work->field->results[which];
    double value = instruction == P2_NONE ? 0 : work->fields->registers.items[instruction][item];
    if (fabs(value) <= FLT_MAX) {
        return value;
    }
    if (!work->fields->fault.happened) {
        note_fault(work, instruction, item);
    }
    return 0;
}

/* ---- Each body ---- */

static void push_body(const batch *work, size_t item) {
    int32_t place = place_at(work, 0, item);
    p2_field_body *body = &work->fields->bodies.items[place];
    const p2_field_reading *reading = &work->fields->readings.items[place];
    double x = result_of(work, P2_FIELD_FORCE_X, item);
    double y = result_of(work, P2_FIELD_FORCE_Y, item);
    body->force_x +=
        x + reading->values[P2_BODY_MASS] * result_of(work, P2_FIELD_ACCELERATION_X, item);
    body->force_y +=
        y + reading->values[P2_BODY_MASS] * result_of(work, P2_FIELD_ACCELERATION_Y, item);
    body->torque += result_of(work, P2_FIELD_TORQUE, item);
    if (work->field->results[P2_FIELD_POINT_X] != P2_NONE) {
        double along = result_of(work, P2_FIELD_POINT_X, item) - reading->local_center.x;
        double across = result_of(work, P2_FIELD_POINT_Y, item) - reading->local_center.y;
        p2_point arm = p2_rotated_point((p2_point){along, across}, body->angle);
        body->torque += arm.x * y - arm.y * x;
    }
}

static void push_each(batch *work) {
    size_t total = work->state->sides[0].count;
    for (size_t first = 0; first < total; first += work->count) {
        for (work->count = 0; work->count < P2_BATCH_SIZE && first + work->count < total;
             work->count++) {
            work->members[0][work->count] = (int32_t)(first + work->count);
        }
        run(work);
        for (size_t i = 0; i < work->count; i++) {
            push_body(work, i);
        }
    }
}

/* ---- Pairs ---- */

/* Two bodies at one point have no line between them, and get no force. */
static void pull_pairs(batch *work) {
    for (size_t i = 0; i < work->count; i++) {
        work->distance[i] = sqrt(work->distance[i]);
    }
    run(work);
    for (size_t i = 0; i < work->count; i++) {
        double pull = result_of(work, P2_FIELD_PULL, i);
        double scale = work->distance[i] > 0 ? pull / work->distance[i] : 0;
        p2_field_body *first = &work->fields->bodies.items[place_at(work, 0, i)];
        p2_field_body *second = &work->fields->bodies.items[place_at(work, 1, i)];
        first->force_x += scale * work->dx[i];
        first->force_y += scale * work->dy[i];
        second->force_x -= scale * work->dx[i];
        second->force_y -= scale * work->dy[i];
    }
    work->count = 0;
}

static void add_pair(batch *work, size_t first, size_t second) {
    const p2_field_member *a = &work->state->sides[0].items[first];
    const p2_field_member *b = &work->state->sides[1].items[second];
    size_t item = work->count;
    work->members[0][item] = (int32_t)first;
    work->members[1][item] = (int32_t)second;
    work->dx[item] = b->x - a->x;
    work->dy[item] = b->y - a->y;
    work->distance[item] = work->dx[item] * work->dx[item] + work->dy[item] * work->dy[item];
    work->count += work->distance[item] <= work->field->within * work->field->within;
    if (work->count == P2_BATCH_SIZE) {
        pull_pairs(work);
    }
}

static void pull_between(batch *work) {
    p2_field_members *sides = work->state->sides;
    p2_near_pairs *near = &work->state->near;
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < sides[side].count; i++) {
            p2_field_member *member = &sides[side].items[i];
            member->x = work->fields->bodies.items[member->place].x;
            member->y = work->fields->bodies.items[member->place].y;
        }
    }
    bool is_short = work->field->within < INFINITY;
    if (is_short && !p2_near_pairs_update(near, sides, work->field->within)) {
        work->fields->space->out_of_memory = true;
        return;
    }
    for (size_t first = 0, next = 0; first < sides[0].count; first++) {
        for (; is_short && next < near->ends.items[first]; next++) {
            add_pair(work, first, (size_t)near->partners.items[next]);
        }
        for (size_t second = 0; !is_short && second < sides[1].count; second++) {
            if (p2_members_pair(&sides[0].items[first], &sides[1].items[second])) {
                add_pair(work, first, second);
            }
        }
    }
    pull_pairs(work);
}

static void open_batch(batch *work, p2_fields *fields, size_t index) {
    work->fields = fields;
    work->field = &fields->space->instance->fields.items[index];
    work->state = &fields->states.items[index];
    work->particles = NULL;
    work->count = 0;
}

void p2_push_field_bodies(void *context, double share) {
    p2_fields *fields = context;
    for (size_t i = 0; i < fields->bodies.count; i++) {
        p2_field_body *body = &fields->bodies.items[i];
        take_reading(&fields->readings.items[i], body);
        body->force_x = body->force_y = body->torque = 0;
    }
    batch work = {0};
    for (size_t i = 0; i < fields->states.count; i++) {
        open_batch(&work, fields, i);
        const p2_field_members *sides = work.state->sides;
        size_t count = sides[0].count * (work.field->between ? sides[1].count : 1);
        if (count > 0) {
            begin(&work, share, count);
            (work.field->between ? pull_between : push_each)(&work);
        }
    }
}

/* ---- Particles ---- */

/* Particles step before the bodies do, so the bodies' poses are extrapolated. */
static void read_ahead(const batch *work, int32_t place) {
    if (place == P2_NONE) {
        return;
    }
    p2_fields *fields = work->fields;
    double ahead = work->particles->ahead_of_bodies;
    p2_body_state now = p2_body_get_state(fields->space->world, fields->bodies.items[place].id);
    take_reading(&fields->readings.items[place],
                 &(p2_field_body){.x = now.center.x + ahead * now.velocity.x,
                                  .y = now.center.y + ahead * now.velocity.y,
                                  .angle = now.angle + ahead * now.omega,
                                  .vx = now.velocity.x,
                                  .vy = now.velocity.y,
                                  .omega = now.omega});
}

static void read_named_bodies(const batch *work) {
    for (size_t i = 0; i < work->field->input_count; i++) {
        const p2_field_input *input = &work->field->inputs[i];
        if (input->kind == P2_FIELD_READS_BODY && input->role == P2_NONE) {
            read_ahead(work, work->state->sources.items[i]);
        }
    }
    for (size_t i = 0; i < 2 * work->state->joints.count; i++) {
        read_ahead(work, work->state->joints.items[i / 2].bodies[i % 2]);
    }
}

static void accelerate(batch *work) {
    run(work);
    for (size_t i = 0; i < work->count; i++) {
        work->particles->ax[work->members[0][i]] +=
            (float)result_of(work, P2_FIELD_ACCELERATION_X, i);
        work->particles->ay[work->members[0][i]] +=
            (float)result_of(work, P2_FIELD_ACCELERATION_Y, i);
    }
    work->count = 0;
}

void p2_accelerate_field_particles(void *context, const p2_particle_batch *particles) {
    p2_fields *fields = context;
    batch work = {0};
    for (size_t i = 0; i < fields->states.count; i++) {
        open_batch(&work, fields, i);
        work.particles = particles;
        if (work.state->groups.count == 0) {
            continue;
        }
        read_named_bodies(&work);
        begin(&work, particles->elapsed / fields->space->instance->settings.dt, particles->count);
        for (size_t k = 0; k < particles->count; k++) {
            work.members[0][work.count] = (int32_t)k;
            work.count += work.state->groups.items[particles->group[k]];
            if (work.count == P2_BATCH_SIZE) {
                accelerate(&work);
            }
        }
        accelerate(&work);
    }
}
