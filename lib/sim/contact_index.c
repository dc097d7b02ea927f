#include "sim/contact_index.h"

#include <string.h>

#include "base/hash.h"
#include "base/search.h"
#include "sim/distinct.h"

typedef struct indexed_name {
    uint64_t name_hash;
    int32_t start;
} indexed_name;

size_t p2_contact_run_end(const p2_contact_event *contacts, size_t count, size_t start) {
    size_t end = start + 1;
    while (end < count && contacts[end].body_a == contacts[start].body_a &&
           contacts[end].body_b == contacts[start].body_b) {
        end++;
    }
    return end;
}

static bool add_entry(p2_contact_index *index, const p2_registry *registry, int64_t body,
                      size_t start) {
    const char *name = p2_registry_name(registry, P2_OBJECT_BODY, body);
    indexed_name entry = {p2_hash_bytes(0, name, strlen(name)), (int32_t)start};
    return p2_array_push(&index->entries, entry);
}

static int compare_entries(const void *first, const void *second) {
    const indexed_name *a = first;
    const indexed_name *b = second;
    return (a->name_hash > b->name_hash) - (a->name_hash < b->name_hash);
}

bool p2_contact_index_build(p2_contact_index *index, const p2_registry *registry,
                            const p2_contact_event *contacts, size_t count) {
    index->entries.count = 0;
    for (size_t start = 0; start < count; start = p2_contact_run_end(contacts, count, start)) {
        if (!add_entry(index, registry, contacts[start].body_a, start) ||
            !add_entry(index, registry, contacts[start].body_b, start)) {
            return false;
        }
    }
    if (index->entries.count > 0) {
        qsort(index->entries.items, index->entries.count, sizeof(indexed_name), compare_entries);
    }
    return true;
}

static bool hash_is_below(const void *entry, const void *hash) {
    return ((const indexed_name *)entry)->name_hash < *(const uint64_t *)hash;
}

static bool hash_is_at_most(const void *entry, const void *hash) {
    return ((const indexed_name *)entry)->name_hash <= *(const uint64_t *)hash;
}

/* Counts the entries of a name, which is a body's, or has its body's before one of its dots. It
 * appends their starts unless `starts` is NULL. SIZE_MAX for a pattern, and without memory. */
static size_t collect(const p2_contact_index *index, const p2_reference *name,
                      p2_int_array *starts) {
    if (name->is_pattern) {
        return SIZE_MAX;
    }
    size_t count = 0;
    size_t length = 0;
    do {
        length += strcspn(name->text + length, ".");
        uint64_t hash = p2_hash_bytes(0, name->text, length);
        size_t first = p2_array_lower_bound(&index->entries, &hash, hash_is_below);
        size_t end = p2_array_lower_bound(&index->entries, &hash, hash_is_at_most);
        count += end - first;
        for (size_t i = first; starts && i < end; i++) {
            if (!p2_array_push(starts, index->entries.items[i].start)) {
                return SIZE_MAX;
            }
        }
    } while (name->text[length++] != '\0');
    return count;
}

bool p2_contact_index_find(p2_contact_index *index, const p2_reference *a, const p2_reference *b) {
    index->starts.count = 0;
    size_t count_of_a = collect(index, a, NULL);
    if (count_of_a == 0) {
        return true;
    }
    const p2_reference *rarer = count_of_a <= collect(index, b, NULL) ? a : b;
    bool ok = collect(index, rarer, &index->starts) != SIZE_MAX;
    p2_keep_distinct(&index->starts);
    return ok;
}

void p2_contact_index_free(p2_contact_index *index) {
    p2_array_free(&index->entries);
    p2_array_free(&index->starts);
}
