#include "log/export/npz_file.h"

#include "log/bytes.h"

#include <inttypes.h>

enum {
    NPY_ALIGNMENT = 64,
    REPLACEMENT_CHARACTER = 0xfffd
};

p2_npy_type p2_npy_type_of(char kind, size_t item_size) {
    p2_npy_type type;
    (void)snprintf(type.text, sizeof type.text, "'%c%c%zu'", item_size == 1 ? '|' : '<', kind,
                   item_size / (kind == 'U' ? P2_CHARACTER_SIZE : 1));
    return type;
}

bool p2_npy_add_header(p2_byte_array *bytes, const char *type, p2_npy_shape shape) {
    static const char magic[] = "\x93NUMPY";
    p2_text text = {0};
    p2_text_add(&text, "{'descr': ");
    p2_text_add(&text, type);
    p2_text_add(&text, ", 'fortran_order': False, 'shape': (");
    for (size_t i = 0; i < shape.axis_count; i++) {
        p2_text_add_integer(&text, (int64_t)shape.lengths[i]);
        p2_text_add_char(&text, ',');
    }
    p2_text_add(&text, ")}");
    /* Version 2 differs only in having four bytes for the length. */
    size_t version = text.length + NPY_ALIGNMENT <= UINT16_MAX ? 1 : 2;
    size_t used = strlen(magic) + 2 + 2 * version + text.length;
    p2_text_repeat(&text, ' ', NPY_ALIGNMENT - 1 - used % NPY_ALIGNMENT);
    p2_text_add_char(&text, '\n');
    bool good = !text.failed && p2_bytes_append(bytes, magic, strlen(magic)) &&
                p2_bytes_append_le(bytes, version, 2) &&
                p2_bytes_append_le(bytes, text.length, 2 * version) &&
                p2_bytes_append(bytes, text.data, text.length);
    p2_text_free(&text);
    return good;
}

bool p2_npz_begin_array(p2_zip_file *npz, const char *name, const char *type, p2_npy_shape shape,
                        p2_error *error) {
    return p2_zip_begin_member(npz, name, ".npy", error) &&
           (p2_npy_add_header(&npz->buffer, type, shape) || p2_fail_memory(error));
}

static inline uint32_t next_character(const char **string) {
    if ((unsigned char)**string < 0x80) {
        return (unsigned char)*(*string)++;
    }
    uint32_t character = 0;
    size_t length = p2_utf8_decode(*string, &character);
    *string += length > 0 ? length : 1;
    return length > 0 ? character : REPLACEMENT_CHARACTER;
}

void p2_text_add_python(p2_text *text, const char *string) {
    p2_text_add_char(text, '\'');
    while (*string) {
        uint32_t character = next_character(&string);
        if (character < ' ' || character > '~' || character == '\'' || character == '\\') {
            p2_text_format(text, "\\U%08" PRIx32, character);
        } else {
            p2_text_add_char(text, (char)character);
        }
    }
    p2_text_add_char(text, '\'');
}

size_t p2_npy_text_length(const char *string) {
    size_t count = 0;
    for (; *string; count++) {
        next_character(&string);
    }
    return count;
}

static const char *string_at(const void *strings, size_t index) {
    return ((const char *const *)strings)[index];
}

static size_t longest_size(const void *items, size_t count,
                           const char *(*text_at)(const void *items, size_t index)) {
    size_t width = 1; /* NumPy has no text of no width */
    for (size_t i = 0; i < count; i++) {
        size_t length = p2_npy_text_length(text_at(items, i));
        width = length > width ? length : width;
    }
    return width * P2_CHARACTER_SIZE;
}

size_t p2_npy_text_size(const char *const *texts, size_t count) {
    return longest_size(texts, count, string_at);
}

const char *p2_npy_put_text(uint8_t *bytes, const char *string) {
    while (*string) {
        bytes = p2_put_le(bytes, next_character(&string), P2_CHARACTER_SIZE);
    }
    return string;
}

bool p2_npz_add_texts(p2_zip_file *npz, const char *name, const void *items, size_t count,
                      const char *(*text_at)(const void *items, size_t index), p2_error *error) {
    text_at = text_at ? text_at : string_at;
    size_t size = longest_size(items, count, text_at);
    bool good = p2_npz_begin_array(npz, name, p2_npy_type_of('U', size).text,
                                   (p2_npy_shape){{count}, 1}, error);
    for (size_t i = 0; good && i < count; i++) {
        uint8_t *bytes = p2_zip_extend(npz, size, error);
        good = bytes && p2_npy_put_text(memset(bytes, 0, size), text_at(items, i));
    }
    return good && p2_zip_end_member(npz, error);
}
