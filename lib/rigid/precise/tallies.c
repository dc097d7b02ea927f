#include "rigid/precise/tallies.h"

#include "rigid/precise/contacts.h"

/* Energy comes in through motors, conveyors, and bodies that nothing can slow. */
static double driven_rate(const p2_multibody *system, const p2_system_row *row) {
    double rate = row->does_work ? row->rate : row->speed;
    for (int end = 0; end < row->end_count; end++) {
        if ((size_t)row->bodies[end] > system->dynamic_count) {
            rate -= p2_triple_dot(row->at.jacobian[end],
                                  system->bodies.items[row->bodies[end]].now.velocity);
        }
    }
    return rate;
}

void p2_tally_rows(p2_multibody *system, double time) {
    P2_EACH_OF (system->rows, row) {
        int last = row->end_count - 1;
        double impulse = time * row->force;
        if (impulse == 0) {
            continue;
        }
        p2_triple push = row->at.jacobian[last];
        p2_vector arm = p2_vector_rotate(system->frames.items[row->bodies[last]].rotation,
                                         row->terms[last / 2].arm_b);
        push.angle -= p2_vector_cross(arm, (p2_vector){push.x, push.y});
        row->pending.impulse += impulse;
        row->pending.reaction = p2_triple_add_scaled(row->pending.reaction, impulse, push);
        system->pending_work += impulse * driven_rate(system, row);
    }
}

void p2_drop_pending(p2_multibody *system) {
    P2_EACH_OF (system->rows, row) {
        row->pending = (p2_row_tally){0};
    }
    system->pending_work = 0;
}

static void commit_to_pair(p2_multibody *system, const p2_system_row *row) {
    p2_contact_tally *borne = &system->pairs.items[row->pair].borne[row->feature.end];
    p2_vector impulse = {row->pending.reaction.x, row->pending.reaction.y};
    borne->impulse =
        p2_vector_add_scaled(borne->impulse, row->feature.owner == 0 ? 1 : -1, impulse);
    if (row->law == P2_STOP) {
        p2_locate_contact(system, row, &borne->point, &borne->normal);
        borne->gap = p2_gap_of(row);
    }
}

void p2_commit_pending(p2_multibody *system) {
    P2_EACH_OF (system->rows, row) {
        if (row->pair == P2_NONE) {
            row->total.impulse += row->pending.impulse;
            row->total.reaction =
                p2_triple_add_scaled(row->total.reaction, 1, row->pending.reaction);
        } else if (row->pending.impulse != 0) {
            commit_to_pair(system, row);
        }
        row->pending = (p2_row_tally){0};
    }
    system->work += system->pending_work;
    system->pending_work = 0;
}

/* The path between the ends of a step bulges by less than the change of velocity accounts for. */
void p2_tally_travel(p2_multibody *system, double step) {
    for (size_t i = 0; i < system->dynamic_count; i++) {
        p2_system_body *body = &system->bodies.items[i];
        p2_triple moved = p2_triple_add_scaled(body->now.position, -1, body->origin);
        p2_triple gain = p2_triple_add_scaled(body->now.velocity, -1, body->start.velocity);
        double turn = fabs(moved.angle) + step * fabs(gain.angle) / 4;
        body->travel =
            p2_fmax(body->travel, p2_linear_size(moved) + step * p2_linear_size(gain) / 4 +
                                      p2_fmin(turn, 2) * body->reach);
    }
}
