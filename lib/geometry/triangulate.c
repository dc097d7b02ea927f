/* Hertel and Mehlhorn's sweep. Each stretch of the scan line inside the outline has a front: the
 * vertices behind it that still lack triangles, linked from its lower edge up to its upper edge. */
#include "geometry/triangulate.h"

#include <assert.h>

#include "geometry/predicates.h"
#include "geometry/scan.h"

enum {
    DOWN,
    UP,
    NO_LINK = -1
};

typedef struct front_link {
    int32_t vertex;
    int32_t neighbors[2];
} front_link;

typedef struct front {
    int32_t ends[2];
    int32_t newest;
} front;

typedef struct triangulation {
    const p2_vec2 *points;
    front *fronts; /* by the stretch's lower edge */
    front_link *links;
    int32_t link_count;
    p2_int_array *corners;
} triangulation;

static int32_t add_link(triangulation *work, int32_t vertex) {
    work->links[work->link_count] = (front_link){vertex, {NO_LINK, NO_LINK}};
    return work->link_count++;
}

/* Makes `outer` the neighbour of `inner` in the direction `end`. */
static void attach(triangulation *work, int32_t inner, int end, int32_t outer) {
    if (inner != NO_LINK) {
        work->links[inner].neighbors[end] = outer;
    }
    if (outer != NO_LINK) {
        work->links[outer].neighbors[1 - end] = inner;
    }
}

/* Puts a vertex at one end of a front, and cuts off every triangle that it can see from there. */
static front extend(triangulation *work, front stretch, int end, int32_t vertex) {
    int32_t near = stretch.ends[end];
    for (int32_t far = work->links[near].neighbors[1 - end]; far != NO_LINK;
         far = work->links[near].neighbors[1 - end]) {
        int32_t upper = work->links[end == UP ? near : far].vertex;
        int32_t lower = work->links[end == UP ? far : near].vertex;
        if (p2_turn(work->points[vertex], work->points[upper], work->points[lower]) <= 0) {
            break;
        }
        int32_t *corners = work->corners->items + work->corners->count;
        corners[0] = vertex;
        corners[1] = upper;
        corners[2] = lower;
        work->corners->count += 3;
        near = far;
    }
    stretch.newest = add_link(work, vertex);
    stretch.ends[end] = stretch.newest;
    attach(work, near, end, stretch.newest);
    return stretch;
}

/* A split vertex divides a front at its newest vertex, which both halves keep. */
static void split_front(triangulation *work, const p2_scan_stop *stop) {
    front lower = work->fronts[stop->edge_below];
    int32_t copy = add_link(work, work->links[lower.newest].vertex);
    front upper = {{copy, lower.ends[UP] == lower.newest ? copy : lower.ends[UP]}, copy};
    attach(work, copy, UP, work->links[lower.newest].neighbors[UP]);
    lower.ends[UP] = lower.newest;
    work->fronts[stop->edge_below] = extend(work, lower, UP, stop->vertex);
    work->fronts[stop->vertex] = extend(work, upper, DOWN, stop->vertex);
}

static void join_fronts(triangulation *work, const p2_scan_stop *stop) {
    front lower = extend(work, work->fronts[stop->edge_below], UP, stop->vertex);
    front upper = extend(work, work->fronts[stop->previous], DOWN, stop->vertex);
    attach(work, lower.newest, UP, work->links[upper.newest].neighbors[UP]);
    lower.ends[UP] = upper.ends[UP];
    work->fronts[stop->edge_below] = lower;
}

static void visit_vertex(triangulation *work, const p2_scan_stop *stop, bool convex) {
    front *fronts = work->fronts;
    if (stop->previous_seen && (!stop->next_seen || convex)) {
        fronts[stop->vertex] = extend(work, fronts[stop->previous], DOWN, stop->vertex);
    } else if (stop->previous_seen) {
        join_fronts(work, stop);
    } else if (stop->next_seen) {
        fronts[stop->edge_below] = extend(work, fronts[stop->edge_below], UP, stop->vertex);
    } else if (convex) {
        int32_t link = add_link(work, stop->vertex);
        fronts[stop->vertex] = (front){{link, link}, link};
    } else {
        split_front(work, stop);
    }
}

bool p2_triangulate(const p2_vec2 *points, int32_t count, p2_int_array *corners) {
    assert(count >= 3);
    triangulation work = {.points = points,
                          .fronts = calloc((size_t)count, sizeof(front)),
                          .links = calloc(3 * (size_t)count, sizeof(front_link)),
                          .corners = corners};
    p2_scan scan;
    bool ready = p2_scan_begin(&scan, points, count) && work.fronts && work.links &&
                 p2_array_reserve(corners, corners->count + 3 * (size_t)count);
    for (p2_scan_stop stop; ready && p2_scan_next(&scan, &stop);) {
        p2_vec2 next = points[(stop.vertex + 1) % count];
        visit_vertex(&work, &stop, p2_turn(points[stop.previous], points[stop.vertex], next) > 0);
    }
    p2_scan_free(&scan);
    free(work.fronts);
    free(work.links);
    return ready;
}
