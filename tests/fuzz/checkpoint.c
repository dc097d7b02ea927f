/* Resumes any bytes as a checkpoint of each format's sample scene, and takes a few steps. */
#include <string.h>

#include "sim/checkpoint.h"
#include "sim/run.h"
#include "tests/fuzz/samples.h"

enum {
    LEAST_SIZE = 16,
    STEPS = 4
};

/* An emitter's rate is among the bytes, and must not fill the memory. */
#define LIMIT_SCALE 1e-4

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static p2_scene *load_sample(const char *name) {
    p2_text path = sample_path(name);
    p2_diagnostics diagnostics = {0};
    p2_scene *scene = p2_scene_load(p2_text_string(&path), LIMIT_SCALE, &diagnostics);
    if (!scene) {
        abort();
    }
    p2_diagnostics_free(&diagnostics);
    p2_text_free(&path);
    return scene;
}

static void resume(const p2_scene *scene, const uint8_t *bytes, size_t size) {
    const p2_run_options options = {.threads = 1, .resume = bytes, .resume_size = size};
    p2_diagnostics diagnostics = {0};
    p2_run *run = p2_run_create(scene, &options, &diagnostics);
    if (run) {
        p2_run_advance(run, p2_run_frame(run) + STEPS);
        p2_run_destroy(run);
    }
    p2_diagnostics_free(&diagnostics);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = size >= LEAST_SIZE ? malloc(size) : NULL;
    if (!bytes) {
        return 0;
    }
    /* With the right checksum, the bytes reach the readers behind it. */
    memcpy(bytes, data, size);
    p2_checkpoint_seal(bytes, size);
    static const char *const names[] = {"checkpoint-v1.yaml", "checkpoint-v2.yaml",
                                        "checkpoint-v3.yaml"};
    static p2_scene *scenes[P2_COUNT_OF(names)];
    for (size_t i = 0; i < P2_COUNT_OF(names); i++) {
        scenes[i] = scenes[i] ? scenes[i] : load_sample(names[i]);
        resume(scenes[i], bytes, size);
    }
    free(bytes);
    return 0;
}
