#include "scene/hash_map.h"

#include <assert.h>
#include <stdlib.h>

typedef struct p2_hash_map_slot {
    uint64_t key;
    size_t successor; /* the value plus one, so that 0 marks an empty slot */
} slot;

static slot *slot_of(const p2_hash_map *map, uint64_t key) {
    size_t mask = map->capacity - 1;
    size_t index = (size_t)key & mask;
    while (map->slots[index].successor != 0 && map->slots[index].key != key) {
        index = (index + 1) & mask;
    }
    return &map->slots[index];
}

static bool grow(p2_hash_map *map) {
    p2_hash_map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 32};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].successor != 0) {
            *slot_of(&larger, map->slots[i].key) = map->slots[i];
        }
    }
    free(map->slots);
    *map = larger;
    return true;
}

bool p2_hash_map_set(p2_hash_map *map, uint64_t key, size_t value) {
    assert(value != SIZE_MAX);
    if (2 * map->count >= map->capacity && !grow(map)) {
        return false;
    }
    slot *found = slot_of(map, key);
    map->count += found->successor == 0;
    *found = (slot){key, value + 1};
    return true;
}

bool p2_hash_map_find(const p2_hash_map *map, uint64_t key, size_t *value) {
    const slot *found = map->count > 0 ? slot_of(map, key) : NULL;
    if (!found || found->successor == 0) {
        return false;
    }
    *value = found->successor - 1;
    return true;
}

bool p2_hash_map_has(const p2_hash_map *map, uint64_t key) {
    size_t value = 0;
    return p2_hash_map_find(map, key, &value);
}

void p2_hash_map_free(p2_hash_map *map) {
    free(map->slots);
    *map = (p2_hash_map){0};
}
