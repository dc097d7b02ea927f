#include "rigid/layout_build.h"

#include "rigid/contacts/manifold_kernels.h"
#include "rigid/contacts/proxy_kernels.h"
#include "rigid/contacts/proxy_table.h"
#include "rigid/solver/body_kernels.h"
#include "rigid/solver/bounce_kernels.h"
#include "rigid/solver/joint_schedule.h"
#include "rigid/sorting.h"

#include <string.h>

enum {
    /* Below this, a second thread costs more than it saves. */
    LARGEST_LONE_BUNDLE = 384,
    /* With fewer bodies, most colours fit in eight lanes. */
    FEWEST_FOR_WIDE_LANES = 64,
    /* Idle slots are a cache line apart, because threads write zeros to them. */
    IDLE_SLOT_SPACING = 4
};

void p2_layout_discard(p2_world *world) {
    world->touches.hints_hold = false;
    world->accounts.standing_count = 0;
    if (world->layout.built) {
        world->layout.built = world->layout.paired = world->layout.cache.valid = false;
        p2_proxies_release(world);
        p2_joint_schedule_release(world);
    }
}

static void choose_kernels(p2_layout *layout) {
    bool narrow = layout->simd == P2_SIMD_AVX512 && layout->slots->count < FEWEST_FOR_WIDE_LANES;
    p2_simd simd = narrow ? P2_SIMD_AVX2 : layout->simd;
    layout->kernels = (p2_rigid_kernels){.body = P2_SIMD_SELECT(p2_body_kernels, simd),
                                         .proxy = P2_SIMD_SELECT(p2_proxy_kernels, simd),
                                         .manifold = P2_SIMD_SELECT_WIDE(p2_manifold_kernels, simd),
                                         .contact = P2_SIMD_SELECT_WIDE(p2_contact_kernels, simd),
                                         .bounce = P2_SIMD_SELECT_WIDE(p2_bounce_kernels, simd),
                                         .joint = p2_joint_kernels_for(simd)};
}

/* The count of bundles is a power of two, so that they divide evenly among threads. */
static size_t choose_bundle_size(size_t body_count) {
    if (body_count <= LARGEST_LONE_BUNDLE) {
        return p2_round_up(body_count + (body_count == 0), P2_BLOCK_LANES);
    }
    size_t bundles = 2;
    while (bundles * P2_LARGEST_BUNDLE < body_count) {
        bundles *= 2;
    }
    return p2_round_up(p2_round_up(body_count, bundles) / bundles, (size_t)P2_FAN_OUT * P2_FAN_OUT);
}

static bool divide_into_bundles(p2_world *world) {
    p2_slots *slots = &world->slots;
    size_t padded = p2_round_up(slots->count, P2_BLOCK_LANES);
    size_t size = choose_bundle_size(slots->count);
    size_t count = p2_round_up(padded, size) / size;
    size_t end = padded + (count + 1) * IDLE_SLOT_SPACING;
    if (!p2_array_extend(&world->layout.bundles, count) || !p2_slots_reserve(slots, end)) {
        return false;
    }
    p2_slots_clear(slots, slots->count, end - slots->count);
    for (size_t i = 0; i < count; i++) {
        p2_bundle *bundle = &world->layout.bundles.items[i];
        bundle->first_slot = i * size;
        bundle->end_slot = i + 1 < count ? (i + 1) * size : padded;
        bundle->constraints.idle_slot = (int32_t)(padded + i * IDLE_SLOT_SPACING);
    }
    world->layout.border.idle_slot = (int32_t)(end - IDLE_SLOT_SPACING);
    world->layout.bundle_size = size;
    world->layout.bundle_count = count;
    world->layout.first_copy_slot = end;
    return true;
}

static bool sort_if_due(p2_world *world) {
    p2_sorting *sorting = &world->layout.sorting;
    int64_t count = (int64_t)world->slots.count;
    if (count <= P2_FAN_OUT || !(sorting->due || sorting->arrivals > count / 4)) {
        sorting->due = false;
        return true;
    }
    *sorting = (p2_sorting){0};
    if (!p2_sort_slots(&world->layout)) {
        return false;
    }
    for (int32_t slot = 0; slot < count; slot++) {
        p2_body_at(world, world->slots.body[slot])->slot = slot;
    }
    return true;
}

static bool list_special_bodies(p2_world *world) {
    world->layout.flying_bodies.count = world->layout.bullet_slots.count = 0;
    for (int32_t slot = 0; slot < (int32_t)world->slots.count; slot++) {
        p2_body_traits traits = world->slots.traits[slot];
        if ((traits.flies &&
             !p2_array_push(&world->layout.flying_bodies, world->slots.body[slot])) ||
            (traits.is_bullet && !p2_array_push(&world->layout.bullet_slots, slot))) {
            return false;
        }
    }
    return true;
}

bool p2_layout_build(p2_world *world) {
    choose_kernels(&world->layout);
    world->layout.built = p2_world_check(
        world, divide_into_bundles(world) && sort_if_due(world) && list_special_bodies(world) &&
                   p2_proxies_build(world) && p2_joint_schedule_build(world));
    return world->layout.built;
}
