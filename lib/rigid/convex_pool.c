#include "rigid/convex_pool.h"

#include "base/hash.h"

typedef struct counted {
    p2_convex convex;
    int32_t users;
} counted;

static uint64_t hash_of(const p2_convex *convex) {
    uint64_t hash = p2_float_bits(convex->radius);
    for (int32_t i = 0; i < convex->count; i++) {
        hash = p2_hash_add(hash, p2_float_pair_bits(convex->vertices[i].x, convex->vertices[i].y));
    }
    return hash;
}

/* To the bit: a zero's sign can reach a result. */
static bool are_equal(const p2_convex *a, const p2_convex *b) {
    size_t size = (size_t)a->count * sizeof(p2_vec2);
    return a->count == b->count && p2_float_bits(a->radius) == p2_float_bits(b->radius) &&
           memcmp(a->vertices, b->vertices, size) == 0 && memcmp(a->normals, b->normals, size) == 0;
}

const p2_convex *p2_convex_share(p2_convex_pool *pool, const p2_convex *convex) {
    const p2_convex **recent = &pool->recent[hash_of(convex) % P2_RECENT_CONVEXES];
    if (!*recent || !are_equal(*recent, convex)) {
        counted *fresh = malloc(sizeof *fresh);
        if (!fresh) {
            return NULL;
        }
        *fresh = (counted){*convex, 1};
        p2_convex_release(*recent);
        *recent = &fresh->convex;
    }
    ((counted *)*recent)->users++;
    return *recent;
}

void p2_convex_release(const p2_convex *shared) {
    counted *record = (counted *)shared;
    if (record && --record->users == 0) {
        free(record);
    }
}

void p2_convex_pool_free(p2_convex_pool *pool) {
    for (size_t i = 0; i < P2_RECENT_CONVEXES; i++) {
        p2_convex_release(pool->recent[i]);
    }
}
