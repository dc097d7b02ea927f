#include "scene/evaluation/declarations.h"

#include "base/hash.h"
#include "base/pattern.h"
#include "scene/name_outline.h"

enum {
    INCLUDE = P2_OBJECT_KIND_COUNT, /* as the kind of a declaration */
    MOST_VISITS = 100000,           /* of definitions and declarations, for one question */
    MOST_COMPARISONS = 20000000     /* of names with patterns, only to warn */
};

/* The keys of a name: its text, or its outline if it has holes; and its outline in any case. */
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
typedef struct declaration {
    const char *outline; /* "" for an include without a name */
    int kind;
    bool spawned;
    site included;
    size_t next[FORM_COUNT]; /* an include with the same key, or SIZE_MAX */
} declaration;

typedef struct range {
    size_t start, end;
} range;

typedef struct p2_declarations {
    P2_ARRAY(declaration) list;
    P2_ARRAY(range) ranges;
    p2_hash_map by_key;      /* declarations, by key_of */
    p2_hash_map definitions; /* their ranges of declarations */
    p2_hash_map prefixes;    /* the range of initial things of a kind whose names have a prefix */
    size_t indexed[P2_OBJECT_KIND_COUNT], visits, comparisons;
    p2_text text;
} p2_declarations;

typedef struct question {
    int kind;
    bool vague;
} question;

static p2_declarations *open_index(p2_evaluator *self) {
    self->names.declarations = self->names.declarations
                                   ? self->names.declarations
                                   : calloc(1, sizeof *self->names.declarations);
    return p2_allocated(self, self->names.declarations) ? self->names.declarations : NULL;
}

static uint64_t key_of(const p2_value *definition, int kind, bool spawned, form key_form,
                       uint64_t hash) {
    int tag = (kind * 2 + spawned) * FORM_COUNT + (int)key_form;
    return p2_hash_add(p2_hash_add(p2_address_key(definition->items), (uint64_t)tag), hash);
}

/* ---- Indexing a definition's names ---- */

static void add_declaration(p2_evaluator *self, const site *where, const p2_term *name,
                            declaration made) {
    p2_declarations *known = self->names.declarations;
    p2_text_truncate(&known->text, 0);
    p2_text_add(&known->text, name ? name->text : "");
    if (known->text.length > 0) {
        p2_pattern_unescape(known->text.data);
    }
    uint64_t exact = p2_name_hash(p2_text_string(&known->text));
    uint64_t outline = name ? p2_term_outline_hash(name) : p2_outline_hash("", 0);
    p2_text_truncate(&known->text, 0);
    if (name) {
        p2_add_term_outline(&known->text, name);
    }
    made.outline = p2_arena_string(&self->arena, p2_text_string(&known->text), known->text.length);
    bool good = made.outline && !known->text.failed;
    for (form each = 0; each < FORM_COUNT; each++) {
        uint64_t key = key_of(where->definition, made.kind, made.spawned, each,
                              each == EXACT ? exact : outline);
        made.next[each] = SIZE_MAX;
        if (each != (name && name->operands ? EXACT : HOLED)) {
            p2_hash_map_find(&known->by_key, key, &made.next[each]);
            good = good && p2_array_reserve(&known->list, known->list.count + 1) &&
                   p2_hash_map_set(&known->by_key, key, known->list.count);
        }
    }
    if (!p2_allocated(self, good && p2_array_push(&known->list, made))) {
        p2_hash_map_free(&known->by_key);
    }
}

static void index_prefabs(p2_evaluator *self, const site *where, const p2_term *name,
                          const p2_term *wanted, bool spawned) {
    const p2_value *homes[] = {where->home, where->outer_home};
    for (size_t i = 0; i < P2_COUNT_OF(homes); i++) {
        const p2_value *prefabs = p2_value_get(homes[i], P2_KEY_PREFABS);
        size_t exact = p2_binding_index(self->scene, prefabs, wanted->hash);
        for (size_t j = exact == SIZE_MAX ? 0 : exact; j < p2_binding_count(prefabs) && j <= exact;
             j++) {
            if (p2_term_outline_hash(p2_binding_name(prefabs, j)) == p2_term_outline_hash(wanted)) {
                site prefab = {p2_binding_value(prefabs, j), homes[i], where->outer_home};
                add_declaration(
                    self, where, name,
                    (declaration){.kind = INCLUDE, .spawned = spawned, .included = prefab});
            }
        }
    }
}

static const p2_term *template_under(const p2_value *entry, p2_key key) {
    const p2_value *value = p2_value_get(entry, key);
    return value && value->kind == P2_VALUE_TEMPLATE ? value->expression->root : NULL;
}

static void index_include(p2_evaluator *self, const site *where, const p2_value *entry,
                          bool spawned) {
    const p2_term *name = template_under(entry, P2_KEY_NAME);
    const p2_term *prefab = template_under(entry, P2_KEY_PREFAB);
    const p2_value *scene = p2_included_scene(self->scene, entry);
    if (prefab) {
        index_prefabs(self, where, name, prefab, spawned);
    } else if (scene) {
        const p2_value *outer =
            p2_value_get(where->home, P2_KEY_PREFABS) ? where->home : where->outer_home;
        site included = {scene, scene, scene->key == P2_KEY_SCENE ? outer : NULL};
        add_declaration(self, where, name,
                        (declaration){.kind = INCLUDE, .spawned = spawned, .included = included});
    }
}

static void index_entry(p2_evaluator *self, const site *where, p2_key list, const p2_value *entry,
                        bool spawned);

static void index_lists(p2_evaluator *self, const site *where, const p2_value *mapping,
                        bool spawned) {
    for (size_t i = 0; mapping && mapping->kind == P2_VALUE_MAPPING && i < mapping->count; i++) {
        const p2_value *list = &mapping->items[i];
        for (size_t j = 0; j < p2_list_count(list) && !self->report.halted; j++) {
            index_entry(self, where, list->key, &list->items[j], spawned);
        }
    }
}

static void index_entry(p2_evaluator *self, const site *where, p2_key list, const p2_value *entry,
                        bool spawned) {
    const p2_term *name = template_under(entry, P2_KEY_NAME);
    int kind = list == P2_KEY_BODIES ? P2_OBJECT_BODY : P2_OBJECT_GROUP;
    if (list == P2_KEY_INCLUDE) {
        index_include(self, where, entry, spawned);
    } else if (list == P2_KEY_DO) {
        index_lists(self, where, p2_value_get(entry, P2_KEY_SPAWN), true);
    } else if (list == P2_KEY_EVENTS || list == P2_KEY_PARTICLES) {
        index_lists(self, where, entry, spawned);
    } else if (name && (list == P2_KEY_BODIES || list == P2_KEY_JOINTS || list == P2_KEY_GROUPS ||
                        list == P2_KEY_EMITTERS)) {
        add_declaration(self, where, name,
                        (declaration){.kind = list == P2_KEY_JOINTS ? P2_OBJECT_JOINT : kind,
                                      .spawned = spawned});
    }
}

static range declared_in(p2_evaluator *self, const site *where) {
    p2_declarations *known = self->names.declarations;
    size_t index = 0;
    if (where->definition->kind != P2_VALUE_MAPPING) {
        return (range){0, 0};
    }
    if (p2_hash_map_find(&known->definitions, p2_address_key(where->definition->items), &index)) {
        return known->ranges.items[index];
    }
    range found = {.start = known->list.count};
    index_lists(self, where, where->definition, false);
    found.end = known->list.count;
    p2_allocated(self,
                 p2_array_push(&known->ranges, found) &&
                     p2_hash_map_set(&known->definitions, p2_address_key(where->definition->items),
                                     known->ranges.count - 1));
    return found;
}

static site site_of(const p2_inclusion *inclusion) {
    site found = {inclusion->definition, inclusion->home->definition, NULL};
    for (const p2_inclusion *file = inclusion->home;
         file->in_place && !p2_value_get(found.outer_home, P2_KEY_PREFABS);) {
        file = file->parent->home;
        found.outer_home = file->definition;
    }
    return found;
}

/* ---- Names ---- */

static size_t look_up(const p2_declarations *known, const site *where, int kind, bool spawned,
                      form key_form, const char *name, size_t length) {
    uint64_t hash =
        key_form == EXACT ? p2_hash_bytes(0, name, length) : p2_outline_hash(name, length);
    size_t index = SIZE_MAX;
    p2_hash_map_find(&known->by_key, key_of(where->definition, kind, spawned, key_form, hash),
                     &index);
    return index;
}

static bool declares_name(p2_evaluator *self, site where, question asked, const char *name,
                          size_t length, bool spawned, int depth);

/* Through the includes whose name is the first `split` bytes. */
static bool includes_declare(p2_evaluator *self, const site *where, question asked,
                             const char *name, size_t length, size_t split, bool spawned,
                             int depth) {
    size_t skipped = split > 0 ? split + 1 : 0;
    for (int by_spawn = 0; by_spawn < 2; by_spawn++) {
        for (form each = asked.vague ? ANY : EXACT; each <= (asked.vague ? ANY : HOLED); each++) {
            size_t index =
                look_up(self->names.declarations, where, INCLUDE, by_spawn, each, name, split);
            while (index != SIZE_MAX && !self->report.halted) {
                declaration include = self->names.declarations->list.items[index];
                if (declares_name(self, include.included, asked, name + skipped, length - skipped,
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
static bool declares_name(p2_evaluator *self, site where, question asked, const char *name,
                          size_t length, bool spawned, int depth) {
    range all = declared_in(self, &where);
    if (all.start == all.end || depth > P2_MAX_INCLUDE_DEPTH ||
        ++self->names.declarations->visits > MOST_VISITS) {
        return false;
    }
    for (int by_spawn = !spawned; by_spawn < 2; by_spawn++) {
        for (form each = asked.vague ? ANY : EXACT; each <= (asked.vague ? ANY : HOLED); each++) {
            if (look_up(self->names.declarations, &where, asked.kind, by_spawn, each, name,
                        length) != SIZE_MAX) {
                return true;
            }
        }
    }
    for (size_t split = length; split-- > 0;) {
        if ((split == 0 || name[split] == '.') &&
            includes_declare(self, &where, asked, name, length, split, spawned, depth)) {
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
    if (is_numbered(asked.kind, name, length) || !open_index(self)) {
        return true;
    }
    self->names.declarations->visits = 0;
    return declares_name(self, site_of(self->inclusions.items[0]), asked, name, length, asked.vague,
                         0) ||
           self->names.declarations->visits > MOST_VISITS;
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
        if (is_listed && p2_find_initial_fixture(self, index, local) != P2_NONE) {
            return true;
        }
        bool is_spelt =
            is_numbered(P2_OBJECT_FIXTURE, local, strlen(local)) ||
            p2_hash_map_has(&self->scene->fixture_outlines, p2_outline_hash(local, strlen(local)));
        if (is_spelt && ((is_initial && (!is_listed || self->scene->traits.adds_fixtures)) ||
                         may_appear(self, (question){P2_OBJECT_BODY, vague}, name, dot))) {
            return true;
        }
    }
    return false;
}

bool p2_may_redeclare(p2_evaluator *self, const char *name, int kind) {
    if (kind != P2_OBJECT_FIXTURE) {
        return may_appear(self, (question){kind, false}, name, strlen(name));
    }
    bool renewed = self->scene->traits.adds_fixtures;
    for (const char *dot = strchr(name, '.'); dot && !renewed; dot = strchr(dot + 1, '.')) {
        renewed = may_appear(self, (question){P2_OBJECT_BODY, false}, name, (size_t)(dot - name));
    }
    return renewed;
}

int p2_declared_kind(p2_evaluator *self, const char *name, uint32_t kinds, bool vague) {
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
    return index < self->names.initial[kind].count ? self->names.initial[kind].items[index] : NULL;
}

static void note_prefix(p2_evaluator *self, uint64_t key, size_t item) {
    p2_declarations *known = self->names.declarations;
    size_t index = known->ranges.count;
    if (p2_hash_map_find(&known->prefixes, key, &index)) {
        known->ranges.items[index].end = item + 1;
    } else {
        p2_allocated(self, p2_array_push(&known->ranges, (range){item, item + 1}) &&
                               p2_hash_map_set(&known->prefixes, key, index));
    }
}

static range initial_range(p2_evaluator *self, int kind, const char *prefix) {
    p2_declarations *known = self->names.declarations;
    if (!*prefix) {
        return (range){0, SIZE_MAX};
    }
    for (const char *name = NULL; (name = initial_name(self, kind, known->indexed[kind])) != NULL;
         known->indexed[kind]++) {
        for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
            note_prefix(self, p2_hash_bytes((uint64_t)kind, name, (size_t)(dot + 1 - name)),
                        known->indexed[kind]);
        }
    }
    size_t index = 0;
    return p2_hash_map_find(&known->prefixes, p2_hash_bytes((uint64_t)kind, prefix, strlen(prefix)),
                            &index)
               ? known->ranges.items[index]
               : (range){0, 0};
}

static bool matches_initial(p2_evaluator *self, const char *prefix, const char *pattern, int kind) {
    range span = initial_range(self, kind, prefix);
    size_t length = strlen(prefix);
    const char *name = NULL;
    for (size_t i = span.start; i < span.end && (name = initial_name(self, kind, i)) != NULL; i++) {
        if ((length == 0 && ++self->names.declarations->comparisons > MOST_COMPARISONS) ||
            (strncmp(name, prefix, length) == 0 && p2_pattern_matches(pattern, name + length))) {
            return true;
        }
    }
    return false;
}

static bool declares_match(p2_evaluator *self, site where, int kind, const char *pattern,
                           p2_text *name, bool spawned, int depth) {
    range all = declared_in(self, &where);
    size_t length = name->length;
    bool found = false;
    for (size_t i = all.start; i < all.end && !found && depth <= P2_MAX_INCLUDE_DEPTH; i++) {
        declaration made = self->names.declarations->list.items[i];
        p2_text_add(name, made.outline);
        if (++self->names.declarations->visits > MOST_VISITS) {
            found = true;
        } else if (made.kind == INCLUDE) {
            p2_text_add(name, *made.outline ? "." : "");
            found = declares_match(self, made.included, kind, pattern, name,
                                   spawned || made.spawned, depth + 1);
        } else {
            found = made.kind == kind && (spawned || made.spawned) &&
                    p2_pattern_matches(pattern, p2_text_string(name));
        }
        p2_text_truncate(name, length);
    }
    return found;
}

static bool matches_spawned(p2_evaluator *self, const p2_inclusion *inclusion, const char *pattern,
                            int kind) {
    p2_text outline = {0};
    p2_text name = {0};
    p2_add_outline(&outline, pattern);
    for (size_t i = 0; i < outline.length; i++) {
        if (outline.data[i] == '?') {
            outline.data[i] = '*'; /* a number of any length is one character of an outline */
        }
    }
    self->names.declarations->visits = 0;
    bool found = declares_match(self, site_of(inclusion), kind, p2_text_string(&outline), &name,
                                inclusion->index == P2_NONE, 0);
    p2_add_outline(&name, numbered_names[kind]);
    found = found || (!*inclusion->prefix &&
                      p2_pattern_matches(p2_text_string(&outline), p2_text_string(&name)));
    p2_allocated(self, !outline.failed && !name.failed);
    p2_text_free(&outline);
    p2_text_free(&name);
    return found;
}

bool p2_may_match(p2_evaluator *self, const p2_inclusion *inclusion, const char *pattern,
                  uint32_t kinds) {
    const char *dot = strrchr(pattern, '.');
    bool found = !open_index(self);
    for (int kind = 0; kind < P2_OBJECT_KIND_COUNT && !found; kind++) {
        if (!(kinds >> kind & 1U)) {
            continue;
        }
        if (kind != P2_OBJECT_FIXTURE) {
            found = matches_initial(self, inclusion->prefix, pattern, kind) ||
                    (self->scene->traits.spawns && matches_spawned(self, inclusion, pattern, kind));
        } else if (dot) {
            const char *body = p2_arena_string(&self->scratch, pattern, (size_t)(dot - pattern));
            found = !p2_allocated(self, body) ||
                    p2_may_match(self, inclusion, body, 1U << P2_OBJECT_BODY);
        }
    }
    return found;
}

void p2_declarations_free(p2_declarations *known) {
    if (!known) {
        return;
    }
    p2_array_free(&known->list);
    p2_array_free(&known->ranges);
    p2_hash_map_free(&known->by_key);
    p2_hash_map_free(&known->definitions);
    p2_hash_map_free(&known->prefixes);
    p2_text_free(&known->text);
    free(known);
}
