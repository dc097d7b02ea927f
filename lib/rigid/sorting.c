#include "rigid/sorting.h"

typedef struct sort_key {
    float position[2];
    int32_t slot;
} sort_key;

static int longer_axis(const sort_key *keys, size_t count) {
    p2_bounds box = P2_NOWHERE;
    for (size_t i = 0; i < count; i++) {
        p2_vec2 point = {keys[i].position[0], keys[i].position[1]};
        box = p2_bounds_union((p2_bounds){point, point}, box);
    }
    return box.high.y - box.low.y > box.high.x - box.low.x;
}

/* Ties go by the other axis, so that a row of bodies is cut in one place. */
static inline bool precedes(const sort_key *a, const sort_key *b, int axis) {
    bool tied = a->position[axis] == b->position[axis];
    float left = a->position[axis ^ tied];
    float right = b->position[axis ^ tied];
    return (left < right) | (!(right < left) & tied & (a->slot < b->slot));
}

static inline void swap(sort_key *a, sort_key *b) {
    sort_key kept = *a;
    *a = *b;
    *b = kept;
}

/* Quickselect: moves the `wanted` least keys along the longer axis to the front. */
static void split(sort_key *keys, size_t count, size_t wanted) {
    int axis = longer_axis(keys, count);
    uint32_t noise = 1;
    while (wanted > 0 && wanted < count) {
        noise = noise * 1664525U + 1013904223U; /* a linear congruential generator */
        swap(&keys[(uint64_t)noise * count >> 32], &keys[count - 1]);
        sort_key pivot = keys[count - 1];
        size_t before = 0;
        for (size_t i = 0; i + 1 < count; i++) {
            bool goes_before = precedes(&keys[i], &pivot, axis);
            swap(&keys[i], &keys[before]);
            before += goes_before;
        }
        swap(&keys[before], &keys[count - 1]);
        if (wanted <= before) {
            count = before;
        } else {
            keys += before + 1;
            count -= before + 1;
            wanted -= before + 1;
        }
    }
}

static void sort_within_bundle(sort_key *keys, size_t count) {
    const size_t group = (size_t)P2_FAN_OUT * P2_FAN_OUT;
    if (count > P2_FAN_OUT) {
        size_t half = p2_round_up(count / 2, count > group ? group : P2_FAN_OUT);
        split(keys, count, half);
        sort_within_bundle(keys, half);
        sort_within_bundle(keys + half, count - half);
    }
}

typedef struct level {
    sort_key *keys;
    size_t count, range_size;
    bool last;
} level;

static void sort_range(void *context, size_t index, int worker) {
    (void)worker;
    const level *work = context;
    size_t first = index * work->range_size;
    size_t left = work->count - first;
    size_t count = left < work->range_size ? left : work->range_size;
    if (work->last) {
        sort_within_bundle(work->keys + first, count);
    } else {
        split(work->keys + first, count, work->range_size / 2);
    }
}

bool p2_sort_slots(p2_layout *layout) {
    p2_slots *slots = layout->slots;
    size_t count = slots->count;
    sort_key *keys = malloc((count + 1) * sizeof *keys);
    if (!keys) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        keys[i] = (sort_key){{slots->solver.pose[i].x, slots->solver.pose[i].y}, (int32_t)i};
    }
    size_t bundles = p2_round_up(count, layout->bundle_size) / layout->bundle_size;
    int height = 0;
    while ((size_t)1 << height < bundles) {
        height++;
    }
    p2_profile_mark(layout->profile, "wake and plan", false);
    for (; height >= 0; height--) {
        level work = {keys, count, layout->bundle_size << height, height == 0};
        size_t ranges = (bundles + ((size_t)1 << height) - 1) >> height;
        p2_pool_run(layout->pool, ranges, sort_range, &work);
        bool shared = ranges > 1;
        p2_profile_mark(layout->profile, shared ? "lay out" : "wake and plan", shared);
    }
    int32_t *order = slots->marks; /* which means nothing between steps */
    for (size_t i = 0; i < count; i++) {
        order[i] = keys[i].slot;
    }
    free(keys);
    p2_slots_permute(slots, order);
    return true;
}
