#include "sim/registry.h"

#include <assert.h>
#include <string.h>

#include "base/search.h"
#include "scene/color.h"

enum {
    MOST_COMMON_NAMES = 16,
    LEAST_STORED_SIZE = 16 /* of an entry, in bytes */
};

void p2_object_list_prune(const p2_object_list *list, p2_handle_array *handles) {
    size_t kept = 0;
    for (size_t i = 0; i < handles->count; i++) {
        if (p2_object_list_holds(list, handles->items[i])) {
            handles->items[kept++] = handles->items[i];
        }
    }
    handles->count = kept;
}

static bool is_older(const void *handle, const void *serial) {
    return ((const p2_handle *)handle)->serial < *(const int64_t *)serial;
}

size_t p2_object_list_seek(const p2_object_list *list, int64_t serial) {
    const p2_handle_array *order = &list->order;
    /* Until something is destroyed, a serial number is its own place. */
    if ((uint64_t)serial < order->count && order->items[serial].serial == serial) {
        return (size_t)serial;
    }
    return p2_array_lower_bound(order, &serial, is_older);
}

int32_t p2_object_list_find(const p2_object_list *list, int64_t serial) {
    size_t place = p2_object_list_seek(list, serial);
    if (place == list->order.count) {
        return P2_NONE;
    }
    p2_handle handle = list->order.items[place];
    return handle.serial == serial && p2_object_list_holds(list, handle) ? handle.id : P2_NONE;
}

int32_t p2_object_list_named(const p2_object_list *list, const char *name, size_t length) {
    int32_t id = p2_name_table_find_span(&list->names, name, length);
    if (id != P2_NO_NAME) {
        return id;
    }
    int64_t serial = p2_number_in_name(name, length);
    id = serial >= 0 && serial < list->next_serial ? p2_object_list_find(list, serial) : P2_NONE;
    return id != P2_NONE && p2_name_is(list->entries.items[id].name, name, length) ? id : P2_NONE;
}

void p2_object_list_clear_changes(p2_object_list *list) {
    for (size_t i = 0; i < list->changed.count; i++) {
        list->entries.items[list->changed.items[i]].changed = false;
    }
    list->changed.count = 0;
}

static bool make_room(p2_object_list *list, size_t id_count) {
    while (list->entries.count < id_count) {
        if (!p2_array_push(&list->entries, (p2_object_info){.serial = P2_NONE})) {
            return false;
        }
    }
    return true;
}

/* Lists an entry that has its serial number and its name. */
static bool index_entry(p2_registry *registry, p2_object_kind kind, int32_t id) {
    p2_object_list *list = &registry->lists[kind];
    const p2_object_info *entry = &list->entries.items[id];
    list->live_count++;
    registry->version++;
    bool needs_no_table = kind == P2_OBJECT_FIXTURE ||
                          p2_number_in_name(entry->name, strlen(entry->name)) == entry->serial;
    return p2_array_push(&list->order, (p2_handle){entry->serial, id}) &&
           (needs_no_table || p2_name_table_set(&list->names, entry->name, id));
}

static void drop_user_data(p2_object_list *list, size_t id) {
    if (id < list->user_data.count) {
        free(list->user_data.items[id]);
        list->user_data.items[id] = NULL;
    }
}

/* Takes over the text, even if it fails. */
static bool set_user_data(p2_object_list *list, size_t id, char *text) {
    drop_user_data(list, id);
    while (list->user_data.count <= id) {
        if (!p2_array_push(&list->user_data, NULL)) {
            free(text);
            return false;
        }
    }
    list->user_data.items[id] = text;
    return true;
}

static bool copy_user_data(p2_object_list *list, int32_t id, const char *text) {
    char *copy = strdup(text);
    return copy && set_user_data(list, (size_t)id, copy);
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

static bool take_name(p2_registry *registry, p2_object_kind kind, p2_object_info *entry,
                      const p2_metadata *metadata) {
    bool pooled = !entry->name && entry->serial < registry->lists[kind].initial_count;
    char *copy = pooled ? pool_name(registry, kind, metadata->name) : strdup(metadata->name);
    if (!copy) {
        return false;
    }
    free(entry->pooled ? NULL : entry->name);
    entry->name = copy;
    entry->pooled = pooled;
    entry->named = metadata->named;
    return true;
}

static bool take_metadata(p2_registry *registry, p2_object_kind kind, int32_t id,
                          const p2_metadata *metadata) {
    p2_object_info *entry = p2_registry_entry(registry, kind, id);
    if (metadata->color.given) {
        entry->color = p2_given_color(metadata->color.rgba);
    }
    return (!metadata->name || take_name(registry, kind, entry, metadata)) &&
           (!metadata->user_data ||
            copy_user_data(&registry->lists[kind], id, metadata->user_data)) &&
           p2_registry_note_change(registry, kind, id);
}

bool p2_registry_expect(p2_registry *registry, p2_object_kind kind, size_t count) {
    p2_object_list *list = &registry->lists[kind];
    assert(list->next_serial == 0);
    list->initial_count = (int64_t)count;
    return p2_array_reserve(&list->entries, count) && p2_array_reserve(&list->order, count) &&
           p2_array_reserve(&list->changed, count);
}

bool p2_registry_add(p2_registry *registry, p2_object_kind kind, p2_handle handle,
                     const p2_metadata *metadata) {
    p2_object_list *list = &registry->lists[kind];
    assert(metadata->name && handle.serial >= list->next_serial);
    if (!make_room(list, (size_t)handle.id + 1)) {
        return false;
    }
    p2_object_info *entry = &list->entries.items[handle.id];
    *entry = (p2_object_info){
        .serial = handle.serial, .place = metadata->place, .changed = entry->changed};
    list->next_serial = handle.serial + 1;
    return take_metadata(registry, kind, handle.id, metadata) &&
           index_entry(registry, kind, handle.id);
}

bool p2_registry_edit(p2_registry *registry, p2_object_kind kind, int32_t id,
                      const p2_metadata *metadata) {
    assert(!metadata->name || kind == P2_OBJECT_FIXTURE);
    if (metadata->name) {
        registry->version++;
        registry->fixture_renames++;
    }
    return take_metadata(registry, kind, id, metadata);
}

bool p2_registry_note_change(p2_registry *registry, p2_object_kind kind, int32_t id) {
    p2_object_info *entry = p2_registry_entry(registry, kind, id);
    if (!entry->changed) {
        entry->changed = p2_array_push(&registry->lists[kind].changed, id);
    }
    return entry->changed;
}

bool p2_registry_remove(p2_registry *registry, p2_object_kind kind, int32_t id) {
    p2_object_list *list = &registry->lists[kind];
    p2_object_info *entry = &list->entries.items[id];
    assert(entry->serial != P2_NONE);
    if (!p2_array_push(&registry->tombstones,
                       (p2_tombstone){kind, entry->serial, entry->name, entry->pooled})) {
        return false;
    }
    if (kind != P2_OBJECT_FIXTURE) {
        p2_name_table_remove(&list->names, entry->name);
    }
    drop_user_data(list, (size_t)id);
    *entry = (p2_object_info){.serial = P2_NONE, .changed = entry->changed};
    list->live_count--;
    registry->version++;
    if (list->order.count > 2 * list->live_count) {
        p2_object_list_prune(list, &list->order);
    }
    return true;
}

static int compare_tombstones(const void *first, const void *second) {
    const p2_tombstone *a = first;
    const p2_tombstone *b = second;
    if (a->kind != b->kind) {
        return a->kind < b->kind ? -1 : 1;
    }
    return (a->serial > b->serial) - (a->serial < b->serial);
}

void p2_registry_next_frame(p2_registry *registry) {
    p2_tombstone *items = registry->tombstones.items;
    size_t reported = registry->sorted_tombstones;
    size_t left = registry->tombstones.count - reported;
    for (size_t i = 0; i < reported; i++) {
        free(items[i].pooled ? NULL : items[i].name);
    }
    if (left > 0) {
        memmove(items, items + reported, left * sizeof *items);
        qsort(items, left, sizeof *items, compare_tombstones);
    }
    registry->tombstones.count = registry->sorted_tombstones = left;
}

const char *p2_registry_name(const p2_registry *registry, p2_object_kind kind, int64_t serial) {
    int32_t id = p2_object_list_find(&registry->lists[kind], serial);
    if (id != P2_NONE) {
        return p2_registry_entry(registry, kind, id)->name;
    }
    const p2_tombstone *items = registry->tombstones.items;
    const p2_tombstone key = {.kind = kind, .serial = serial};
    size_t sorted = registry->sorted_tombstones;
    const p2_tombstone *found =
        sorted > 0 ? bsearch(&key, items, sorted, sizeof key, compare_tombstones) : NULL;
    for (size_t i = registry->tombstones.count; !found && i > sorted; i--) {
        found = compare_tombstones(&key, &items[i - 1]) == 0 ? &items[i - 1] : NULL;
    }
    return found ? found->name : "";
}

static void archive_entry(p2_object_info *entry, p2_archive *archive) {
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

static bool has_distinct_names(const p2_object_list *list) {
    for (size_t i = 0; i < list->order.count; i++) {
        p2_handle handle = list->order.items[i];
        const char *name = list->entries.items[handle.id].name;
        if (p2_object_list_named(list, name, strlen(name)) != handle.id) {
            return false;
        }
    }
    return true;
}

/* Rebuilds what follows from the entries of a list that has been loaded. */
static bool index_list(p2_registry *registry, p2_object_kind kind) {
    p2_object_list *list = &registry->lists[kind];
    for (size_t id = 0; id < list->entries.count; id++) {
        const p2_object_info *entry = &list->entries.items[id];
        if (entry->serial == P2_NONE && !entry->name &&
            !p2_registry_user_data(registry, kind, (int32_t)id)) {
            continue;
        }
        bool sound = entry->name && entry->serial >= 0 && entry->serial < list->next_serial;
        if (!sound || !index_entry(registry, kind, (int32_t)id)) {
            return false;
        }
    }
    p2_handles_sort(&list->order);
    return kind == P2_OBJECT_FIXTURE || has_distinct_names(list);
}

static void archive_list(p2_registry *registry, p2_object_kind kind, p2_archive *archive) {
    p2_object_list *list = &registry->lists[kind];
    P2_ARCHIVE_LONGS(archive, list->next_serial);
    size_t count = p2_archive_count(archive, list->entries.count, LEAST_STORED_SIZE);
    if (!p2_archive_require(archive, make_room(list, count))) {
        return;
    }
    for (size_t id = 0; id < count; id++) {
        archive_entry(&list->entries.items[id], archive);
        char *user_data = p2_registry_user_data(registry, kind, (int32_t)id);
        p2_archive_owned_string(archive, &user_data);
        if (archive->loading && user_data) {
            p2_archive_require(archive, set_user_data(list, id, user_data));
        }
    }
    if (archive->loading && !archive->failed) {
        p2_archive_require(archive, index_list(registry, kind));
    }
}

static void archive_tombstones(p2_registry *registry, p2_archive *archive) {
    P2_ARCHIVE_SIZE(archive, &registry->tombstones);
    for (size_t i = 0; i < registry->tombstones.count; i++) {
        p2_tombstone *tombstone = &registry->tombstones.items[i];
        P2_ARCHIVE_WORDS(archive, tombstone->kind);
        P2_ARCHIVE_LONGS(archive, tombstone->serial);
        p2_archive_owned_string(archive, &tombstone->name);
        p2_archive_require(archive, (unsigned)tombstone->kind < P2_OBJECT_KIND_COUNT &&
                                        tombstone->serial >= 0 && tombstone->name);
    }
    uint64_t sorted = registry->sorted_tombstones;
    P2_ARCHIVE_LONGS(archive, sorted);
    if (p2_archive_require(archive, sorted <= registry->tombstones.count)) {
        registry->sorted_tombstones = (size_t)sorted;
    }
}

void p2_registry_archive(p2_registry *registry, p2_archive *archive) {
    for (p2_object_kind kind = 0; kind < P2_OBJECT_KIND_COUNT; kind++) {
        archive_list(registry, kind, archive);
    }
    archive_tombstones(registry, archive);
}

void p2_registry_free(p2_registry *registry) {
    for (p2_object_kind kind = 0; kind < P2_OBJECT_KIND_COUNT; kind++) {
        p2_object_list *list = &registry->lists[kind];
        for (size_t id = 0; id < list->entries.count; id++) {
            free(list->entries.items[id].pooled ? NULL : list->entries.items[id].name);
            drop_user_data(list, id);
        }
        p2_array_free(&list->user_data);
        p2_array_free(&list->entries);
        p2_array_free(&list->order);
        p2_array_free(&list->changed);
        p2_name_table_free(&list->names);
    }
    for (size_t i = 0; i < registry->tombstones.count; i++) {
        free(registry->tombstones.items[i].pooled ? NULL : registry->tombstones.items[i].name);
    }
    p2_array_free(&registry->tombstones);
    p2_array_free(&registry->common_names);
    p2_arena_free(&registry->pool);
}
