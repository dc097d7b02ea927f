#include "rigid/slots.h"

#include "model/body.h"

#include <assert.h>
#include <string.h>

typedef enum lifetime {
    LASTING, /* from step to step, so it must follow its body */
    PASSING,
    SCRATCH /* set by whoever uses it, so that a world that does not leaves its memory untouched */
} lifetime;

typedef struct column {
    size_t offset, size;
    lifetime lifetime;
} column;

#define COLUMN(field, type, lifetime)                                                              \
    { offsetof(p2_slots, field), sizeof(type), lifetime }

static const column columns[] = {
    COLUMN(solver.pose, p2_pose, LASTING),
    COLUMN(solver.velocity, p2_velocity, LASTING),
    COLUMN(solver.travel, p2_travel, LASTING),
    COLUMN(solver.inverse_mass, p2_inverse_mass, LASTING),
    COLUMN(load, p2_applied_load, LASTING),
    COLUMN(traits, p2_body_traits, LASTING),
    COLUMN(damping, p2_damping, LASTING),
    COLUMN(extents, p2_extents, LASTING),
    COLUMN(sleep_timer, p2_sleep_timer, LASTING),
    COLUMN(identity, p2_identity, LASTING),
    COLUMN(body, int32_t, LASTING),
    COLUMN(moves, int32_t, LASTING),
    COLUMN(strain_timer, int32_t, LASTING),
    COLUMN(solver.carry, p2_velocity, SCRATCH),
    COLUMN(earlier_velocity, p2_velocity, PASSING),
    COLUMN(delay, p2_delay, SCRATCH),
    COLUMN(status, int32_t, PASSING),
    COLUMN(marks, int32_t, PASSING),
    COLUMN(colours, uint64_t, SCRATCH),
    COLUMN(hub, int32_t, PASSING),
};

#define EACH_COLUMN(name)                                                                          \
    for (const column *(name) = columns; (name) < columns + P2_COUNT_OF(columns); (name)++)

static char *items_of(const p2_slots *slots, const column *field) {
    char *items = NULL;
    memcpy(&items, (const char *)slots + field->offset, sizeof items);
    return items;
}

bool p2_slots_reserve(p2_slots *slots, size_t wanted) {
    if (wanted <= slots->capacity) {
        return true;
    }
    /* Columns of different widths may grow by different steps. */
    size_t least = SIZE_MAX;
    EACH_COLUMN (field) {
        size_t capacity = slots->capacity;
        if (!p2_array_grow((char *)slots + field->offset, &capacity, wanted, field->size)) {
            return false;
        }
        least = capacity < least ? capacity : least;
    }
    slots->capacity = least;
    return true;
}

void p2_slots_free(p2_slots *slots) {
    EACH_COLUMN (field) {
        free(items_of(slots, field));
    }
}

static void clear(p2_slots *slots, size_t first, size_t count, bool scratch_too) {
    EACH_COLUMN (field) {
        if (scratch_too || field->lifetime != SCRATCH) {
            memset(items_of(slots, field) + first * field->size, 0, count * field->size);
        }
    }
    for (size_t slot = first; slot < first + count; slot++) {
        slots->solver.travel[slot].cosine = 1;
        slots->body[slot] = slots->hub[slot] = P2_NONE;
    }
}

void p2_slots_clear(p2_slots *slots, size_t first, size_t count) {
    clear(slots, first, count, true);
}

int32_t p2_slots_add(p2_slots *slots, int32_t body) {
    assert(slots->count < slots->capacity);
    clear(slots, slots->count, 1, false);
    slots->body[slots->count] = body;
    return (int32_t)slots->count++;
}

void p2_slots_copy(p2_slots *slots, size_t target, size_t source) {
    EACH_COLUMN (field) {
        char *items = items_of(slots, field);
        if (field->lifetime != SCRATCH) {
            memmove(items + target * field->size, items + source * field->size, field->size);
        }
    }
}

/* Inlined, so that each size gets a loop of plain moves. */
static inline void gather_items(char *target, const char *source, size_t size, const int32_t *order,
                                size_t count) {
    for (size_t i = 0; i < count; i++) {
        memcpy(target + i * size, source + (size_t)order[i] * size, size);
    }
}

void p2_slots_permute(p2_slots *slots, const int32_t *order) {
    char *earlier = (char *)slots->earlier_velocity; /* as wide as any column, and free now */
    EACH_COLUMN (field) {
        if (field->lifetime != LASTING) {
            continue;
        }
        char *items = items_of(slots, field);
        memcpy(earlier, items, slots->count * field->size);
        assert(field->size == sizeof(int32_t) || field->size == sizeof(p2_velocity));
        if (field->size == sizeof(int32_t)) {
            gather_items(items, earlier, sizeof(int32_t), order, slots->count);
        } else {
            gather_items(items, earlier, sizeof(p2_velocity), order, slots->count);
        }
    }
}
