#include "scene/evaluation/closures.h"

#include "base/hash.h"
#include "scene/evaluation/evaluate.h"
#include "scene/evaluation/inclusions.h"
#include "scene/evaluation/initial_objects.h"
#include "scene/evaluation/typed_values.h"

#include <assert.h>
#include <string.h>

static const p2_inclusion *keep_inclusion(const p2_inclusion *inclusion, p2_arena *arena) {
    if (inclusion->index != P2_NONE) {
        return inclusion;
    }
    p2_inclusion *copy = p2_arena_copy(arena, inclusion, 1, sizeof *inclusion);
    const p2_inclusion *parent = copy ? keep_inclusion(inclusion->parent, arena) : NULL;
    if (!parent) {
        return NULL;
    }
    const p2_inclusion *home = inclusion->home == inclusion ? NULL : parent;
    while (home && home->depth > inclusion->home->depth) {
        home = home->parent;
    }
    copy->parent = parent;
    copy->prefix = inclusion->prefix == inclusion->parent->prefix
                       ? parent->prefix
                       : p2_arena_string(arena, inclusion->prefix, strlen(inclusion->prefix));
    copy->params.values =
        p2_arena_copy(arena, inclusion->params.values, inclusion->params.visible, sizeof(double));
    p2_link_inclusion(copy, home);
    return copy->prefix && copy->params.values ? copy : NULL;
}

p2_closure_code p2_code_of(const p2_value *entry) {
    const p2_value *reduction = p2_value_get(entry, P2_KEY_EACH) ? p2_reduction_of(entry) : NULL;
    p2_closure_code code = {
        .entry = entry, .subject = reduction, .may_draw = true, .quiet_version = P2_NO_VERSION};
    for (size_t i = 0; entry->kind == P2_VALUE_MAPPING && i < entry->count; i++) {
        const p2_value *item = &entry->items[i];
        if (item->key == P2_KEY_LET) {
            code.lets = item;
        } else if (item->key == P2_KEY_DO) {
            code.actions = item;
        } else if (item->key == P2_KEY_WHEN || item->key == P2_KEY_THAT ||
                   item->key == P2_KEY_VALUE) {
            code.subject = item;
        }
    }
    return code;
}

static p2_closure *new_closure(const p2_value *entry, const p2_inclusion *inclusion,
                               p2_arena *arena) {
    const p2_value *loops = p2_value_get(entry, P2_KEY_REPEAT);
    const p2_value *lets = p2_value_get(entry, P2_KEY_LET);
    size_t loop_count = p2_binding_count(loops);
    size_t let_count = p2_binding_count(lets);
    size_t memory_size = p2_memory_size(p2_value_get(entry, P2_KEY_DO));
    p2_closure *closure = p2_arena_new(arena, p2_closure, 1);
    double *values = p2_arena_new(arena, double, loop_count + let_count + memory_size);
    inclusion = keep_inclusion(inclusion, arena);
    if (!closure || !values || !inclusion) {
        return NULL;
    }
    *closure = (p2_closure){.entry = entry,
                            .code = p2_code_of(entry),
                            .inclusion = inclusion,
                            .loops = {&inclusion->params, loops, values, loop_count, 0},
                            .lets = {&closure->loops, lets, values + loop_count, let_count, 0},
                            .memory = memory_size > 0 ? values + loop_count + let_count : NULL,
                            .value_count = loop_count + let_count + memory_size,
                            .roles = p2_value_get(entry, P2_KEY_EACH) ? 1U << P2_ROLE_EACH : 0};
    return closure;
}

static void capture(const p2_evaluator *self, p2_closure *closure, const p2_iteration *iteration) {
    memcpy(closure->loops.values, iteration->loops.values, closure->loops.visible * sizeof(double));
    for (size_t i = 0; i < closure->lets.visible; i++) {
        closure->lets.values[i] = p2_binding_marks(closure->lets.bindings, i) & P2_IS_LATE
                                      ? 0
                                      : iteration->lets.values[i];
    }
    closure->key =
        self->firing.salt ? p2_hash_add(self->scope.key, self->firing.salt) : self->scope.key;
}

static const p2_value *pair_of(const p2_value *event) {
    const p2_value *touch = p2_value_get(event, P2_KEY_TOUCH);
    return touch ? touch : p2_value_get(event, P2_KEY_SEPARATE);
}

p2_event *p2_new_event(p2_evaluator *self, const p2_value *entry, const p2_inclusion *inclusion) {
    p2_arena own = {0};
    bool is_spawned = inclusion->index == P2_NONE;
    p2_arena *arena = is_spawned ? &own : &self->arena;
    p2_event *event = p2_arena_new(arena, p2_event, 1);
    p2_name_cache *cache = is_spawned ? p2_arena_new(arena, p2_name_cache, 1) : NULL;
    p2_closure *closure = new_closure(entry, inclusion, arena);
    if (!p2_allocated(self, event && closure && (cache || !is_spawned))) {
        p2_arena_free(&own);
        return NULL;
    }
    if (cache) {
        cache->arena = own;
    }
    closure->cache = cache;
    closure->is_event = true;
    *event = (p2_event){.place = entry->place, .closure = closure};
    event->a = event->b = event->each = p2_no_meaning.reference;
    event->trigger = closure->roles ? P2_TRIGGER_EACH : P2_TRIGGER_FRAME;
    if (pair_of(entry)) {
        event->trigger =
            pair_of(entry)->key == P2_KEY_TOUCH ? P2_TRIGGER_TOUCH : P2_TRIGGER_SEPARATE;
        event->has_each = closure->roles != 0;
        closure->roles |= 1U << P2_ROLE_FIRST | 1U << P2_ROLE_SECOND;
    }
    return event;
}

p2_owners *p2_start_owners(p2_closure *closure, size_t body_count) {
    p2_owners *owners = calloc(1, sizeof *owners + body_count * sizeof owners->bodies[0]);
    if (owners) {
        owners->count = body_count;
        p2_share_owners(closure, owners);
    }
    return owners;
}

void p2_share_owners(p2_closure *closure, p2_owners *owners) {
    assert(!closure->owners);
    owners->user_count++;
    closure->owners = owners;
}

void p2_free_event(p2_event *event) {
    p2_owners *owners = event->closure->owners;
    if (owners && --owners->user_count == 0) {
        free(owners);
    }
    if (event->closure->cache) {
        p2_name_cache_free(event->closure->cache);
    }
}

static p2_schedule read_schedule(p2_evaluator *self, const p2_value *entry) {
    const p2_value *at = p2_value_get(entry, P2_KEY_AT);
    p2_schedule schedule = {.from = p2_read_whole(self, p2_value_get(entry, P2_KEY_FROM), 0)};
    schedule.until = p2_read_whole(self, p2_value_get(entry, P2_KEY_UNTIL), INT64_MAX);
    schedule.every = p2_read_whole(self, p2_value_get(entry, P2_KEY_EVERY), 1);
    int64_t frame = p2_read_whole(self, at, P2_NONE);
    if (frame == P2_NONE) {
        return schedule;
    }
    return p2_schedule_has(schedule, frame) ? (p2_schedule){frame, frame, 1}
                                            : (p2_schedule){1, 0, 1};
}

static p2_reference read_trigger(p2_evaluator *self, const p2_closure *closure,
                                 const p2_value *name, uint32_t use) {
    p2_reference reference =
        p2_evaluate_reference(self, name, use | P2_USE_PATTERN | P2_USE_TRIGGER).reference;
    if (closure->cache && reference.text) {
        reference.text =
            p2_arena_string(&closure->cache->arena, reference.text, strlen(reference.text));
        p2_allocated(self, reference.text);
    }
    return reference;
}

static void read_triggers(p2_evaluator *self, p2_event *event) {
    const p2_closure *closure = event->closure;
    const p2_value *pair = pair_of(closure->entry);
    event->each = event->a =
        read_trigger(self, closure, p2_value_get(closure->entry, P2_KEY_EACH), P2_USE_BODY);
    for (size_t i = 0; i < p2_list_count(pair); i++) {
        *(i ? &event->b : &event->a) =
            read_trigger(self, closure, &pair->items[i], P2_USE_BODY | P2_USE_FIXTURE);
    }
}

static bool has_room(p2_evaluator *self, size_t count, const p2_iteration *iteration) {
    double limit = p2_scaled_limit(self, P2_MAX_OBJECTS);
    p2_arena_reset(&self->scratch);
    if ((double)count >= limit) {
        p2_reject_excess(self, iteration->entry->place, "events, probes or expectations", limit);
    }
    return !self->report.halted;
}

static bool is_inside_itself(const p2_inclusion *inclusion) {
    const p2_inclusion *outer = inclusion->parent;
    while (outer && outer->definition != inclusion->definition) {
        outer = outer->parent;
    }
    return outer != NULL;
}

static bool has_room_for_event(p2_evaluator *self, const p2_iteration *iteration) {
    size_t count = self->instance->events.count;
    double limit = p2_scaled_limit(self, P2_MAX_EVENTS_IN_RECURSION);
    if (self->phase == P2_RUNNING &&
        (double)(count - self->instance->initial_event_count) >= limit &&
        is_inside_itself(self->scope.inclusion)) {
        p2_reject_excess(self, iteration->entry->place,
                         "spawned events, as its prefab spawns itself", limit);
    }
    return has_room(self, count, iteration);
}

void p2_make_event(p2_evaluator *self, p2_iteration *iteration, void *context) {
    (void)context;
    p2_instance *instance = self->instance;
    p2_event *event = has_room_for_event(self, iteration)
                          ? p2_new_event(self, iteration->entry, self->scope.inclusion)
                          : NULL;
    if (!event) {
        return;
    }
    capture(self, event->closure, iteration);
    event->schedule = read_schedule(self, iteration->entry);
    if (event->schedule.from > event->schedule.until) {
        p2_warn(self, iteration->entry->place,
                "this event never fires, as no frame fits its times");
    }
    event->once = p2_read_flag(self, p2_value_get(iteration->entry, P2_KEY_ONCE), false);
    read_triggers(self, event);
    if (!p2_allocated(self, p2_array_push(&instance->events, event))) {
        p2_free_event(event);
    }
}

p2_closure *p2_close_over(p2_evaluator *self, const p2_iteration *iteration, size_t count) {
    p2_closure *closure = has_room(self, count, iteration)
                              ? new_closure(iteration->entry, self->scope.inclusion, &self->arena)
                              : NULL;
    if (!self->report.halted && p2_allocated(self, closure)) {
        capture(self, closure, iteration);
    }
    return closure;
}

void p2_make_probe(p2_evaluator *self, p2_iteration *iteration, void *context) {
    (void)context;
    p2_instance *instance = self->instance;
    p2_probe probe = {.place = iteration->entry->place,
                      .closure = p2_close_over(self, iteration, instance->probes.count)};
    p2_entry entry;
    p2_entry_open_as(&entry, iteration->entry, P2_NONE);
    const char *name = p2_read_metadata(self, &entry, P2_NAMED_PROBE).name;
    probe.value = p2_read_number(self, p2_entry_get(&entry, P2_KEY_INITIAL), 0);
    if (!name || !probe.closure) {
        return;
    }
    if (p2_find_boolean(name)) {
        p2_warn(self, p2_name_place(&entry), P2_BOOLEAN_NAME_WARNING, name);
    }
    probe.each =
        read_trigger(self, probe.closure, p2_value_get(iteration->entry, P2_KEY_EACH), P2_USE_BODY);
    probe.name = p2_arena_string(&self->arena, name, strlen(name));
    if (p2_allocated(self, probe.name && p2_array_push(&instance->probes, probe))) {
        p2_claim_name(self, probe.name, P2_NAMED_PROBE, instance->probes.count - 1,
                      p2_name_place(&entry));
    }
}

void p2_make_expectation(p2_evaluator *self, p2_iteration *iteration, void *context) {
    (void)context;
    const p2_value *entry = iteration->entry;
    const p2_value *that = p2_value_get(entry, P2_KEY_THAT);
    const p2_value *each = p2_value_get(entry, P2_KEY_EACH);
    p2_expectation_array *list = entry->field->key == P2_KEY_REQUIRE
                                     ? &self->instance->requirements
                                     : &self->instance->expectations;
    p2_closure *closure = p2_close_over(self, iteration, list->count);
    if (!closure || !that) {
        return;
    }
    const char *literal = that->kind == P2_VALUE_NUMBER && that->number != 0 ? "true" : "false";
    p2_expectation expectation = {
        .place = that->place,
        .text = that->kind == P2_VALUE_EXPRESSION ? that->expression->text : literal,
        .at_end = !p2_value_get(entry, P2_KEY_AT) && !p2_value_get(entry, P2_KEY_FROM) &&
                  !p2_value_get(entry, P2_KEY_UNTIL) && !p2_value_get(entry, P2_KEY_EVERY),
        .schedule = read_schedule(self, entry),
        .has_each = each != NULL,
        .closure = closure};
    expectation.each = read_trigger(self, closure, each, P2_USE_BODY);
    p2_allocated(self, p2_array_push(list, expectation));
}

bool p2_has_late_lets(const p2_closure *closure) {
    size_t i = 0;
    while (i < closure->lets.visible &&
           !(p2_binding_marks(closure->lets.bindings, i) & P2_IS_LATE)) {
        i++;
    }
    return i < closure->lets.visible;
}

void p2_evaluate_late_lets(p2_evaluator *self, const p2_closure *closure, bool feeding_when) {
    const p2_locals *lets = &closure->lets;
    for (size_t i = 0; i < lets->visible; i++) {
        uint16_t marks = p2_binding_marks(lets->bindings, i);
        if ((marks & P2_IS_LATE) && ((marks & P2_FEEDS_WHEN) != 0) == feeding_when) {
            lets->values[i] = p2_evaluate(self, p2_binding_value(closure->code.lets, i));
        }
    }
}

void p2_set_late_lets(const p2_closure *closure, double value) {
    for (size_t i = 0; i < closure->lets.visible; i++) {
        if (p2_binding_marks(closure->lets.bindings, i) & P2_IS_LATE) {
            closure->lets.values[i] = value;
        }
    }
}
