#include "sim/advice.h"

#include <inttypes.h>
#include <stdio.h>

/* Lengths are in metres. The precise solver has no slop, and bears any ratio of masses. */
static const float HUGE_SIZE = 20;
static const float LARGE_SIZE = 8;        /* taken for pixels only under strong gravity */
static const float STRONG_GRAVITY = 100;  /* m/s^2 */
static const float TINY_SIZE = 0.0099F;   /* twice the slop */
static const float EXTREME_RATIO = 9999;  /* of two masses */
static const float FAR_DISTANCE = 10000;  /* floats there are a millimetre apart */
static const float FAR_IN_DOUBLES = 1e9F; /* doubles there are a precise contact's skin apart */

#define WARN(space, place, ...)                                                                    \
    p2_scene_report((space)->instance->scene, (space)->diagnostics, P2_SEVERITY_WARNING, place,    \
                    __VA_ARGS__)

/* The longer side of the box around its fixtures, in its own frame; 0 if it has none. */
static float size_of(const p2_world *world, int32_t body) {
    const p2_transform own_frame = {.rotation.cosine = 1};
    p2_bounds box = P2_NOWHERE;
    for (int32_t fixture = p2_body_first_fixture(world, body); fixture != P2_NONE;
         fixture = p2_fixture_next(world, fixture)) {
        const p2_shape *shape = &p2_fixture_get_def(world, fixture)->shape;
        box = p2_bounds_union(box, p2_shape_bounds(shape, own_frame));
    }
    return p2_max(p2_max(box.high.x - box.low.x, box.high.y - box.low.y), 0);
}

/* The bodies whose size is out of range on one side, and the first of them. */
typedef struct tally {
    size_t count;
    const p2_object_info *example;
    float size;
} tally;

static void count_body(tally *side, const p2_object_info *entry, float size) {
    if (side->count++ == 0) {
        side->example = entry;
        side->size = size;
    }
}

/* The units are suspect only if more than half of the bodies are out of range. */
static void survey_sizes(p2_advice *advice, const p2_space *space) {
    const p2_settings *settings = p2_world_settings(space->world);
    const p2_object_list *bodies = &space->registry.lists[P2_OBJECT_BODY];
    float meter = settings->units_per_meter;
    float most = p2_length(settings->gravity) > STRONG_GRAVITY * meter ? LARGE_SIZE : HUGE_SIZE;
    tally large = {0};
    tally small = {0};
    size_t total = 0;
    for (int32_t id = 0; (size_t)id < bodies->entries.count; id++) {
        const p2_object_info *entry = &bodies->entries.items[id];
        bool dynamic =
            entry->serial != P2_NONE && p2_body_get_state(space->world, id).type == P2_BODY_DYNAMIC;
        float size = dynamic ? size_of(space->world, id) : 0;
        total += size > 0;
        if (size >= most * meter) {
            count_body(&large, entry, size);
        } else if (size > 0 && size < TINY_SIZE * meter && !p2_space_is_precise(space)) {
            count_body(&small, entry, size);
        }
    }
    if (2 * large.count > total) {
        advice->warned_of_size = true;
        WARN(space, large.example->place,
             "sizes look like pixels: body '%s' is %.4g m across, and most are as large; write "
             "them in metres, or set 'units_per_meter' under 'world' (to about %.2g)",
             large.example->name, (double)(large.size / meter), (double)large.size);
    } else if (2 * small.count > total) {
        advice->warned_of_size = true;
        WARN(space, small.example->place,
             "body '%s' is %.2g mm across, and most are as small, but contacts are only resolved "
             "to 5 mm; set 'units_per_meter' under 'world' (to about %.1g)",
             small.example->name, (double)(1000 * small.size / meter), (double)small.size);
    }
}

/* A heavy body that is held to the ground, such as a drum, rests on nothing lighter. */
static bool is_grounded(const p2_world *world, int32_t body) {
    for (int32_t joint = p2_body_first_joint(world, body); joint != P2_NONE;
         joint = p2_joint_next(world, joint, body)) {
        const p2_joint_def *def = p2_joint_get_def(world, joint);
        int32_t other = def->body_a == body ? def->body_b : def->body_a;
        if (other == P2_NONE || p2_body_get_state(world, other).type != P2_BODY_DYNAMIC) {
            return true;
        }
    }
    return false;
}

/* A body that is only pulled by fields, such as a planet, may have any mass. */
static bool can_bear_on_others(const p2_world *world, int32_t body) {
    int32_t fixture = p2_body_first_fixture(world, body);
    for (; fixture != P2_NONE; fixture = p2_fixture_next(world, fixture)) {
        const p2_material *material = &p2_fixture_get_def(world, fixture)->material;
        p2_filter anything = {.category = UINT64_MAX,
                              .mask = UINT64_MAX,
                              .group = material->filter.group > 0 ? material->filter.group : 0};
        if (!material->sensor && p2_filters_collide(material->filter, anything)) {
            return true;
        }
    }
    return p2_body_first_joint(world, body) != P2_NONE;
}

static void keep_extreme(struct p2_extreme *extreme, const p2_object_info *entry, float mass) {
    extreme->mass = mass;
    extreme->place = entry->place;
    (void)snprintf(extreme->name, sizeof extreme->name, "%s", entry->name);
}

static void look_at_body(p2_advice *advice, const p2_space *space, int32_t id) {
    const p2_object_info *entry = p2_space_entry(space, P2_OBJECT_BODY, id);
    p2_body_state body = p2_body_get_state(space->world, id);
    if (body.type != P2_BODY_DYNAMIC) {
        return;
    }
    advice->dynamic_count++;
    bool is_lightest = advice->lightest.mass == 0 || body.mass < advice->lightest.mass;
    bool is_heaviest = body.mass > advice->heaviest.mass && !is_grounded(space->world, id);
    if (is_lightest && can_bear_on_others(space->world, id)) {
        keep_extreme(&advice->lightest, entry, body.mass);
    }
    if (is_heaviest && can_bear_on_others(space->world, id)) {
        keep_extreme(&advice->heaviest, entry, body.mass);
    }
    float meters = p2_max(fabsf(body.center.x), fabsf(body.center.y)) /
                   space->instance->settings.units_per_meter;
    bool is_far = p2_space_is_precise(space)
                      ? meters > FAR_IN_DOUBLES && can_bear_on_others(space->world, id)
                      : meters > FAR_DISTANCE;
    if (is_far && !advice->warned_of_distance) {
        advice->warned_of_distance = true;
        WARN(space, entry->place,
             "body '%s' is %.4g km from the origin, where positions are rounded to %s or more; "
             "move the scene nearer to the origin",
             entry->name, (double)(meters / 1000),
             p2_space_is_precise(space) ? "0.1 micrometres" : "a millimetre");
    }
}

void p2_advise_on_new_bodies(p2_advice *advice, p2_space *space) {
    const p2_object_list *bodies = &space->registry.lists[P2_OBJECT_BODY];
    for (size_t i = p2_object_list_seek(bodies, advice->next_serial); i < bodies->order.count;
         i++) {
        if (p2_object_list_holds(bodies, bodies->order.items[i])) {
            look_at_body(advice, space, bodies->order.items[i].id);
        }
    }
    advice->next_serial = bodies->next_serial;

    const struct p2_extreme *light = &advice->lightest;
    const struct p2_extreme *heavy = &advice->heaviest;
    if (!advice->warned_of_mass && !p2_space_is_precise(space) &&
        heavy->mass > EXTREME_RATIO * light->mass) {
        advice->warned_of_mass = true;
        WARN(space, heavy->place,
             "extreme mass ratio: body '%s' is %.3g times as heavy as '%s', and will sink into or "
             "stretch away from such a body; bring the densities closer, or raise 'substeps'",
             heavy->name, (double)heavy->mass / light->mass, light->name);
    }
    /* Surveying each time the count has doubled keeps the cost in proportion to the spawning. */
    if (!advice->warned_of_size && advice->dynamic_count > 2 * advice->surveyed_count) {
        advice->surveyed_count = advice->dynamic_count;
        survey_sizes(advice, space);
    }
}

void p2_advise_on_speed(p2_advice *advice, const p2_space *space, int32_t body) {
    if (advice->warned_of_speed) {
        return;
    }
    advice->warned_of_speed = true;
    const p2_object_info *entry = p2_space_entry(space, P2_OBJECT_BODY, body);
    WARN(space, entry->place,
         "at frame %" PRId64 ", body '%s' was slowed to 'max_speed' (%g); raise it under 'world' "
         "if such speeds are meant",
         space->frame, entry->name, (double)space->instance->settings.max_speed);
}
