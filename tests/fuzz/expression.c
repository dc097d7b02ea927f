/* Any text, as a param's value, as a name and as a condition on the run, gives a result or an
 * error. */
#include "scene/instance.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_between(const char *before, const char *expression, const char *after) {
    p2_text text = {0};
    p2_text_add(&text, before);
    p2_text_add_json(&text, expression);
    p2_text_add(&text, after);
    p2_diagnostics diagnostics = {0};
    p2_scene_file file = {"fuzz.yaml", p2_text_string(&text), text.length};
    p2_scene *scene = p2_scene_load_texts(&file, 1, 0, &diagnostics);
    p2_instance *instance = scene ? p2_instance_create(scene, NULL, &diagnostics) : NULL;
    if (instance ? isnan(instance->params.items[instance->params.count - 1].value)
                 : !p2_diagnostics_failed(&diagnostics)) {
        abort();
    }
    p2_instance_free(instance);
    p2_scene_free(scene);
    p2_diagnostics_free(&diagnostics);
    p2_text_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    p2_text input = {0};
    p2_text_add_span(&input, (const char *)data, size);
    const char *expression = p2_text_string(&input);
    read_between("params: {a: 2, b1: -0.5, result: ", expression, "}");
    read_between("params: {a: 2}\nbodies: {name: ", expression, "}");
    read_between("params: {a: 2}\nbodies: {name: b1}\nexpect: {each: '*', that: ", expression, "}");
    p2_text_free(&input);
    return 0;
}
