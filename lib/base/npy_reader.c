#include "base/npy_reader.h"

#include <assert.h>
#include <math.h>
#include <string.h>

static const char MAGIC[] = "\x93NUMPY";

enum {
    MAGIC_SIZE = sizeof MAGIC - 1,
    LENGTH_START = MAGIC_SIZE + 2, /* after the version */
    LONGEST_PREAMBLE = LENGTH_START + 4,
    MOST_COUNT_DIGITS = 9 /* so that a count fits in 32 bits */
};

bool p2_is_npy(const void *bytes, size_t size) {
    return size >= MAGIC_SIZE && memcmp(bytes, MAGIC, MAGIC_SIZE) == 0;
}

static uint64_t read_bits(const uint8_t *bytes, size_t size, bool big_endian) {
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++) {
        bits = bits << 8U | bytes[big_endian ? i : size - 1 - i];
    }
    return bits;
}

/* ---- The header, a Python dictionary. Each function moves `at` past what it takes. ---- */

static bool take(char **at, const char *word) {
    *at += strspn(*at, " ,:\n");
    bool found = strncmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

/* Ends the string in place. NULL if none comes next. */
static char *take_string(char **at) {
    char *start = take(at, "'") || take(at, "\"") ? *at : NULL;
    char *end = start ? strchr(start, start[-1]) : NULL;
    if (!end) {
        return NULL;
    }
    *end = '\0';
    *at = end + 1;
    return start;
}

static bool take_count(char **at, size_t *count) {
    *at += strspn(*at, " ,");
    size_t digit_count = strspn(*at, "0123456789");
    *count = digit_count > 0 && digit_count <= MOST_COUNT_DIGITS ? strtoul(*at, at, 10) : SIZE_MAX;
    return *count != SIZE_MAX;
}

/* A type such as '<f8'. */
static bool take_field(char **at, const char *name, p2_npy *array) {
    char *type = take_string(at);
    if (!type || strlen(type) < 3 || !strchr("<>|", type[0]) || !strchr("fiubUS", type[1])) {
        return false;
    }
    p2_npy_field field = {name, type[1], type[0] == '>', array->item_size, 0};
    type += 2;
    if (!take_count(&type, &field.size) || *type) {
        return false;
    }
    field.size *= field.kind == 'U' ? sizeof(uint32_t) : 1;
    array->item_size += field.size;
    array->fields[array->field_count++] = field;
    bool is_short = field.size == 1 || field.size == 2;
    return strchr("US", field.kind) || field.size == 4 || field.size == 8 ||
           (is_short && field.kind != 'f');
}

static bool take_fields(char **at, p2_npy *array) {
    if (!take(at, "[")) {
        return take_field(at, NULL, array);
    }
    while (take(at, "(")) {
        const char *name = take_string(at);
        if (!name || !take_field(at, name, array) || !take(at, ")")) {
            return false;
        }
    }
    return take(at, "]") && array->field_count > 0;
}

static bool take_shape(char **at, p2_npy *array) {
    bool valid = take(at, "(");
    while (valid && !take(at, ")")) {
        valid = array->axis_count < P2_NPY_MOST_AXES &&
                take_count(at, &array->shape[array->axis_count++]);
    }
    return valid;
}

static bool take_header(char *at, p2_npy *array) {
    bool valid = take(&at, "{");
    while (valid && !take(&at, "}")) {
        if (take(&at, "'descr'")) {
            valid = array->field_count == 0 && take_fields(&at, array);
        } else if (take(&at, "'shape'")) {
            valid = take_shape(&at, array);
        } else {
            valid = take(&at, "'fortran_order'");
            array->fortran_order = take(&at, "True");
            valid = valid && (array->fortran_order || take(&at, "False"));
        }
    }
    return valid && array->item_size > 0;
}

bool p2_npy_open(p2_npy *array, const void *bytes, size_t size, const char *name, p2_arena *arena,
                 p2_error *error) {
    const uint8_t *file = bytes;
    if (!p2_is_npy(bytes, size) || size < LONGEST_PREAMBLE) {
        return p2_fail(error, "%s is not a whole .npy file", name);
    }
    size_t start = file[MAGIC_SIZE] == 1 ? LENGTH_START + 2 : LONGEST_PREAMBLE;
    size_t length = (size_t)read_bits(file + LENGTH_START, start - LENGTH_START, false);
    if (length > size - start) {
        return p2_fail(error, "%s is cut short", name);
    }
    char *header = p2_arena_string(arena, (const char *)file + start, length);
    *array = (p2_npy){.fields = p2_arena_new(arena, p2_npy_field, length / strlen("'<f8'") + 1),
                      .data = file + start + length};
    if (!header || !array->fields) {
        return p2_fail_memory(error);
    }
    if (!take_header(header, array)) {
        return p2_fail(error,
                       "%s is not an array of numbers that can be read; save it with astype(float)",
                       name);
    }
    double needed = (double)array->item_size;
    for (size_t i = 0; i < array->axis_count; i++) {
        needed *= (double)array->shape[i];
    }
    return needed <= (double)(size - start - length) || p2_fail(error, "%s is cut short", name);
}

double p2_npy_number(const p2_npy *array, size_t item, const p2_npy_field *field) {
    if (field->kind == 'U' || field->kind == 'S') {
        return NAN;
    }
    uint64_t bits = read_bits(array->data + item * array->item_size + field->offset, field->size,
                              field->big_endian);
    if (field->kind == 'f' && field->size == sizeof(float)) {
        float number = 0;
        memcpy(&number, &(uint32_t){(uint32_t)bits}, sizeof number);
        return number;
    }
    if (field->kind == 'f') {
        double number = 0;
        memcpy(&number, &bits, sizeof number);
        return number;
    }
    assert(field->size > 0);
    uint64_t sign = field->kind == 'i' ? bits & UINT64_C(1) << ((8 * field->size - 1) % 64) : 0;
    return sign ? -(double)(2 * sign - bits) : (double)bits;
}
