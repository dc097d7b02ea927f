#include "sim/doubts.h"

#include <inttypes.h>

#include "rigid/exact.h"
#include "sim/budget.h"

/* In frames. */
enum {
    FIRST_SURVEY = 8,
    SMALL_WORLD_INTERVAL = 32, /* less than a body takes to come to rest and sleep */
    INTERVAL = 128,
    CONFIRMATION_DELAY = 15
};

enum {
    SMALL_WORLD_OBJECTS = 64,
    JOINTS_FOR_AN_AWAKE_BODY = 8, /* with more, summing the springs costs too much */
    ADVISED_SUBSTEPS = 16
};

/* A suspect that keeps this share of its size is not being resolved. */
static const float LASTING_SHARE = 0.7F;
/* Of the scale. Semi-implicit Euler makes a spring's energy swing by omega h / 2 of it. */
static const double DOUBTFUL_GAIN = 0.3;
/* Settling contacts can lift every body this far, in metres, and give it this speed, in m/s. */
static const double NOISE_HEIGHT = 4 * P2_SLOP;
static const double NOISE_SPEED = 0.1;

static bool is_raised(const p2_doubts *doubts, p2_doubt kind) {
    for (size_t i = 0; i < doubts->count; i++) {
        if (doubts->raised[i].kind == kind) {
            return true;
        }
    }
    return false;
}

static const p2_object_info *body_of(const p2_space *space, int32_t fixture) {
    return p2_space_entry(space, P2_OBJECT_BODY, p2_fixture_body(space->world, fixture));
}

static p2_text start_message(const p2_space *space) {
    p2_text text = {0};
    p2_text_format(&text, "at frame %" PRId64 ", ", space->frame);
    return text;
}

/* The text is taken over. `body` may be NULL. */
static void raise_doubt(p2_doubts *doubts, p2_space *space, p2_doubt kind, p2_place place,
                        const p2_object_info *body, p2_text *text) {
    if (text->failed) {
        space->out_of_memory = true;
        p2_text_free(text);
        return;
    }
    /* A place takes only one warning, and this one must not be lost. */
    place.column +=
        p2_diagnostics_has(space->diagnostics, P2_SEVERITY_WARNING, place) ? 1U + kind : 0;
    p2_scene_report(space->instance->scene, space->diagnostics, P2_SEVERITY_WARNING, place, "%s",
                    text->data);
    doubts->raised[doubts->count++] =
        (p2_log_doubt){body ? body->serial : P2_NONE, text->data, kind};
}

static void add_substep_remedy(p2_text *text, const p2_space *space) {
    int substeps = space->instance->settings.substeps;
    p2_text_format(text, "; raise 'substeps' under 'world' from %d to %d or more", substeps,
                   4 * substeps < ADVISED_SUBSTEPS ? ADVISED_SUBSTEPS : 4 * substeps);
}

static void add_solver_remedy(p2_text *text, const p2_space *space) {
    if (space->instance->settings.solver == P2_SOLVER_CLASSIC) {
        p2_text_add(text, "; use 'solver: soft' under 'world', or raise 'substeps'");
    } else if (p2_space_is_precise(space)) {
        p2_text_add(text, "; lower 'tolerance' under 'world'");
    } else {
        add_substep_remedy(text, space);
    }
}

static double millimetres(const p2_space *space, float length) {
    return 1000.0 * length / space->instance->settings.units_per_meter;
}

/* ---- Tunnels, overlaps and joints ---- */

static void raise_tunnel(p2_doubts *doubts, p2_space *space, const p2_error_signs *signs) {
    const p2_object_info *bodies[] = {body_of(space, signs->tunnelled[0]),
                                      body_of(space, signs->tunnelled[1])};
    int32_t mover = p2_fixture_body(space->world, signs->tunnelled[0]);
    bool is_dynamic = p2_body_get_state(space->world, mover).type == P2_BODY_DYNAMIC;
    p2_text text = start_message(space);
    p2_text_format(&text, "body '%s' passed through '%s' at %.3g m/s; ", bodies[0]->name,
                   bodies[1]->name, millimetres(space, signs->tunnel_speed) / 1000);
    if (space->instance->settings.continuous) {
        p2_text_format(&text, "give '%s' 'bullet: true', or lower 'dt'", bodies[!is_dynamic]->name);
    } else {
        p2_text_add(&text, "remove 'continuous: false' from 'world', or lower 'dt'");
    }
    raise_doubt(doubts, space, P2_DOUBT_TUNNEL, bodies[0]->place, bodies[0], &text);
    p2_world_watch_tunnelling(space->world, false);
}

static bool still_exists(const p2_space *space, p2_object_kind kind, const p2_suspect *suspect) {
    const p2_object_list *list = &space->registry.lists[kind];
    for (int i = 0; i < 2; i++) {
        if ((size_t)suspect->objects[i].id >= list->entries.count ||
            !p2_object_list_holds(list, suspect->objects[i])) {
            return false;
        }
    }
    return suspect->size > 0;
}

static p2_handle handle_of(const p2_space *space, p2_object_kind kind, int32_t id) {
    return (p2_handle){p2_space_entry(space, kind, id)->serial, id};
}

static void check_overlap(p2_doubts *doubts, p2_space *space, const int32_t worst[2]) {
    p2_suspect suspect = doubts->overlap;
    doubts->overlap = (p2_suspect){0};
    const int32_t fixtures[] = {suspect.objects[0].id, suspect.objects[1].id};
    float depth = still_exists(space, P2_OBJECT_FIXTURE, &suspect)
                      ? p2_excessive_overlap(space->world, fixtures)
                      : 0;
    if (depth > LASTING_SHARE * suspect.size) {
        const p2_object_info *body = body_of(space, fixtures[0]);
        p2_text text = start_message(space);
        p2_text_format(&text, "body '%s' stays %.0f mm deep in '%s'", body->name,
                       millimetres(space, depth), body_of(space, fixtures[1])->name);
        add_substep_remedy(&text, space);
        p2_text_add(&text, ", unless the scene leaves it no room");
        raise_doubt(doubts, space, P2_DOUBT_OVERLAP, body->place, body, &text);
    } else if (worst[0] != P2_NONE) {
        doubts->overlap = (p2_suspect){{handle_of(space, P2_OBJECT_FIXTURE, worst[0]),
                                        handle_of(space, P2_OBJECT_FIXTURE, worst[1])},
                                       p2_excessive_overlap(space->world, worst)};
    }
}

/* Its gap in metres, or else its slip in radians. */
static float size_of(const p2_space *space, p2_joint_error error) {
    return error.length > 0 ? error.length / space->instance->settings.units_per_meter
                            : error.angle;
}

static void check_joint(p2_doubts *doubts, p2_space *space, int32_t worst) {
    p2_suspect suspect = doubts->joint;
    doubts->joint = (p2_suspect){0};
    int32_t id = suspect.objects[0].id;
    p2_joint_error error = still_exists(space, P2_OBJECT_JOINT, &suspect)
                               ? p2_excessive_joint_error(space->world, id)
                               : (p2_joint_error){0};
    if (size_of(space, error) > LASTING_SHARE * suspect.size) {
        const p2_object_info *joint = p2_space_entry(space, P2_OBJECT_JOINT, id);
        p2_text text = start_message(space);
        if (error.length > 0) {
            p2_text_format(&text, "joint '%s' has opened by %.0f mm", joint->name,
                           millimetres(space, error.length));
        } else {
            p2_text_format(&text, "joint '%s' has slipped by %.2g rad", joint->name,
                           (double)error.angle);
        }
        add_solver_remedy(&text, space);
        p2_text_add(&text, ", unless the scene asks what no pose allows");
        raise_doubt(
            doubts, space, P2_DOUBT_JOINT, joint->place,
            p2_space_entry(space, P2_OBJECT_BODY, p2_joint_get_def(space->world, id)->body_b),
            &text);
    } else if (worst != P2_NONE) {
        p2_handle joint = handle_of(space, P2_OBJECT_JOINT, worst);
        doubts->joint = (p2_suspect){{joint, joint},
                                     size_of(space, p2_excessive_joint_error(space->world, worst))};
    }
}

/* ---- Particles ---- */

/* A sign is a doubt if it is seen twice running, since an impact gives one for a moment. */
static void check_particles(p2_doubts *doubts, p2_space *space) {
    p2_particle_signs signs = p2_particles_signs(space->particles);
    bool is_limited = signs.limited_group != P2_NONE;
    int32_t id = is_limited ? signs.limited_group : signs.squeezed_group;
    doubts->suspects_particles = id != P2_NONE && !doubts->suspects_particles;
    if (id == P2_NONE || doubts->suspects_particles) {
        return;
    }
    const p2_object_info *group = p2_space_entry(space, P2_OBJECT_GROUP, id);
    const p2_scene_system *system = &space->instance->systems.items[group->system];
    p2_text text = start_message(space);
    if (is_limited) {
        p2_text_format(&text, "%.0f%% of the particles, as in '%s', are held to %.3g m/s",
                       100 * signs.limited_share, group->name,
                       millimetres(space, signs.speed_limit) / 1000);
    } else {
        p2_text_format(&text, "particles of '%s' are squeezed by %.0f%%", group->name,
                       100 * signs.compression);
    }
    p2_text_format(&text, "; raise their system's '%s'",
                   system->def.spacing > 0 ? "sound_speed" : "iterations");
    p2_text_add(&text,
                is_limited && system->def.spacing > 0 ? ", or drain those that fall away" : "");
    raise_doubt(doubts, space, P2_DOUBT_PARTICLES, system->place, NULL, &text);
}

/* ---- Energy ---- */

/* Returns the body with the most kinetic energy, or NULL. Also sums the energy of the noise. */
static const p2_object_info *weigh_bodies(const p2_space *space, double *noise) {
    const p2_object_list *bodies = &space->registry.lists[P2_OBJECT_BODY];
    const p2_settings *settings = p2_world_settings(space->world);
    const p2_object_info *liveliest = NULL;
    double most = -1;
    double mass = 0;
    for (size_t i = 0; i < bodies->order.count; i++) {
        if (p2_object_list_holds(bodies, bodies->order.items[i])) {
            p2_body_state body = p2_body_get_state(space->world, bodies->order.items[i].id);
            double energy = (double)body.mass * p2_dot(body.velocity, body.velocity) +
                            (double)body.inertia * body.omega * body.omega;
            liveliest =
                energy > most ? &bodies->entries.items[bodies->order.items[i].id] : liveliest;
            most = energy > most ? energy : most;
            mass += body.mass;
        }
    }
    double meter = settings->units_per_meter;
    double speed = NOISE_SPEED * meter;
    *noise = mass * (NOISE_HEIGHT * meter * p2_length(settings->gravity) + speed * speed / 2);
    return liveliest;
}

/* The scale must pass it too: parting an overlap adds potential energy, but no kinetic. */
static bool is_above_noise(const p2_energy_watch *watch) {
    return watch->gain > watch->noise && watch->scale > watch->noise;
}

static void judge_gain(p2_doubts *doubts, p2_space *space) {
    p2_energy_watch *watch = &doubts->energy;
    if (!p2_world_keeps_work(space->world) &&
        (space->instance->fields.count > 0 || p2_world_is_driven(space->world))) {
        watch->gain = 0;
        return;
    }
    const p2_object_info *body = weigh_bodies(space, &watch->noise);
    if (body && is_above_noise(watch)) {
        double meter = space->instance->settings.units_per_meter;
        p2_text text = start_message(space);
        p2_text_format(&text,
                       "the solver has made %.3g J of energy, %.0f%% of the most that was in "
                       "motion and springs, and body '%s' has the most",
                       watch->gain / (meter * meter), 100 * watch->gain / watch->scale, body->name);
        add_solver_remedy(&text, space);
        p2_text_add(&text, ", unless a restitution is above 1");
        raise_doubt(doubts, space, P2_DOUBT_ENERGY, body->place, body, &text);
    }
}

/* Without the work account, a rise counts only between samples with no action between them. The
 * gain is a cumulative sum that is never negative, so an earlier loss hides nothing. */
static void check_energy(p2_doubts *doubts, p2_space *space) {
    p2_energy_watch *watch = &doubts->energy;
    bool keeps_work = p2_world_keeps_work(space->world);
    bool acted = space->budget.has_acted;
    space->budget.has_acted = false;
    /* Particles hold energy in their pressure, which is not counted. */
    if (space->instance->systems.count > 0 || (acted && !keeps_work && space->frame > 0)) {
        watch->has_sample = false;
        return;
    }
    p2_log_budget budget = p2_budget_row(space);
    double sample = budget.kinetic + budget.potential + budget.elastic - budget.work;
    double gain = watch->has_sample ? watch->gain + sample - watch->sample : watch->gain;
    double lively = budget.kinetic + budget.elastic;
    /* At the start, bodies may be lifted out of overlaps or pulled to their joints. */
    gain =
        space->frame == FIRST_SURVEY && gain > lively - watch->scale ? lively - watch->scale : gain;
    watch->gain = gain > 0 ? gain : 0;
    watch->sample = sample;
    watch->has_sample = true;
    watch->scale = lively > watch->scale ? lively : watch->scale;
    if (watch->gain > DOUBTFUL_GAIN * watch->scale && is_above_noise(watch)) {
        judge_gain(doubts, space);
    }
}

/* ---- The precise solver ---- */

static void check_tolerance(p2_doubts *doubts, p2_space *space) {
    int32_t id = p2_first_rough_body(space->world);
    if (id != P2_NONE) {
        const p2_object_info *body = p2_space_entry(space, P2_OBJECT_BODY, id);
        p2_text text = start_message(space);
        p2_text_format(&text,
                       "body '%s' and those near it cannot meet the 'tolerance' of %g, as their "
                       "events pile up or their joints and contacts conflict; they go on by "
                       "time-stepping, which is no more exact than 'solver: soft'",
                       body->name, space->instance->settings.tolerance);
        raise_doubt(doubts, space, P2_DOUBT_TOLERANCE, body->place, body, &text);
    }
}

/* ---- The schedule ---- */

static void survey(p2_doubts *doubts, p2_space *space, const p2_error_signs *signs) {
    if (!is_raised(doubts, P2_DOUBT_OVERLAP)) {
        check_overlap(doubts, space, signs->overlapping);
    }
    if (!is_raised(doubts, P2_DOUBT_JOINT)) {
        check_joint(doubts, space, signs->open_joint);
    }
    if (!is_raised(doubts, P2_DOUBT_PARTICLES)) {
        check_particles(doubts, space);
    }
    /* Springs are summed asleep or awake, which a world that mostly sleeps cannot afford. */
    size_t joints = p2_space_count(space, P2_OBJECT_JOINT);
    if (!is_raised(doubts, P2_DOUBT_ENERGY) &&
        (joints < SMALL_WORLD_OBJECTS ||
         joints < JOINTS_FOR_AN_AWAKE_BODY * (size_t)p2_space_totals(space)->awake)) {
        check_energy(doubts, space);
    }
    bool is_small = joints + p2_space_count(space, P2_OBJECT_BODY) <= SMALL_WORLD_OBJECTS;
    bool suspects =
        doubts->overlap.size > 0 || doubts->joint.size > 0 || doubts->suspects_particles;
    doubts->countdown = suspects ? CONFIRMATION_DELAY : is_small ? SMALL_WORLD_INTERVAL : INTERVAL;
}

void p2_doubts_free(p2_doubts *doubts) {
    for (; doubts->count > 0; doubts->count--) {
        free((char *)doubts->raised[doubts->count - 1].message);
    }
}

void p2_doubts_before_step(p2_doubts *doubts, p2_space *space) {
    doubts->earlier_count = doubts->count;
    if (doubts->countdown == 0) {
        doubts->countdown = FIRST_SURVEY;
        check_energy(doubts, space);
    }
    p2_world_watch_tunnelling(space->world, !is_raised(doubts, P2_DOUBT_TUNNEL));
    if (doubts->countdown == 1) {
        p2_world_request_survey(space->world);
    }
}

void p2_doubts_after_step(p2_doubts *doubts, p2_space *space) {
    p2_error_signs signs = p2_world_take_signs(space->world);
    if (signs.tunnelled[0] != P2_NONE) {
        raise_tunnel(doubts, space, &signs);
    }
    if (p2_space_is_precise(space) && !is_raised(doubts, P2_DOUBT_TOLERANCE)) {
        check_tolerance(doubts, space);
    }
    if (--doubts->countdown == 0) {
        survey(doubts, space, &signs);
    }
}

static void archive_suspect(p2_suspect *suspect, p2_archive *archive) {
    for (int i = 0; i < 2; i++) {
        P2_ARCHIVE_LONGS(archive, suspect->objects[i].serial);
        P2_ARCHIVE_WORDS(archive, suspect->objects[i].id);
        p2_archive_require(archive, suspect->objects[i].serial >= 0);
    }
    P2_ARCHIVE_WORDS(archive, suspect->size);
    p2_archive_require(archive, suspect->size >= 0);
}

void p2_doubts_archive(p2_doubts *doubts, p2_archive *archive) {
    P2_ARCHIVE_LONGS(archive, doubts->countdown);
    archive_suspect(&doubts->overlap, archive);
    archive_suspect(&doubts->joint, archive);
    p2_archive_bool(archive, &doubts->suspects_particles);
    p2_archive_bool(archive, &doubts->energy.has_sample);
    P2_ARCHIVE_LONGS(archive, doubts->energy.sample);
    P2_ARCHIVE_LONGS(archive, doubts->energy.gain);
    P2_ARCHIVE_LONGS(archive, doubts->energy.scale);
    P2_ARCHIVE_LONGS(archive, doubts->energy.noise);
    size_t count = p2_archive_count(archive, doubts->count, sizeof(int64_t));
    if (!p2_archive_require(archive, count <= P2_DOUBT_COUNT && doubts->countdown >= 0)) {
        return;
    }
    doubts->count = count;
    doubts->earlier_count = p2_archive_count(archive, doubts->earlier_count, 1);
    p2_archive_require(archive, doubts->earlier_count <= count);
    for (p2_log_doubt *doubt = doubts->raised; doubt < doubts->raised + count; doubt++) {
        char *message = (char *)doubt->message;
        P2_ARCHIVE_LONGS(archive, doubt->body);
        P2_ARCHIVE_WORDS(archive, doubt->kind);
        p2_archive_owned_string(archive, &message);
        doubt->message = message;
        p2_archive_require(archive, (unsigned)doubt->kind < P2_DOUBT_COUNT &&
                                        doubt->body >= P2_NONE && message);
    }
}
