/* Any bytes give a scene or an error, and what a scene expands to is a scene with the same objects.
 * After a NUL byte comes the text of part.yaml, which the scene may include. */
#include "scene/expand.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* So that a legal scene stays small enough to be quick. */
static const double LIMIT_SCALE = 1e-3;

static void check_expansion(const p2_instance *original) {
    p2_text text = {0};
    p2_diagnostics diagnostics = {0};
    if (p2_instance_expand(original, &text)) {
        p2_scene_file file = {"expanded.yaml", text.data, text.length};
        p2_scene *scene = p2_scene_load_texts(&file, 1, LIMIT_SCALE, &diagnostics);
        p2_instance *copy = scene ? p2_instance_create(scene, NULL, &diagnostics) : NULL;
        bool is_too_large = !copy && diagnostics.list.count > 0 &&
                            strstr(diagnostics.list.items[0].message, "the limit of");
        if (!is_too_large && (!copy || copy->bodies.count != original->bodies.count ||
                              copy->joints.count != original->joints.count ||
                              copy->groups.count != original->groups.count ||
                              copy->events.count != original->events.count)) {
            abort();
        }
        p2_instance_free(copy);
        p2_scene_free(scene);
    }
    p2_diagnostics_free(&diagnostics);
    p2_text_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = (const char *)data;
    size_t length = size > 0 ? strnlen(text, size) : 0;
    bool is_utf16 = length < 4;
    const p2_scene_file files[] = {{"fuzz.yaml", text, is_utf16 ? size : length},
                                   {"part.yaml", length < size ? text + length + 1 : "",
                                    length < size ? size - length - 1 : 0}};
    p2_diagnostics diagnostics = {0};
    p2_scene *scene = p2_scene_load_texts(files, P2_COUNT_OF(files), LIMIT_SCALE, &diagnostics);
    p2_instance *instance = scene ? p2_instance_create(scene, NULL, &diagnostics) : NULL;
    if (instance) {
        check_expansion(instance);
    } else if (!p2_diagnostics_failed(&diagnostics)) {
        abort();
    }
    p2_text report = {0};
    p2_diagnostics_format(&diagnostics, NULL, false, &report);
    p2_text_free(&report);
    p2_instance_free(instance);
    p2_scene_free(scene);
    p2_diagnostics_free(&diagnostics);
    return 0;
}
