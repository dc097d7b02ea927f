#include "log/wide.h"

#include "log/description.h"

static const p2_table WIDENED[P2_MOST_WIDE_TABLES] = {
    P2_TABLE_BODIES, P2_TABLE_PROPERTIES, P2_TABLE_CONTACTS, P2_TABLE_JOINTS,
    P2_TABLE_FORCES, P2_TABLE_LOADS,      P2_TABLE_BREAKS};

static bool describe(p2_table table, bool has_doubles, p2_arena *arena, p2_table_spec *wide) {
    const p2_table_spec *known = &p2_table_specs[table];
    size_t own = table == P2_TABLE_CONTACTS;
    *wide = (p2_table_spec){known->name, known->kind, .column_count = own + known->column_count,
                            .timed = known->timed && own == 0};
    p2_column *columns = p2_arena_new(arena, p2_column, wide->column_count);
    if (!columns) {
        return false;
    }
    columns[0] = (p2_column){"time", "s", .size = sizeof(double), .type = P2_COLUMN_DOUBLE};
    for (size_t i = 0; i < known->column_count; i++) {
        p2_column *column = &columns[own + i];
        *column = known->columns[i];
        if (has_doubles && column->type == P2_COLUMN_FLOAT) {
            column->type = P2_COLUMN_DOUBLE;
            column->size = sizeof(double);
            column->flags &= ~(unsigned)P2_COLUMN_ROUNDED;
        }
    }
    bool valid = p2_describe_table(wide, columns);
    assert(valid && wide->base == table && wide->row_size <= P2_MOST_WIDE_WORDS * sizeof(uint64_t));
    return valid;
}

bool p2_describe_wide_tables(const p2_log_header *header, p2_arena *arena, p2_table_spec *specs,
                             size_t *count) {
    bool has_doubles = header->settings.precision == 0;
    bool ok = true;
    for (size_t i = 0; ok && i < P2_MOST_WIDE_TABLES; i++) {
        p2_table table = WIDENED[i];
        if ((has_doubles || table == P2_TABLE_CONTACTS) &&
            (table < P2_FORMAT_1_TABLE_COUNT || p2_log_keeps(header, table))) {
            ok = describe(table, has_doubles, arena, &specs[(*count)++]);
        }
    }
    return ok;
}

void p2_widen_row(const p2_table_spec *wide, const void *row, const double *reals, void *wide_row) {
    const p2_table_spec *known = &p2_table_specs[wide->base];
    size_t own = wide->column_count - known->column_count;
    memset(wide_row, 0, wide->row_size);
    for (size_t i = 0; i < wide->column_count; i++) {
        const p2_column *to = &wide->columns[i];
        const p2_column *from = &known->columns[i < own ? 0 : i - own];
        void *cell = (char *)wide_row + to->offset;
        if (!p2_column_is_real(to)) {
            memcpy(cell, p2_cell(from, row), to->size);
        } else if (to->type == P2_COLUMN_DOUBLE) {
            *(double *)cell = reals ? *reals++ : p2_cell_number(from, row);
        } else {
            *(float *)cell = (float)(reals ? *reals++ : p2_cell_number(from, row));
        }
    }
}

size_t p2_place_among_reals(const p2_table_spec *spec, const p2_column *column) {
    size_t place = 0;
    for (const p2_column *earlier = spec->columns; earlier < column; earlier++) {
        place += p2_column_is_real(earlier);
    }
    return place;
}

void p2_log_read_motion(const p2_log_state *state, size_t place, double motion[P2_MOTION_COLUMNS]) {
    const p2_column *known = p2_table_specs[P2_TABLE_BODIES].columns + 1;
    p2_table table = p2_stored_table(state->header, P2_TABLE_BODIES);
    const p2_table_spec *spec = p2_spec_of(state->header, table);
    const void *row = p2_row_at(spec, state->all.of[table], place);
    for (size_t i = 0; i < P2_MOTION_COLUMNS; i++) {
        motion[i] = p2_cell_number(
            table == P2_TABLE_BODIES ? &known[i] : p2_find_column(spec, known[i].name), row);
    }
}
