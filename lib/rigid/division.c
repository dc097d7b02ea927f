/* A step taken as several shorter ones, so that something stiff outside the engine, such as a
 * liquid, can exchange forces with the bodies between them and feel their joints and contacts. */
#include "rigid/layout_build.h"
#include "rigid/motion.h"
#include "rigid/solver/joint_schedule.h"
#include "rigid/solver/tuning.h"

typedef struct lasting_load {
    int32_t body;
    p2_applied_load load;
} lasting_load;

typedef struct division {
    P2_ARRAY(lasting_load) loads; /* those that were applied for the whole step */
    size_t applied_count;         /* of those whose work is accounted for */
    p2_int_array broken_joints;
} division;

static bool keep_loads(const p2_world *world, division *kept) {
    for (size_t slot = 0; slot < world->slots.count; slot++) {
        p2_applied_load load = world->slots.load[slot];
        if ((load.x != 0 || load.y != 0 || load.torque != 0) &&
            !p2_array_push(&kept->loads, (lasting_load){world->slots.body[slot], load})) {
            return false;
        }
    }
    return true;
}

/* A joint holds until the caller destroys it, so it may be reported again and again. */
static bool keep_broken_joints(const p2_step_report *report, p2_int_array *broken) {
    for (size_t i = 0; i < report->broken_joint_count; i++) {
        size_t place = 0;
        while (place < broken->count && broken->items[place] != report->broken_joints[i]) {
            place++;
        }
        if (place == broken->count && !p2_array_push(broken, report->broken_joints[i])) {
            return false;
        }
    }
    return true;
}

void p2_body_ballast(p2_world *world, int32_t body, float factor) {
    int32_t slot = p2_body_at(world, body)->slot;
    if (slot != P2_NONE) {
        p2_inverse_mass *inverse = &world->slots.solver.inverse_mass[slot];
        inverse->linear /= factor;
        inverse->angular /= factor;
        inverse->gravity_scale /= factor;
        world->has_ballast = true;
        world->layout.cache.in_rows = false; /* rows hold masses */
    }
}

static void drop_ballast(p2_world *world) {
    if (world->has_ballast) {
        p2_refresh_slots(world);
        p2_joint_schedule_update_masses(world);
        world->has_ballast = world->layout.cache.in_rows = false;
    }
}

static void retune(p2_world *world, bool warm_starting) {
    world->settings.warm_starting = warm_starting;
    p2_tune_solver(world);
    p2_refresh_slots(world);
    p2_layout_discard(world);
}

static bool take_division(p2_world *world, int32_t number, division *kept, p2_step_report *report) {
    for (size_t i = 0; i < kept->loads.count && number > 0; i++) {
        p2_applied_load load = kept->loads.items[i].load;
        p2_body_apply_load(world, kept->loads.items[i].body, (p2_vec2){load.x, load.y},
                           load.torque);
    }
    if (number == 0) {
        kept->applied_count = world->accounts.applied.count;
    } else {
        world->accounts.applied.count = kept->applied_count;
        world->touches.reported_event_count = 0; /* so that the events add up */
    }
    if (world->has_ballast) {
        p2_joint_schedule_update_masses(world);
    }
    int32_t limited = report->speed_limited_body;
    world->accounts.division = number;
    bool stepped = p2_world_step(world, report);
    world->accounts.division = 0;
    drop_ballast(world);
    if (!stepped) {
        return false;
    }
    report->speed_limited_body = limited != P2_NONE ? limited : report->speed_limited_body;
    return keep_broken_joints(report, &kept->broken_joints);
}

bool p2_world_step_divided(p2_world *world, int32_t count, p2_division_hook *before, void *context,
                           p2_step_report *report) {
    const bool warm_starting = world->settings.warm_starting;
    /* The stored impulses are those of a step of the last length. */
    const bool much_shorter = count > world->divisions + world->divisions / 2;
    if (count != world->divisions) {
        world->divisions = count;
        retune(world, warm_starting && !much_shorter);
    }
    *report = (p2_step_report){.speed_limited_body = P2_NONE, .nonfinite_body = P2_NONE};
    division kept = {0};
    bool ok = keep_loads(world, &kept);
    for (int32_t i = 0; ok && i < count && report->nonfinite_body == P2_NONE && before(context, i);
         i++) {
        ok = take_division(world, i, &kept, report);
        if (i == 0 && much_shorter) {
            retune(world, warm_starting);
        }
    }
    p2_array_free(&kept.loads);
    p2_array_free(&world->scratch.broken_joints);
    world->scratch.broken_joints = kept.broken_joints;
    report->broken_joints = kept.broken_joints.items;
    report->broken_joint_count = kept.broken_joints.count;
    return ok;
}
