#include "scene/evaluation/references.h"

#include "base/hash.h"
#include "base/pattern.h"
#include "scene/evaluation/columns.h"
#include "scene/evaluation/declarations.h"
#include "scene/expression_words.h"
#include "scene/word_matching.h"

#include <assert.h>

enum {
    BODY = P2_USE_BODY,
    JOINT = P2_USE_JOINT,
    GROUP = P2_USE_GROUP,
    PROBE = 1 << P2_NAMED_PROBE | 1 << P2_NAMED_INPUT, /* both are read by name */
    WORLD = 1 << P2_NAMED_WORLD,
    ALL_KINDS = (1 << P2_NAMED_KIND_COUNT) - 1
};

/* Of the kinds that have quantities. */
static const p2_table owner_tables[P2_NAMED_KIND_COUNT] = {[P2_OBJECT_BODY] = P2_TABLE_PROPERTIES,
                                                           [P2_OBJECT_JOINT] = P2_TABLE_LINKS,
                                                           [P2_OBJECT_GROUP] = P2_TABLE_GROUPS,
                                                           [P2_NAMED_WORLD] = P2_TABLE_WORLD};

static const char *const role_names[P2_ROLE_COUNT] = {"each", "first", "second"};

const p2_meaning p2_no_meaning = {
    .kind = P2_NONE, .role = P2_NONE, .reference = {.symbol = P2_NONE, .body = P2_NONE}};

static bool is_among(const char *const *words, const char *name) {
    while (*words && (**words != *name || strcmp(*words, name) != 0)) {
        words++;
    }
    return *words != NULL;
}

bool p2_is_reserved(const char *name, int kind) {
    static const char *const columns[] = {"time",   "run",  "seed", "status", "stop_reason",
                                          "frames", "hash", "file", NULL};
    return is_among(p2_reserved_names, name) || (kind >= P2_NAMED_PROBE && is_among(columns, name));
}

/* ---- Looking a name up ---- */

static int role_of(const char *text, const char **rest) {
    for (int role = 0; role < P2_ROLE_COUNT; role++) {
        size_t length = strlen(role_names[role]);
        if (strncmp(text, role_names[role], length) == 0 &&
            (text[length] == '\0' || text[length] == '.')) {
            *rest = text[length] ? text + length + 1 : NULL;
            return role;
        }
    }
    return P2_NONE;
}

static char *join(p2_evaluator *self, const char *prefix, const char *text, bool is_pattern) {
    size_t size = strlen(text) + 1;
    char *whole = p2_arena_new(&self->scratch, char, 2 * strlen(prefix) + size);
    if (!p2_allocated(self, whole)) {
        return NULL;
    }
    char *end = whole;
    for (; *prefix; *end++ = *prefix++) {
        if (is_pattern && strchr("*?{\\", *prefix)) {
            *end++ = '\\';
        }
    }
    memcpy(end, text, size);
    if (!is_pattern) {
        p2_pattern_unescape(end);
    }
    return whole;
}

static p2_meaning meaning_of(int kind, const char *text, bool is_pattern) {
    p2_meaning meaning = p2_no_meaning;
    meaning.kind = text ? kind : P2_NONE;
    meaning.reference.text = text;
    meaning.reference.is_pattern = is_pattern;
    return meaning;
}

/* Inclusions without a name share their parent's names. */
static bool has_own_names(const p2_inclusion *inclusion) {
    return !inclusion->parent || inclusion->prefix != inclusion->parent->prefix;
}

static void note_forward(p2_evaluator *self, int kind, const char *name) {
    if (self->phase == P2_RUNNING || kind >= P2_OBJECT_KIND_COUNT ||
        self->host->find(self->world, (p2_object_kind)kind, &(p2_reference){.text = name}) !=
            P2_NONE) {
        return;
    }
    uint64_t hash = p2_hash_add(p2_name_hash(name), (uint64_t)kind);
    if (!p2_hash_map_has(&self->names.forward_hashes, hash)) {
        const char *kept = p2_arena_string(&self->arena, name, strlen(name));
        p2_allocated(self, kept && p2_hash_map_set(&self->names.forward_hashes, hash, 0) &&
                               p2_array_push(&self->names.forward, meaning_of(kind, kept, false)));
    }
}

static p2_meaning find_name(p2_evaluator *self, const char *text, uint32_t kinds, bool vague) {
    for (const p2_inclusion *inclusion = self->scope.inclusion; inclusion;
         inclusion = inclusion->parent) {
        const char *whole =
            has_own_names(inclusion) ? join(self, inclusion->prefix, text, false) : NULL;
        int kind =
            whole ? p2_declared_kind(self, whole, kinds, vague || inclusion->vague) : P2_NONE;
        if (kind != P2_NONE) {
            note_forward(self, kind, whole);
            return meaning_of(kind, whole, false);
        }
    }
    return p2_no_meaning;
}

static int first_kind(uint32_t kinds) {
    return __builtin_ctz(kinds);
}

static p2_meaning find_pattern(p2_evaluator *self, const p2_mention *mention) {
    uint32_t kinds = mention->use & P2_USE_ANY_OBJECT;
    const p2_inclusion *inclusion = self->scope.inclusion;
    while (inclusion->parent &&
           !(has_own_names(inclusion) && p2_may_match(self, inclusion, mention->text, kinds))) {
        inclusion = inclusion->parent;
    }
    if (!inclusion->parent && self->phase != P2_RUNNING && !mention->vague &&
        !self->report.lost_names && !p2_may_match(self, inclusion, mention->text, kinds)) {
        p2_warn(self, mention->place, "the pattern '%s' can never match a %s", mention->text,
                p2_kind_name(first_kind(kinds)));
    }
    return meaning_of(first_kind(kinds), join(self, inclusion->prefix, mention->text, true), true);
}

/* ---- Explaining one that is not found ---- */

static void offer_inside(const p2_evaluator *self, p2_suggestion *suggestion, const char *name) {
    for (const p2_inclusion *inclusion = self->scope.inclusion; inclusion;
         inclusion = inclusion->parent) {
        size_t length = strlen(inclusion->prefix);
        if (strncmp(name, inclusion->prefix, length) == 0) {
            p2_suggestion_offer(suggestion, name + length);
            return;
        }
    }
}

static void offer_names(p2_evaluator *self, p2_suggestion *suggestion, uint32_t kinds) {
    enum {
        MOST_OFFERS = 20000
    };
    const p2_instance *instance = self->instance;
    for (int kind = 0; kind < P2_OBJECT_KIND_COUNT; kind++) {
        size_t count = kinds >> kind & 1U ? self->names.initial[kind].count : 0;
        for (size_t i = 0; i < count && i < MOST_OFFERS; i++) {
            offer_inside(self, suggestion, self->names.initial[kind].items[i]);
        }
    }
    for (size_t i = 0; (kinds & P2_USE_FIXTURE) && i < instance->bodies.count && i < MOST_OFFERS;
         i++) {
        const p2_scene_body *body = &instance->bodies.items[i];
        for (size_t j = 0; j < body->fixture_count && i + j < MOST_OFFERS; j++) {
            const p2_metadata *metadata = &body->fixtures[j].metadata;
            const char *whole =
                metadata->named
                    ? p2_arena_format(&self->scratch, "%s.%s", body->metadata.name, metadata->name)
                    : NULL;
            offer_inside(self, suggestion, whole ? whole : "");
        }
    }
    for (size_t i = 0; (kinds & PROBE) && i < instance->probes.count && i < MOST_OFFERS; i++) {
        offer_inside(self, suggestion, instance->probes.items[i].name);
    }
    for (size_t i = 0; (kinds & PROBE) && i < instance->inputs.count; i++) {
        offer_inside(self, suggestion, instance->inputs.items[i].name);
    }
    for (const p2_locals *locals = self->scope.locals; locals && (kinds & PROBE);
         locals = locals->outer) {
        p2_offer_bindings(suggestion, locals->bindings,
                          locals->visible < MOST_OFFERS ? locals->visible : MOST_OFFERS);
    }
}

static bool is_unreported(const p2_evaluator *self, p2_place place) {
    return !self->report.muted && !self->report.lost_names &&
           !p2_diagnostics_has(self->diagnostics, P2_SEVERITY_ERROR, place);
}

static void reject_name(p2_evaluator *self, const p2_mention *mention, const char *text,
                        uint32_t kinds) {
    if (!is_unreported(self, mention->place)) {
        return;
    }
    const char *wanted = kinds & PROBE ? "name" : p2_kind_name(first_kind(kinds));
    int other = find_name(self, text, ALL_KINDS & ~(1U << P2_NAMED_PARAM), false).kind;
    p2_suggestion suggestion = {.word = text};
    if (other != P2_NONE && (kinds & PROBE)) {
        p2_reject(self, mention->place,
                  "'%s' is a %s, not a number; read one of its values, as in '%s.%s'", text,
                  p2_kind_name(other), text, other == P2_OBJECT_JOINT ? "position" : "x");
    } else if (other != P2_NONE) {
        p2_reject(self, mention->place, "'%s' is a %s, not a %s%s", text, p2_kind_name(other),
                  wanted, kinds == P2_USE_FIXTURE ? "; a fixture is written body.fixture" : "");
    } else if (!(mention->use & P2_USE_VALUE) && p2_pattern_has_wildcard(text)) {
        p2_reject(self, mention->place, "unknown %s '%s'; a pattern cannot stand here", wanted,
                  text);
    } else if (mention->vague) {
        p2_reject(self, mention->place, "no %s has a name like '%s', whatever its numbers", wanted,
                  text);
    } else if (strcmp(text, "world") == 0) {
        p2_reject(self, mention->place,
                  "'world' is not a %s; a joint without body_a is attached to the world", wanted);
    } else {
        offer_names(self, &suggestion, kinds);
        suggestion.best = (kinds & PROBE) && strcmp(text, "time") == 0 ? "t" : suggestion.best;
        p2_reject(self, mention->place, "unknown %s '%s'%s", wanted, text,
                  p2_suggestion_phrase(&suggestion));
    }
}

static void reject_quantity(p2_evaluator *self, const p2_mention *mention, const char *owner,
                            int kind) {
    p2_suggestion suggestion = {.word = strrchr(mention->text, '.') + 1};
    p2_text known = {0};
    for (p2_quantity each = {0}; p2_next_quantity(owner_tables[kind], P2_COLUMN_READABLE, &each);) {
        p2_suggestion_offer(&suggestion, each.column->name);
        p2_text_format(&known, "%s .%s", known.length ? "" : "; it has", each.column->name);
    }
    p2_reject(self, mention->place, "'%s' has no value '%s'%s", owner, suggestion.word,
              suggestion.best ? p2_suggestion_phrase(&suggestion) : p2_text_string(&known));
    p2_text_free(&known);
}

/* ---- By use ---- */

static p2_meaning find_owner(p2_evaluator *self, const char *owner, uint32_t kinds, bool vague) {
    const char *rest = NULL;
    p2_meaning meaning = p2_no_meaning;
    meaning.role = role_of(owner, &rest);
    if (meaning.role != P2_NONE && !rest) {
        meaning.kind = kinds & BODY ? P2_OBJECT_BODY : P2_NONE;
    } else if (strcmp(owner, "world") == 0) {
        meaning.kind = kinds & WORLD ? P2_NAMED_WORLD : P2_NONE;
    } else {
        meaning = find_name(self, owner, kinds, vague);
    }
    return meaning;
}

/* Other engines' words for the values of a body or a group. Returns whether it was one. */
static bool reject_foreign_value(p2_evaluator *self, const p2_mention *mention) {
    static const struct {
        const char *ending, *quantity;
        bool is_its_rate;
    } known[] = {{".position.x", "x", false},
                 {".position.y", "y", false},
                 {".velocity.x", "vx", false},
                 {".velocity.y", "vy", false},
                 {".linear_velocity.x", "vx", false},
                 {".linear_velocity.y", "vy", false},
                 {".angular_velocity", "omega", false},
                 {".rotation", "angle", false},
                 {".ax", "vx", true},
                 {".ay", "vy", true},
                 {".acceleration.x", "vx", true},
                 {".acceleration.y", "vy", true},
                 {".alpha", "omega", true}};
    size_t length = strlen(mention->text);
    for (size_t i = 0; i < P2_COUNT_OF(known); i++) {
        size_t ending_length = strlen(known[i].ending);
        if (length <= ending_length ||
            strcmp(mention->text + length - ending_length, known[i].ending) != 0) {
            continue;
        }
        const char *owner = p2_arena_string(&self->scratch, mention->text, length - ending_length);
        int kind = p2_allocated(self, owner)
                       ? find_owner(self, owner, BODY | GROUP, mention->vague).kind
                       : P2_NONE;
        if (kind != P2_NONE &&
            p2_find_quantity(owner_tables[kind], P2_COLUMN_READABLE, known[i].quantity).column) {
            p2_reject(self, mention->place, "'%s' has no value '%s'; %s '%s.%s'%s", owner,
                      known[i].ending + 1,
                      known[i].is_its_rate ? "accelerations are not kept, so take differences of"
                                           : "did you mean",
                      owner, known[i].quantity, known[i].is_its_rate ? "" : "?");
            return true;
        }
    }
    return false;
}

/* `contact.NAME` reads a real column of the contacts table. */
static p2_meaning resolve_contact(p2_evaluator *self, const p2_mention *mention, const char *name) {
    const p2_column *column = p2_find_column(&p2_table_specs[P2_TABLE_CONTACTS], name);
    p2_meaning meaning = p2_no_meaning;
    if (column && p2_column_is_real(column)) {
        meaning.kind = P2_NAMED_CONTACT;
        meaning.quantity = (p2_quantity){P2_TABLE_CONTACTS, column};
    } else {
        p2_reject(self, mention->place,
                  "'contact' has no value '%s'; it has .x .y .nx .ny .speed .impulse", name);
    }
    return meaning;
}

static p2_meaning resolve_value(p2_evaluator *self, const p2_mention *mention) {
    p2_meaning meaning = find_name(self, mention->text, PROBE, false);
    const char *dot = strrchr(mention->text, '.');
    if (meaning.kind != P2_NONE) {
        meaning.item = p2_find_initial(self, meaning.reference.text, strlen(meaning.reference.text),
                                       &meaning.kind);
        return meaning;
    }
    const char *owner =
        dot ? p2_arena_string(&self->scratch, mention->text, (size_t)(dot - mention->text)) : "";
    if (!p2_allocated(self, owner)) {
        return p2_no_meaning;
    }
    p2_quantity quantities[P2_NAMED_KIND_COUNT] = {{0}};
    uint32_t wanted = 0; /* the kinds that have a quantity of that name */
    for (int kind = 0; dot && kind < P2_NAMED_KIND_COUNT; kind++) {
        if (owner_tables[kind]) {
            quantities[kind] = p2_find_quantity(owner_tables[kind], P2_COLUMN_READABLE, dot + 1);
            wanted |= quantities[kind].column ? 1U << kind : 0;
        }
    }
    meaning = wanted ? find_owner(self, owner, wanted, mention->vague) : p2_no_meaning;
    if (meaning.kind != P2_NONE) {
        meaning.quantity = quantities[meaning.kind];
        return meaning;
    }
    if (p2_reject_if_column(self, mention->text, mention->place) ||
        reject_foreign_value(self, mention)) {
        return p2_no_meaning;
    }
    int kind =
        dot ? find_owner(self, owner, BODY | JOINT | GROUP | WORLD, mention->vague).kind : P2_NONE;
    if (kind == P2_NONE && dot && strcmp(owner, "contact") == 0) {
        return resolve_contact(self, mention, dot + 1);
    }
    if (kind != P2_NONE && find_name(self, mention->text, BODY, false).kind == P2_NONE) {
        reject_quantity(self, mention, owner, kind);
    } else if (wanted) {
        reject_name(self, mention, owner, wanted & ~(uint32_t)WORLD ? wanted : BODY);
    } else if (!mention->vague) {
        reject_name(self, mention, mention->text, PROBE);
    }
    return p2_no_meaning;
}

static p2_meaning resolve_role(p2_evaluator *self, const p2_mention *mention, int role,
                               const char *fixture) {
    int kind = fixture ? P2_OBJECT_FIXTURE : P2_OBJECT_BODY;
    if (mention->use & P2_USE_TRIGGER) {
        p2_reject(self, mention->place, "'%s' cannot be part of a trigger", role_names[role]);
        return p2_no_meaning;
    }
    if (!(mention->use >> kind & 1U)) {
        p2_reject(self, mention->place, "'%s' is a %s, not a %s", mention->text, p2_kind_name(kind),
                  p2_kind_name(first_kind(mention->use)));
        return p2_no_meaning;
    }
    bool is_pattern =
        fixture && (mention->use & P2_USE_PATTERN) && p2_pattern_has_wildcard(fixture);
    p2_meaning meaning =
        meaning_of(kind, fixture ? join(self, "", fixture, is_pattern) : NULL, is_pattern);
    meaning.kind = kind;
    meaning.role = role;
    return meaning;
}

static p2_meaning resolve_object(p2_evaluator *self, const p2_mention *mention) {
    uint32_t kinds = mention->use & P2_USE_ANY_OBJECT;
    const char *fixture = NULL;
    int role = role_of(mention->text, &fixture);
    /* Where no fixture can be meant, `first.arm` may be the whole name of something else. */
    bool is_whole_name = role != P2_NONE && fixture && !(kinds & P2_USE_FIXTURE) &&
                         find_name(self, mention->text, kinds, mention->vague).kind != P2_NONE;
    if (role != P2_NONE && !is_whole_name) {
        return resolve_role(self, mention, role, fixture);
    }
    if ((mention->use & P2_USE_PATTERN) && p2_pattern_has_wildcard(mention->text)) {
        return find_pattern(self, mention);
    }
    p2_meaning meaning = find_name(self, mention->text, kinds, mention->vague);
    if (meaning.kind == P2_NONE && !(mention->use & P2_USE_INQUIRY)) {
        reject_name(self, mention, mention->text, kinds);
    } else if (meaning.kind == P2_NONE && self->phase != P2_RUNNING &&
               is_unreported(self, mention->place) &&
               find_name(self, mention->text, kinds, true).kind == P2_NONE) {
        p2_warn(self, mention->place, "nothing in this scene is ever called '%s'", mention->text);
    }
    return meaning;
}

/* ---- Remembering ---- */

uint64_t p2_mention_key(const p2_evaluator *self, uint64_t text_hash, uint32_t use) {
    return p2_hash_add(text_hash + use, (uintptr_t)self->scope.inclusion);
}

/* NULL inside a spawn, whose inclusions last only for the firing. */
static p2_name_cache *cache_here(p2_evaluator *self) {
    if (self->scope.inclusion->index != P2_NONE) {
        return &self->names.cache;
    }
    return self->firing.closure && self->firing.closure->inclusion == self->scope.inclusion
               ? self->firing.closure->cache
               : NULL;
}

static int32_t symbol_of(p2_evaluator *self, const char *text) {
    int32_t symbol = p2_name_table_find(&self->names.symbols, text);
    if (symbol == P2_NO_NAME) {
        symbol = (int32_t)self->instance->symbol_count++;
        p2_allocated(self, p2_name_table_set(&self->names.symbols, text, symbol));
    }
    return symbol;
}

static void remember(p2_evaluator *self, p2_name_cache *cache, const p2_mention *mention,
                     p2_meaning *meaning) {
    const char *text = meaning->reference.text;
    const char *kept = text ? p2_arena_string(&cache->arena, text, strlen(text)) : NULL;
    if (!p2_allocated(self, kept || !text)) {
        return;
    }
    meaning->reference.text = kept;
    if (kept && meaning->role == P2_NONE && cache == &self->names.cache) {
        meaning->reference.symbol = symbol_of(self, kept);
    }
    uint64_t key = p2_mention_key(self, p2_name_hash(mention->text), mention->use);
    p2_allocated(self, p2_array_push(&cache->meanings, *meaning) &&
                           p2_hash_map_set(&cache->indices, key, cache->meanings.count - 1));
}

static void check_role(p2_evaluator *self, p2_place place, p2_meaning *meaning) {
    int role = meaning->role;
    if (role != P2_NONE && !(self->firing.closure && (self->firing.closure->roles >> role & 1U))) {
        p2_reject(self, place, "'%s' is known only under %s", role_names[role],
                  role == P2_ROLE_EACH ? "the key 'each'"
                                       : "a 'touch' or 'separate' trigger, or 'between'");
        *meaning = p2_no_meaning;
    }
}

bool p2_recall_meaning(p2_evaluator *self, uint64_t key, p2_place place, p2_meaning *meaning) {
    const p2_name_cache *cache = cache_here(self);
    size_t index = 0;
    if (!cache || !p2_hash_map_find(&cache->indices, key, &index)) {
        return false;
    }
    *meaning = cache->meanings.items[index];
    check_role(self, place, meaning);
    return true;
}

p2_meaning p2_resolve(p2_evaluator *self, const p2_mention *mention) {
    p2_meaning meaning =
        mention->use & P2_USE_VALUE ? resolve_value(self, mention) : resolve_object(self, mention);
    p2_name_cache *cache = cache_here(self);
    /* Names that are put together while running are not cached, as there may be any number. */
    bool recurs = self->phase == P2_READING ? mention->use & P2_USE_TRIGGER
                                            : self->phase == P2_DRY_RUN || !mention->has_holes;
    bool is_settled = meaning.kind != P2_NONE || (mention->use & P2_USE_INQUIRY);
    if (cache && recurs && is_settled && !mention->vague && !self->report.muted) {
        remember(self, cache, mention, &meaning);
    }
    check_role(self, mention->place, &meaning);
    return meaning;
}

p2_reference p2_host_reference(const p2_evaluator *self, const p2_meaning *meaning) {
    p2_reference reference = meaning->reference;
    if (meaning->role != P2_NONE) {
        p2_matched_body body = self->firing.moment.bodies[meaning->role];
        if (self->phase != P2_RUNNING || body.id == P2_NONE ||
            self->host->serial(self->world, P2_OBJECT_BODY, body.id) != body.serial) {
            return p2_no_meaning.reference;
        }
        reference.body = body.id;
    }
    return reference;
}

static int32_t find_in_any_phase(p2_evaluator *self, const p2_meaning *meaning) {
    p2_reference reference = p2_host_reference(self, meaning);
    assert(!reference.is_pattern);
    if (meaning->kind == P2_NONE || !reference.text) {
        return reference.body;
    }
    if (self->phase == P2_DRY_RUN && p2_may_redeclare(self, reference.text, meaning->kind)) {
        return P2_NONE; /* by then it may be of another type */
    }
    return self->host->find(self->world, (p2_object_kind)meaning->kind, &reference);
}

int32_t p2_find_meant(p2_evaluator *self, const p2_meaning *meaning) {
    bool is_plain = self->phase == P2_RUNNING && meaning->reference.symbol != P2_NONE;
    return is_plain
               ? self->host->find(self->world, (p2_object_kind)meaning->kind, &meaning->reference)
               : find_in_any_phase(self, meaning);
}
