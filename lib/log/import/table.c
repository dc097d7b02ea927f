#include "log/import/table.h"

#include "base/input_file.h"
#include "base/number_table.h"
#include "base/number_text.h"
#include "base/path.h"
#include "log/bytes.h"
#include "log/import/npz_reader.h"
#include "log/p2log/chunk.h"

#include <sys/stat.h>
#include <zlib.h>

enum {
    READ_BLOCK = 1 << 16
};

/* Stands for column * factor + shift. */
typedef struct scaled_column {
    const p2_number_column *column;
    double factor, shift;
} scaled_column;

typedef struct assignment {
    scaled_column source;
    const char *name;
    p2_series_origin origin;
} assignment;

typedef struct table_reader {
    p2_series_set *set;
    const char *name;
    const p2_table_options *options;
    p2_text *notes;
    p2_error *error;
    p2_number_table table;
    bool is_own; /* phys2d wrote it */
    scaled_column time;
    const p2_number_column *bodies; /* names the body of each row; may be NULL */
    P2_ARRAY(assignment) assignments;
    p2_text label;
} table_reader;

/* Only a regular file can be read twice. */
static bool starts_as_a_log(const char *path) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    bool is_log = file && getc(file) == P2_LOG_FIRST_BYTE;
    p2_input_close(file);
    return is_log;
}

bool p2_is_table_file(const char *path) {
    static const char *const extensions[] = {".csv", ".csv.gz", ".tsv", ".txt", ".npz", ".npy"};
    if (strcmp(path, "-") == 0) {
        int first = ungetc(getc(stdin), stdin);
        return first != P2_LOG_FIRST_BYTE && first != EOF;
    }
    for (size_t i = 0; i < P2_COUNT_OF(extensions); i++) {
        if (p2_path_ends_with(path, extensions[i])) {
            return !starts_as_a_log(path);
        }
    }
    return false;
}

static const char *motion_name(size_t place) {
    return p2_table_specs[P2_TABLE_BODIES].columns[1 + place].name;
}

/* `owner` may be NULL. */
static p2_series *series_of(table_reader *self, const char *owner, const char *name,
                            p2_series_origin origin) {
    p2_text_truncate(&self->label, 0);
    p2_text_format(&self->label, "%s%s%s", owner ? owner : "", owner ? "." : "", name);
    p2_series *series = self->label.failed ? NULL : p2_series_add(self->set, self->label.data);
    if (!series) {
        p2_fail_memory(self->error);
        return NULL;
    }
    series->origin = origin;
    series->wraps = series->kind == P2_QUANTITY_ANGLE && self->options->map_count > 0;
    return series;
}

/* `place` is a line of text, or else an index. */
static bool add_sample(table_reader *self, p2_series *series, p2_sample sample, size_t place,
                       bool is_line) {
    size_t count = series->samples.count;
    if (count > 0 && !(sample.time > series->samples.items[count - 1].time)) {
        return p2_fail(
            self->error,
            "%s%s%zu: the time of %s does not rise: %g follows %g; a table must hold one run",
            self->name, is_line ? ":" : ", at index ", place, series->name, sample.time,
            series->samples.items[count - 1].time);
    }
    return p2_array_push(&series->samples, sample) || p2_fail_memory(self->error);
}

/* ---- Naming the columns ---- */

/* By its heading, or its number from 1. */
static const p2_number_column *find_column(const p2_number_table *table, const char *name) {
    const p2_number_column *column = p2_number_table_find(table, name);
    uint64_t number = 0;
    return !column && p2_parse_unsigned(name, &number) && number - 1 < table->columns.count
               ? &table->columns.items[number - 1]
               : column;
}

static scaled_column unscaled(const p2_number_column *column) {
    return (scaled_column){.column = column, .factor = 1};
}

/* Whether the whole text is *FACTOR or /DIVISOR, or +SHIFT or -SHIFT, or one and then the other. */
static bool parse_scaling(const char *text, scaled_column *scaled) {
    *scaled = unscaled(NULL);
    if (*text == '*' || *text == '/') {
        double number = 0;
        size_t length = p2_scan_double(text + 1, &number);
        if (length == 0 || number == 0 || !isfinite(number)) {
            return false;
        }
        scaled->factor = *text == '/' ? 1 / number : number;
        text += 1 + length;
    }
    return !*text || ((*text == '+' || *text == '-') && p2_parse_double(text, &scaled->shift));
}

/* A column and its scaling; the longest heading that fits wins. If none does, the text is cut to
 * the shortest that was tried. */
static scaled_column find_scaled(const p2_number_table *table, char *text) {
    scaled_column found = unscaled(NULL);
    char *shortest = text + strlen(text);
    for (char *end = shortest; !found.column && end > text; end--) {
        if (parse_scaling(end, &found)) {
            char sign = *end;
            *end = '\0';
            found.column = find_column(table, text);
            *end = sign;
            shortest = end;
        }
    }
    *shortest = '\0';
    return found;
}

static double scaled_value(const scaled_column *source, size_t row) {
    return source->column->values.items[row] * source->factor + source->shift;
}

static bool fail_with_columns(table_reader *self, const char *problem) {
    p2_text names = {0};
    for (size_t i = 0; i < self->table.columns.count; i++) {
        const char *name = self->table.columns.items[i].name;
        p2_text_add(&names, i > 0 ? ", " : "");
        if (name) {
            p2_text_add(&names, name);
        } else {
            p2_text_add_integer(&names, (int64_t)i + 1);
        }
    }
    p2_fail(self->error, "%s %s; its columns are %s", self->name, problem, p2_text_string(&names));
    p2_text_free(&names);
    return false;
}

static bool assign(table_reader *self, scaled_column source, const char *name,
                   p2_series_origin origin) {
    for (size_t i = 0; origin == P2_SERIES_MAPPED && i < self->assignments.count; i++) {
        if (strcmp(self->assignments.items[i].name, name) == 0) {
            return p2_fail(self->error, "two columns of %s are mapped to %s", self->name, name);
        }
    }
    return p2_array_push(&self->assignments, (assignment){source, name, origin}) ||
           p2_fail_memory(self->error);
}

static bool count_frames(table_reader *self, scaled_column frames) {
    double dt = self->options->dt;
    self->time = (scaled_column){frames.column, frames.factor * dt, frames.shift * dt};
    return dt > 0 || p2_fail(self->error,
                             "%s counts frames, and only a log can tell their "
                             "length; give its times, as in --map 'frame/60=time'",
                             self->name);
}

static bool apply_map(table_reader *self, size_t index) {
    const char *map = self->options->maps[index];
    const char *name = strrchr(map, '=') + 1;
    char *text = p2_arena_string(&self->table.arena, map, (size_t)(name - 1 - map));
    if (!text) {
        return p2_fail_memory(self->error);
    }
    scaled_column source = find_scaled(&self->table, text);
    if (self->options->maps_used) {
        self->options->maps_used[index] |= source.column != NULL;
    }
    if (!source.column) {
        p2_error problem;
        p2_set_error(&problem, "has no column '%s'", text);
        return self->options->maps_used || fail_with_columns(self, problem.message);
    }
    if (strcmp(name, "time") == 0) {
        self->time = source;
    } else if (strcmp(name, "body") == 0) {
        self->bodies = source.column;
    } else {
        return strcmp(name, "frame") == 0 ? count_frames(self, source)
                                          : assign(self, source, name, P2_SERIES_MAPPED);
    }
    return true;
}

static bool find_time(table_reader *self) {
    const p2_number_column *frames = p2_number_table_find(&self->table, "frame");
    for (size_t i = 0; i < 2 && !self->time.column; i++) {
        self->time = unscaled(p2_number_table_find(&self->table, i == 0 ? "time" : "t"));
    }
    return self->time.column ||
           (frames ? count_frames(self, unscaled(frames))
                   : fail_with_columns(self,
                                       "has no column of times; name it with --map COLUMN=time"));
}

static bool names_a_motion(const char *heading) {
    const char *dot = strrchr(heading, '.');
    for (size_t i = 0; dot && i < P2_MOTION_COLUMNS; i++) {
        if (strcmp(dot + 1, motion_name(i)) == 0) {
            return true;
        }
    }
    return false;
}

/* Without maps, headings are the names. */
static bool guess_names(table_reader *self) {
    bool good = true;
    for (size_t i = 0; good && self->bodies && i < P2_MOTION_COLUMNS; i++) {
        scaled_column source = unscaled(p2_number_table_find(&self->table, motion_name(i)));
        good = !source.column || assign(self, source, motion_name(i), P2_SERIES_LISTED);
    }
    for (size_t i = 0; good && !self->bodies && i < self->table.columns.count; i++) {
        const p2_number_column *column = &self->table.columns.items[i];
        if (column->is_text && column->fault && column->name && names_a_motion(column->name)) {
            return p2_fail(self->error, "%s", column->fault);
        }
        if (column->name && column != self->time.column && !column->is_text &&
            strcmp(column->name, "frame") != 0 && strcmp(column->name, "run") != 0) {
            size_t prefix =
                strncmp(column->name, "probe.", strlen("probe.")) == 0 ? strlen("probe.") : 0;
            good = assign(self, unscaled(column), column->name + prefix, P2_SERIES_GUESSED);
        }
    }
    return good;
}

/* ---- Reading the rows ---- */

/* A dump puts an apostrophe before a name that a spreadsheet would run. */
static const char *body_name(const p2_number_column *bodies, size_t row) {
    const char *name = bodies->texts.items[row];
    return name + (name[0] == '\'' && name[1] && strchr("=+-@\t\r", name[1]));
}

static bool read_column(table_reader *self, const assignment *given) {
    const p2_number_column *column = given->source.column;
    const p2_number_column *times = self->time.column;
    if (column->values.count != times->values.count) {
        return given->origin == P2_SERIES_GUESSED ||
               p2_fail(self->error, "%s has %zu times, but %zu values for %s", self->name,
                       times->values.count, column->values.count, given->name);
    }
    size_t gaps = 0;
    p2_series *series = NULL;
    for (size_t row = 0; row < column->values.count; row++) {
        p2_sample sample = {scaled_value(&self->time, row), scaled_value(&given->source, row)};
        if (isnan(sample.value)) {
            gaps++;
            continue;
        }
        if (!series || self->bodies) {
            series = series_of(self, self->bodies ? body_name(self->bodies, row) : NULL,
                               given->name, given->origin);
        }
        bool is_line = self->table.lines.count > 0;
        if (!series || !add_sample(self, series, sample,
                                   is_line ? self->table.lines.items[row] : row, is_line)) {
            return false;
        }
    }
    /* A column that is only guessed may turn out to be one of remarks. */
    if (column->mistake && given->origin == P2_SERIES_GUESSED) {
        return !series ||
               (series->mistake = p2_arena_format(&self->set->arena, "%s", column->mistake)) !=
                   NULL ||
               p2_fail_memory(self->error);
    }
    if (column->mistake || (column->fault && !series && given->origin == P2_SERIES_MAPPED)) {
        return p2_fail(self->error, "%s", column->mistake ? column->mistake : column->fault);
    }
    if (gaps > 0 && column->fault) {
        p2_text_add_printable(self->notes, column->fault);
        p2_text_format(self->notes, "; %zu such cell%s left out\n", gaps,
                       gaps == 1 ? " is" : "s are");
    }
    return true;
}

static bool read_columns(table_reader *self) {
    bool good = true;
    self->bodies = self->table.lines.count > 0 ? p2_number_table_find(&self->table, "body") : NULL;
    bool takes_maps = !(self->is_own && self->options->maps_used);
    for (size_t i = 0; good && takes_maps && i < self->options->map_count; i++) {
        good = apply_map(self, i);
    }
    good = good && find_time(self) && (self->assignments.count > 0 || guess_names(self));
    if (good && self->time.column->fault) {
        return p2_fail(self->error, "%s", self->time.column->fault);
    }
    if (good && self->bodies && self->bodies->texts.count < self->time.column->values.count) {
        return p2_fail(
            self->error,
            "only a CSV table can name a body in each row, and by its heading; %s does not",
            self->name);
    }
    for (size_t i = 0; good && i < self->assignments.count; i++) {
        good = read_column(self, &self->assignments.items[i]);
    }
    return good && (self->set->list.count > 0 ||
                    fail_with_columns(
                        self, "has no values to compare; name them with --map COLUMN=BODY.x"));
}

/* ---- NumPy archives ---- */

static bool add_array_column(table_reader *self, const char *name, const p2_npy *array,
                             const p2_npy_field *field, size_t first, size_t stride) {
    p2_number_column column = {.name = name};
    if (!name || !p2_array_resize(&column.values, array->shape[0]) ||
        !p2_array_push(&self->table.columns, column)) {
        p2_array_free(&column.values);
        return p2_fail_memory(self->error);
    }
    p2_number_column *added = &self->table.columns.items[self->table.columns.count - 1];
    added->is_text = field->kind == 'U' || field->kind == 'S';
    for (size_t row = 0; row < array->shape[0]; row++) {
        double value = p2_npy_number(array, first + row * stride, field);
        added->values.items[row] = isfinite(value) ? value : (double)NAN;
        if (!isfinite(value) && !added->fault &&
            !(added->fault =
                  p2_arena_format(&self->table.arena, "%s: at index %zu, '%s' has no finite number",
                                  self->name, row, name))) {
            return p2_fail_memory(self->error);
        }
    }
    return true;
}

/* A vector gives one column, a matrix NAME[0] and so on, and a record array one for each field. */
static bool add_array(table_reader *self, const char *name, const p2_npy *array) {
    bool good = true;
    for (size_t i = 0; good && array->axis_count == 1 && i < array->field_count; i++) {
        good = add_array_column(self, array->fields[i].name ? array->fields[i].name : name, array,
                                &array->fields[i], 0, 1);
    }
    size_t count =
        array->axis_count == 2 && array->shape[0] > 0 && !array->fields->name ? array->shape[1] : 0;
    for (size_t i = 0; good && i < count; i++) {
        good = add_array_column(
            self, p2_arena_format(&self->table.arena, "%s[%zu]", name, i), array, array->fields,
            array->fortran_order ? i * array->shape[0] : i, array->fortran_order ? 1 : count);
    }
    return good;
}

static const p2_npz_array *find_array(const p2_npz_arrays *arrays, const char *name) {
    for (size_t i = 0; i < arrays->count; i++) {
        if (strcmp(arrays->items[i].name, name) == 0) {
            return &arrays->items[i];
        }
    }
    return NULL;
}

static const char *text_in(table_reader *self, const p2_npy *array, size_t item) {
    p2_text_truncate(&self->label, 0);
    const uint8_t *characters = array->data + item * array->item_size;
    for (size_t at = 0; at < array->item_size && p2_get_le(characters + at, 4) != 0; at += 4) {
        p2_text_add_utf8(&self->label, (uint32_t)p2_get_le(characters + at, 4));
    }
    return self->label.failed
               ? NULL
               : p2_arena_format(&self->table.arena, "%s", p2_text_string(&self->label));
}

static bool read_dense_bodies(table_reader *self, const p2_npy *times, const p2_npy *names,
                              const p2_npy *bodies) {
    if (bodies->axis_count != 3 || times->axis_count != 1 || names->axis_count != 1 ||
        bodies->fortran_order || names->fields->kind != 'U' ||
        bodies->shape[0] != times->shape[0] || bodies->shape[1] != names->shape[0] ||
        bodies->shape[2] != P2_MOTION_COLUMNS) {
        return p2_fail(self->error,
                       "%s must hold one run, with `bodies` by frame, body and value, as "
                       "phys2d-dump writes it",
                       self->name);
    }
    for (size_t column = 0; column < names->shape[0] * P2_MOTION_COLUMNS; column++) {
        const char *name = text_in(self, names, column / P2_MOTION_COLUMNS);
        p2_series *series = NULL;
        for (size_t row = 0; name && row < times->shape[0]; row++) {
            p2_sample sample = {p2_npy_number(times, row, times->fields),
                                p2_npy_number(bodies,
                                              row * names->shape[0] * P2_MOTION_COLUMNS + column,
                                              bodies->fields)};
            if (isnan(sample.value)) {
                continue;
            }
            series = series ? series
                            : series_of(self, name, motion_name(column % P2_MOTION_COLUMNS),
                                        P2_SERIES_LISTED);
            if (!series || !add_sample(self, series, sample, row, false)) {
                return false;
            }
        }
        if (!name) {
            return p2_fail_memory(self->error);
        }
    }
    return true;
}

static bool open_array(table_reader *self, const p2_npz_array *member, p2_npy *array) {
    return p2_npz_open_array(member, array, self->name, &self->table.arena, self->error);
}

static bool read_arrays(table_reader *self, const p2_npz_arrays *arrays) {
    const p2_npz_array *own[] = {find_array(arrays, "time"), find_array(arrays, "body_names"),
                                 find_array(arrays, "bodies")};
    const p2_npz_array *probes = find_array(arrays, "probes");
    bool has_bodies = own[0] && own[1] && own[2];
    p2_npy opened[3];
    if (has_bodies &&
        !(open_array(self, own[0], &opened[0]) && open_array(self, own[1], &opened[1]) &&
          open_array(self, own[2], &opened[2]) &&
          read_dense_bodies(self, &opened[0], &opened[1], &opened[2]))) {
        return false;
    }
    self->is_own = has_bodies || (probes && find_array(arrays, "properties"));
    for (size_t i = 0; i < arrays->count; i++) {
        const p2_npz_array *member = &arrays->items[i];
        if ((!self->is_own || member == probes) &&
            !(open_array(self, member, &opened[0]) && add_array(self, member->name, &opened[0]))) {
            return false;
        }
    }
    return (has_bodies && self->set->list.count > 0 && !probes) || read_columns(self);
}

/* ---- Files ---- */

static bool read_gzip(const char *path, p2_text *contents, p2_error *error) {
    gzFile file = gzopen(path, "rb");
    if (!file) {
        return p2_fail_system(error, "read", path);
    }
    int count = 1;
    for (char *room = NULL; count > 0 && (room = p2_text_reserve(contents, READ_BLOCK));) {
        count = gzread(file, room, READ_BLOCK);
        p2_text_commit(contents, room + (count > 0 ? count : 0));
    }
    bool whole = gzclose(file) == Z_OK && count == 0;
    return contents->failed ? p2_fail_memory(error)
                            : whole || p2_fail(error, "%s is damaged or cut short", path);
}

/* The heading of the column that names bodies, whose cells must be kept as text. */
static const char *body_heading(table_reader *self) {
    for (size_t i = 0; i < self->options->map_count; i++) {
        const char *map = self->options->maps[i];
        const char *sign = strrchr(map, '=');
        if (strcmp(sign, "=body") == 0) {
            return p2_arena_string(&self->table.arena, map, (size_t)(sign - map));
        }
    }
    return "body";
}

static bool has_own_headings(const p2_number_table *table) {
    const p2_table_spec *spec = &p2_table_specs[P2_TABLE_BODIES];
    bool has_all = p2_number_table_find(table, "frame") && p2_number_table_find(table, "time");
    for (size_t i = 0; has_all && i <= P2_MOTION_COLUMNS; i++) {
        has_all = p2_number_table_find(table, spec->columns[i].name) != NULL;
    }
    return has_all;
}

bool p2_series_read_table(p2_series_set *set, const char *path, const p2_table_options *options,
                          p2_text *notes, p2_error *error) {
    table_reader self = {set, p2_input_name(path), options, notes, .error = error};
    p2_text contents = {0};
    p2_npz_arrays arrays = {0};
    bool good = p2_path_ends_with(path, ".gz") ? read_gzip(path, &contents, error)
                                               : p2_read_file(path, SIZE_MAX / 2, &contents, error);
    if (good && p2_is_npz(contents.data, contents.length)) {
        good = p2_npz_list(&arrays, contents.data, contents.length, self.name, &self.table.arena,
                           error) &&
               read_arrays(&self, &arrays);
    } else if (good) {
        self.table.text_heading = body_heading(&self);
        good = p2_number_table_read(&self.table, contents.data, contents.length, self.name, error);
        self.is_own = good && has_own_headings(&self.table);
        good = good && read_columns(&self);
    }
    p2_array_free(&arrays);
    p2_text_free(&contents);
    p2_text_free(&self.label);
    p2_array_free(&self.assignments);
    p2_number_table_free(&self.table);
    return good;
}
