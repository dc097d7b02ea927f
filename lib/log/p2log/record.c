#include "log/p2log/record.h"

#define COLUMN(field, kind)                                                                        \
    {                                                                                              \
        .name = #field, .offset = offsetof(p2_record, field),                                      \
        .size = sizeof(((p2_record *)0)->field), .type = (kind), .predictor = P2_PREDICT_LAST      \
    }
#define COUNT(table) COLUMN(row_counts[P2_TABLE_##table], P2_COLUMN_INTEGER)

static const p2_column columns[] = {
    COLUMN(hash, P2_COLUMN_INTEGER),
    COLUMN(sampled, P2_COLUMN_FLAG),
    COUNT(BODIES),
    COUNT(PROPERTIES),
    COUNT(FIXTURES),
    COUNT(PARTICLES),
    COUNT(CONTACTS),
    COUNT(JOINTS),
    COUNT(WORLD),
    COUNT(PROBES),
    COUNT(LINKS),
    COUNT(GROUPS),
    COUNT(REMOVALS),
};
_Static_assert(P2_COUNT_OF(columns) == 2 + P2_TABLE_COUNT, "a record counts every table's rows");

const p2_table_spec *p2_stored_table_spec(size_t table) {
    static const p2_table_spec records = {"records", P2_KIND_WHOLE,        sizeof(p2_record),
                                          columns,   P2_COUNT_OF(columns), 0};
    return table == P2_RECORD_TABLE ? &records : &p2_table_specs[table];
}

size_t p2_key_column(const p2_table_spec *spec) {
    size_t column = 0;
    while (column < spec->column_count && spec->columns[column].predictor != P2_PREDICT_KEY) {
        column++;
    }
    return column;
}
