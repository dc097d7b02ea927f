#include "tests/scene/helpers.h"

#include <string.h>

static p2_scene *scene;
static p2_instance *instance;

int forget_scene(void **state) {
    (void)state;
    p2_instance_free(instance);
    p2_scene_free(scene);
    instance = NULL;
    scene = NULL;
    return 0;
}

const p2_instance *read_scene(const char *text, const p2_overrides *overrides) {
    forget_scene(NULL);
    p2_diagnostics diagnostics = {0};
    scene =
        p2_scene_load_texts(&(p2_scene_file){"test.yaml", text, strlen(text)}, 1, 0, &diagnostics);
    instance = scene ? p2_instance_create(scene, overrides, &diagnostics) : NULL;
    if (!instance) {
        p2_text report = {0};
        p2_diagnostics_format(&diagnostics, NULL, false, &report);
        fail_msg("%s", p2_text_string(&report));
    }
    p2_diagnostics_free(&diagnostics);
    return instance;
}
