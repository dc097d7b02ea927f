#include "sim/lookup.h"

#include <string.h>

#include "base/pattern.h"

enum {
    SPARE_ITEMS = 16,     /* keeps short lists from being pruned all the time */
    SEARCHES_TO_SORT = 16 /* sorting the names costs about as much as trying them so often */
};

/* What a pattern matches among the objects of one kind. It is updated when it is read. */
struct p2_matches {
    p2_handle_array members; /* in order of creation; some may be dead */
    p2_byte_array flags;     /* a bit for each id from the first; those of dead ids mean nothing */
    size_t first_byte;       /* the first id / 8, so that a few members need few bytes */
    int64_t next_serial;     /* of the first object that has not been tried */
    uint64_t pruned_version, fixture_renames;
};

struct p2_pattern_cache {
    char *pattern;
    char *body_pattern; /* what comes before the last dot, or NULL */
    p2_matches of[P2_OBJECT_KIND_COUNT];
    p2_matches local; /* fixtures by their own names, whatever their bodies' */
    bool has_symbol, used;
};

typedef struct p2_symbol_cache {
    p2_pattern_cache *cache;
    /* An id holds while its version is the registry's. */
    int32_t ids[P2_OBJECT_KIND_COUNT];
    uint64_t versions[P2_OBJECT_KIND_COUNT];
} p2_symbol_cache;

static const char *name_of(const p2_lookup *lookup, p2_object_kind kind, int32_t id) {
    return p2_registry_entry(lookup->registry, kind, id)->name;
}

/* NULL for a reference without a symbol, and when memory runs out: it is only a short cut. */
static p2_symbol_cache *symbol_cache_of(p2_lookup *lookup, const p2_reference *reference) {
    if (reference->symbol == P2_NONE) {
        return NULL;
    }
    const p2_symbol_cache blank = {.ids = {P2_NONE, P2_NONE, P2_NONE, P2_NONE}};
    while (lookup->symbols.count <= (size_t)reference->symbol) {
        if (!p2_array_push(&lookup->symbols, blank)) {
            return NULL;
        }
    }
    return &lookup->symbols.items[reference->symbol];
}

/* ---- Names ---- */

int32_t p2_lookup_fixture(p2_lookup *lookup, int32_t body, const char *name) {
    return p2_fixture_names_find(&lookup->fixture_names, lookup->world, lookup->registry, body,
                                 name);
}

/* Both halves of `body.fixture` may hold dots of their own, so each dot is tried, last first. */
static int32_t search_fixture(p2_lookup *lookup, const char *name) {
    const p2_object_list *bodies = &lookup->registry->lists[P2_OBJECT_BODY];
    int32_t fixture = P2_NONE;
    for (size_t dot = strlen(name); fixture == P2_NONE && dot-- > 0;) {
        int32_t body = name[dot] == '.' ? p2_object_list_named(bodies, name, dot) : P2_NONE;
        if (body != P2_NONE) {
            fixture = p2_lookup_fixture(lookup, body, name + dot + 1);
        }
    }
    return fixture;
}

static int32_t search(p2_lookup *lookup, p2_object_kind kind, const char *name) {
    return kind == P2_OBJECT_FIXTURE
               ? search_fixture(lookup, name)
               : p2_object_list_named(&lookup->registry->lists[kind], name, strlen(name));
}

static int32_t find_through_body(p2_lookup *lookup, p2_object_kind kind, const p2_reference *name) {
    if (name->body == P2_NONE || kind != (name->text ? P2_OBJECT_FIXTURE : P2_OBJECT_BODY)) {
        return P2_NONE;
    }
    return name->text ? p2_lookup_fixture(lookup, name->body, name->text) : name->body;
}

int32_t p2_lookup_name(p2_lookup *lookup, p2_object_kind kind, const p2_reference *name) {
    if (name->body != P2_NONE || !name->text) {
        return find_through_body(lookup, kind, name);
    }
    p2_symbol_cache *symbol = symbol_cache_of(lookup, name);
    if (!symbol) {
        return search(lookup, kind, name->text);
    }
    if (symbol->versions[kind] != lookup->registry->version) {
        symbol->versions[kind] = lookup->registry->version;
        symbol->ids[kind] = search(lookup, kind, name->text);
    }
    return symbol->ids[kind];
}

/* ---- Patterns ---- */

static void free_cache(p2_pattern_cache *cache) {
    if (!cache) {
        return;
    }
    for (p2_object_kind kind = 0; kind < P2_OBJECT_KIND_COUNT; kind++) {
        p2_array_free(&cache->of[kind].members);
        p2_array_free(&cache->of[kind].flags);
    }
    p2_array_free(&cache->local.members);
    p2_array_free(&cache->local.flags);
    free(cache->pattern);
    free(cache->body_pattern);
    free(cache);
}

static p2_pattern_cache *add_cache(p2_lookup *lookup, const char *pattern) {
    const char *dot = strrchr(pattern, '.');
    int32_t place = (int32_t)lookup->caches.count;
    p2_pattern_cache *cache = calloc(1, sizeof *cache);
    if (cache) {
        cache->pattern = strdup(pattern);
        cache->body_pattern = dot ? strndup(pattern, (size_t)(dot - pattern)) : NULL;
    }
    if (!cache || !cache->pattern || (dot && !cache->body_pattern) ||
        !p2_array_reserve(&lookup->caches, place + 1) ||
        !p2_name_table_set(&lookup->patterns, cache->pattern, place)) {
        free_cache(cache);
        lookup->out_of_memory = true;
        return NULL;
    }
    lookup->caches.items[lookup->caches.count++] = cache;
    return cache;
}

static p2_pattern_cache *pattern_cache_of(p2_lookup *lookup, const p2_reference *pattern) {
    p2_symbol_cache *symbol = symbol_cache_of(lookup, pattern);
    if (symbol && symbol->cache) {
        return symbol->cache;
    }
    int32_t place = p2_name_table_find(&lookup->patterns, pattern->text);
    p2_pattern_cache *cache =
        place == P2_NO_NAME ? add_cache(lookup, pattern->text) : lookup->caches.items[place];
    if (cache) {
        cache->used = true;
        if (symbol) {
            cache->has_symbol = true;
            symbol->cache = cache;
        }
    }
    return cache;
}

static bool matches_fixture(const p2_pattern_cache *cache, const char *body, const char *fixture) {
    return cache->body_pattern && p2_pattern_matches(cache->body_pattern, body) &&
           p2_pattern_matches(cache->pattern + strlen(cache->body_pattern) + 1, fixture);
}

static bool matches_object(const p2_lookup *lookup, const p2_pattern_cache *cache,
                           const p2_matches *found, p2_object_kind kind, int32_t id) {
    const char *name = name_of(lookup, kind, id);
    if (kind != P2_OBJECT_FIXTURE || found == &cache->local) {
        return p2_pattern_matches(cache->pattern, name);
    }
    int32_t body = p2_fixture_body(lookup->world, id);
    return matches_fixture(cache, name_of(lookup, P2_OBJECT_BODY, body), name);
}

/* NULL for an id beyond those of all members. */
static uint8_t *flag_byte(const p2_matches *found, int32_t id) {
    size_t byte = (size_t)id / 8;
    bool is_inside = byte >= found->first_byte && byte - found->first_byte < found->flags.count;
    return is_inside ? &found->flags.items[byte - found->first_byte] : NULL;
}

static bool extend_flags(p2_matches *found, int32_t id) {
    p2_byte_array *flags = &found->flags;
    size_t byte = (size_t)id / 8;
    size_t count = flags->count;
    size_t first = count > 0 ? found->first_byte : byte;
    /* Growing downward moves every byte, so the size then at least doubles. */
    size_t below = byte >= first ? 0 : first - (byte > count ? byte - count : 0);
    size_t above = byte >= first + count ? byte + 1 - first - count : 0;
    if (!p2_array_resize(flags, below + count + above)) {
        return false;
    }
    if (below > 0) {
        memmove(flags->items + below, flags->items, count);
        memset(flags->items, 0, below);
    }
    memset(flags->items + below + count, 0, above);
    found->first_byte = first - below;
    return true;
}

static bool try_object(const p2_lookup *lookup, const p2_pattern_cache *cache, p2_matches *found,
                       p2_object_kind kind, p2_handle handle) {
    bool matches = matches_object(lookup, cache, found, kind, handle.id);
    if (matches && !(extend_flags(found, handle.id) && p2_array_push(&found->members, handle))) {
        return false;
    }
    uint8_t *byte = flag_byte(found, handle.id);
    unsigned bit = 1U << (unsigned)(handle.id % 8);
    if (byte) {
        *byte = (uint8_t)(matches ? *byte | bit : *byte & ~bit);
    }
    return true;
}

/* Sorts the names again, once trying the unsorted ones has cost new patterns as much. */
static bool sort_names(p2_lookup *lookup, p2_object_kind kind) {
    const p2_object_list *list = &lookup->registry->lists[kind];
    p2_sorted_names *sorted = &lookup->sorted[kind];
    sorted->tried += list->order.count - p2_object_list_seek(list, sorted->next_serial);
    if (sorted->tried <= SEARCHES_TO_SORT * list->live_count) {
        return true;
    }
    p2_prefix_index_clear(&sorted->index);
    sorted->next_serial = 0;
    for (size_t i = 0; i < list->order.count; i++) {
        p2_handle handle = list->order.items[i];
        if (p2_object_list_holds(list, handle) &&
            !p2_prefix_index_add(&sorted->index, name_of(lookup, kind, handle.id), handle.serial)) {
            p2_prefix_index_clear(&sorted->index);
            return false;
        }
    }
    p2_prefix_index_sort(&sorted->index);
    sorted->next_serial = list->next_serial;
    sorted->tried = 0;
    return true;
}

static bool add_candidate(p2_lookup *lookup, p2_object_kind kind, int32_t id) {
    return p2_array_push(&lookup->candidates,
                         (p2_handle){p2_registry_entry(lookup->registry, kind, id)->serial, id});
}

/* The object itself, or a body's fixtures. */
static bool add_candidates(p2_lookup *lookup, p2_object_kind kind, int32_t owner) {
    if (kind != P2_OBJECT_FIXTURE) {
        return add_candidate(lookup, kind, owner);
    }
    bool ok = true;
    for (int32_t id = p2_body_first_fixture(lookup->world, owner); ok && id != P2_NONE;
         id = p2_fixture_next(lookup->world, id)) {
        ok = add_candidate(lookup, kind, id);
    }
    return ok;
}

/* For a new pattern: the living objects whose names, or their bodies', may start as it does. */
static bool list_candidates(p2_lookup *lookup, const char *pattern, p2_object_kind kind) {
    p2_object_kind named = kind == P2_OBJECT_FIXTURE ? P2_OBJECT_BODY : kind;
    const p2_object_list *list = &lookup->registry->lists[named];
    const p2_sorted_names *sorted = &lookup->sorted[named];
    bool ok = true;
    p2_name_range range =
        p2_prefix_index_find(&sorted->index, pattern, p2_pattern_prefix_length(pattern), false);
    lookup->candidates.count = 0;
    for (size_t i = 0; ok && i < range.count; i++) {
        int32_t id = p2_object_list_find(list, range.items[i].number);
        ok = id == P2_NONE || add_candidates(lookup, kind, id);
    }
    for (size_t i = p2_object_list_seek(list, sorted->next_serial); ok && i < list->order.count;
         i++) {
        p2_handle handle = list->order.items[i];
        ok = !p2_object_list_holds(list, handle) || add_candidates(lookup, kind, handle.id);
    }
    if (range.count > 0 || kind == P2_OBJECT_FIXTURE) {
        p2_handles_sort(&lookup->candidates);
    }
    return ok;
}

static bool match_new_objects(p2_lookup *lookup, const p2_pattern_cache *cache, p2_matches *found,
                              p2_object_kind kind) {
    const p2_object_list *list = &lookup->registry->lists[kind];
    const char *pattern = kind == P2_OBJECT_FIXTURE ? cache->body_pattern : cache->pattern;
    bool by_prefix =
        found->next_serial == 0 && found != &cache->local && p2_pattern_prefix_length(pattern) > 0;
    p2_object_kind named = kind == P2_OBJECT_FIXTURE ? P2_OBJECT_BODY : kind;
    if (by_prefix && !sort_names(lookup, named)) {
        return false;
    }
    /* Until some names are sorted, every object is a candidate. */
    by_prefix = by_prefix && (kind != named || lookup->sorted[kind].next_serial > 0);
    if (by_prefix && !list_candidates(lookup, pattern, kind)) {
        return false;
    }
    const p2_handle_array *objects = by_prefix ? &lookup->candidates : &list->order;
    for (size_t i = by_prefix ? 0 : p2_object_list_seek(list, found->next_serial);
         i < objects->count; i++) {
        if (p2_object_list_holds(list, objects->items[i]) &&
            !try_object(lookup, cache, found, kind, objects->items[i])) {
            return false;
        }
    }
    found->next_serial = list->next_serial;
    return true;
}

/* Afterwards the flags of all living objects are right, and the last member, if any, lives. */
static bool update_matches(p2_lookup *lookup, const p2_pattern_cache *cache, p2_matches *found,
                           p2_object_kind kind) {
    const p2_object_list *list = &lookup->registry->lists[kind];
    p2_handle_array *members = &found->members;
    if (kind == P2_OBJECT_FIXTURE && found->fixture_renames != lookup->registry->fixture_renames) {
        found->fixture_renames = lookup->registry->fixture_renames;
        found->next_serial = 0;
        members->count = found->flags.count = 0;
    }
    if (found->next_serial != list->next_serial && !match_new_objects(lookup, cache, found, kind)) {
        lookup->out_of_memory = true;
        return false;
    }
    while (members->count > 0 && !p2_object_list_holds(list, members->items[members->count - 1])) {
        members->count--;
    }
    if (members->count > 2 * list->live_count + SPARE_ITEMS) {
        p2_object_list_prune(list, members);
    }
    return true;
}

/* ---- Targets ---- */

p2_target p2_lookup_target(p2_lookup *lookup, p2_object_kind kind, const p2_reference *reference) {
    p2_target target = {.kind = kind, .id = P2_NONE, .body = reference->body};
    if (!reference->is_pattern || !reference->text) {
        target.id = p2_lookup_name(lookup, kind, reference);
        return target;
    }
    bool is_local = reference->body != P2_NONE;
    p2_pattern_cache *cache = pattern_cache_of(lookup, reference);
    if (!cache || (kind == P2_OBJECT_FIXTURE ? !is_local && !cache->body_pattern : is_local)) {
        return target;
    }
    p2_matches *found = is_local ? &cache->local : &cache->of[kind];
    if (update_matches(lookup, cache, found, kind) && found->members.count > 0) {
        target.found = found;
    }
    return target;
}

p2_target p2_lookup_solid(p2_lookup *lookup, const p2_reference *reference) {
    p2_target bodies = p2_lookup_target(lookup, P2_OBJECT_BODY, reference);
    return p2_target_size(&bodies) > 0 ? bodies
                                       : p2_lookup_target(lookup, P2_OBJECT_FIXTURE, reference);
}

bool p2_target_holds(const p2_lookup *lookup, const p2_target *target, int32_t id) {
    if (!target->found) {
        return id == target->id;
    }
    const uint8_t *byte = flag_byte(target->found, id);
    return byte && ((unsigned)*byte >> (unsigned)(id % 8) & 1U) != 0 &&
           (target->body == P2_NONE || p2_fixture_body(lookup->world, id) == target->body);
}

size_t p2_target_size(const p2_target *target) {
    if (!target->found) {
        return target->id != P2_NONE;
    }
    return target->body == P2_NONE ? target->found->members.count : 1;
}

static bool list_one(const p2_object_list *list, int32_t id, p2_handle_array *members) {
    return p2_array_push(members, (p2_handle){list->entries.items[id].serial, id});
}

const p2_handle_array *p2_target_matches(const p2_lookup *lookup, const p2_target *target) {
    if (!target->found || target->body != P2_NONE) {
        return NULL;
    }
    p2_matches *found = target->found;
    if (found->pruned_version != lookup->registry->version) {
        found->pruned_version = lookup->registry->version;
        p2_object_list_prune(&lookup->registry->lists[target->kind], &found->members);
    }
    return &found->members;
}

static bool list_matches(const p2_handle_array *matches, p2_handle_array *members) {
    if (!p2_array_reserve(members, members->count + matches->count)) {
        return false;
    }
    memcpy(members->items + members->count, matches->items, matches->count * sizeof(p2_handle));
    members->count += matches->count;
    return true;
}

bool p2_target_list(const p2_lookup *lookup, const p2_target *target, p2_handle_array *members) {
    const p2_object_list *list = &lookup->registry->lists[target->kind];
    if (!target->found) {
        return target->id == P2_NONE || list_one(list, target->id, members);
    }
    if (target->body == P2_NONE) {
        return list_matches(p2_target_matches(lookup, target), members);
    }
    for (int32_t fixture = p2_body_first_fixture(lookup->world, target->body); fixture != P2_NONE;
         fixture = p2_fixture_next(lookup->world, fixture)) {
        if (p2_target_holds(lookup, target, fixture) && !list_one(list, fixture, members)) {
            return false;
        }
    }
    return true;
}

bool p2_reference_matches(p2_lookup *lookup, const p2_reference *reference, const char *body,
                          const char *fixture) {
    const char *text = reference->text;
    if (!fixture) {
        return reference->is_pattern ? p2_pattern_matches(text, body) : strcmp(text, body) == 0;
    }
    if (reference->is_pattern) {
        const p2_pattern_cache *cache = pattern_cache_of(lookup, reference);
        return cache && matches_fixture(cache, body, fixture);
    }
    size_t length = strlen(body);
    return strncmp(text, body, length) == 0 && text[length] == '.' &&
           strcmp(text + length + 1, fixture) == 0;
}

void p2_lookup_tidy(p2_lookup *lookup) {
    size_t kept = 0;
    for (size_t i = 0; i < lookup->caches.count; i++) {
        p2_pattern_cache *cache = lookup->caches.items[i];
        if (!cache->has_symbol && !cache->used) {
            p2_name_table_remove(&lookup->patterns, cache->pattern);
            free_cache(cache);
            continue;
        }
        if (kept != i && !p2_name_table_set(&lookup->patterns, cache->pattern, (int32_t)kept)) {
            lookup->out_of_memory = true;
        }
        cache->used = false;
        lookup->caches.items[kept++] = cache;
    }
    lookup->caches.count = kept;
}

void p2_lookup_free(p2_lookup *lookup) {
    p2_fixture_names_free(&lookup->fixture_names);
    for (size_t i = 0; i < lookup->caches.count; i++) {
        free_cache(lookup->caches.items[i]);
    }
    for (p2_object_kind kind = 0; kind < P2_OBJECT_KIND_COUNT; kind++) {
        p2_prefix_index_free(&lookup->sorted[kind].index);
    }
    p2_array_free(&lookup->candidates);
    p2_array_free(&lookup->caches);
    p2_array_free(&lookup->symbols);
    p2_name_table_free(&lookup->patterns);
}
