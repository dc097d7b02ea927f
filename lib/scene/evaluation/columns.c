#include "scene/evaluation/columns.h"

#include "base/hash.h"
#include "scene/data.h"
#include "scene/functions.h"

static const p2_inclusion *outer_file(const p2_inclusion *file) {
    return file->in_place ? file->parent->home : NULL;
}

static bool look_up(const p2_evaluator *self, uint64_t name_hash, p2_column_view *view) {
    view->column = NULL;
    for (const p2_inclusion *file = self->scope.inclusion->home; file && !view->column;
         file = outer_file(file)) {
        view->column =
            p2_find_data(self->scene, p2_value_get(file->definition, P2_KEY_DATA), name_hash);
        view->file = file;
    }
    return view->column != NULL;
}

static void reject_column(p2_evaluator *self, const char *name, size_t length,
                          const p2_column_view *table) {
    p2_text known = {0};
    if (table->column) {
        p2_list_columns(&known, &table->column->table->numbers);
        p2_reject(self, table->place, "the table '%.*s' has no column '%s'; it has %s", (int)length,
                  name, name + length + 1, p2_text_string(&known));
    } else {
        p2_list_bindings(&known,
                         p2_value_get(self->scope.inclusion->home->definition, P2_KEY_DATA));
        p2_reject(self, table->place, "unknown table '%.*s'; under 'data' this file has %s",
                  (int)length, name, p2_text_string(&known));
    }
    p2_text_free(&known);
}

void p2_find_table_column(p2_evaluator *self, const char *name, uint64_t name_hash,
                          p2_column_view *view) {
    if (look_up(self, name_hash, view)) {
        return;
    }
    size_t length = strcspn(name, ".");
    p2_column_view table = *view;
    if (look_up(self, p2_hash_bytes(0, name, length), &table)) {
        view->column = p2_find_data_in_any_case(table.column, name + length + 1);
        view->file = table.file;
    }
    if (!view->column && !self->report.lost_names && !self->report.muted) {
        reject_column(self, name, length, &table);
    }
}

bool p2_reject_if_column(p2_evaluator *self, const char *name, p2_place place) {
    p2_column_view view;
    if (!look_up(self, p2_name_hash(name), &view)) {
        return false;
    }
    p2_reject(self, place, "'%s' is a %s, not a number; read it with an index, len() or interp()",
              name, view.column->numbers ? "column" : "table");
    return true;
}

static bool has_numbers(p2_evaluator *self, const p2_column_view *view) {
    const p2_data_column *column = view->column;
    if (column && !column->numbers) {
        const char *name = column->table->name->text;
        p2_reject(self, view->place, "'%s' has several columns; name one, as in %s.%s", name, name,
                  column->table->numbers.columns.items[0].name);
    } else if (column && column->numbers->fault) {
        p2_reject(self, view->place, "%s", column->numbers->fault);
    } else if (column && column->cells && self->stacks.in_cell) {
        p2_reject(self, view->place,
                  "a number in a table cannot read a column that has expressions");
    } else {
        return column != NULL;
    }
    return false;
}

/* An expression in a table is evaluated as when its file was read, so it never changes. */
static double cell_at(p2_evaluator *self, const p2_column_view *view, size_t row) {
    double value = view->column->numbers->values.items[row];
    if (!isnan(value)) {
        return value;
    }
    const p2_value *cell = &view->column->cells[row];
    p2_scope outside = self->scope;
    p2_evaluation_phase phase = self->phase;
    p2_text *trace = self->report.trace;
    uint64_t salt = self->firing.salt;
    self->scope = (p2_scope){view->file, &view->file->params, view->file->key};
    self->phase = P2_READING;
    self->report.trace = NULL;
    self->firing.salt = 0;
    self->stacks.in_cell = true;
    value = view->evaluate(self, cell);
    self->stacks.in_cell = false;
    self->firing.salt = salt;
    self->report.trace = trace;
    self->phase = phase;
    self->scope = outside;
    return isinf(value) ? p2_reject(self, cell->place, "a number in a table must be finite")
                        : value;
}

double p2_column_at(p2_evaluator *self, const p2_column_view *view, double index) {
    if (!has_numbers(self, view) || isnan(index)) {
        return NAN;
    }
    const p2_data_table *table = view->column->table;
    double count = (double)table->numbers.row_count;
    double whole = floor(index + 0.5);
    if (fabs(index - whole) > P2_WHOLE_TOLERANCE) {
        return p2_reject(
            self, view->place,
            "an index must be a whole number, and this is %.9g; use //, floor or interp", index);
    }
    if (whole < -count || whole >= count) {
        return p2_reject(self, view->place, "the index %.0f is out of range: '%s' has %.0f row%s",
                         whole, table->name->text, count, count == 1 ? "" : "s");
    }
    return cell_at(self, view, (size_t)(whole < 0 ? whole + count : whole));
}

/* False too if that is not known. */
static bool rises(p2_evaluator *self, const p2_column_view *view) {
    const p2_data_column *column = view->column;
    size_t row = column->unsorted_row;
    for (size_t i = 1; column->cells && row == 0 && i < column->table->numbers.row_count; i++) {
        double rise = cell_at(self, view, i) - cell_at(self, view, i - 1);
        if (isnan(rise)) {
            return false;
        }
        row = rise > 0 ? 0 : i;
    }
    if (row > 0) {
        p2_text where = {0};
        p2_add_row_place(&where, self->scene, column->table, row);
        p2_reject(self, view->place,
                  "interp() needs a column that rises, and in '%s.%s' %.9g follows %.9g at %s",
                  column->table->name->text, column->numbers->name, cell_at(self, view, row),
                  cell_at(self, view, row - 1), p2_text_string(&where));
        p2_text_free(&where);
    }
    return row == 0;
}

double p2_interpolate(p2_evaluator *self, double x, const p2_column_view *xs,
                      const p2_column_view *ys) {
    if (!has_numbers(self, xs) || !has_numbers(self, ys)) {
        return NAN;
    }
    size_t count = xs->column->table->numbers.row_count;
    if (ys->column->table->numbers.row_count != count) {
        return p2_reject(self, ys->place,
                         "interp() needs columns of one length, and these have %zu and %zu rows",
                         count, ys->column->table->numbers.row_count);
    }
    bool is_known = rises(self, xs) && !isnan(x);
    for (size_t i = 0; ys->column->cells && self->phase != P2_RUNNING && i < count; i++) {
        cell_at(self, ys, i); /* so that a mistake is found before the run comes to it */
    }
    if (!is_known) {
        return NAN;
    }
    size_t low = 0; /* the last row that is not beyond x, or the first */
    for (size_t high = count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(cell_at(self, xs, middle) <= x ? &low : &high) = middle;
    }
    double x0 = cell_at(self, xs, low);
    double y0 = cell_at(self, ys, low);
    if (x <= x0 || low + 1 == count) {
        return y0;
    }
    double slope = (cell_at(self, ys, low + 1) - y0) / (cell_at(self, xs, low + 1) - x0);
    double value = slope * (x - x0) + y0;
    return isfinite(value) || self->phase != P2_RUNNING
               ? value
               : p2_reject(self, ys->place, "the result is not a real number");
}
