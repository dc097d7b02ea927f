#include "log/store.h"

static const p2_table_spec *spec_in(const p2_store *store, p2_table table) {
    return p2_spec_of(store->state.header, table);
}

void p2_store_free(p2_store *store) {
    const p2_log_header *header = store->state.header;
    for (p2_table table = 0; header && table < p2_table_count(header); table++) {
        p2_row_array *arrays[] = {store->all, store->replaced, store->departed};
        for (size_t i = 0; i < P2_COUNT_OF(arrays); i++) {
            p2_rows_release(spec_in(store, table), &arrays[i][table]);
            p2_array_free(&arrays[i][table]);
        }
    }
    for (p2_table table = 0; table < P2_TABLE_COUNT; table++) {
        p2_array_free(&store->converted[table]);
    }
    *store = (p2_store){.state.header = header};
}

static void publish(p2_store *store, p2_table table) {
    store->state.all.of[table] = p2_rows_of(&store->all[table]);
    store->state.replaced.of[table] = p2_rows_of(&store->replaced[table]);
    store->state.departed.of[table] = p2_rows_of(&store->departed[table]);
}

void p2_store_advance(p2_store *store, int64_t frame, uint64_t hash, bool sampled) {
    p2_log_state *state = &store->state;
    state->frame = frame;
    state->time = (double)frame * state->header->dt;
    state->hash = hash;
    state->sampled = sampled;
    for (uint32_t left = store->changed_tables; left != 0; left &= left - 1) {
        p2_table table = (p2_table)__builtin_ctz(left);
        if (spec_in(store, table)->kind == P2_KIND_DEFINITION) {
            p2_rows_release(spec_in(store, table), &store->replaced[table]);
            p2_rows_release(spec_in(store, table), &store->departed[table]);
        }
        publish(store, table);
        state->changed.of[table].count = 0;
    }
    store->changed_tables = 0;
}

static bool insert(const p2_table_spec *spec, p2_row_array *all, size_t place, const void *row) {
    if (!p2_rows_resize(spec, all, all->count + 1)) {
        return false;
    }
    char *slot = p2_row_in(spec, all, place);
    size_t after = (all->count - 1 - place) * spec->row_size;
    memmove(slot + spec->row_size, slot, after);
    p2_row_copy(spec, slot, row);
    if (spec->kind == P2_KIND_DEFINITION && !p2_row_own(spec, slot)) {
        memmove(slot, slot + spec->row_size, after);
        all->count--;
        return false;
    }
    return true;
}

static bool redefine(const p2_table_spec *spec, void *slot, const void *row,
                     p2_row_array *replaced) {
    if (!p2_rows_append(spec, replaced, (p2_rows){slot, 1})) {
        return false;
    }
    p2_row_copy(spec, slot, row);
    if (!p2_row_own(spec, slot)) {
        p2_row_copy(spec, slot, p2_row_in(spec, replaced, --replaced->count));
        return false;
    }
    return true;
}

/* How many rows in turn have the same keys in both. */
static size_t count_matches(size_t row_size, const char *a, const char *b, size_t most) {
    size_t count = 0;
    while (count < most && p2_row_key(a + count * row_size) == p2_row_key(b + count * row_size)) {
        count++;
    }
    return count;
}

static bool update(p2_store *store, p2_table table, p2_rows rows) {
    const p2_table_spec *spec = spec_in(store, table);
    p2_row_array *all = &store->all[table];
    for (size_t i = 0, place = 0, taken = 0; i < rows.count; i += taken, place += taken) {
        const void *row = p2_row_at(spec, rows, i);
        assert(i == 0 || p2_row_key(p2_row_at(spec, rows, i - 1)) < p2_row_key(row));
        place = p2_rows_search(spec, p2_rows_of(all), p2_row_key(row), place);
        taken = 1;
        if (place == all->count || p2_row_key(p2_row_in(spec, all, place)) != p2_row_key(row)) {
            if (!insert(spec, all, place, row)) {
                return false;
            }
        } else if (spec->kind == P2_KIND_TRACKED) {
            size_t most = rows.count - i < all->count - place ? rows.count - i : all->count - place;
            taken = count_matches(spec->row_size, row, p2_row_in(spec, all, place), most);
            memcpy(p2_row_in(spec, all, place), row, taken * spec->row_size);
        } else if (!redefine(spec, p2_row_in(spec, all, place), row, &store->replaced[table])) {
            return false;
        }
    }
    publish(store, table);
    return true;
}

/* Closes the gaps in one pass, which starts at the first removed row. */
static bool remove_rows(p2_store *store, p2_table table, const p2_log_removal *removals,
                        size_t count) {
    const p2_table_spec *spec = spec_in(store, table);
    p2_row_array *all = &store->all[table];
    p2_row_array *departed = &store->departed[table];
    size_t gone = departed->count;
    store->changed_tables |= P2_TABLE_BIT(table);
    if (!p2_rows_resize(spec, departed, gone + count)) {
        return false;
    }
    size_t kept = p2_rows_search(spec, p2_rows_of(all), removals[0].serial, 0);
    for (size_t i = kept, next = 0; i < all->count; i++) {
        const void *row = p2_row_in(spec, all, i);
        while (next < count && removals[next].serial < p2_row_key(row)) {
            next++;
        }
        bool removed = next < count && removals[next].serial == p2_row_key(row);
        p2_row_copy(
            spec, removed ? p2_row_in(spec, departed, gone++) : p2_row_in(spec, all, kept++), row);
    }
    all->count = kept;
    departed->count = spec->kind == P2_KIND_DEFINITION ? gone : 0;
    publish(store, table);
    return true;
}

/* An object takes with it its row in every lasting table that it is the key of. */
static bool apply_removals(p2_store *store, const p2_log_removal *removals, size_t count) {
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && removals[end].table == removals[start].table) {
            end++;
        }
        for (p2_table table = 0; table < p2_table_count(store->state.header); table++) {
            const p2_table_spec *spec = spec_in(store, table);
            if (p2_table_persists(spec) &&
                spec->columns[p2_key_column(spec)].target == removals[start].table &&
                !remove_rows(store, table, removals + start, end - start)) {
                return false;
            }
        }
    }
    return true;
}

static bool change(p2_store *store, p2_table table, p2_rows rows) {
    store->changed_tables |= P2_TABLE_BIT(table);
    store->state.changed.of[table] = rows;
    if (p2_table_persists(spec_in(store, table))) {
        return update(store, table, rows);
    }
    store->state.all.of[table] = rows;
    return table != P2_TABLE_REMOVALS || apply_removals(store, rows.items, rows.count);
}

static bool change_base(p2_store *store, const p2_table_spec *spec, p2_rows rows) {
    const p2_table_spec *base = &p2_table_specs[spec->base];
    p2_row_array *converted = &store->converted[spec->base];
    if (!p2_rows_resize(base, converted, rows.count)) {
        return false;
    }
    for (const p2_column *to = base->columns; to < base->columns + base->column_count; to++) {
        const p2_column *from = p2_find_column(spec, to->name);
        for (size_t i = 0; i < rows.count; i++) {
            char *cell = (char *)p2_row_in(base, converted, i) + to->offset;
            if (from->type == to->type) {
                memcpy(cell, p2_cell(from, p2_row_at(spec, rows, i)), to->size);
            } else {
                *(float *)cell = (float)p2_cell_number(from, p2_row_at(spec, rows, i));
            }
        }
    }
    return change(store, spec->base, p2_rows_of(converted));
}

bool p2_store_change(p2_store *store, p2_table table, p2_rows rows) {
    const p2_table_spec *spec = spec_in(store, table);
    return rows.count == 0 ||
           (change(store, table, rows) &&
            (spec->base == table || spec->base == P2_NO_TABLE || change_base(store, spec, rows)));
}

typedef enum change_pass {
    DEFINITIONS,
    REMOVALS,
    OTHERS
} change_pass;

bool p2_store_change_all(p2_store *store, const p2_log_tables *tables) {
    for (change_pass pass = DEFINITIONS; pass <= OTHERS; pass++) {
        for (p2_table table = 0; table < p2_table_count(store->state.header); table++) {
            if (tables->of[table].count > 0 &&
                pass == (spec_in(store, table)->kind == P2_KIND_DEFINITION ? DEFINITIONS
                         : table == P2_TABLE_REMOVALS                      ? REMOVALS
                                                                           : OTHERS) &&
                !p2_store_change(store, table, tables->of[table])) {
                return false;
            }
        }
    }
    return true;
}

bool p2_store_load(p2_store *store, const p2_log_state *state) {
    for (p2_table table = 0; table < p2_table_count(store->state.header); table++) {
        if (p2_table_persists(spec_in(store, table)) &&
            !update(store, table, state->all.of[table])) {
            return false;
        }
    }
    return true;
}
