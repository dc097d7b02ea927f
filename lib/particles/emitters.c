#include "particles/emitters.h"

#include "base/hash.h"
#include "base/search.h"
#include "geometry/convex.h"
#include "particles/fill.h"
#include "particles/groups.h"
#include "particles/readouts.h"

enum {
    /* A patch fills at least half of its box, so this many draws all but never miss. */
    MAX_DRAWS = 64,
    /* How often a particle that lands in a fixture is placed anew. */
    MAX_PLACINGS = 32
};

/* The width of a continuum's random displacements, in spacings. */
static const float JITTER = 0.1F;
/* The steps of low-discrepancy sequences: 1 / the golden ratio along a line, and over an area
 * 1 / the plastic number and its square (Roberts's R2). */
static const double LINE_STEP = 0.6180339887498949;
static const double AREA_STEPS[] = {0.7548776662466927, 0.5698402909980532};
/* Keeps rounding from putting off a particle that is due exactly at the end of a step. */
static const double DUE_SLACK = 1e-9;

/* ---- Patches ---- */

static bool is_solid(const p2_convex *part) {
    return part->count > 2 || part->radius > 0;
}

/* The box lies along the longest edge, which makes it tight. */
static p2_patch make_patch(const p2_convex *part) {
    p2_vec2 across = part->normals[0];
    float longest = 0;
    for (int32_t i = 0; i < part->count; i++) {
        float length = p2_length(p2_sub(p2_convex_edge_end(part, i), part->vertices[i]));
        if (length > longest) {
            longest = length;
            across = part->normals[i];
        }
    }
    if (!is_solid(part)) {
        p2_vec2 start = part->vertices[0];
        return (p2_patch){*part, start, p2_sub(part->vertices[part->count - 1], start), {0, 0}};
    }
    p2_vec2 along = p2_left(across);
    float back = p2_convex_support(part, p2_negate(along));
    float behind = p2_convex_support(part, p2_negate(across));
    return (p2_patch){*part, p2_add_scaled(p2_scale(-back, along), -behind, across),
                      p2_scale(back + p2_convex_support(part, along), along),
                      p2_scale(behind + p2_convex_support(part, across), across)};
}

/* An area, a length or a count: one emitter's patches are all of a kind. */
static double patch_size(const p2_patch *patch) {
    if (is_solid(&patch->part)) {
        return (double)p2_length(patch->along) * p2_length(patch->across);
    }
    return patch->part.count == 2 ? p2_length(patch->along) : 1;
}

static bool add_patch(p2_emitter *emitter, const p2_convex *part) {
    p2_patch patch = make_patch(part);
    size_t count = emitter->running_sizes.count;
    double before = count > 0 ? emitter->running_sizes.items[count - 1] : 0;
    return p2_array_push(&emitter->patches, patch) &&
           p2_array_push(&emitter->running_sizes, before + patch_size(&patch));
}

static bool add_patches(p2_emitter *emitter, const p2_group_def *def) {
    p2_convex_array parts = {0};
    bool ok =
        def->point_count > 0 || def->shape.vertex_count == 0 || p2_shape_split(&def->shape, &parts);
    for (size_t i = 0; ok && i < parts.count; i++) {
        ok = add_patch(emitter, &parts.items[i]);
    }
    for (size_t i = 0; ok && i < def->point_count; i++) {
        p2_convex point = p2_convex_make(&def->points[i], 1, 0);
        ok = add_patch(emitter, &point);
    }
    p2_array_free(&parts);
    return ok;
}

int32_t p2_emitter_create(p2_particles *particles, int32_t system, const p2_emitter_def *def,
                          uint64_t draw_key, p2_error *error) {
    p2_emitter emitter = {.group = p2_group_open(particles, system, &def->group, error),
                          .rate = def->rate,
                          .from = def->from,
                          .until = def->until,
                          .draw_key = draw_key,
                          .placement = p2_group_placement(&def->group)};
    if (emitter.group == P2_NONE) {
        return P2_NONE;
    }
    if (!add_patches(&emitter, &def->group) || !p2_array_push(&particles->emitters, emitter)) {
        p2_emitter_free(&emitter);
        p2_fail_memory(error);
        return P2_NONE;
    }
    particles->groups.items[emitter.group].emitted = true;
    return emitter.group;
}

void p2_emitter_free(p2_emitter *emitter) {
    p2_array_free(&emitter->patches);
    p2_array_free(&emitter->running_sizes);
}

void p2_emitters_remove(p2_particles *particles, int32_t group) {
    size_t kept = 0;
    for (size_t i = 0; i < particles->emitters.count; i++) {
        p2_emitter *emitter = &particles->emitters.items[i];
        if (emitter->group == group) {
            p2_emitter_free(emitter);
        } else {
            particles->emitters.items[kept++] = *emitter;
        }
    }
    particles->emitters.count = kept;
}

/* ---- Drawing ---- */

static bool is_at_most(const void *size, const void *wanted) {
    return *(const double *)size <= *(const double *)wanted;
}

/* Inverse transform sampling: a patch is picked in proportion to its size. */
static const p2_patch *pick_patch(const p2_emitter *emitter, double unit) {
    const double *sizes = emitter->running_sizes.items;
    size_t last = emitter->patches.count - 1;
    double wanted = unit * sizes[last];
    return &emitter->patches.items[p2_lower_bound(sizes, last, sizeof *sizes, &wanted, is_at_most)];
}

static double next_unit(uint64_t *key) {
    *key = p2_hash_add(*key, 1);
    return p2_hash_to_unit(*key);
}

/* Rejection sampling in the box of a patch. */
static p2_vec2 draw_point(const p2_emitter *emitter, uint64_t *key) {
    for (int i = 0; i < MAX_DRAWS; i++) {
        const p2_patch *patch = pick_patch(emitter, next_unit(key));
        p2_vec2 point = p2_add_scaled(patch->corner, (float)next_unit(key), patch->along);
        point = p2_add_scaled(point, (float)next_unit(key), patch->across);
        if (!is_solid(&patch->part) || p2_convex_point_gap(&patch->part, point).distance <= 0) {
            return point;
        }
    }
    return emitter->patches.items[0].part.vertices[0];
}

static double fraction(double value) {
    return value - floor(value);
}

/* Random points would overlap, which a continuum takes for compression, so its points come from a
 * low-discrepancy sequence. Each is moved a little, so that none coincide. Returns false if the
 * point misses its patch. */
static bool sequence_point(const p2_emitter *emitter, double number, float spacing, uint64_t *key,
                           p2_vec2 *point) {
    const double *sizes = emitter->running_sizes.items;
    bool solid = is_solid(&emitter->patches.items[0].part);
    double unit = fraction(number * (solid ? AREA_STEPS[0] : LINE_STEP));
    const p2_patch *patch = pick_patch(emitter, unit);
    double past = sizes[patch - emitter->patches.items] - unit * sizes[emitter->patches.count - 1];
    *point = p2_add_scaled(patch->corner, (float)(1 - past / patch_size(patch)), patch->along);
    *point = p2_add_scaled(*point, (float)fraction(number * AREA_STEPS[1]), patch->across);
    bool hit = !solid || p2_convex_point_gap(&patch->part, *point).distance <= 0;
    point->x += JITTER * spacing * (float)(next_unit(key) - 0.5);
    point->y += JITTER * spacing * (float)(next_unit(key) - 0.5);
    return hit;
}

static p2_vec2 choose_point(const p2_particles *particles, p2_emitter *emitter, uint64_t *key) {
    float spacing =
        particles->systems.items[particles->groups.items[emitter->group].system].def.spacing;
    p2_vec2 point;
    for (int i = 0; i < MAX_DRAWS && spacing > 0; i++) {
        if (sequence_point(emitter, (double)++emitter->sequence_index, spacing, key, &point)) {
            return point;
        }
    }
    return draw_point(emitter, key);
}

/* Appends the point of the emitter's particle with this number, unless fixtures cover it. */
static bool place(p2_particles *particles, p2_emitter *emitter, int64_t number) {
    p2_point_array *points = &particles->new_points;
    size_t before = points->count;
    uint64_t key = p2_hash_add(
        p2_hash_add(p2_hash_add(0, particles->options.seed), emitter->draw_key), (uint64_t)number);
    for (int i = 0; i < MAX_PLACINGS && points->count == before; i++) {
        if (!p2_array_push(points, choose_point(particles, emitter, &key)) ||
            !p2_group_drop_buried(particles, emitter->group, &emitter->placement, before)) {
            return false;
        }
    }
    return true;
}

static bool emit(p2_particles *particles, p2_emitter *emitter, double share, p2_error *error) {
    double steps = (double)(particles->frame - emitter->from) + share;
    double due = floor(steps * emitter->rate * p2_world_settings(particles->world)->dt + DUE_SLACK);
    double fresh = due - (double)emitter->drawn;
    if (!(fresh <= (double)particles->options.limit)) {
        return p2_fail_particle_limit(error, fresh, particles->options.limit);
    }
    particles->new_points.count = 0;
    for (; emitter->drawn < (int64_t)due; emitter->drawn++) {
        if (!place(particles, emitter, emitter->drawn)) {
            return p2_fail_memory(error);
        }
    }
    if (particles->new_points.count == 0) {
        return true;
    }
    double begun = p2_begin_work(particles);
    bool ok = p2_group_populate(particles, emitter->group, &emitter->placement, NULL, error);
    p2_end_work(particles, begun);
    return ok;
}

bool p2_emitters_run(p2_particles *particles, bool interleaved, double share, p2_error *error) {
    const int64_t frame = particles->frame;
    for (size_t i = 0; i < particles->emitters.count; i++) {
        p2_emitter *emitter = &particles->emitters.items[i];
        int32_t system = particles->groups.items[emitter->group].system;
        if (particles->systems.items[system].model->interleaved == interleaved &&
            frame >= emitter->from && frame <= emitter->until && emitter->patches.count > 0 &&
            !emit(particles, emitter, share, error)) {
            particles->failed_system = system;
            return false;
        }
    }
    return true;
}
