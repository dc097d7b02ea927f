#include "rigid/precise/forces.h"

static void push(p2_system_body *body, double size, p2_triple force) {
    body->free = p2_triple_add_scaled(body->free, size, p2_triple_times(body->inverse_mass, force));
}

/* (1 - |d . a|) speed^2 constant mass, against the direction d of flight. */
static void apply_drag(p2_system_body *body) {
    p2_vector rotation = p2_frame_at(body->now.position).rotation;
    p2_vector velocity = {body->now.velocity.x, body->now.velocity.y};
    double broadside = p2_linear_size(body->now.velocity) -
                       fabs(p2_vector_dot(velocity, p2_vector_rotate(rotation, body->drag.axis)));
    double lever = p2_vector_cross(p2_vector_rotate(rotation, body->drag.arm), velocity);
    push(body, -p2_fmax(broadside, 0) * body->drag.constant,
         (p2_triple){velocity.x, velocity.y, lever});
}

static p2_triple force_of_field(const p2_field_body *body) {
    return body->pushed ? (p2_triple){body->force_x, body->force_y, body->torque} : (p2_triple){0};
}

static void apply_fields(p2_multibody *system, double time) {
    const p2_field_source *fields = system->fields;
    for (size_t i = 0; i < fields->count; i++) {
        const p2_movement *now = &system->bodies.items[system->field_bodies.items[i]].now;
        p2_field_body *seen = &fields->bodies[i];
        seen->x = now->position.x;
        seen->y = now->position.y;
        seen->angle = now->position.angle;
        seen->vx = now->velocity.x;
        seen->vy = now->velocity.y;
        seen->omega = now->velocity.angle;
    }
    fields->evaluate(fields->context, p2_fmin(time / system->dt, 1));
    for (size_t i = 0; i < fields->count; i++) {
        push(&system->bodies.items[system->field_bodies.items[i]], 1,
             force_of_field(&fields->bodies[i]));
    }
}

void p2_find_free_accelerations(p2_multibody *system, double time) {
    P2_EACH_OF (system->bodies, body) {
        body->free = p2_triple_add_scaled(body->gravity, -1,
                                          p2_triple_times(body->damping, body->now.velocity));
        push(body, 1, p2_triple_add_scaled(body->load, 1, body->coupling));
        if (body->drag.constant > 0) {
            apply_drag(body);
        }
    }
    if (system->fields) {
        apply_fields(system, time);
    }
}

static double travel_in(double step, p2_movement rate) {
    return step * (p2_linear_size(rate.position) + step / 2 * p2_linear_size(rate.velocity));
}

/* Two bodies may move against each other by half of their distance, or of the range. */
double p2_step_within_fields(const p2_multibody *system, double step) {
    double range = system->field_range;
    P2_EACH_OF (system->field_bodies, first) {
        const p2_system_body *a = &system->bodies.items[*first];
        if (travel_in(step, a->rates[0]) <= range / 4) {
            continue; /* only a faster partner can shorten the step, and it has its own turn */
        }
        P2_EACH_OF (system->field_bodies, second) {
            const p2_system_body *b = &system->bodies.items[*second];
            p2_movement rate = {
                p2_triple_add_scaled(a->rates[0].position, -1, b->rates[0].position),
                p2_triple_add_scaled(a->rates[0].velocity, -1, b->rates[0].velocity)};
            double distance =
                p2_linear_size(p2_triple_add_scaled(a->now.position, -1, b->now.position));
            while (travel_in(step, rate) > p2_fmax(distance, range) / 2) {
                step /= 2;
            }
        }
    }
    return step;
}

static double pull_of(const p2_system_row *spring) {
    return -spring->stiffness * p2_gap_of(spring) - spring->damping * spring->rate;
}

void p2_apply_springs(p2_multibody *system) {
    for (size_t i = 0; i < system->joint_row_count; i++) {
        p2_system_row *row = &system->rows.items[i];
        if (row->law != P2_ELASTIC) {
            continue;
        }
        double pull = pull_of(row);
        double size = row->partner ? p2_length_of(pull, pull_of(row + row->partner)) : fabs(pull);
        row->force = size > row->strength ? pull / size * row->strength : pull;
        for (int end = 0; end < row->end_count; end++) {
            push(&system->bodies.items[row->bodies[end]], row->force, row->at.jacobian[end]);
        }
    }
}

double p2_outside_power(const p2_multibody *system) {
    double power = 0;
    P2_EACH_OF (system->bodies, body) {
        power += p2_triple_dot(body->load, body->now.velocity);
    }
    for (size_t i = 0; system->fields && i < system->fields->count; i++) {
        power += p2_triple_dot(force_of_field(&system->fields->bodies[i]),
                               system->bodies.items[system->field_bodies.items[i]].now.velocity);
    }
    return power;
}

void p2_limit_speeds(p2_multibody *system) {
    for (size_t i = 0; i < system->dynamic_count && system->max_speed < INFINITY; i++) {
        p2_system_body *body = &system->bodies.items[i];
        double share = system->max_speed / p2_linear_size(body->now.velocity);
        if (share < 1) {
            body->now.velocity = p2_triple_times(body->now.velocity, (p2_triple){share, share, 1});
            body->was_limited = true;
        }
    }
}
