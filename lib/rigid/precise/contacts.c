#include "rigid/precise/contacts.h"

#include "rigid/precise/rows.h"

/* A one-sided part also stops what meets it from the side, up to this cosine with its front. */
static const double EDGE_ON = -0.01;

/* ---- Rows ---- */

static void make_stop(const p2_multibody *system, const p2_system_pair *pair, p2_feature feature,
                      p2_system_row *stop) {
    const p2_hull *owner = pair->hulls[feature.owner];
    const p2_hull *other = pair->hulls[1 - feature.owner];
    p2_coordinate_term term = {P2_TERM_LENGTH,
                               owner->vertices[feature.index],
                               other->vertices[feature.vertex],
                               {owner->radius, 0},
                               1};
    if (feature.on_face) {
        term.kind = P2_TERM_SLIDE;
        term.axis = owner->normals[feature.index];
        term.arm_a = p2_vector_add_scaled(term.arm_a, owner->radius, term.axis);
    }
    *stop =
        (p2_system_row){.law = P2_STOP,
                        .end_count = 2,
                        .bodies = {pair->bodies[feature.owner], pair->bodies[1 - feature.owner]},
                        .terms = {term},
                        .rest = other->radius + (feature.on_face ? 0 : owner->radius),
                        .restitution = pair->restitution,
                        .min_approach = system->restitution_threshold,
                        .joint = P2_NONE,
                        .pair = (int32_t)(pair - system->pairs.items),
                        .feature = feature};
    p2_measure_row(system, stop);
}

static p2_system_row *add_grip(p2_multibody *system, const p2_system_row *stop, double sliding,
                               double holding) {
    p2_system_row *grip = &system->rows.items[system->rows.count++];
    *grip = *stop;
    grip->law = P2_GRIP;
    grip->support = (int)(grip - stop);
    grip->strength = sliding;
    grip->holding_strength = holding;
    return grip;
}

static void add_point(p2_multibody *system, const p2_system_pair *pair, p2_feature feature) {
    p2_system_row *stop = &system->rows.items[system->rows.count++];
    make_stop(system, pair, feature, stop);
    if (pair->static_friction > 0) {
        p2_system_row *grip = add_grip(system, stop, pair->friction, pair->static_friction);
        grip->terms[0].kind = feature.on_face ? P2_TERM_SLIP_ON_FACE : P2_TERM_SLIP_ON_CIRCLE;
        grip->speed = -pair->tangent_speed;
        p2_measure_row(system, grip);
    }
    if (pair->rolling_resistance > 0) {
        p2_system_row *grip =
            add_grip(system, stop, pair->rolling_resistance, pair->rolling_resistance);
        grip->terms[0] = (p2_coordinate_term){.kind = P2_TERM_ANGLE, .axis.x = 1, .weight = 1};
        p2_measure_row(system, grip);
    }
}

void p2_locate_contact(const p2_multibody *system, const p2_system_row *stop, p2_vector *point,
                       p2_vector *normal) {
    const p2_frame_of_body *frame = &system->frames.items[stop->bodies[1]];
    double radius = system->pairs.items[stop->pair].hulls[1 - stop->feature.owner]->radius;
    p2_vector outwards = {stop->at.jacobian[1].x, stop->at.jacobian[1].y};
    p2_vector arm = p2_vector_add_scaled(p2_vector_rotate(frame->rotation, stop->terms[0].arm_b),
                                         -radius, outwards);
    *point = (p2_vector){frame->position.x + arm.x, frame->position.y + arm.y};
    *normal = p2_vector_add_scaled((p2_vector){0, 0}, stop->feature.owner == 0 ? 1 : -1, outwards);
}

/* ---- Touches ---- */

static void note_change(p2_multibody *system, p2_system_pair *pair, p2_exact_contact contact) {
    pair->touches = !pair->touches;
    pair->beginning = system->changes.count;
    contact.time = system->time;
    p2_touch_change change = {(int32_t)(pair - system->pairs.items), pair->touches, contact};
    system->failed |= !p2_array_push(&system->changes, change);
}

/* NULL unless the pair began to touch at this moment. */
static p2_exact_contact *impact_of(const p2_multibody *system, const p2_system_pair *pair) {
    return pair->touches && !system->failed &&
                   system->changes.items[pair->beginning].contact.time == system->time
               ? &system->changes.items[pair->beginning].contact
               : NULL;
}

void p2_begin_contact(p2_multibody *system, const p2_system_row *stop) {
    p2_system_pair *pair = &system->pairs.items[stop->pair];
    if (!pair->touches) {
        p2_exact_contact contact = {0};
        p2_locate_contact(system, stop, &contact.point, &contact.normal);
        note_change(system, pair, contact);
    }
    p2_exact_contact *impact = impact_of(system, pair);
    if (impact) {
        impact->speed = p2_fmax(-stop->rate, impact->speed);
    }
    for (int side = 0; side < 2 && pair->role == P2_SOLID_PAIR; side++) {
        p2_system_body *body = &system->bodies.items[pair->bodies[side]];
        body->has_touched = true;
        body->drag.constant = body->drag.ends_at_touch ? 0 : body->drag.constant;
    }
}

void p2_end_contact(p2_multibody *system, p2_system_pair *pair) {
    if (pair->touches) {
        note_change(system, pair, (p2_exact_contact){0});
    }
}

void p2_add_to_impact(p2_multibody *system, const p2_system_row *stop) {
    p2_exact_contact *impact = impact_of(system, &system->pairs.items[stop->pair]);
    if (impact) {
        impact->impulse += stop->force;
    }
}

/* ---- One-sided parts ---- */

static bool passes_elsewhere(const p2_multibody *system, int32_t body, int32_t chain) {
    P2_EACH_OF (system->pairs, pair) {
        for (int side = 0; side < 2 && pair->is_passing; side++) {
            if (pair->fixtures[side] == chain && pair->bodies[1 - side] == body) {
                return true;
            }
        }
    }
    return false;
}

/* A chain holds what comes from its front, once all of that body has cleared it. */
static bool lets_pass(const p2_multibody *system, const p2_system_pair *pair,
                      const p2_frame_of_body frames[2], p2_feature feature) {
    p2_system_row stop;
    p2_vector point;
    p2_vector normal;
    make_stop(system, pair, feature, &stop);
    p2_locate_contact(system, &stop, &point, &normal);
    bool passes = false;
    for (int side = 0; side < 2; side++) {
        p2_vector front = p2_vector_rotate(frames[side].rotation, pair->hulls[side]->normals[0]);
        passes |= pair->one_sided[side] &&
                  ((side == 0 ? 1 : -1) * p2_vector_dot(normal, front) <= EDGE_ON ||
                   p2_height_over(pair->hulls, frames, side) < 0 ||
                   passes_elsewhere(system, pair->bodies[1 - side], pair->fixtures[side]));
    }
    return passes;
}

/* ---- Renewing ---- */

static void renew_pair(p2_multibody *system, p2_system_pair *pair, double reach) {
    const p2_frame_of_body frames[] = {system->frames.items[pair->bodies[0]],
                                       system->frames.items[pair->bodies[1]]};
    p2_hull_contact found = p2_collide_hulls(pair->hulls, frames, system->skin);
    pair->gap = found.gap;
    bool touches = found.gap <= system->skin;
    bool is_near = found.gap <= reach;
    pair->is_passing &= touches;
    pair->is_held &= touches;
    if ((pair->one_sided[0] || pair->one_sided[1]) && is_near && found.count > 0 &&
        !pair->is_passing && !pair->is_held) {
        pair->is_passing = lets_pass(system, pair, frames, found.features[0]);
        pair->is_held = !pair->is_passing;
    }
    if (p2_pair_collides(pair) && is_near) {
        for (int i = 0; i < found.count; i++) {
            add_point(system, pair, found.features[i]);
        }
    } else if (touches && !pair->is_passing) {
        p2_system_row stop;
        make_stop(system, pair, found.features[0], &stop);
        p2_begin_contact(system, &stop);
    } else if (pair->role != P2_WAKING_PAIR) {
        p2_end_contact(system, pair);
    }
}

static void renew(p2_multibody *system, double time, bool trusts_gaps) {
    system->rows.count = system->joint_row_count;
    p2_measure_rows(system);
    p2_advance_ratchets(system);
    if (system->pairs.count > 0 && system->rows.count == 0) {
        p2_set_frames(system);
    }
    P2_EACH_OF (system->pairs, pair) {
        double reach = system->skin + time * pair->speed;
        pair->first_row = system->rows.count;
        if (!trusts_gaps || pair->gap <= reach || pair->touches) {
            renew_pair(system, pair, reach);
        }
        pair->row_count = system->rows.count - pair->first_row;
    }
    system->effort += (double)system->pairs.count;
}

void p2_renew_contacts(p2_multibody *system) {
    renew(system, 0, false);
}

void p2_foresee_contacts(p2_multibody *system, double time) {
    renew(system, time, true);
}
