#include "scene/data.h"

#include "base/hash.h"
#include "base/input_file.h"
#include "base/path.h"

#include <inttypes.h>

/* ---- Finding the files ---- */

/* Returns its index, or 0 without memory. */
static size_t add_given_file(p2_scene *scene, const char *stem, const char *name,
                             const char *path) {
    p2_document document = {.name =
                                p2_arena_format(&scene->arena, P2_GIVEN_FOLDER "%s%s%s", stem, name,
                                                p2_path_ends_with(path, ".npy") ? ".npy" : ".csv"),
                            .path = p2_arena_format(&scene->arena, "%s", path)};
    return document.name && document.path && p2_array_push(&scene->documents, document)
               ? scene->documents.count - 1
               : 0;
}

static const char *given_path(const p2_table_files *given, const char *name) {
    for (size_t i = given->data_count; i-- > 0;) {
        if (strcmp(given->data[i].name, name) == 0) {
            return given->data[i].path;
        }
    }
    return NULL;
}

/* `settings` has room for every one that is given. */
static bool list_table(p2_scene *scene, p2_data_table table, const char *path,
                       p2_data_setting *settings, p2_diagnostics *diagnostics) {
    const p2_value *file = p2_value_get(table.value, P2_KEY_FILE);
    uint32_t index = 0;
    if (path) {
        table.document = add_given_file(scene, "data-", table.name->text, path);
        settings[scene->table_files.data_count++] =
            (p2_data_setting){table.name->text, scene->documents.items[table.document].name};
    } else if (file && file->kind == P2_VALUE_TEXT) {
        if (!p2_scene_add_include(scene, file->text, file->place, &index)) {
            return false;
        }
        if (index == 0) {
            p2_scene_report(scene, diagnostics, P2_SEVERITY_ERROR, file->place,
                            "this is the scene's own file, not a table");
            scene->traits.lost_names = true;
            return true;
        }
        table.document = index;
    } else if (table.value->kind != P2_VALUE_BINDINGS) {
        scene->traits.lost_names = true;
        return true;
    }
    return (table.document > 0 || !path) && p2_array_push(&scene->tables, table);
}

static void check_given_names(const p2_scene *scene, const p2_value *data,
                              const p2_table_files *given, p2_diagnostics *diagnostics) {
    for (size_t i = 0; i < given->data_count; i++) {
        const char *name = given->data[i].name;
        if (p2_binding_index(scene, data, p2_name_hash(name)) == SIZE_MAX &&
            !p2_diagnostics_failed(diagnostics)) {
            p2_text known = {0};
            p2_list_bindings(&known, data);
            p2_diagnostics_fail(diagnostics, NULL, (p2_place){0},
                                "cannot replace the table '%s': under 'data' the scene has %s",
                                name, p2_text_string(&known));
            p2_text_free(&known);
        }
    }
}

void p2_list_tables(p2_scene *scene, const p2_table_files *given, p2_diagnostics *diagnostics) {
    const p2_value *own = p2_value_get(&scene->documents.items[0].root, P2_KEY_DATA);
    check_given_names(scene, own, given, diagnostics);
    p2_data_setting *settings = p2_arena_new(&scene->arena, p2_data_setting, given->data_count);
    scene->table_files.data = settings;
    bool good = settings != NULL;
    for (size_t i = 0; good && i < scene->saved_nodes.count; i++) {
        const p2_value *data = p2_value_get(&scene->saved_nodes.items[i].mapping, P2_KEY_DATA);
        scene->traits.lost_names |= data && data->kind == P2_VALUE_INVALID;
        for (size_t j = 0; good && j < p2_binding_count(data); j++) {
            p2_data_table table = {.owner = data,
                                   .name = p2_binding_name(data, j),
                                   .value = p2_binding_value(data, j)};
            good =
                list_table(scene, table, data == own ? given_path(given, table.name->text) : NULL,
                           settings, diagnostics);
        }
    }
    if (good && given->inputs) {
        scene->given_inputs.document = add_given_file(scene, "inputs", "", given->inputs);
        scene->table_files.inputs = scene->documents.items[scene->given_inputs.document].name;
        good = scene->given_inputs.document > 0;
    }
    if (!good) {
        p2_diagnostics_fail_memory(diagnostics);
    }
}

/* ---- Reading them ---- */

static bool read_file(const p2_scene *scene, p2_data_table *table, p2_error *error) {
    const p2_document *file = &scene->documents.items[table->document];
    return p2_number_table_read(&table->numbers, file->text.data, file->text.length,
                                p2_input_name(file->path), error);
}

static void hash_numbers(p2_scene *scene, const p2_number_table *table) {
    for (size_t i = 0; i < table->columns.count; i++) {
        const p2_number_column *column = &table->columns.items[i];
        scene->hash = p2_hash_add(scene->hash, p2_name_hash(column->name ? column->name : ""));
        for (size_t row = 0; !column->fault && row < table->row_count; row++) {
            uint64_t bits = 0;
            memcpy(&bits, &column->values.items[row], sizeof bits);
            scene->hash = p2_hash_add(scene->hash, bits);
        }
    }
}

/* By `columns`; or, where the file has no names, by those of the table that it replaces. */
static bool name_columns(const p2_scene *scene, p2_data_table *table, p2_error *error) {
    const char *path = p2_input_name(scene->documents.items[table->document].path);
    const p2_value *names = p2_value_get(table->value, P2_KEY_COLUMNS);
    p2_number_table *numbers = &table->numbers;
    size_t count = numbers->columns.count;
    bool inherits = p2_binding_count(table->value) == count;
    if (names && p2_list_count(names) != count) {
        return p2_fail(error, "'columns' has %zu names, and %s has %zu columns",
                       p2_list_count(names), path, count);
    }
    if (!names && !inherits && !numbers->columns.items[0].name && numbers->lines.count > 0 &&
        count > 1) {
        return p2_fail(
            error,
            "%s:%" PRIu32
            ": the first row must name the columns, unless the scene does so with 'columns'",
            path, numbers->lines.items[0]);
    }
    for (size_t i = 0; i < count; i++) {
        const char **name = &numbers->columns.items[i].name;
        if (names && names->items[i].kind == P2_VALUE_TEMPLATE) {
            *name = names->items[i].expression->text;
        } else if (!*name) {
            *name = inherits ? p2_binding_name(table->value, i)->text
                             : p2_arena_format(&numbers->arena, "c%zu", i);
        }
        if (!*name) {
            return p2_fail_memory(error);
        }
    }
    return true;
}

/* A column of text is an error only where it is read. */
static bool read_data_file(p2_scene *scene, p2_data_table *table, p2_error *error) {
    if (!read_file(scene, table, error) || !name_columns(scene, table, error)) {
        return false;
    }
    for (size_t i = 0; i < table->numbers.columns.count; i++) {
        const p2_number_column *column = &table->numbers.columns.items[i];
        if (column->fault && !column->is_text) {
            return p2_fail(error, "%s; put a number there or delete the row%s", column->fault,
                           column->name && table->numbers.lines.count > 0
                               ? ", or skip the column by starting its name with #"
                               : "");
        }
    }
    hash_numbers(scene, &table->numbers);
    return true;
}

static bool read_written(p2_data_table *table, p2_place *place, p2_error *error) {
    p2_number_table *numbers = &table->numbers;
    for (size_t i = 0; i < p2_binding_count(table->value); i++) {
        const p2_value *list = p2_binding_value(table->value, i);
        p2_number_column column = {.name = p2_binding_name(table->value, i)->text};
        size_t count = p2_list_count(list);
        *place = list->place;
        if (i > 0 && count != numbers->row_count) {
            return p2_fail(error, "the column '%s' has %zu numbers, and '%s' has %zu", column.name,
                           count, numbers->columns.items[0].name, numbers->row_count);
        }
        numbers->row_count = count;
        if (!p2_array_reserve(&numbers->columns, i + 1) ||
            !p2_array_resize(&column.values, count)) {
            return p2_fail_memory(error);
        }
        for (size_t row = 0; row < count; row++) {
            column.values.items[row] =
                list->items[row].kind == P2_VALUE_NUMBER ? list->items[row].number : NAN;
        }
        numbers->columns.items[numbers->columns.count++] = column;
    }
    return numbers->row_count > 0 ||
           p2_fail(error, "a table needs 'file', or columns as in {x: [0, 1], y: [2, 3]}");
}

/* ---- Names ---- */

size_t p2_first_unsorted(const p2_number_column *column) {
    for (size_t row = 1; row < column->values.count; row++) {
        if (column->values.items[row] <= column->values.items[row - 1]) {
            return row;
        }
    }
    return 0;
}

static uint64_t key_of(const p2_value *data, uint64_t name_hash) {
    return p2_address_key(data->items) ^ name_hash;
}

static bool add_name(p2_scene *scene, const char *name, p2_data_column column) {
    return name && p2_array_push(&scene->columns, column) &&
           p2_hash_map_set(&scene->column_indices, key_of(column.table->owner, p2_name_hash(name)),
                           scene->columns.count - 1);
}

/* Enters each `table.column`, and then `table`, which in a table of one column means that. */
static bool add_names(p2_scene *scene, const p2_data_table *table) {
    size_t count = table->numbers.columns.count;
    p2_data_column column = {0};
    for (size_t i = 0; i < count; i++) {
        const p2_number_column *numbers = &table->numbers.columns.items[i];
        column = (p2_data_column){table, numbers, NULL, p2_first_unsorted(numbers)};
        for (size_t row = 0; table->document == 0 && row < table->numbers.row_count; row++) {
            column.cells = isnan(numbers->values.items[row])
                               ? p2_binding_value(table->value, i)->items
                               : column.cells;
        }
        if (!add_name(scene,
                      p2_arena_format(&scene->arena, "%s.%s", table->name->text, numbers->name),
                      column)) {
            return false;
        }
    }
    return add_name(scene, table->name->text,
                    count == 1 ? column : (p2_data_column){.table = table});
}

static bool has_text(const p2_scene *scene, const p2_data_table *table) {
    return table->document > 0 && scene->documents.items[table->document].text.data;
}

static void read_inputs(p2_scene *scene, p2_diagnostics *diagnostics) {
    const p2_value *data = p2_value_get(&scene->documents.items[0].root, P2_KEY_DATA);
    const p2_data_column *own = p2_find_data(scene, data, p2_name_hash(P2_INPUTS_TABLE));
    p2_error error;
    if (!has_text(scene, &scene->given_inputs)) {
        scene->inputs = own ? own->table : NULL;
    } else if (read_file(scene, &scene->given_inputs, &error)) {
        scene->inputs = &scene->given_inputs;
        hash_numbers(scene, &scene->inputs->numbers);
    } else {
        p2_diagnostics_fail(diagnostics, NULL, (p2_place){0}, "%s", error.message);
    }
}

void p2_read_tables(p2_scene *scene, p2_diagnostics *diagnostics) {
    p2_error error;
    for (size_t i = 0; i < scene->tables.count; i++) {
        p2_data_table *table = &scene->tables.items[i];
        p2_place place = table->document > 0 ? scene->documents.items[table->document].included_at
                                             : table->name->place;
        bool was_reported = table->document > 0 && !has_text(scene, table);
        bool good = !was_reported &&
                    (table->document > 0 ? read_data_file(scene, table, &error)
                                         : read_written(table, &place, &error)) &&
                    (add_names(scene, table) || p2_fail_memory(&error));
        scene->traits.lost_names |= !good;
        if (!good && !was_reported) {
            p2_scene_report(scene, diagnostics, P2_SEVERITY_ERROR, place, "%s", error.message);
        }
    }
    scene->own_hash = scene->hash;
    read_inputs(scene, diagnostics);
}

const p2_data_column *p2_find_data(const p2_scene *scene, const p2_value *data,
                                   uint64_t name_hash) {
    size_t index = 0;
    return p2_binding_count(data) > 0 &&
                   p2_hash_map_find(&scene->column_indices, key_of(data, name_hash), &index)
               ? &scene->columns.items[index]
               : NULL;
}

/* add_names puts a table's columns just before it. */
const p2_data_column *p2_find_data_in_any_case(const p2_data_column *table, const char *column) {
    const p2_number_table *numbers = &table->table->numbers;
    const p2_number_column *found = p2_number_table_find(numbers, column);
    return found ? table - numbers->columns.count + (found - numbers->columns.items) : NULL;
}

void p2_add_row_place(p2_text *text, const p2_scene *scene, const p2_data_table *table,
                      size_t row) {
    const char *path = p2_input_name(scene->documents.items[table->document].path);
    if (table->numbers.lines.count > 0) {
        p2_text_format(text, "%s:%" PRIu32, path, table->numbers.lines.items[row]);
    } else {
        p2_text_format(text, "index %zu%s%s", row, table->document > 0 ? " of " : "",
                       table->document > 0 ? path : "");
    }
}

void p2_list_columns(p2_text *text, const p2_number_table *table) {
    for (size_t i = 0; i < table->columns.count; i++) {
        const char *name = table->columns.items[i].name;
        p2_list_name(text, i, name ? name : "");
    }
}
