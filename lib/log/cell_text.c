#include "log/cell_text.h"

size_t p2_format_hex(char *buffer, uint64_t value, size_t digit_count) {
    buffer[digit_count] = '\0';
    for (size_t i = digit_count; i-- > 0; value >>= 4) {
        buffer[i] = "0123456789abcdef"[value & 15];
    }
    return digit_count;
}

const char *p2_cell_string(const p2_log_state *state, const p2_column *column, const void *row) {
    switch (column->type) {
    case P2_COLUMN_LABEL:
        return column->labels[p2_cell_bits(column, row)];
    case P2_COLUMN_REFERENCE:
        return p2_log_name(state, column->target, p2_cell_integer(column, row));
    case P2_COLUMN_TEXT:
    case P2_COLUMN_JSON:
        return p2_cell_text(column, row);
    default:
        return NULL;
    }
}

static void add_vertices(p2_text *text, const p2_shape *shape) {
    p2_text_add_char(text, '[');
    for (size_t i = 0; i < shape->vertex_count; i++) {
        p2_text_add(text, i > 0 ? ",[" : "[");
        p2_text_add_float(text, shape->vertices[i].x);
        p2_text_add_char(text, ',');
        p2_text_add_float(text, shape->vertices[i].y);
        p2_text_add_char(text, ']');
    }
    p2_text_add_char(text, ']');
}

void p2_text_add_cell(p2_text *text, const p2_log_state *state, const p2_column *column,
                      const void *row) {
    char color[P2_NUMBER_CAPACITY] = "#";
    switch (column->type) {
    case P2_COLUMN_INTEGER:
    case P2_COLUMN_FLAG:
        p2_text_add_integer(text, p2_cell_integer(column, row));
        break;
    case P2_COLUMN_FLOAT:
        p2_text_add_float(text, *(const float *)p2_cell(column, row));
        break;
    case P2_COLUMN_DOUBLE:
        p2_text_add_double(text, *(const double *)p2_cell(column, row));
        break;
    case P2_COLUMN_COLOR:
        p2_format_hex(color + 1, p2_cell_bits(column, row), 8);
        p2_text_add(text, color);
        break;
    case P2_COLUMN_POINTS:
        add_vertices(text, p2_cell(column, row));
        break;
    default:
        p2_text_add(text, p2_cell_string(state, column, row));
    }
}
