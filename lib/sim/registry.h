/* What the engines do not know about their objects: names, user data and places in the scene. It
 * also notes what changed or went, for the log. A zeroed registry is empty and valid. */
#ifndef P2_SIM_REGISTRY_H
#define P2_SIM_REGISTRY_H

#include "base/archive.h"
#include "base/name_table.h"
#include "scene/objects.h"

typedef struct p2_object_info {
    int64_t serial; /* P2_NONE while its id is not in use */
    char *name;
    p2_place place;
    uint32_t color; /* 0: none was given */
    union {
        uint32_t fixtures_had; /* of a body: numbers its unnamed fixtures */
        int32_t system;        /* of a group */
    };
    uint16_t flags; /* of a group */
    bool named : 1, changed : 1;
    bool pooled : 1; /* the name is the registry's pool's, and is not freed */
} p2_object_info;

/* Ids are used again, so an id alone does not tell whether an object still lives. */
typedef struct __attribute__((packed, aligned(4))) p2_handle {
    int64_t serial;
    int32_t id;
} p2_handle;

typedef P2_ARRAY(p2_handle) p2_handle_array;

/* Into order of creation. */
void p2_handles_sort(p2_handle_array *handles);

/* The objects of one kind. */
typedef struct p2_object_list {
    P2_ARRAY(p2_object_info) entries; /* by id */
    P2_ARRAY(char *) user_data;       /* by id, as far as any has some */
    p2_handle_array order;            /* by serial number; some may be dead */
    p2_name_table names;              /* of those that p2_object_list_named cannot find otherwise */
    p2_int_array changed;             /* ids; some may be dead */
    size_t live_count;
    int64_t next_serial;
    int64_t initial_count; /* those with lower serial numbers get their names from the pool */
} p2_object_list;

/* The name of a destroyed object. */
typedef struct p2_tombstone {
    p2_object_kind kind;
    int64_t serial;
    char *name;
    bool pooled;
} p2_tombstone;

typedef struct p2_registry {
    p2_object_list lists[P2_OBJECT_KIND_COUNT];
    /* Kept for a frame, because a destruction ends contacts in the step after it. */
    P2_ARRAY(p2_tombstone) tombstones;
    size_t sorted_tombstones; /* the first ones: those that the last step knew of */
    uint64_t version;         /* goes up when a name comes, goes or changes its meaning */
    uint64_t fixture_renames; /* counts changes of a fixture's name or body */
    /* The names of the initial objects. The first few fixtures' names serve all that share them. */
    p2_arena pool;
    P2_ARRAY(char *) common_names;
} p2_registry;

static inline p2_object_info *p2_registry_entry(const p2_registry *registry, p2_object_kind kind,
                                                int32_t id) {
    return &registry->lists[kind].entries.items[id];
}

/* NULL if it has none. */
static inline char *p2_registry_user_data(const p2_registry *registry, p2_object_kind kind,
                                          int32_t id) {
    const p2_object_list *list = &registry->lists[kind];
    return (size_t)id < list->user_data.count ? list->user_data.items[id] : NULL;
}

static inline bool p2_object_list_holds(const p2_object_list *list, p2_handle handle) {
    return list->entries.items[handle.id].serial == handle.serial;
}

/* Drops the dead from a list of the list's handles. */
void p2_object_list_prune(const p2_object_list *list, p2_handle_array *handles);
/* The place in `order` of the first object whose serial number is not below this one. */
size_t p2_object_list_seek(const p2_object_list *list, int64_t serial);
/* The id of the living object with this serial number, or P2_NONE. */
int32_t p2_object_list_find(const p2_object_list *list, int64_t serial);
/* Likewise by its name, which need not be terminated. Not for fixtures, whose names are local. */
int32_t p2_object_list_named(const p2_object_list *list, const char *name, size_t length);
void p2_object_list_clear_changes(p2_object_list *list);

/* These return false when memory runs out. They copy the metadata's texts. */

/* Before the first of a kind is added: so many will come at once. It only saves memory. */
bool p2_registry_expect(p2_registry *registry, p2_object_kind kind, size_t count);
/* The metadata has a name, and serial numbers only go up. */
bool p2_registry_add(p2_registry *registry, p2_object_kind kind, p2_handle handle,
                     const p2_metadata *metadata);
/* Takes what the metadata gives, and notes a change. Only a fixture may be given a name. */
bool p2_registry_edit(p2_registry *registry, p2_object_kind kind, int32_t id,
                      const p2_metadata *metadata);
bool p2_registry_note_change(p2_registry *registry, p2_object_kind kind, int32_t id);
bool p2_registry_remove(p2_registry *registry, p2_object_kind kind, int32_t id);

/* Call it before each step: it forgets the tombstones that the last step has reported. */
void p2_registry_next_frame(p2_registry *registry);
/* The name of an object that lives, or went in this frame or the last. Never NULL. */
const char *p2_registry_name(const p2_registry *registry, p2_object_kind kind, int64_t serial);

void p2_registry_archive(p2_registry *registry, p2_archive *archive);
void p2_registry_free(p2_registry *registry);

#endif
