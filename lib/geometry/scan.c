#include "geometry/scan.h"

#include "base/hash.h"
#include "geometry/offset.h"
#include "geometry/predicates.h"

#include <stdlib.h>

typedef struct p2_scan_visit {
    p2_vec2 point;
    int32_t vertex;
} visit;

enum {
    BELOW,
    ABOVE
};

/* The cut edges form a treap: a search tree that a hash of their numbers keeps balanced. */
typedef struct p2_scan_node {
    int32_t children[2];
} node;

static int32_t after(const p2_scan *scan, int32_t vertex) {
    return vertex + 1 < scan->count ? vertex + 1 : 0;
}

/* 1 if the point is above the edge, -1 if below, 0 if on it. */
static int side_of_edge(const p2_scan *scan, int32_t edge, p2_vec2 point) {
    p2_vec2 from = scan->points[edge];
    p2_vec2 to = scan->points[after(scan, edge)];
    return p2_point_precedes(from, to) ? p2_turn(from, to, point) : p2_turn(to, from, point);
}

/* Takes out of the tree, and returns, the edges on which the point has at least `least_side`. */
static int32_t split_off_lower(p2_scan *scan, int32_t *tree, p2_vec2 point, int least_side) {
    int32_t lower = P2_NO_EDGE;
    int32_t *lower_end = &lower;
    int32_t *upper_end = tree;
    for (int32_t edge = *tree; edge != P2_NO_EDGE;) {
        bool is_lower = side_of_edge(scan, edge, point) >= least_side;
        int32_t **end = is_lower ? &lower_end : &upper_end;
        **end = edge;
        *end = &scan->nodes[edge].children[is_lower ? ABOVE : BELOW];
        edge = **end;
    }
    *lower_end = P2_NO_EDGE;
    *upper_end = P2_NO_EDGE;
    return lower;
}

static int32_t join(p2_scan *scan, int32_t lower, int32_t upper) {
    int32_t root = P2_NO_EDGE;
    int32_t *end = &root;
    while (lower != P2_NO_EDGE && upper != P2_NO_EDGE) {
        if (p2_hash_scramble((uint64_t)lower) > p2_hash_scramble((uint64_t)upper)) {
            *end = lower;
            end = &scan->nodes[lower].children[ABOVE];
            lower = *end;
        } else {
            *end = upper;
            end = &scan->nodes[upper].children[BELOW];
            upper = *end;
        }
    }
    *end = lower != P2_NO_EDGE ? lower : upper;
    return root;
}

static int32_t outermost(const p2_scan *scan, int32_t tree, int direction) {
    while (tree != P2_NO_EDGE && scan->nodes[tree].children[direction] != P2_NO_EDGE) {
        tree = scan->nodes[tree].children[direction];
    }
    return tree;
}

static void mark_tangle(p2_scan *scan, p2_vec2 point) {
    if (!scan->tangled) {
        scan->tangled = true;
        scan->tangle = point;
    }
}

/* Edges that only touch are found when the scan stops at the vertex where they do. */
static void check_crossing(p2_scan *scan, int32_t first, int32_t second) {
    if (first == P2_NO_EDGE || second == P2_NO_EDGE) {
        return;
    }
    p2_vec2 a = scan->points[first];
    p2_vec2 b = scan->points[after(scan, first)];
    p2_vec2 c = scan->points[second];
    p2_vec2 d = scan->points[after(scan, second)];
    if (p2_turn(a, b, c) * p2_turn(a, b, d) < 0 && p2_turn(c, d, a) * p2_turn(c, d, b) < 0) {
        p2_offset along = p2_offset_between(a, b);
        p2_offset across = p2_offset_between(c, d);
        double rate = p2_offset_cross(along, across);
        double fraction = rate != 0 ? p2_offset_cross(p2_offset_between(a, c), across) / rate : 0;
        mark_tangle(scan, p2_add_scaled(a, (float)fraction, p2_sub(b, a)));
    }
}

/* Whether the edges that pass through the stop are only its own. */
static bool only_own_edges(const p2_scan *scan, int32_t through, const p2_scan_stop *stop) {
    int32_t ends[] = {outermost(scan, through, BELOW), outermost(scan, through, ABOVE)};
    for (int i = 0; i < 2 && through != P2_NO_EDGE; i++) {
        int32_t child = scan->nodes[through].children[i];
        bool own = ends[i] == stop->vertex || ends[i] == stop->previous;
        bool lone = child == P2_NO_EDGE || (child == ends[i] && ends[1 - i] == through &&
                                            scan->nodes[child].children[1 - i] == P2_NO_EDGE);
        if (!own || !lone) {
            return false;
        }
    }
    return true;
}

/* Lists the edges that begin at the stop, from the bottom up, and returns their number. */
static int list_new_edges(p2_scan *scan, const p2_scan_stop *stop, int32_t edges[2]) {
    if (stop->previous_seen || stop->next_seen) {
        edges[0] = stop->previous_seen ? stop->vertex : stop->previous;
        return stop->previous_seen && stop->next_seen ? 0 : 1;
    }
    int side = side_of_edge(scan, stop->vertex, scan->points[stop->previous]);
    if (side == 0) {
        mark_tangle(scan, scan->points[stop->vertex]);
    }
    edges[0] = side > 0 ? stop->vertex : stop->previous;
    edges[1] = side > 0 ? stop->previous : stop->vertex;
    return 2;
}

static void pass_vertex(p2_scan *scan, p2_scan_stop *stop) {
    p2_vec2 point = scan->points[stop->vertex];
    int32_t upper = scan->root;
    int32_t lower = split_off_lower(scan, &upper, point, 1);
    if (!only_own_edges(scan, split_off_lower(scan, &upper, point, 0), stop)) {
        mark_tangle(scan, point);
    }
    stop->edge_below = outermost(scan, lower, ABOVE);
    int32_t neighbor = stop->edge_below;
    int32_t edges[2];
    int count = list_new_edges(scan, stop, edges);
    for (int i = 0; i < count; i++) {
        check_crossing(scan, neighbor, edges[i]);
        neighbor = edges[i];
        scan->nodes[neighbor] = (node){{P2_NO_EDGE, P2_NO_EDGE}};
        lower = join(scan, lower, neighbor);
    }
    check_crossing(scan, neighbor, outermost(scan, upper, BELOW));
    scan->root = join(scan, lower, upper);
}

static int compare_visits(const void *first, const void *second) {
    p2_vec2 a = ((const visit *)first)->point;
    p2_vec2 b = ((const visit *)second)->point;
    return (int)p2_point_precedes(b, a) - (int)p2_point_precedes(a, b);
}

bool p2_scan_begin(p2_scan *scan, const p2_vec2 *points, int32_t count) {
    *scan = (p2_scan){.points = points,
                      .count = count,
                      .visits = calloc((size_t)count, sizeof(visit)),
                      .nodes = calloc((size_t)count, sizeof(node)),
                      .root = P2_NO_EDGE};
    if (!scan->visits || !scan->nodes) {
        return false;
    }
    for (int32_t i = 0; i < count; i++) {
        scan->visits[i] = (visit){points[i], i};
    }
    qsort(scan->visits, (size_t)count, sizeof(visit), compare_visits);
    for (int32_t i = 1; i < count; i++) {
        if (p2_same_point(scan->visits[i - 1].point, scan->visits[i].point)) {
            mark_tangle(scan, scan->visits[i].point);
        }
    }
    return true;
}

bool p2_scan_next(p2_scan *scan, p2_scan_stop *stop) {
    if (scan->tangled || scan->visited == scan->count) {
        return false;
    }
    visit here = scan->visits[scan->visited++];
    stop->vertex = here.vertex;
    stop->previous = (here.vertex > 0 ? here.vertex : scan->count) - 1;
    stop->previous_seen = p2_point_precedes(scan->points[stop->previous], here.point);
    stop->next_seen = p2_point_precedes(scan->points[after(scan, here.vertex)], here.point);
    pass_vertex(scan, stop);
    return !scan->tangled;
}

void p2_scan_free(p2_scan *scan) {
    free(scan->visits);
    free(scan->nodes);
}
