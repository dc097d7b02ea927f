#include "src/library/handle.h"

#include <stdio.h>
#include <string.h>

#define SIGNATURE UINT64_C(0x7068797332640a1a)

enum {
    MESSAGE_CAPACITY = 8192
};

static _Thread_local char last_error[MESSAGE_CAPACITY];

const char *phys2d_version(void) {
    return PACKAGE_VERSION;
}

const char *phys2d_error(void) {
    return last_error;
}

void p2_set_last_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(last_error, sizeof last_error, format, arguments);
    va_end(arguments);
}

void p2_set_last_diagnostics(p2_diagnostics *diagnostics) {
    p2_text text = {0};
    p2_diagnostics_format(diagnostics, NULL, false, &text);
    p2_text_truncate(&text, text.length > 0 ? text.length - 1 : 0);
    p2_set_last_error("%s", text.length > 0 && !text.failed ? text.data : "out of memory");
    p2_text_free(&text);
    p2_diagnostics_free(diagnostics);
}

void *p2_handle_create(const p2_handle_kind *kind, size_t size) {
    p2_handle_head *head = calloc(1, size);
    if (p2_has_memory(head)) {
        *head = (p2_handle_head){.signature = SIGNATURE, .kind = kind};
    }
    return head;
}

void p2_handle_free(void *handle) {
    p2_handle_head *head = handle;
    p2_array_free(&head->values);
    p2_array_free(&head->names);
    free(head);
}

static const p2_handle_kind *kind_of(const void *handle) {
    const p2_handle_head *head = handle;
    return head && head->signature == SIGNATURE ? head->kind : NULL;
}

static bool refuse_handle(const void *handle, const char *wanted) {
    const p2_handle_kind *kind = kind_of(handle);
    const char *other = handle ? "no handle" : "NULL";
    return p2_refuse("%s is needed, and this is %s", wanted, kind ? kind->name : other);
}

bool p2_handle_is(const void *handle, const p2_handle_kind *kind) {
    return (handle && kind_of(handle) == kind) || refuse_handle(handle, kind->name);
}

void phys2d_close(void *handle) {
    const p2_handle_kind *kind = kind_of(handle);
    if (kind) {
        kind->close(handle);
    }
}

const char *phys2d_warnings(void *handle) {
    const p2_handle_kind *kind = kind_of(handle);
    return (kind && kind->take_warnings) || refuse_handle(handle, "a world, a batch or a log")
               ? kind->take_warnings(handle)
               : NULL;
}

static const p2_handle_kind *framed_kind_of(const void *handle) {
    const p2_handle_kind *kind = kind_of(handle);
    return (kind && kind->frame) || refuse_handle(handle, "a world or a log") ? kind : NULL;
}

int64_t phys2d_frame(const void *handle) {
    const p2_handle_kind *kind = framed_kind_of(handle);
    return kind ? kind->frame(handle) : -1;
}

int phys2d_hash(void *handle, uint64_t *hash) {
    const p2_handle_kind *kind = framed_kind_of(handle);
    if (!kind || !p2_is_given(hash, "the place for the hash")) {
        return -1;
    }
    *hash = kind->hash(handle);
    return 0;
}

static bool read_list(void *handle, phys2d_list list, bool of_names) {
    const p2_handle_kind *kind = framed_kind_of(handle);
    p2_handle_head *head = handle;
    if (!kind) {
        return false;
    }
    if ((unsigned)list > PHYS2D_TASK) {
        return p2_refuse("there is no list %d", (int)list);
    }
    head->values.count = head->names.count = 0;
    return kind->read(handle, list, of_names ? NULL : &head->values,
                      of_names ? &head->names : NULL);
}

bool p2_handle_read(void *handle, phys2d_list list) {
    return read_list(handle, list, false);
}

int64_t phys2d_read(void *handle, phys2d_list list, double *values, size_t capacity) {
    if (!p2_handle_read(handle, list)) {
        return -1;
    }
    const p2_double_array *read = &((p2_handle_head *)handle)->values;
    if (values && read->count > 0 && read->count <= capacity) {
        memcpy(values, read->items, read->count * sizeof *values);
    }
    return (int64_t)read->count;
}

const char *const *phys2d_names(void *handle, phys2d_list list) {
    p2_handle_head *head = handle;
    return read_list(handle, list, true) && p2_has_memory(p2_array_push(&head->names, NULL))
               ? head->names.items
               : NULL;
}
