/* Turns a spreadsheet's spelling of a number into a scene's: 1,5 and 1.234,5 and 1 234.5 and a
 * typographic minus, 30° and 15%. Anything else, such as an expression, passes as it is. */
#ifndef P2_SWEEP_CELL_H
#define P2_SWEEP_CELL_H

#include "base/text.h"

/* What a cell shows about the table's way with numbers. */
typedef enum p2_cell_kind {
    P2_CELL_OTHER,
    P2_CELL_DECIMAL_POINT,
    P2_CELL_DECIMAL_COMMA,
    /* As in 1.234 and 1,234: taken as a decimal mark, but it might separate thousands. */
    P2_CELL_DOUBTFUL_POINT,
    P2_CELL_DOUBTFUL_COMMA,
    P2_CELL_KIND_COUNT
} p2_cell_kind;

/* Appends the cell's value. */
p2_cell_kind p2_cell_read(const char *cell, p2_text *value);

#endif
