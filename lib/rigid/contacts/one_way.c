#include "rigid/contacts/one_way.h"

#include "base/search.h"
#include "rigid/motion.h"
#include "rigid/parts.h"

/* A body that reaches no further than this behind a segment has cleared it. */
static const float CLEARED_IN_SLOPS = 1.5F;

static int32_t body_of(uint64_t passage) {
    return (int32_t)(passage >> 32);
}

/* NULL if it has been destroyed. */
static const p2_part *segment_of(const p2_world *world, uint64_t passage) {
    const p2_part *part = p2_part_at(world, (int32_t)(passage & UINT32_MAX));
    return part->convex ? part : NULL;
}

static bool is_before(const void *passage, const void *body) {
    return body_of(*(const uint64_t *)passage) < *(const int32_t *)body;
}

/* How far the body's solid parts reach behind the segment's line. */
static float depth_behind(const p2_world *world, const p2_body *body, const p2_part *segment) {
    p2_transform chain = p2_body_frame(world, p2_body_at(world, segment->body));
    p2_transform own = p2_body_frame(world, body);
    p2_vec2 back = p2_negate(p2_rotate(chain.rotation, segment->convex->normals[0]));
    own.position = p2_sub(own.position, p2_to_world(chain, segment->convex->vertices[0]));
    float depth = -INFINITY;
    P2_EACH_PART (world, body, id) {
        const p2_part *part = p2_part_at(world, id);
        if (!p2_part_material(world, part)->sensor) {
            p2_convex placed = p2_convex_placed(part->convex, own);
            depth = p2_max(depth, p2_convex_support(&placed, back));
        }
    }
    return depth + segment->convex->radius;
}

/* The fastest that a point of the body moves. */
static float top_speed(const p2_world *world, const p2_body *body) {
    p2_motion motion = p2_motion_of(world, body);
    return p2_length(p2_velocity_of(&motion)) + fabsf(motion.velocity.omega) * body->reach;
}

bool p2_is_passing(const p2_world *world, int32_t body, const p2_part *part) {
    const p2_key_array *passages = &world->passages;
    size_t i = p2_array_lower_bound(passages, &body, is_before);
    if (i == passages->count || body_of(passages->items[i]) != body ||
        !p2_part_is_one_sided(world, part)) {
        return false;
    }
    const p2_body *record = p2_body_at(world, body);
    /* Its neighbours are the segments that the body can have come within reach of since. */
    float speed = top_speed(world, record) + top_speed(world, p2_body_at(world, part->body));
    float reach = 2 * (p2_contact_margin(world->step.slop) + speed * world->step.dt);
    for (; i < passages->count && body_of(passages->items[i]) == body; i++) {
        const p2_part *passed = segment_of(world, passages->items[i]);
        if (passed && (passed == part || p2_parts_gap(world, passed, part).distance <= reach)) {
            return depth_behind(world, record, part) > CLEARED_IN_SLOPS * world->step.slop;
        }
    }
    return false;
}

/* A segment that bears a load goes on holding, however deep that presses the body. */
static void flag_in_bundle(void *context, size_t index, int worker) {
    (void)worker;
    const p2_world *world = context;
    const p2_bundle *bundle = &world->layout.bundles.items[index];
    const p2_proxy *proxies = world->layout.proxies.all.items;
    for (size_t i = 0; i < bundle->special_pairs.count; i++) {
        p2_pair *pair = &bundle->pairs.items[bundle->special_pairs.items[i]];
        const p2_proxy *a = &proxies[pair->proxy_a];
        const p2_proxy *b = &proxies[pair->proxy_b];
        if (!(pair->flags & P2_PAIR_SENSOR) && p2_normal_impulse(pair) == 0 &&
            (p2_is_passing(world, a->body, p2_part_at(world, b->part)) ||
             p2_is_passing(world, b->body, p2_part_at(world, a->part)))) {
            pair->flags |= P2_PAIR_PASSING;
        }
    }
}

void p2_flag_passing_pairs(p2_world *world) {
    if (world->passages.count > 0) {
        p2_each_bundle(world, flag_in_bundle);
    }
}

/* A sleeping body has no pairs with the ground, so it keeps its passages. */
void p2_update_passages(p2_world *world) {
    p2_key_array *passages = &world->passages;
    size_t kept = 0;
    for (size_t i = 0; i < passages->count; i++) {
        uint64_t passage = passages->items[i];
        const p2_body *body = p2_body_at(world, body_of(passage));
        const p2_part *segment = segment_of(world, passage);
        if (segment && body->serial != P2_NONE && body->slot == P2_NONE &&
            p2_body_at(world, segment->body)->slot == P2_NONE) {
            passages->items[kept++] = passage;
        }
    }
    passages->count = kept;
    P2_EACH_BUNDLE (&world->layout, bundle) {
        for (size_t i = 0; i < bundle->passages.count; i++) {
            p2_world_check(world, p2_array_push(passages, bundle->passages.items[i]));
        }
    }
    p2_sort_keys(passages);
}

/* Parts' ids do not survive loading, so these are stored with their serial numbers instead. */
void p2_archive_passages(p2_archive *archive, p2_world *world) {
    p2_key_array stored = {0};
    for (size_t i = 0; i < world->passages.count; i++) {
        uint64_t passage = world->passages.items[i];
        const p2_part *segment = segment_of(world, passage);
        p2_archive_require(
            archive, !segment || p2_array_push(&stored, p2_key(body_of(passage), segment->serial)));
    }
    p2_sort_keys(&stored);
    size_t count = p2_archive_count(archive, stored.count, sizeof(uint64_t));
    if (count > 0 && p2_archive_require(archive, p2_array_resize(&stored, count))) {
        p2_archive_longs(archive, stored.items, count * sizeof(uint64_t));
    }
    for (size_t i = 0; archive->loading && !archive->failed && i < count; i++) {
        size_t id = 0;
        while (id < world->parts.count &&
               world->parts.items[id].serial != (uint32_t)stored.items[i]) {
            id++;
        }
        int32_t body = body_of(stored.items[i]);
        p2_archive_require(archive,
                           id < world->parts.count && (size_t)body < world->bodies.count &&
                               p2_array_push(&world->passages, p2_key(body, (uint32_t)id)));
    }
    p2_sort_keys(&world->passages);
    p2_array_free(&stored);
}
