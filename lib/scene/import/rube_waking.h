/* Box2D 2.3 wakes two bodies as soon as the boxes of their fixtures overlap. So a body that a file
 * saves asleep, near another, is awake from the first step. */
#ifndef P2_SCENE_IMPORT_RUBE_WAKING_H
#define P2_SCENE_IMPORT_RUBE_WAKING_H

#include "geometry/shape.h"
#include "geometry/tree.h"
#include "scene/import/importer.h"

/* Zeroed, it is empty. */
typedef struct p2_rube_proxies {
    P2_ARRAY(struct p2_rube_proxy) list;
    p2_tree tree;
} p2_rube_proxies;

void p2_rube_add_proxies(p2_importer *importer, p2_rube_proxies *proxies, size_t body,
                         const p2_node *fixture, const p2_shape *shape);
/* Frees the proxies, and returns whether each body is woken; or NULL after an error. */
const bool *p2_rube_find_woken(p2_importer *importer, p2_rube_proxies *proxies);

#endif
