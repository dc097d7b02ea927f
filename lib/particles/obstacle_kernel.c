/* Finds the particles near each obstacle: by rows for the chunk, by cells for each strip of it, and
 * then by exact distance. */
#include "particles/cells.h"
#include "particles/diagonals.h"
#include "particles/passes.h"
#include "particles/surroundings.h"

enum {
    STRIP = P2_BLOCK_LANES,
    STRIPS = P2_CHUNK_SIZE / STRIP
};

typedef struct strip_boxes {
    int32_t low_row[STRIPS], high_row[STRIPS], low_column[STRIPS], high_column[STRIPS];
    int32_t count;
} strip_boxes;

static void bound_strips(const p2_derived *cells, const p2_chunk *chunk, strip_boxes *boxes) {
    boxes->count = (chunk->end - chunk->begin + STRIP - 1) / STRIP;
    for (int32_t i = 0; i < boxes->count; i++) {
        int32_t first = chunk->begin + i * STRIP;
        int32_t last = p2_lesser(first + STRIP, chunk->end) - 1;
        boxes->low_row[i] = cells->row[first];
        boxes->high_row[i] = cells->row[last];
        bool one_row = cells->row[first] == cells->row[last];
        boxes->low_column[i] = one_row ? cells->column[first] : 0;
        boxes->high_column[i] = one_row ? cells->column[last] : INT32_MAX;
    }
    for (int32_t i = boxes->count; i % P2_LANES != 0; i++) {
        boxes->low_row[i] = boxes->low_column[i] = INT32_MAX;
        boxes->high_row[i] = boxes->high_column[i] = 0;
    }
}

typedef struct lane_gaps {
    p2_floats distance;
    p2_vectors normal;
    p2_floats front; /* how far in front of the last edge */
} lane_gaps;

/* p2_convex_point_gap for many points. Each is measured along and across an edge, so that the
 * normal of a long face stays exact. */
P2_INLINE lane_gaps measure_gaps(const p2_convex *convex, p2_vectors point) {
    int32_t edges = convex->count > 2 ? convex->count : 1;
    p2_floats nearest = p2_splat(INFINITY);
    p2_floats across = {0};
    p2_vectors offset = {{0}, {0}}; /* from the nearest point, across and along its edge */
    p2_vectors face = offset;       /* that edge's normal */
    p2_ints inside = p2_splat_int(convex->count > 2 ? -1 : 0);
    for (int32_t i = 0; i < edges; i++) {
        p2_vec2 start = convex->vertices[i];
        p2_vec2 normal = convex->normals[i];
        p2_vec2 end = p2_convex_edge_end(convex, i);
        p2_vectors relative = {point.x - start.x, point.y - start.y};
        p2_floats along = relative.y * normal.x - relative.x * normal.y;
        p2_floats beyond = along - p2_lanes_clamp(along, p2_splat(0),
                                                  p2_splat(p2_cross(normal, p2_sub(end, start))));
        across = relative.x * normal.x + relative.y * normal.y;
        p2_floats squared = across * across + beyond * beyond;
        p2_ints nearer = squared < nearest;
        nearest = p2_lanes_min(squared, nearest);
        offset =
            (p2_vectors){p2_select(nearer, across, offset.x), p2_select(nearer, beyond, offset.y)};
        face = (p2_vectors){p2_select(nearer, p2_splat(normal.x), face.x),
                            p2_select(nearer, p2_splat(normal.y), face.y)};
        inside &= across <= 0;
    }
    p2_floats distance = p2_lanes_sqrt(nearest);
    p2_ints on_face = inside | (distance == 0);
    offset = (p2_vectors){p2_select(on_face, p2_splat(1), offset.x / distance),
                          p2_keep(~on_face, offset.y / distance)};
    return (lane_gaps){
        p2_negate_where(inside, distance) - convex->radius,
        {offset.x * face.x - offset.y * face.y, offset.x * face.y + offset.y * face.x},
        across};
}

/* One obstacle's visit to one chunk. */
typedef struct visit {
    const p2_substep *step;
    p2_chunk *chunk;
    const p2_obstacle *obstacle;
    const p2_stand_in *stand_in;
    int32_t number, reaction;
    float reach;
} visit;

P2_INLINE void list_contacts(const visit *here, int32_t first) {
    const p2_columns *now = &here->step->system->now;
    const p2_group *groups = here->step->particles->groups.items;
    const p2_transform frame = here->stand_in->from;
    p2_chunk *chunk = here->chunk;
    lane_gaps gaps = measure_gaps(
        here->obstacle->convex, p2_vectors_to_local(frame, p2_load_vectors(now->x, now->y, first)));
    p2_ints near = (gaps.distance < here->reach) & (p2_lane_numbers() < chunk->end - first);
    p2_cell_box box = here->step->system->surroundings.boxes.items[here->number];
    p2_ints row = p2_load_ints(here->step->system->derived.row + first);
    near &= (row >= box.low_row) & (row <= box.high_row);
    if (here->obstacle->one_sided) {
        near &= gaps.front >= 0;
    }
    for (unsigned lanes = p2_mask_bits(near); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        if (p2_filters_collide(groups[now->group[first + lane]].filter, here->obstacle->filter)) {
            chunk->contacts.items[chunk->contacts.count++] = (p2_body_contact){
                .particle = first + lane,
                .obstacle = here->number,
                .reaction = here->reaction,
                .distance = gaps.distance[lane],
                .normal =
                    p2_rotate(frame.rotation, (p2_vec2){gaps.normal.x[lane], gaps.normal.y[lane]})};
        }
    }
}

P2_INLINE uint64_t strips_in_box(const strip_boxes *strips, p2_cell_box box) {
    uint64_t bits = 0;
    for (int32_t i = 0; i < strips->count; i += P2_LANES) {
        p2_ints apart = (p2_load_ints(strips->low_row + i) > box.high_row) |
                        (p2_load_ints(strips->high_row + i) < box.low_row) |
                        (p2_load_ints(strips->low_column + i) > box.high_column) |
                        (p2_load_ints(strips->high_column + i) < box.low_column);
        bits |= (uint64_t)p2_mask_bits(~apart) << i;
    }
    return bits;
}

static bool visit_obstacle(const p2_substep *step, p2_chunk *chunk, const strip_boxes *strips,
                           int32_t number) {
    const p2_surroundings *around = &step->system->surroundings;
    uint64_t near = strips_in_box(strips, around->boxes.items[number]);
    if (!near) {
        return true;
    }
    const p2_obstacle *obstacle = &around->obstacles.items[number];
    const p2_stand_in *stand_in = &around->stand_ins.items[obstacle->stand_in];
    visit here = {step,
                  chunk,
                  obstacle,
                  stand_in,
                  number,
                  p2_stand_in_is_dynamic(stand_in) ? (int32_t)chunk->reactions.count : P2_NONE,
                  p2_obstacle_reach(step, obstacle) + obstacle->travel};
    size_t before = chunk->contacts.count;
    for (; near; near &= near - 1) {
        if (!p2_array_reserve(&chunk->contacts, chunk->contacts.count + STRIP)) {
            return false;
        }
        for (int32_t lane = 0; lane < STRIP; lane += P2_LANES) {
            list_contacts(&here, chunk->begin + __builtin_ctzll(near) * STRIP + lane);
        }
    }
    return here.reaction == P2_NONE || chunk->contacts.count == before ||
           p2_array_push(&chunk->reactions, (p2_reaction){.stand_in = obstacle->stand_in});
}

/* Links each particle's contacts, nearest first. */
static bool link_contacts(p2_chunk *chunk) {
    p2_body_contact *contacts = chunk->contacts.items;
    int32_t entry_of[P2_CHUNK_SIZE]; /* in `nearest`, counting from 1 */
    memset(entry_of, 0, sizeof entry_of);
    if (!p2_array_reserve(&chunk->nearest, P2_CHUNK_SIZE)) {
        return false;
    }
    for (int32_t i = 0; i < (int32_t)chunk->contacts.count; i++) {
        int32_t *entry = &entry_of[contacts[i].particle - chunk->begin];
        if (*entry == 0) {
            chunk->nearest.items[chunk->nearest.count++] = P2_NONE;
            *entry = (int32_t)chunk->nearest.count;
        }
        int32_t *link = &chunk->nearest.items[*entry - 1];
        while (*link != P2_NONE && contacts[*link].distance <= contacts[i].distance) {
            link = &contacts[*link].next;
        }
        contacts[i].next = *link;
        *link = i;
    }
    return true;
}

static void find_contacts(const p2_substep *step, p2_chunk *chunk) {
    const p2_surroundings *around = &step->system->surroundings;
    const p2_derived *cells = &step->system->derived;
    strip_boxes strips;
    strips.count = 0;
    chunk->contacts.count = chunk->nearest.count = 0;
    chunk->reactions.count = chunk->impacts.count = 0;
    for (size_t i = 0; i < around->obstacles.count; i += P2_LANES) {
        p2_ints apart = (p2_load_ints(around->low_rows.items + i) > cells->row[chunk->end - 1]) |
                        (p2_load_ints(around->high_rows.items + i) < cells->row[chunk->begin]);
        for (unsigned lanes = p2_mask_bits(~apart); lanes; lanes &= lanes - 1) {
            if (strips.count == 0) {
                bound_strips(cells, chunk, &strips);
            }
            if (!visit_obstacle(step, chunk, &strips, (int32_t)i + __builtin_ctz(lanes))) {
                chunk->fault = P2_CHUNK_NO_MEMORY;
                return;
            }
        }
    }
    if (chunk->contacts.count > 0 && !link_contacts(chunk)) {
        chunk->fault = P2_CHUNK_NO_MEMORY;
    }
}

const p2_obstacle_kernels P2_LANES_NAME(p2_particle_obstacles) = {find_contacts};
