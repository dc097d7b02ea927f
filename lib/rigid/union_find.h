/* Disjoint sets, as a union-find forest with path halving. A set's root is its lowest node, so it
 * does not depend on the order in which sets were united. */
#ifndef P2_RIGID_UNION_FIND_H
#define P2_RIGID_UNION_FIND_H

#include <stddef.h>
#include <stdint.h>

/* Each node's parent, which may be a field of a larger record. A root is its own parent. */
typedef struct p2_forest {
    int32_t *first_parent;
    size_t stride; /* in bytes */
} p2_forest;

static inline p2_forest p2_forest_of(int32_t *parents) {
    return (p2_forest){parents, sizeof *parents};
}

#define P2_FOREST_IN(records, field) ((p2_forest){&(records)->field, sizeof *(records)})

static inline int32_t *p2_forest_parent(p2_forest forest, int32_t node) {
    return (void *)((char *)forest.first_parent + (size_t)node * forest.stride);
}

static inline int32_t p2_forest_root(p2_forest forest, int32_t node) {
    while (*p2_forest_parent(forest, node) != node) {
        int32_t *parent = p2_forest_parent(forest, node);
        node = *parent = *p2_forest_parent(forest, *parent);
    }
    return node;
}

static inline void p2_forest_unite(p2_forest forest, int32_t a, int32_t b) {
    a = p2_forest_root(forest, a);
    b = p2_forest_root(forest, b);
    *p2_forest_parent(forest, a > b ? a : b) = a > b ? b : a;
}

#endif
