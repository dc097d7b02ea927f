#include "sim/events.h"

#include "scene/runtime.h"
#include "sim/schedule.h"

enum {
    TIDY_INTERVAL = 256 /* frames */
};

static p2_matched_body matched(p2_handle body) {
    return (p2_matched_body){.id = body.id, .serial = body.serial};
}

static bool may_fire(const p2_stage *stage, const p2_event *event) {
    return !stage->stop_reason && p2_event_is_due(event, stage->frame);
}

/* The bodies are those of the moment the event's turn comes, less any that it destroys. */
static bool try_each(p2_events *events, p2_stage *stage, p2_event *event,
                     const p2_reference *pattern, p2_moment moment) {
    p2_target target = p2_lookup_target(&stage->lookup, P2_OBJECT_BODY, pattern);
    events->bodies.count = 0;
    stage->out_of_memory |= !p2_target_list(&stage->lookup, &target, &events->bodies);
    for (size_t i = 0; i < events->bodies.count && may_fire(stage, event); i++) {
        p2_handle body = events->bodies.items[i];
        moment.bodies[P2_ROLE_EACH] = matched(body);
        if (p2_roster_holds(&stage->registry.rosters[P2_OBJECT_BODY], body) &&
            !p2_event_try(stage->instance, event, &moment)) {
            return false;
        }
    }
    return true;
}

static bool try_pairs(p2_events *events, p2_stage *stage, p2_event *event, p2_moment moment) {
    p2_trigger_pairs *pairs = &events->pairs;
    if (pairs->contacts.count == 0) {
        return true;
    }
    bool ok = p2_trigger_pairs_find(pairs, stage, event);
    stage->out_of_memory |= !ok;
    for (size_t i = 0; ok && i < pairs->found.count && may_fire(stage, event); i++) {
        const p2_trigger_pair *pair = &pairs->found.items[i];
        if (pair->fires) {
            moment.bodies[P2_ROLE_FIRST] = matched(pair->first);
            moment.bodies[P2_ROLE_SECOND] = matched(pair->second);
            ok = event->has_each ? try_each(events, stage, event, &event->each, moment)
                                 : p2_event_try(stage->instance, event, &moment);
        }
    }
    return ok;
}

static bool try_event(p2_events *events, p2_stage *stage, p2_event *event) {
    const p2_matched_body none = {P2_NONE, P2_NONE};
    const p2_moment moment = {stage->frame, {none, none, none}};
    switch (event->trigger) {
    case P2_TRIGGER_FRAME:
        return p2_event_try(stage->instance, event, &moment);
    case P2_TRIGGER_EACH:
        return try_each(events, stage, event, &event->a, moment);
    default:
        return try_pairs(events, stage, event, moment);
    }
}

static int64_t next_due_frame(const p2_instance *instance, int64_t frame) {
    int64_t next = INT64_MAX;
    for (size_t i = 0; i < instance->events.count && next > frame + 1; i++) {
        const p2_event *event = instance->events.items[i];
        if (!event->once || event->count == 0) {
            next = p2_schedule_next(event->schedule, frame, next);
        }
    }
    return next;
}

bool p2_events_fire(p2_events *events, p2_stage *stage) {
    p2_instance *instance = stage->instance;
    size_t count = instance->events.count; /* those that are spawned now wait a frame */
    for (size_t i = 0; i < count; i++) {
        p2_event *event = instance->events.items[i];
        if (may_fire(stage, event) &&
            (!try_event(events, stage, event) || p2_stage_lacks_memory(stage))) {
            return false;
        }
    }
    p2_instance_retire_events(instance, stage->frame);
    if (stage->frame >= events->tidy_frame) {
        events->tidy_frame = stage->frame + TIDY_INTERVAL;
        p2_lookup_tidy(&stage->lookup);
    }
    events->next_frame = next_due_frame(instance, stage->frame);
    return true;
}

void p2_events_free(p2_events *events) {
    p2_trigger_pairs_free(&events->pairs);
    p2_array_free(&events->bodies);
}
