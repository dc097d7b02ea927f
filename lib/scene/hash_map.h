/* A map from 64-bit hashes to indices, by linear probing. A zeroed map is empty and valid. */
#ifndef P2_SCENE_HASH_MAP_H
#define P2_SCENE_HASH_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct p2_hash_map {
    struct p2_hash_map_slot *slots;
    size_t count, capacity;
} p2_hash_map;

/* Adds the key, or replaces its value. Returns false when memory runs out. */
bool p2_hash_map_set(p2_hash_map *map, uint64_t key, size_t value);
bool p2_hash_map_has(const p2_hash_map *map, uint64_t key);
/* Leaves `value` alone if the key is absent. */
bool p2_hash_map_find(const p2_hash_map *map, uint64_t key, size_t *value);
void p2_hash_map_free(p2_hash_map *map);

#endif
