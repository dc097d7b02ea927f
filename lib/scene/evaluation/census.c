#include "scene/evaluation/census.h"

#include "base/hash.h"
#include "base/pattern.h"
#include "scene/name_outline.h"

enum {
    INCLUDE = P2_OBJECT_KIND_COUNT, /* as the kind of a promise */
    MOST_VISITS = 100000,           /* of definitions and promises, for one question */
    MOST_COMPARISONS = 20000000     /* of names with patterns, only to warn */
};

/* How a name is filed: as it is, or by its outline if it has holes, and by its outline anyway. */
typedef enum form {
    EXACT,
    HOLED,
    ANY,
    FORM_COUNT
} form;

/* A definition, with the files whose prefabs it can name. */
typedef struct site {
    const p2_value *definition, *home, *outer_home;
} site;

/* A name that an entry of a definition spells out. */
typedef struct promise {
    const char *outline; /* "" for an include without a name */
    int kind;
    bool spawned;
    site included;
    size_t next[FORM_COUNT]; /* an include that is filed under the same key, or SIZE_MAX */
} promise;

typedef struct range {
    size_t start, end;
} range;

typedef struct p2_census {
    P2_ARRAY(promise) promises;
    P2_ARRAY(range) ranges;
    p2_memo filed;       /* promises, by key_of */
    p2_memo definitions; /* their ranges of promises */
    p2_memo prefixes;    /* the range of initial things of a kind whose names have a prefix */
    size_t indexed[P2_OBJECT_KIND_COUNT], visits, comparisons;
    p2_text text;
} p2_census;

typedef struct question {
    int kind;
    bool vague;
} question;

static p2_census *census_of(p2_evaluator *self) {
    self->census = self->census ? self->census : calloc(1, sizeof *self->census);
    return p2_allocated(self, self->census) ? self->census : NULL;
}

static uint64_t key_of(const p2_value *definition, int kind, bool spawned, form filed_as,
                       uint64_t hash) {
    int tag = (kind * 2 + spawned) * FORM_COUNT + (int)filed_as;
    return p2_hash_add(p2_hash_add(p2_address_key(definition->items), (uint64_t)tag), hash);
}

/* ---- Filing a definition's names ---- */

static void file_promise(p2_evaluator *self, const site *where, const p2_term *name, promise made) {
    p2_census *census = self->census;
    p2_text_truncate(&census->text, 0);
    p2_text_add(&census->text, name ? name->text : "");
    if (census->text.length > 0) {
        p2_pattern_unescape(census->text.data);
    }
    uint64_t exact = p2_name_hash(p2_text_string(&census->text));
    uint64_t outline = name ? p2_term_outline_hash(name) : p2_outline_hash("", 0);
    p2_text_truncate(&census->text, 0);
    if (name) {
        p2_add_term_outline(&census->text, name);
    }
    made.outline =
        p2_arena_string(&self->arena, p2_text_string(&census->text), census->text.length);
    bool good = made.outline && !census->text.failed;
    for (form each = 0; each < FORM_COUNT; each++) {
        uint64_t key = key_of(where->definition, made.kind, made.spawned, each,
                              each == EXACT ? exact : outline);
        made.next[each] = SIZE_MAX;
        if (each != (name && name->operands ? EXACT : HOLED)) {
            p2_memo_find(&census->filed, key, &made.next[each]);
            good = good && p2_array_reserve(&census->promises, census->promises.count + 1) &&
                   p2_memo_set(&census->filed, key, census->promises.count);
        }
    }
    if (!p2_allocated(self, good && p2_array_push(&census->promises, made))) {
        p2_memo_free(&census->filed);
    }
}

static void file_prefabs(p2_evaluator *self, const site *where, const p2_term *name,
                         const p2_term *wanted, bool spawned) {
    const p2_value *homes[] = {where->home, where->outer_home};
    for (size_t i = 0; i < P2_COUNT_OF(homes); i++) {
        const p2_value *prefabs = p2_value_get(homes[i], P2_KEY_PREFABS);
        size_t exact = p2_binding_index(self->scene, prefabs, wanted->hash);
        for (size_t j = exact == SIZE_MAX ? 0 : exact; j < p2_binding_count(prefabs) && j <= exact;
             j++) {
            if (p2_term_outline_hash(p2_binding_name(prefabs, j)) == p2_term_outline_hash(wanted)) {
                site prefab = {p2_binding_value(prefabs, j), homes[i], where->outer_home};
                file_promise(self, where, name,
                             (promise){.kind = INCLUDE, .spawned = spawned, .included = prefab});
            }
        }
    }
}

static const p2_term *template_under(const p2_value *entry, p2_key key) {
    const p2_value *value = p2_value_get(entry, key);
    return value && value->kind == P2_VALUE_TEMPLATE ? value->expression->root : NULL;
}

static void file_include(p2_evaluator *self, const site *where, const p2_value *entry,
                         bool spawned) {
    const p2_term *name = template_under(entry, P2_KEY_NAME);
    const p2_term *prefab = template_under(entry, P2_KEY_PREFAB);
    const p2_value *scene = p2_included_scene(self->scene, entry);
    if (prefab) {
        file_prefabs(self, where, name, prefab, spawned);
    } else if (scene) {
        const p2_value *outer =
            p2_value_get(where->home, P2_KEY_PREFABS) ? where->home : where->outer_home;
        site included = {scene, scene, scene->key == P2_KEY_SCENE ? outer : NULL};
        file_promise(self, where, name,
                     (promise){.kind = INCLUDE, .spawned = spawned, .included = included});
    }
}

static void file_entry(p2_evaluator *self, const site *where, p2_key list, const p2_value *entry,
                       bool spawned);

static void file_lists(p2_evaluator *self, const site *where, const p2_value *mapping,
                       bool spawned) {
    for (size_t i = 0; mapping && mapping->kind == P2_VALUE_MAPPING && i < mapping->count; i++) {
        const p2_value *list = &mapping->items[i];
        for (size_t j = 0; j < p2_list_count(list) && !self->halted; j++) {
            file_entry(self, where, list->key, &list->items[j], spawned);
        }
    }
}

static void file_entry(p2_evaluator *self, const site *where, p2_key list, const p2_value *entry,
                       bool spawned) {
    const p2_term *name = template_under(entry, P2_KEY_NAME);
    int kind = list == P2_KEY_BODIES ? P2_OBJECT_BODY : P2_OBJECT_GROUP;
    if (list == P2_KEY_INCLUDE) {
        file_include(self, where, entry, spawned);
    } else if (list == P2_KEY_DO) {
        file_lists(self, where, p2_value_get(entry, P2_KEY_SPAWN), true);
    } else if (list == P2_KEY_EVENTS || list == P2_KEY_PARTICLES) {
        file_lists(self, where, entry, spawned);
    } else if (name && (list == P2_KEY_BODIES || list == P2_KEY_JOINTS || list == P2_KEY_GROUPS ||
                        list == P2_KEY_EMITTERS)) {
        file_promise(
            self, where, name,
            (promise){.kind = list == P2_KEY_JOINTS ? P2_OBJECT_JOINT : kind, .spawned = spawned});
    }
}

static range promises_of(p2_evaluator *self, const site *where) {
    p2_census *census = self->census;
    size_t index = 0;
    if (where->definition->kind != P2_VALUE_MAPPING) {
        return (range){0, 0};
    }
    if (p2_memo_find(&census->definitions, p2_address_key(where->definition->items), &index)) {
        return census->ranges.items[index];
    }
    range found = {.start = census->promises.count};
    file_lists(self, where, where->definition, false);
    found.end = census->promises.count;
    p2_allocated(self,
                 p2_array_push(&census->ranges, found) &&
                     p2_memo_set(&census->definitions, p2_address_key(where->definition->items),
                                 census->ranges.count - 1));
    return found;
}

static site site_of(const p2_scene_part *part) {
    site found = {part->definition, part->home->definition, NULL};
    for (const p2_scene_part *file = part->home;
         file->in_place && !p2_value_get(found.outer_home, P2_KEY_PREFABS);) {
        file = file->parent->home;
        found.outer_home = file->definition;
    }
    return found;
}

/* ---- Names ---- */

static size_t look_up(const p2_census *census, const site *where, int kind, bool spawned,
                      form filed_as, const char *name, size_t length) {
    uint64_t hash =
        filed_as == EXACT ? p2_hash_bytes(0, name, length) : p2_outline_hash(name, length);
    size_t index = SIZE_MAX;
    p2_memo_find(&census->filed, key_of(where->definition, kind, spawned, filed_as, hash), &index);
    return index;
}

static bool promises_name(p2_evaluator *self, site where, question asked, const char *name,
                          size_t length, bool spawned, int depth);

/* Through the includes whose name is the first `split` bytes. */
static bool includes_promise(p2_evaluator *self, const site *where, question asked,
                             const char *name, size_t length, size_t split, bool spawned,
                             int depth) {
    size_t skipped = split > 0 ? split + 1 : 0;
    for (int by_spawn = 0; by_spawn < 2; by_spawn++) {
        for (form each = asked.vague ? ANY : EXACT; each <= (asked.vague ? ANY : HOLED); each++) {
            size_t index = look_up(self->census, where, INCLUDE, by_spawn, each, name, split);
            while (index != SIZE_MAX && !self->halted) {
                promise include = self->census->promises.items[index];
                if (promises_name(self, include.included, asked, name + skipped, length - skipped,
                                  spawned || by_spawn, depth + 1)) {
                    return true;
                }
                index = include.next[each];
            }
        }
    }
    return false;
}

/* Unless the definition is `spawned`, only what its events spawn counts. */
static bool promises_name(p2_evaluator *self, site where, question asked, const char *name,
                          size_t length, bool spawned, int depth) {
    range all = promises_of(self, &where);
    if (all.start == all.end || depth > P2_MAX_INCLUDE_DEPTH ||
        ++self->census->visits > MOST_VISITS) {
        return false;
    }
    for (int by_spawn = !spawned; by_spawn < 2; by_spawn++) {
        for (form each = asked.vague ? ANY : EXACT; each <= (asked.vague ? ANY : HOLED); each++) {
            if (look_up(self->census, &where, asked.kind, by_spawn, each, name, length) !=
                SIZE_MAX) {
                return true;
            }
        }
    }
    for (size_t split = length; split-- > 0;) {
        if ((split == 0 || name[split] == '.') &&
            includes_promise(self, &where, asked, name, length, split, spawned, depth)) {
            return true;
        }
    }
    return false;
}

static const char *const numbered_names[P2_OBJECT_KIND_COUNT] = {"body0", "fixture0", "joint0",
                                                                 "group0"};

static bool is_numbered(int kind, const char *name, size_t length) {
    return p2_outline_hash(name, length) ==
           p2_outline_hash(numbered_names[kind], strlen(numbered_names[kind]));
}

static bool may_appear(p2_evaluator *self, question asked, const char *name, size_t length) {
    if (!asked.vague && !self->scene->traits.spawns) {
        return false;
    }
    if (is_numbered(asked.kind, name, length) || !census_of(self)) {
        return true;
    }
    self->census->visits = 0;
    return promises_name(self, site_of(self->parts.items[0]), asked, name, length, asked.vague,
                         0) ||
           self->census->visits > MOST_VISITS;
}

static bool has_fixture(const p2_scene_body *body, const char *name) {
    for (size_t i = 0; i < body->fixture_count; i++) {
        if (strcmp(body->fixtures[i].label.name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool can_have_fixture(p2_evaluator *self, const char *name, bool vague) {
    for (size_t dot = strlen(name); dot-- > 0;) {
        if (name[dot] != '.') {
            continue;
        }
        const char *local = name + dot + 1;
        int kind = P2_NONE;
        int32_t index = p2_find_initial(self, name, dot, &kind);
        bool is_initial = kind == P2_OBJECT_BODY;
        /* A running instance may have released its bodies. */
        bool is_listed = is_initial && self->phase != P2_RUNNING;
        if (is_listed && has_fixture(&self->instance->bodies.items[index], local)) {
            return true;
        }
        bool is_spelt =
            is_numbered(P2_OBJECT_FIXTURE, local, strlen(local)) ||
            p2_memo_has(&self->scene->fixture_outlines, p2_outline_hash(local, strlen(local)));
        if (is_spelt && ((is_initial && (!is_listed || self->scene->traits.adds_fixtures)) ||
                         may_appear(self, (question){P2_OBJECT_BODY, vague}, name, dot))) {
            return true;
        }
    }
    return false;
}

bool p2_census_may_renew(p2_evaluator *self, const char *name, int kind) {
    if (kind != P2_OBJECT_FIXTURE) {
        return may_appear(self, (question){kind, false}, name, strlen(name));
    }
    bool renewed = self->scene->traits.adds_fixtures;
    for (const char *dot = strchr(name, '.'); dot && !renewed; dot = strchr(dot + 1, '.')) {
        renewed = may_appear(self, (question){P2_OBJECT_BODY, false}, name, (size_t)(dot - name));
    }
    return renewed;
}

int p2_census_kind(p2_evaluator *self, const char *name, uint32_t kinds, bool vague) {
    int kind = P2_NONE;
    p2_find_initial(self, name, strlen(name), &kind);
    if (kind != P2_NONE && (kinds >> kind & 1U)) {
        return kind;
    }
    for (kind = 0; kind < P2_OBJECT_KIND_COUNT; kind++) {
        if ((kinds >> kind & 1U) &&
            (kind == P2_OBJECT_FIXTURE
                 ? can_have_fixture(self, name, vague)
                 : may_appear(self, (question){kind, vague}, name, strlen(name)))) {
            return kind;
        }
    }
    return P2_NONE;
}

/* ---- Patterns ---- */

/* NULL past the last. */
static const char *initial_name(const p2_evaluator *self, int kind, size_t index) {
    return index < self->initial_names[kind].count ? self->initial_names[kind].items[index] : NULL;
}

static void note_prefix(p2_evaluator *self, uint64_t key, size_t item) {
    p2_census *census = self->census;
    size_t index = census->ranges.count;
    if (p2_memo_find(&census->prefixes, key, &index)) {
        census->ranges.items[index].end = item + 1;
    } else {
        p2_allocated(self, p2_array_push(&census->ranges, (range){item, item + 1}) &&
                               p2_memo_set(&census->prefixes, key, index));
    }
}

static range initial_range(p2_evaluator *self, int kind, const char *prefix) {
    p2_census *census = self->census;
    if (!*prefix) {
        return (range){0, SIZE_MAX};
    }
    for (const char *name = NULL; (name = initial_name(self, kind, census->indexed[kind])) != NULL;
         census->indexed[kind]++) {
        for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
            note_prefix(self, p2_hash_bytes((uint64_t)kind, name, (size_t)(dot + 1 - name)),
                        census->indexed[kind]);
        }
    }
    size_t index = 0;
    return p2_memo_find(&census->prefixes, p2_hash_bytes((uint64_t)kind, prefix, strlen(prefix)),
                        &index)
               ? census->ranges.items[index]
               : (range){0, 0};
}

static bool matches_initial(p2_evaluator *self, const char *prefix, const char *pattern, int kind) {
    range span = initial_range(self, kind, prefix);
    size_t length = strlen(prefix);
    const char *name = NULL;
    for (size_t i = span.start; i < span.end && (name = initial_name(self, kind, i)) != NULL; i++) {
        if ((length == 0 && ++self->census->comparisons > MOST_COMPARISONS) ||
            (strncmp(name, prefix, length) == 0 && p2_pattern_matches(pattern, name + length))) {
            return true;
        }
    }
    return false;
}

static bool promises_match(p2_evaluator *self, site where, int kind, const char *pattern,
                           p2_text *name, bool spawned, int depth) {
    range all = promises_of(self, &where);
    size_t length = name->length;
    bool found = false;
    for (size_t i = all.start; i < all.end && !found && depth <= P2_MAX_INCLUDE_DEPTH; i++) {
        promise made = self->census->promises.items[i];
        p2_text_add(name, made.outline);
        if (++self->census->visits > MOST_VISITS) {
            found = true;
        } else if (made.kind == INCLUDE) {
            p2_text_add(name, *made.outline ? "." : "");
            found = promises_match(self, made.included, kind, pattern, name,
                                   spawned || made.spawned, depth + 1);
        } else {
            found = made.kind == kind && (spawned || made.spawned) &&
                    p2_pattern_matches(pattern, p2_text_string(name));
        }
        p2_text_truncate(name, length);
    }
    return found;
}

static bool matches_spawned(p2_evaluator *self, const p2_scene_part *part, const char *pattern,
                            int kind) {
    p2_text outline = {0};
    p2_text name = {0};
    p2_add_outline(&outline, pattern);
    for (size_t i = 0; i < outline.length; i++) {
        if (outline.data[i] == '?') {
            outline.data[i] = '*'; /* a number of any length is one character of an outline */
        }
    }
    self->census->visits = 0;
    bool found = promises_match(self, site_of(part), kind, p2_text_string(&outline), &name,
                                part->index == P2_NONE, 0);
    p2_add_outline(&name, numbered_names[kind]);
    found = found ||
            (!*part->prefix && p2_pattern_matches(p2_text_string(&outline), p2_text_string(&name)));
    p2_allocated(self, !outline.failed && !name.failed);
    p2_text_free(&outline);
    p2_text_free(&name);
    return found;
}

bool p2_census_matches(p2_evaluator *self, const p2_scene_part *part, const char *pattern,
                       uint32_t kinds) {
    const char *dot = strrchr(pattern, '.');
    bool found = !census_of(self);
    for (int kind = 0; kind < P2_OBJECT_KIND_COUNT && !found; kind++) {
        if (!(kinds >> kind & 1U)) {
            continue;
        }
        if (kind != P2_OBJECT_FIXTURE) {
            found = matches_initial(self, part->prefix, pattern, kind) ||
                    (self->scene->traits.spawns && matches_spawned(self, part, pattern, kind));
        } else if (dot) {
            const char *body = p2_arena_string(&self->scratch, pattern, (size_t)(dot - pattern));
            found = !p2_allocated(self, body) ||
                    p2_census_matches(self, part, body, 1U << P2_OBJECT_BODY);
        }
    }
    return found;
}

void p2_census_free(p2_census *census) {
    if (!census) {
        return;
    }
    p2_array_free(&census->promises);
    p2_array_free(&census->ranges);
    p2_memo_free(&census->filed);
    p2_memo_free(&census->definitions);
    p2_memo_free(&census->prefixes);
    p2_text_free(&census->text);
    free(census);
}
