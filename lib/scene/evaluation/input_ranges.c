#include "scene/evaluation/input_ranges.h"

#include "base/input_file.h"
#include "log/description.h"
#include "scene/data.h"
#include "scene/evaluation/initial_objects.h"
#include "scene/evaluation/references.h"
#include "scene/evaluation/typed_values.h"

static void read_input(p2_evaluator *self, const p2_term *name, const p2_value *mapping) {
    p2_instance *instance = self->instance;
    const p2_value *range = p2_value_get(mapping, P2_KEY_RANGE);
    p2_point ends = p2_read_point(self, range, (p2_point){-INFINITY, INFINITY});
    p2_input input = {
        .name = p2_arena_format(&self->arena, "%s%s", self->scope.inclusion->prefix, name->text),
        .initial = p2_read_number(self, p2_value_get(mapping, P2_KEY_INITIAL), 0),
        .low = ends.x,
        .high = ends.y,
        .inclusion = self->scope.inclusion->index};
    if (!p2_allocated(self, input.name && p2_array_push(&instance->inputs, input))) {
        return;
    }
    if (range && (ends.x > ends.y || ends.x == INFINITY || ends.y == -INFINITY)) {
        p2_reject(self, range->place, "no finite value lies within this range");
    }
    if (p2_is_reserved(name->text, P2_NAMED_INPUT)) {
        p2_reject(self, name->place, "the name '%s' is reserved", name->text);
    } else if (!p2_is_column_name(input.name)) {
        p2_reject(self, name->place,
                  "an input is a column of the log, so its name may have up to 80 ASCII letters, "
                  "digits, _ and dots");
    } else if (instance->inputs.count == P2_MAX_COLUMNS + 1) {
        p2_reject(self, name->place, "there are more inputs than the limit of %d", P2_MAX_COLUMNS);
    } else if (p2_find_boolean(input.name)) {
        p2_warn(self, name->place, P2_BOOLEAN_NAME_WARNING, input.name);
    }
    p2_claim_name(self, input.name, P2_NAMED_INPUT, instance->inputs.count - 1, name->place);
}

void p2_read_inputs(p2_evaluator *self) {
    const p2_value *inputs = p2_top_level(self, P2_KEY_INPUTS);
    self->report.lost_names |= inputs && inputs->kind == P2_VALUE_INVALID;
    for (size_t i = 0; i < p2_binding_count(inputs) && !p2_should_stop(self); i++) {
        read_input(self, p2_binding_name(inputs, i), p2_binding_value(inputs, i));
    }
}

/* ---- The table ---- */

static const char *path_of(const p2_scene *scene) {
    size_t document = scene->inputs->document;
    return document > 0 ? p2_input_name(scene->documents.items[document].path)
                        : "the table '" P2_INPUTS_TABLE "'";
}

static const double *values_of(p2_evaluator *self, const p2_number_column *column) {
    if (column && column->fault) {
        p2_reject(self, (p2_place){0}, "%s", column->fault);
    }
    for (size_t row = 0; column && !column->fault && self->scene->inputs->document == 0 &&
                         row < column->values.count;
         row++) {
        if (isnan(column->values.items[row])) {
            p2_reject(self, self->scene->inputs->name->place,
                      "the table of inputs must have plain numbers, and '%s' has an expression",
                      column->name);
        }
    }
    return column ? column->values.items : NULL;
}

static const double *rising_values_of(p2_evaluator *self, const p2_number_column *column) {
    const double *values = values_of(self, column);
    size_t row = values ? p2_first_unsorted(column) : 0;
    if (row > 0) {
        p2_text where = {0};
        p2_add_row_place(&where, self->scene, self->scene->inputs, row);
        p2_reject(self, (p2_place){0}, "%s: the column '%s' must rise, and %.9g follows %.9g",
                  p2_text_string(&where), column->name, values[row], values[row - 1]);
        p2_text_free(&where);
    }
    return values;
}

/* A table without names, such as a plain array, has the inputs in the scene's order. */
static const p2_number_column *column_for(p2_evaluator *self, size_t index) {
    const p2_number_table *table = &self->scene->inputs->numbers;
    const char *name = self->instance->inputs.items[index].name;
    size_t count = self->instance->inputs.count;
    if (!table->columns.items[0].name) {
        if (table->columns.count == count) {
            return &table->columns.items[index];
        }
        p2_reject(self, (p2_place){0},
                  "%s has %zu columns without names, and the scene has %zu input%s",
                  path_of(self->scene), table->columns.count, count, count == 1 ? "" : "s");
        return NULL;
    }
    const p2_number_column *column = p2_number_table_find(table, name);
    if (!column) {
        p2_text known = {0};
        p2_list_columns(&known, table);
        p2_reject(self, (p2_place){0}, "%s has no column for the input '%s'; it has %s",
                  path_of(self->scene), name, p2_text_string(&known));
        p2_text_free(&known);
    }
    return column;
}

static bool feeds_input(const p2_instance *instance, const p2_number_column *column) {
    bool found = false;
    for (size_t i = 0; i < instance->inputs.count && !found; i++) {
        found = instance->inputs.items[i].values == column->values.items;
    }
    return found;
}

void p2_bind_inputs(p2_evaluator *self) {
    p2_instance *instance = self->instance;
    const p2_data_table *given = self->scene->inputs;
    if (!given || self->report.lost_names || (given->owner && instance->inputs.count == 0)) {
        return;
    }
    const p2_number_table *table = &given->numbers;
    if (instance->inputs.count == 0) {
        p2_reject(self, (p2_place){0}, "cannot use %s: the scene has no 'inputs'",
                  path_of(self->scene));
        return;
    }
    for (size_t i = 0; i < instance->inputs.count; i++) {
        instance->inputs.items[i].values = values_of(self, column_for(self, i));
    }
    const p2_number_column *frames = p2_number_table_find(table, "frame");
    const p2_number_column *times = p2_number_table_find(table, "time");
    instance->input_rows = (p2_input_rows){table->row_count, rising_values_of(self, frames),
                                           frames ? NULL : rising_values_of(self, times)};
    for (size_t i = 0; i < table->columns.count && !self->report.failed; i++) {
        const p2_number_column *column = &table->columns.items[i];
        if (column != frames && column != times && !feeds_input(instance, column)) {
            p2_warn(self, (p2_place){0},
                    "%s: the column '%s' is not used, as it is not 'frame', 'time' or an input",
                    path_of(self->scene), column->name);
        }
    }
}
