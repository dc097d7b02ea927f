#include "sim/touch_counts.h"

#include "base/hash.h"

enum {
    FIRST_CAPACITY = 64
};

bool p2_touch_key_matches(const p2_touch_key *touch, const p2_touch_key *wanted) {
    for (int side = 0; side < 2; side++) {
        int64_t fixture = wanted->fixtures[side];
        if (touch->bodies[side] != wanted->bodies[side] ||
            (fixture != P2_NONE && touch->fixtures[side] != fixture)) {
            return false;
        }
    }
    return true;
}

/* The later of two bodies is never body 0. */
static bool is_used(const p2_touch_key *slot) {
    return slot->bodies[1] != 0;
}

static size_t hash_slot(const p2_touch_counts *touches, const p2_touch_key *touch) {
    uint64_t hash = p2_hash_add((uint64_t)touch->bodies[0] << 32U, (uint64_t)touch->bodies[1]);
    return (size_t)hash & (touches->capacity - 1);
}

static size_t after(const p2_touch_counts *touches, size_t slot) {
    return (slot + 1) & (touches->capacity - 1);
}

/* The slot that holds the touch, or the free one where it would go. */
static size_t slot_of(const p2_touch_counts *touches, const p2_touch_key *touch) {
    size_t slot = hash_slot(touches, touch);
    while (is_used(&touches->slots[slot]) && !p2_touch_key_matches(&touches->slots[slot], touch)) {
        slot = after(touches, slot);
    }
    return slot;
}

static bool grow(p2_touch_counts *touches) {
    p2_touch_counts grown = {.count = touches->count,
                             .capacity =
                                 touches->capacity ? 2 * touches->capacity : FIRST_CAPACITY};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots) {
        return false;
    }
    for (size_t i = 0; i < touches->capacity; i++) {
        if (is_used(&touches->slots[i])) {
            grown.slots[slot_of(&grown, &touches->slots[i])] = touches->slots[i];
        }
    }
    free(touches->slots);
    *touches = grown;
    return true;
}

static bool add(p2_touch_counts *touches, const p2_touch_key *touch) {
    if (2 * touches->count >= touches->capacity && !grow(touches)) {
        return false;
    }
    p2_touch_key *slot = &touches->slots[slot_of(touches, touch)];
    touches->count += !is_used(slot);
    *slot = *touch;
    return true;
}

static void drop(p2_touch_counts *touches, const p2_touch_key *touch) {
    size_t hole = touches->count > 0 ? slot_of(touches, touch) : 0;
    if (touches->count == 0 || !is_used(&touches->slots[hole])) {
        return;
    }
    /* Backward-shift deletion: later entries fill the hole, but stay past their hash slots. */
    size_t mask = touches->capacity - 1;
    for (size_t i = after(touches, hole); is_used(&touches->slots[i]); i = after(touches, i)) {
        if (((i - hash_slot(touches, &touches->slots[i])) & mask) >= ((i - hole) & mask)) {
            touches->slots[hole] = touches->slots[i];
            hole = i;
        }
    }
    touches->slots[hole] = (p2_touch_key){0};
    touches->count--;
}

bool p2_touch_counts_update(p2_touch_counts *touches, const p2_contact_event *events,
                            size_t count) {
    for (size_t i = 0; i < count; i++) {
        p2_touch_key touch = p2_touch_key_of(&events[i]);
        if (!p2_contact_begins(&events[i])) {
            drop(touches, &touch);
        } else if (!add(touches, &touch)) {
            return false;
        }
    }
    return true;
}

size_t p2_touch_counts_get(const p2_touch_counts *touches, const p2_touch_key *wanted) {
    if (touches->count == 0) {
        return 0;
    }
    size_t count = 0;
    for (size_t i = hash_slot(touches, wanted); is_used(&touches->slots[i]);
         i = after(touches, i)) {
        count += p2_touch_key_matches(&touches->slots[i], wanted);
    }
    return count;
}

static int compare_touches(const void *first, const void *second) {
    const p2_touch_key *a = first;
    const p2_touch_key *b = second;
    const int64_t differences[] = {a->bodies[0] - b->bodies[0], a->bodies[1] - b->bodies[1],
                                   a->fixtures[0] - b->fixtures[0],
                                   a->fixtures[1] - b->fixtures[1]};
    for (size_t i = 0; i < P2_COUNT_OF(differences); i++) {
        if (differences[i] != 0) {
            return differences[i] < 0 ? -1 : 1;
        }
    }
    return 0;
}

/* In order, so that the bytes do not depend on how the table came to be. */
static void save(const p2_touch_counts *touches, p2_archive *archive) {
    P2_ARRAY(p2_touch_key) list = {0};
    for (size_t i = 0; i < touches->capacity; i++) {
        if (is_used(&touches->slots[i])) {
            p2_archive_require(archive, p2_array_push(&list, touches->slots[i]));
        }
    }
    if (list.count > 0) {
        qsort(list.items, list.count, sizeof *list.items, compare_touches);
        p2_archive_longs(archive, list.items, list.count * sizeof *list.items);
    }
    p2_array_free(&list);
}

void p2_touch_counts_archive(p2_touch_counts *touches, p2_archive *archive) {
    size_t count = p2_archive_count(archive, touches->count, sizeof(p2_touch_key));
    if (!archive->loading) {
        save(touches, archive);
        return;
    }
    for (size_t i = 0; i < count && !archive->failed; i++) {
        p2_touch_key touch;
        P2_ARCHIVE_LONGS(archive, touch);
        p2_archive_require(archive, 0 <= touch.bodies[0] && touch.bodies[0] < touch.bodies[1] &&
                                        touch.fixtures[0] >= 0 && touch.fixtures[1] >= 0 &&
                                        add(touches, &touch));
    }
}

void p2_touch_counts_free(p2_touch_counts *touches) {
    free(touches->slots);
    *touches = (p2_touch_counts){0};
}
