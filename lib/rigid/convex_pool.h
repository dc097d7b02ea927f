/* Parts of one shape mostly come together, and share one copy of it. A zeroed pool is empty. */
#ifndef P2_RIGID_CONVEX_POOL_H
#define P2_RIGID_CONVEX_POOL_H

#include "geometry/shape.h"

enum {
    P2_RECENT_CONVEXES = 64
};

typedef struct p2_convex_pool {
    const p2_convex *recent[P2_RECENT_CONVEXES]; /* by hash */
} p2_convex_pool;

/* An equal convex, valid until it is released. NULL without memory. */
const p2_convex *p2_convex_share(p2_convex_pool *pool, const p2_convex *convex);
/* NULL is valid. */
void p2_convex_release(const p2_convex *shared);
void p2_convex_pool_free(p2_convex_pool *pool);

#endif
