#include "sim/registry.h"

#include <string.h>

#include "base/search.h"
#include "scene/color.h"
#include "sim/archive_text.h"

enum {
    MOST_COMMON_NAMES = 16,
    LEAST_STORED_SIZE = 16 /* of an entry or a departure, in bytes */
};

const char *p2_object_kind_name(p2_object_kind kind) {
    static const char *const names[] = {"body", "fixture", "joint", "group"};
    return names[kind];
}

void p2_roster_prune(const p2_roster *roster, p2_handle_array *handles) {
    size_t kept = 0;
    for (size_t i = 0; i < handles->count; i++) {
        if (p2_roster_holds(roster, handles->items[i])) {
            handles->items[kept++] = handles->items[i];
        }
    }
    handles->count = kept;
}

static bool is_older(const void *handle, const void *serial) {
    return ((const p2_handle *)handle)->serial < *(const int64_t *)serial;
}

size_t p2_roster_seek(const p2_roster *roster, int64_t serial) {
    const p2_handle_array *order = &roster->order;
    /* Until something is destroyed, a serial number is its own place. */
    if ((uint64_t)serial < order->count && order->items[serial].serial == serial) {
        return (size_t)serial;
    }
    return p2_array_lower_bound(order, &serial, is_older);
}

int32_t p2_roster_find(const p2_roster *roster, int64_t serial) {
    size_t place = p2_roster_seek(roster, serial);
    if (place == roster->order.count) {
        return P2_NONE;
    }
    p2_handle handle = roster->order.items[place];
    return handle.serial == serial && p2_roster_holds(roster, handle) ? handle.id : P2_NONE;
}

void p2_roster_clear_changes(p2_roster *roster) {
    for (size_t i = 0; i < roster->changed.count; i++) {
        roster->entries.items[roster->changed.items[i]].changed = false;
    }
    roster->changed.count = 0;
}

static bool make_room(p2_roster *roster, size_t id_count) {
    while (roster->entries.count < id_count) {
        if (!p2_array_push(&roster->entries, (p2_roster_entry){.serial = P2_NONE})) {
            return false;
        }
    }
    return true;
}

/* Lists an entry that has its serial number and its name. */
static bool enrol(p2_registry *registry, p2_object_kind kind, int32_t id) {
    p2_roster *roster = &registry->rosters[kind];
    const p2_roster_entry *entry = &roster->entries.items[id];
    roster->live_count++;
    registry->version++;
    return p2_array_push(&roster->order, (p2_handle){entry->serial, id}) &&
           (kind == P2_OBJECT_FIXTURE || p2_name_table_set(&roster->names, entry->name, id));
}

static bool replace_text(char **text, const char *replacement) {
    if (!replacement) {
        return true;
    }
    char *copy = strdup(replacement);
    if (copy) {
        free(*text);
        *text = copy;
    }
    return copy != NULL;
}

static void release_name(char *name, bool pooled) {
    if (!pooled) {
        free(name);
    }
}

static char *pool_name(p2_registry *registry, p2_object_kind kind, const char *name) {
    bool may_recur = kind == P2_OBJECT_FIXTURE;
    for (size_t i = 0; may_recur && i < registry->common_names.count; i++) {
        if (strcmp(registry->common_names.items[i], name) == 0) {
            return registry->common_names.items[i];
        }
    }
    char *copy = p2_arena_string(&registry->pool, name, strlen(name));
    bool is_common = copy && may_recur && registry->common_names.count < MOST_COMMON_NAMES;
    return !is_common || p2_array_push(&registry->common_names, copy) ? copy : NULL;
}

static bool take_name(p2_registry *registry, p2_object_kind kind, p2_roster_entry *entry,
                      const p2_label *label) {
    bool pooled = !entry->name && entry->serial < registry->rosters[kind].initial_count;
    char *copy = pooled ? pool_name(registry, kind, label->name) : strdup(label->name);
    if (!copy) {
        return false;
    }
    release_name(entry->name, entry->pooled);
    entry->name = copy;
    entry->pooled = pooled;
    entry->named = label->named;
    return true;
}

static bool take_label(p2_registry *registry, p2_object_kind kind, int32_t id,
                       const p2_label *label) {
    p2_roster_entry *entry = p2_registry_entry(registry, kind, id);
    if (label->color.given) {
        entry->color = p2_given_color(label->color.rgba);
    }
    return (!label->name || take_name(registry, kind, entry, label)) &&
           replace_text(&entry->user_data, label->user_data) &&
           p2_registry_note_change(registry, kind, id);
}

bool p2_registry_expect(p2_registry *registry, p2_object_kind kind, size_t count) {
    p2_roster *roster = &registry->rosters[kind];
    roster->initial_count = (int64_t)count;
    return p2_array_reserve(&roster->entries, count) && p2_array_reserve(&roster->order, count) &&
           p2_array_reserve(&roster->changed, count);
}

bool p2_registry_add(p2_registry *registry, p2_object_kind kind, p2_handle handle,
                     const p2_label *label) {
    p2_roster *roster = &registry->rosters[kind];
    if (!make_room(roster, (size_t)handle.id + 1)) {
        return false;
    }
    p2_roster_entry *entry = &roster->entries.items[handle.id];
    *entry = (p2_roster_entry){
        .serial = handle.serial, .place = label->place, .changed = entry->changed};
    roster->next_serial = handle.serial + 1;
    return take_label(registry, kind, handle.id, label) && enrol(registry, kind, handle.id);
}

bool p2_registry_edit(p2_registry *registry, p2_object_kind kind, int32_t id,
                      const p2_label *label) {
    if (label->name) {
        registry->version++;
        registry->fixture_renames++;
    }
    return take_label(registry, kind, id, label);
}

bool p2_registry_note_change(p2_registry *registry, p2_object_kind kind, int32_t id) {
    p2_roster_entry *entry = p2_registry_entry(registry, kind, id);
    if (!entry->changed) {
        entry->changed = p2_array_push(&registry->rosters[kind].changed, id);
    }
    return entry->changed;
}

bool p2_registry_remove(p2_registry *registry, p2_object_kind kind, int32_t id) {
    p2_roster *roster = &registry->rosters[kind];
    p2_roster_entry *entry = &roster->entries.items[id];
    if (!p2_array_push(&registry->departures,
                       (p2_departure){kind, entry->serial, entry->name, entry->pooled})) {
        return false;
    }
    if (kind != P2_OBJECT_FIXTURE) {
        p2_name_table_remove(&roster->names, entry->name);
    }
    free(entry->user_data);
    *entry = (p2_roster_entry){.serial = P2_NONE, .changed = entry->changed};
    roster->live_count--;
    registry->version++;
    if (roster->order.count > 2 * roster->live_count) {
        p2_roster_prune(roster, &roster->order);
    }
    return true;
}

static int compare_departures(const void *first, const void *second) {
    const p2_departure *a = first;
    const p2_departure *b = second;
    if (a->kind != b->kind) {
        return a->kind < b->kind ? -1 : 1;
    }
    return (a->serial > b->serial) - (a->serial < b->serial);
}

void p2_registry_turn_frame(p2_registry *registry) {
    p2_departure *items = registry->departures.items;
    size_t reported = registry->sorted_departures;
    size_t left = registry->departures.count - reported;
    for (size_t i = 0; i < reported; i++) {
        release_name(items[i].name, items[i].pooled);
    }
    if (left > 0) {
        memmove(items, items + reported, left * sizeof *items);
        qsort(items, left, sizeof *items, compare_departures);
    }
    registry->departures.count = registry->sorted_departures = left;
}

const char *p2_registry_name(const p2_registry *registry, p2_object_kind kind, int64_t serial) {
    int32_t id = p2_roster_find(&registry->rosters[kind], serial);
    if (id != P2_NONE) {
        return p2_registry_entry(registry, kind, id)->name;
    }
    const p2_departure *items = registry->departures.items;
    const p2_departure key = {.kind = kind, .serial = serial};
    size_t sorted = registry->sorted_departures;
    const p2_departure *found =
        sorted > 0 ? bsearch(&key, items, sorted, sizeof key, compare_departures) : NULL;
    for (size_t i = registry->departures.count; !found && i > sorted; i--) {
        found = compare_departures(&key, &items[i - 1]) == 0 ? &items[i - 1] : NULL;
    }
    return found ? found->name : "";
}

static void archive_entry(p2_roster_entry *entry, p2_archive *archive) {
    p2_place *place = &entry->place;
    uint32_t words[] = {place->line, place->column, place->length, place->file, entry->flags};
    P2_ARCHIVE_WORDS(archive, words);
    *place = (p2_place){words[0], words[1], (uint16_t)words[2], (uint16_t)words[3]};
    entry->flags = (uint16_t)words[4];
    P2_ARCHIVE_LONGS(archive, entry->serial);
    P2_ARCHIVE_WORDS(archive, entry->color);
    P2_ARCHIVE_WORDS(archive, entry->fixtures_had); /* or the system */
    bool named = entry->named;
    p2_archive_bool(archive, &named);
    entry->named = named;
    p2_archive_owned_string(archive, &entry->name);
    p2_archive_owned_string(archive, &entry->user_data);
}

static int compare_handles(const void *first, const void *second) {
    const p2_handle *a = first;
    const p2_handle *b = second;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

void p2_handles_sort(p2_handle_array *handles) {
    if (handles->count > 1) {
        qsort(handles->items, handles->count, sizeof(p2_handle), compare_handles);
    }
}

/* Rebuilds what follows from the entries of a roster that has been loaded. */
static bool index_roster(p2_registry *registry, p2_object_kind kind) {
    p2_roster *roster = &registry->rosters[kind];
    for (size_t id = 0; id < roster->entries.count; id++) {
        const p2_roster_entry *entry = &roster->entries.items[id];
        if (entry->serial == P2_NONE && !entry->name && !entry->user_data) {
            continue;
        }
        bool sound = entry->name && entry->serial >= 0 && entry->serial < roster->next_serial;
        if (!sound || !enrol(registry, kind, (int32_t)id)) {
            return false;
        }
    }
    p2_handles_sort(&roster->order);
    return kind == P2_OBJECT_FIXTURE || roster->names.count == roster->live_count;
}

static void archive_roster(p2_registry *registry, p2_object_kind kind, p2_archive *archive) {
    p2_roster *roster = &registry->rosters[kind];
    P2_ARCHIVE_LONGS(archive, roster->next_serial);
    size_t count = p2_archive_count(archive, roster->entries.count, LEAST_STORED_SIZE);
    if (!p2_archive_require(archive, make_room(roster, count))) {
        return;
    }
    for (size_t id = 0; id < count; id++) {
        archive_entry(&roster->entries.items[id], archive);
    }
    if (archive->loading && !archive->failed) {
        p2_archive_require(archive, index_roster(registry, kind));
    }
}

static void archive_departures(p2_registry *registry, p2_archive *archive) {
    size_t count = p2_archive_count(archive, registry->departures.count, LEAST_STORED_SIZE);
    for (size_t i = 0; i < count && !archive->failed; i++) {
        if (archive->loading &&
            !p2_archive_require(archive, p2_array_push(&registry->departures, (p2_departure){0}))) {
            return;
        }
        p2_departure *departure = &registry->departures.items[i];
        P2_ARCHIVE_WORDS(archive, departure->kind);
        P2_ARCHIVE_LONGS(archive, departure->serial);
        p2_archive_owned_string(archive, &departure->name);
        p2_archive_require(archive, (unsigned)departure->kind < P2_OBJECT_KIND_COUNT &&
                                        departure->serial >= 0 && departure->name);
    }
    uint64_t sorted = registry->sorted_departures;
    P2_ARCHIVE_LONGS(archive, sorted);
    if (p2_archive_require(archive, sorted <= count)) {
        registry->sorted_departures = (size_t)sorted;
    }
}

void p2_registry_archive(p2_registry *registry, p2_archive *archive) {
    for (p2_object_kind kind = 0; kind < P2_OBJECT_KIND_COUNT; kind++) {
        archive_roster(registry, kind, archive);
    }
    archive_departures(registry, archive);
}

void p2_registry_free(p2_registry *registry) {
    for (p2_object_kind kind = 0; kind < P2_OBJECT_KIND_COUNT; kind++) {
        p2_roster *roster = &registry->rosters[kind];
        for (size_t id = 0; id < roster->entries.count; id++) {
            release_name(roster->entries.items[id].name, roster->entries.items[id].pooled);
            free(roster->entries.items[id].user_data);
        }
        p2_array_free(&roster->entries);
        p2_array_free(&roster->order);
        p2_array_free(&roster->changed);
        p2_name_table_free(&roster->names);
    }
    for (size_t i = 0; i < registry->departures.count; i++) {
        release_name(registry->departures.items[i].name, registry->departures.items[i].pooled);
    }
    p2_array_free(&registry->departures);
    p2_array_free(&registry->common_names);
    p2_arena_free(&registry->pool);
}
