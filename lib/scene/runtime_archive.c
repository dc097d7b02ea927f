/* The part of runtime.h that saves and loads. A spawned event refers to the scene by the
 * indices of its nodes. */
#include "scene/evaluation/closures.h"
#include "scene/evaluation/inclusions.h"
#include "scene/runtime.h"

#include <string.h>

/* Which bodies a spawned event waits for. These numbers are stored. */
enum {
    NO_OWNERS,
    NEW_OWNERS,
    SAME_OWNERS /* as the latest event that had one */
};

typedef struct archiver {
    p2_evaluator *evaluator;
    p2_archive *archive;
} archiver;

static size_t archive_index(p2_archive *archive, size_t index, size_t bound) {
    uint64_t stored = index;
    P2_ARCHIVE_LONGS(archive, stored);
    return p2_archive_require(archive, stored < bound) ? (size_t)stored : 0;
}

static void archive_numbers(p2_archive *archive, double *values, size_t count) {
    p2_archive_longs(archive, values, count * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        p2_archive_require(archive, !isnan(values[i]));
    }
}

static const char *archive_text(p2_archive *archive, const char *text, p2_arena *arena) {
    size_t length = p2_archive_count(archive, text ? strlen(text) : 0, 1);
    char *bytes = archive->loading ? p2_arena_new(arena, char, length + 1) : (char *)text;
    if (length > 0 && p2_archive_require(archive, bytes)) {
        p2_archive_bytes(archive, bytes, length);
    }
    return bytes ? bytes : "";
}

/* NULL if the archive has failed. */
static const p2_saved_node *archive_node(archiver self, const p2_value *mapping) {
    const p2_scene *scene = self.evaluator->scene;
    size_t index = 0;
    if (mapping) {
        p2_hash_map_find(&scene->saved_node_indices, p2_address_key(mapping->items), &index);
    }
    index = archive_index(self.archive, index, scene->saved_nodes.count);
    return self.archive->failed ? NULL : &scene->saved_nodes.items[index];
}

static const p2_inclusion *archive_inclusion(archiver self, const p2_inclusion *saved, int depth);

static const p2_inclusion *archive_spawned_inclusion(archiver self, const p2_inclusion *saved,
                                                     int depth) {
    p2_archive *archive = self.archive;
    p2_arena *arena = &self.evaluator->work;
    p2_inclusion *inclusion = p2_arena_new(arena, p2_inclusion, 1);
    const p2_inclusion *parent = archive_inclusion(self, saved ? saved->parent : NULL, depth + 1);
    const p2_saved_node *node = archive_node(self, saved ? saved->definition : NULL);
    if (!inclusion || !parent || !node || parent->depth == P2_MAX_INCLUDE_DEPTH ||
        node->section == &p2_event_section) {
        archive->failed = true;
        return NULL;
    }
    *inclusion =
        saved ? *saved
              : (p2_inclusion){.parent = parent, .definition = &node->mapping, .index = P2_NONE};
    int home_depth = (int)archive_index(archive, saved ? (size_t)saved->home->depth : 0,
                                        (size_t)parent->depth + 2);
    const p2_inclusion *home = home_depth > parent->depth ? NULL : parent;
    while (home && home->depth > home_depth) {
        home = home->parent;
    }
    const char *prefix = archive_text(archive, inclusion->prefix, arena);
    inclusion->prefix = strcmp(prefix, parent->prefix) == 0 ? parent->prefix : prefix;
    p2_archive_bool(archive, &inclusion->in_place);
    P2_ARCHIVE_LONGS(archive, inclusion->key);
    archive_numbers(archive, &inclusion->local.position.x, 1);
    archive_numbers(archive, &inclusion->local.position.y, 1);
    archive_numbers(archive, &inclusion->local.angle, 1);
    p2_archive_require(archive, isfinite(inclusion->local.position.x) &&
                                    isfinite(inclusion->local.position.y) &&
                                    isfinite(inclusion->local.angle));
    p2_link_inclusion(inclusion, home);
    inclusion->params.values =
        saved ? saved->params.values : p2_arena_new(arena, double, inclusion->params.visible);
    p2_archive_require(archive, inclusion->params.values);
    if (inclusion->params.values) {
        archive_numbers(archive, inclusion->params.values, inclusion->params.visible);
    }
    return archive->failed ? NULL : inclusion;
}

static const p2_inclusion *archive_inclusion(archiver self, const p2_inclusion *saved, int depth) {
    size_t spawned = self.evaluator->inclusions.count;
    size_t index = archive_index(self.archive,
                                 saved && saved->index != P2_NONE ? (size_t)saved->index : spawned,
                                 spawned + (depth < P2_MAX_INCLUDE_DEPTH));
    return index < spawned ? self.evaluator->inclusions.items[index]
                           : archive_spawned_inclusion(self, saved, depth);
}

static void archive_reference(p2_archive *archive, p2_reference *reference, p2_arena *arena) {
    const char *text = archive_text(archive, reference->text, arena);
    reference->text = archive->loading ? text : reference->text;
    p2_archive_bool(archive, &reference->is_pattern);
}

/* NULL after a failure to load them. */
static p2_owners *archive_bodies(p2_archive *archive, p2_closure *closure) {
    size_t count = p2_archive_count(archive, archive->loading ? 0 : closure->owners->count,
                                    sizeof(int32_t) + sizeof(int64_t));
    p2_owners *owners = archive->loading ? p2_start_owners(closure, count) : closure->owners;
    p2_archive_require(archive, owners);
    for (size_t i = 0; owners && i < count; i++) {
        p2_matched_body *body = &owners->bodies[i];
        P2_ARCHIVE_WORDS(archive, body->id);
        P2_ARCHIVE_LONGS(archive, body->serial);
        p2_archive_require(archive, body->id >= 0 && body->serial >= 0);
    }
    return owners;
}

/* The events of a spawn follow one another, so only the first stores the bodies that they share. */
static void archive_owners(p2_archive *archive, const p2_event *event, p2_owners **latest) {
    p2_closure *closure = event->closure;
    uint32_t kind = !closure->owners             ? NO_OWNERS
                    : closure->owners == *latest ? SAME_OWNERS
                                                 : NEW_OWNERS;
    P2_ARCHIVE_WORDS(archive, kind);
    p2_archive_bool(archive, &closure->orphaned);
    if (kind == NO_OWNERS) {
        p2_archive_require(archive, !closure->orphaned);
        return;
    }
    if (kind == NEW_OWNERS) {
        *latest = archive_bodies(archive, closure);
    } else if (kind != SAME_OWNERS || !*latest) {
        archive->failed = true;
    } else if (archive->loading) {
        p2_share_owners(closure, *latest);
    }
    p2_archive_require(archive, closure->owners && event->schedule.until == INT64_MAX &&
                                    (!closure->orphaned || closure->owners->count == 0));
}

static void archive_triggers(p2_archive *archive, p2_event *event) {
    p2_closure *closure = event->closure;
    p2_schedule *schedule = &event->schedule;
    P2_ARCHIVE_LONGS(archive, *schedule);
    p2_archive_require(archive, schedule->from >= 0 && schedule->until >= 0 &&
                                    schedule->every > 0 && schedule->from <= INT64_MAX / 4 &&
                                    schedule->every <= INT64_MAX / 4);
    p2_archive_bool(archive, &event->once);
    archive_reference(archive, &event->a, &closure->cache->arena);
    archive_reference(archive, &event->b, &closure->cache->arena);
    archive_reference(archive, &event->each, &closure->cache->arena);
    P2_ARCHIVE_LONGS(archive, closure->key);
}

static void archive_spawned_event(archiver self, p2_event *event, p2_owners **latest) {
    p2_instance *instance = self.evaluator->instance;
    p2_arena_reset(&self.evaluator->work);
    const p2_inclusion *inclusion =
        archive_inclusion(self, event ? event->closure->inclusion : NULL, 0);
    const p2_saved_node *node = archive_node(self, event ? event->closure->entry : NULL);
    if (!inclusion || !node ||
        !p2_archive_require(self.archive,
                            inclusion->index == P2_NONE && node->section == &p2_event_section)) {
        return;
    }
    if (!event) {
        event = p2_array_reserve(&instance->events, instance->events.count + 1)
                    ? p2_new_event(self.evaluator, &node->mapping, inclusion)
                    : NULL;
        if (!event) {
            self.archive->failed = true;
            return;
        }
        instance->events.items[instance->events.count++] = event;
    }
    archive_triggers(self.archive, event);
    archive_owners(self.archive, event, latest);
}

static void archive_closure(p2_archive *archive, const p2_closure *closure) {
    archive_numbers(archive, closure->loops.values, closure->value_count);
}

/* An event of --actions that is tried at a single frame has no state when it fires. So it needs no
 * saving, and a state can be loaded under other such events. */
static bool is_single_action(const p2_instance *instance, size_t index) {
    const p2_event *event = instance->events.items[index];
    size_t file = instance->scene->actions_document;
    return file > 0 && index < instance->initial_event_count && event->place.file == file &&
           event->schedule.from == event->schedule.until;
}

void p2_instance_archive(p2_instance *instance, p2_archive *archive) {
    archiver self = {instance->evaluator, archive};
    size_t initial = instance->initial_event_count;
    size_t spawned =
        p2_archive_count(archive, instance->events.count - initial, sizeof(p2_schedule));
    p2_owners *latest = NULL;
    for (size_t i = 0; i < spawned && !archive->failed; i++) {
        archive_spawned_event(self, archive->loading ? NULL : instance->events.items[initial + i],
                              &latest);
    }
    for (size_t i = 0; i < instance->events.count; i++) {
        p2_event *event = instance->events.items[i];
        if (is_single_action(instance, i)) {
            continue;
        }
        P2_ARCHIVE_LONGS(archive, event->count);
        p2_archive_require(archive, event->count >= 0 && event->count < INT64_MAX / 2);
        archive_closure(archive, event->closure);
    }
    for (size_t i = 0; i < instance->probes.count; i++) {
        archive_numbers(archive, &instance->probes.items[i].value, 1);
        archive_closure(archive, instance->probes.items[i].closure);
    }
    for (size_t i = 0; i < instance->expectations.count; i++) {
        archive_closure(archive, instance->expectations.items[i].closure);
    }
}
