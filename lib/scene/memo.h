/* A table from 64-bit hashes to numbers. A zeroed table is empty and valid. */
#ifndef P2_SCENE_MEMO_H
#define P2_SCENE_MEMO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct p2_memo {
    struct p2_memo_slot *slots;
    size_t count, capacity;
} p2_memo;

/* Adds the key, or replaces its value. Returns false when memory runs out. */
bool p2_memo_set(p2_memo *memo, uint64_t key, size_t value);
bool p2_memo_has(const p2_memo *memo, uint64_t key);
/* Leaves `value` alone if the key is absent. */
bool p2_memo_find(const p2_memo *memo, uint64_t key, size_t *value);
void p2_memo_free(p2_memo *memo);

#endif
