#include "scene/evaluation/fans.h"

#include "base/maths.h"
#include "scene/evaluation/closures.h"
#include "scene/evaluation/routine_compiler.h"
#include "scene/evaluation/typed_values.h"

typedef struct p2_probe_fan {
    p2_fan rays;
    p2_tracked_name *body; /* or NULL */
    uint64_t version;      /* of the state that the probes' values are for */
} p2_probe_fan;

typedef struct fixed_ray {
    p2_point ends[2];
    uint64_t mask;
    p2_tracked_name *body;
} fixed_ray;

static bool is_fixed(const p2_value *value) {
    if (value->kind == P2_VALUE_LIST) {
        return value->count == 2 && is_fixed(&value->items[0]) && is_fixed(&value->items[1]);
    }
    return value->kind == P2_VALUE_WORD || (value->marks & P2_IS_CHECKED);
}

static bool read_fixed_ray(p2_evaluator *self, const p2_closure *closure, fixed_ray *found) {
    const p2_value *entry = closure->code.entry;
    const p2_value *ray = p2_value_get(entry, P2_KEY_RAY);
    const p2_value *mask = p2_value_get(entry, P2_KEY_MASK);
    const p2_value *body = p2_value_get(entry, P2_KEY_BODY);
    if (!ray || !is_fixed(ray) || (mask && !is_fixed(mask)) || closure->code.subject ||
        closure->roles || p2_value_get(entry, P2_KEY_GROUP) || p2_has_late_lets(closure)) {
        return false;
    }
    p2_enter_closure(self, closure);
    for (size_t i = 0; i < 2; i++) {
        p2_point end = p2_read_point(self, &ray->items[i], (p2_point){0});
        found->ends[i] = body ? end : p2_place_point(&closure->inclusion->world, end);
    }
    found->mask = p2_read_bits(self, mask, UINT64_MAX);
    found->body = body ? p2_track_name(self, body, P2_USE_BODY) : NULL;
    return !body || (found->body && found->body->meaning.reference.symbol != P2_NONE);
}

static int32_t symbol_of(const p2_tracked_name *body) {
    return body ? body->meaning.reference.symbol : P2_NONE;
}

static bool fits(const p2_probe_fan *fan, const fixed_ray *ray) {
    return fan && fan->rays.count < P2_MOST_RAYS && fan->rays.filter.mask == ray->mask &&
           symbol_of(fan->body) == symbol_of(ray->body);
}

static p2_probe_fan *start_fan(p2_evaluator *self, const fixed_ray *ray) {
    const p2_probe_fan fan = {{.filter = {ray->mask, P2_NONE, P2_NONE}}, ray->body, P2_NO_VERSION};
    return p2_keep_compiled(self, &fan, 1, sizeof fan);
}

static void add_ray(p2_fan *fan, const p2_point ends[2]) {
    p2_vec2 from = p2_round_point(ends[0]);
    p2_vec2 to = p2_round_point(ends[1]);
    fan->ends[fan->count][0] = ends[0];
    fan->ends[fan->count][1] = ends[1];
    fan->lengths[fan->count] = p2_hypot((double)to.x - from.x, (double)to.y - from.y);
    p2_rays_set_from(&fan->rounded, fan->count++, from, to);
}

void p2_find_fans(p2_evaluator *self) {
    p2_probe_fan *fan = NULL;
    self->report.muted++;
    for (size_t i = 0; i < self->instance->probes.count; i++) {
        p2_closure *closure = self->instance->probes.items[i].closure;
        fixed_ray ray;
        if (!read_fixed_ray(self, closure, &ray)) {
            fan = NULL;
        } else if (!fits(fan, &ray)) {
            fan = closure->code.fan = start_fan(self, &ray);
        }
        if (fan) {
            add_ray(&fan->rays, ray.ends);
            closure->code.is_timeless = true;
        }
    }
    self->report.muted--;
}

size_t p2_measure_fan(p2_evaluator *self, p2_probe *first) {
    p2_probe_fan *fan = first->closure->code.fan;
    if (fan->version == *self->versions.state) {
        return fan->rays.count;
    }
    fan->rays.filter.body = fan->body ? p2_find_tracked(self, fan->body) : P2_NONE;
    double distances[P2_MOST_RAYS];
    if ((fan->body && fan->rays.filter.body == P2_NONE) ||
        !self->host->cast_fan(self->world, &fan->rays, distances)) {
        return 0;
    }
    for (size_t i = 0; i < fan->rays.count; i++) {
        first[i].value = distances[i];
    }
    self->probe_changes++;
    fan->version = *self->versions.state;
    return fan->rays.count;
}
