#include "scene/document.h"

#include "base/hash.h"
#include "base/path.h"

#include <inttypes.h>

uint64_t p2_address_key(const void *address) {
    return p2_hash_scramble((uintptr_t)address);
}

bool p2_scene_index_bindings(p2_scene *scene, const p2_value *bindings) {
    size_t count = p2_binding_count(bindings);
    for (size_t i = 0; count > P2_MOST_SCANNED_BINDINGS && i < count; i++) {
        uint64_t key = p2_address_key(bindings->items) ^ p2_binding_name(bindings, i)->hash;
        if (!p2_hash_map_set(&scene->binding_indices, key, i)) {
            return false;
        }
    }
    return true;
}

size_t p2_binding_index(const p2_scene *scene, const p2_value *bindings, uint64_t name_hash) {
    size_t count = p2_binding_count(bindings);
    size_t index = SIZE_MAX;
    if (count > P2_MOST_SCANNED_BINDINGS) {
        p2_hash_map_find(&scene->binding_indices, p2_address_key(bindings->items) ^ name_hash,
                         &index);
        return index;
    }
    for (size_t i = 0; i < count; i++) {
        if (p2_binding_name(bindings, i)->hash == name_hash) {
            return i;
        }
    }
    return index;
}

void p2_offer_bindings(p2_suggestion *suggestion, const p2_value *bindings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        p2_suggestion_offer(suggestion, p2_binding_name(bindings, i)->text);
    }
}

void p2_list_bindings(p2_text *text, const p2_value *bindings) {
    size_t count = p2_binding_count(bindings);
    p2_text_add(text, count == 0 ? "none" : "");
    for (size_t i = 0; i < count; i++) {
        p2_list_name(text, i, p2_binding_name(bindings, i)->text);
    }
}

const p2_value *p2_included_scene(const p2_scene *scene, const p2_value *include) {
    const p2_value *file = p2_value_get(include, P2_KEY_FILE);
    return file && file->kind == P2_VALUE_TEXT ? &scene->documents.items[file->count].root
                                               : p2_value_get(include, P2_KEY_SCENE);
}

p2_source p2_scene_source(const p2_scene *scene, size_t file) {
    const p2_document *document = &scene->documents.items[file];
    return (p2_source){strcmp(document->path, "-") == 0 ? "<stdin>" : document->path,
                       p2_text_string(&document->text), document->text.length};
}

/* Stands for the folder of a file that is included by its absolute path. */
#define ABSOLUTE_FOLDER "absolute-"

/* Whether `..` cancels the last step. The folder that stands for an absolute path stays, as its
 * parent is not the scene's folder. */
static bool can_step_out_of(const char *last, bool is_only_step) {
    bool is_absolute = is_only_step && strncmp(last, ABSOLUTE_FOLDER, strlen(ABSOLUTE_FOLDER)) == 0;
    return *last && strcmp(last, "..") != 0 && !is_absolute;
}

/* Appends a path step by step, so that `.` and `..` are gone wherever they can be. */
static void append_steps(p2_text *name, const char *path) {
    while (*path && !name->failed) {
        size_t length = strcspn(path, "/");
        const char *last = p2_path_name(p2_text_string(name));
        if (length == 2 && strncmp(path, "..", 2) == 0 &&
            can_step_out_of(last, last == name->data)) {
            size_t kept = (size_t)(last - name->data);
            p2_text_truncate(name, kept > 0 ? kept - 1 : 0);
        } else if (length > 1 || (length == 1 && *path != '.')) {
            p2_text_add(name, name->length > 0 ? "/" : "");
            p2_text_add_span(name, path, length);
        }
        path += length + (path[length] == '/');
    }
}

static const char *stored_name(p2_arena *arena, const char *includer, const char *path) {
    p2_text name = {0};
    if (path[0] == '/') {
        p2_text_format(&name, ABSOLUTE_FOLDER "%016" PRIx64 "/%s", p2_name_hash(path),
                       p2_path_name(path));
    } else {
        p2_text_add_span(&name, includer, (size_t)(p2_path_name(includer) - includer));
        p2_text_truncate(&name, name.length > 0 ? name.length - 1 : 0);
        append_steps(&name, path);
    }
    const char *kept =
        name.failed ? NULL : p2_arena_string(arena, p2_text_string(&name), name.length);
    p2_text_free(&name);
    return kept;
}

bool p2_scene_add_include(p2_scene *scene, const char *path, p2_place place, uint32_t *index) {
    const p2_document *includer = &scene->documents.items[place.file];
    p2_document document = {.name = stored_name(&scene->arena, includer->name, path),
                            .depth = includer->depth + 1,
                            .included_at = place};
    if (!document.name) {
        return false;
    }
    int32_t known = p2_name_table_find(&scene->document_names, document.name);
    *index = known != P2_NO_NAME ? (uint32_t)known : (uint32_t)scene->documents.count;
    if (known != P2_NO_NAME) {
        return true;
    }
    int folder = path[0] == '/' ? 0 : (int)(p2_path_name(includer->path) - includer->path);
    bool would_be_stdin = folder == 0 && strcmp(path, "-") == 0;
    document.path = p2_arena_format(&scene->arena, "%.*s%s", folder, includer->path,
                                    would_be_stdin ? "./-" : path);
    return document.path && p2_array_push(&scene->documents, document) &&
           p2_name_table_set(&scene->document_names, document.name, (int32_t)*index);
}

void p2_scene_report_list(const p2_scene *scene, p2_diagnostics *diagnostics, p2_severity severity,
                          p2_place place, const char *format, va_list arguments) {
    p2_source source = p2_scene_source(scene, place.file);
    p2_diagnostics_add(diagnostics, severity, &source, place, format, arguments);
}

void p2_scene_report(const p2_scene *scene, p2_diagnostics *diagnostics, p2_severity severity,
                     p2_place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    p2_scene_report_list(scene, diagnostics, severity, place, format, arguments);
    va_end(arguments);
}

size_t p2_scene_file_count(const p2_scene *scene) {
    return scene->documents.count;
}

p2_scene_file p2_scene_file_at(const p2_scene *scene, size_t index) {
    const p2_document *document = &scene->documents.items[index];
    return (p2_scene_file){document->name, p2_text_string(&document->text), document->text.length};
}

const char *p2_scene_path_at(const p2_scene *scene, size_t index) {
    return scene->documents.items[index].path;
}

p2_table_files p2_scene_table_files(const p2_scene *scene) {
    return scene->table_files;
}

bool p2_scene_reads_tables(const p2_scene *scene) {
    bool found = scene->given_inputs.document > 0 || scene->actions_document > 0;
    for (size_t i = 0; i < scene->tables.count; i++) {
        found = found || scene->tables.items[i].document > 0;
    }
    return found;
}

uint64_t p2_scene_hash(const p2_scene *scene) {
    return scene->hash;
}

uint64_t p2_scene_own_hash(const p2_scene *scene) {
    return scene->own_hash;
}

static const p2_value *params_of(const p2_scene *scene) {
    return p2_value_get(&scene->documents.items[0].root, P2_KEY_PARAMS);
}

size_t p2_scene_param_count(const p2_scene *scene) {
    return p2_binding_count(params_of(scene));
}

const char *p2_scene_param_name(const p2_scene *scene, size_t index) {
    return p2_binding_name(params_of(scene), index)->text;
}

static const p2_value *variants_of(const p2_scene *scene) {
    return p2_value_get(&scene->documents.items[0].root, P2_KEY_VARIANTS);
}

size_t p2_scene_variant_count(const p2_scene *scene) {
    return p2_binding_count(variants_of(scene));
}

const char *p2_scene_variant_name(const p2_scene *scene, size_t index) {
    return p2_binding_name(variants_of(scene), index)->text;
}

size_t p2_scene_label_count(const p2_scene *scene) {
    return scene->label_names.count;
}

const char *p2_scene_label_name(const p2_scene *scene, size_t index) {
    return scene->label_names.items[index];
}

void p2_scene_free(p2_scene *scene) {
    if (!scene) {
        return;
    }
    for (size_t i = 0; i < scene->documents.count; i++) {
        p2_text_free(&scene->documents.items[i].text);
    }
    for (size_t i = 0; i < scene->tables.count; i++) {
        p2_number_table_free(&scene->tables.items[i].numbers);
    }
    p2_number_table_free(&scene->given_inputs.numbers);
    p2_array_free(&scene->label_names);
    p2_name_table_free(&scene->label_indices);
    p2_array_free(&scene->tables);
    p2_array_free(&scene->columns);
    p2_hash_map_free(&scene->column_indices);
    p2_array_free(&scene->documents);
    p2_name_table_free(&scene->document_names);
    p2_array_free(&scene->saved_nodes);
    p2_hash_map_free(&scene->saved_node_indices);
    p2_hash_map_free(&scene->binding_indices);
    p2_hash_map_free(&scene->fixture_outlines);
    p2_hash_map_free(&scene->read_outlines);
    p2_arena_free(&scene->arena);
    free(scene);
}
