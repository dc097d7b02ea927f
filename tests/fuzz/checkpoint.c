/* Resumes any bytes as a checkpoint of tests/formats/checkpoint-v1.yaml, and takes a few steps. */
#include <string.h>

#include "base/path.h"
#include "sim/checkpoint.h"
#include "sim/run.h"

enum {
    LEAST_SIZE = 16,
    STEPS = 4
};

/* An emitter's rate is among the bytes, and must not fill the memory. */
#define LIMIT_SCALE 1e-4

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const p2_scene *the_scene(void) {
    static p2_scene *scene;
    if (!scene) {
        const char *here = __FILE__;
        p2_text path = {0};
        p2_text_format(&path, "%.*s../formats/checkpoint-v1.yaml", (int)(p2_path_name(here) - here),
                       here);
        p2_diagnostics diagnostics = {0};
        scene = p2_scene_load(p2_text_string(&path), LIMIT_SCALE, &diagnostics);
        p2_diagnostics_free(&diagnostics);
        p2_text_free(&path);
    }
    if (!scene) {
        abort();
    }
    return scene;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = size >= LEAST_SIZE ? malloc(size) : NULL;
    if (!bytes) {
        return 0;
    }
    /* With the right checksum, the bytes reach the readers behind it. */
    memcpy(bytes, data, size);
    p2_checkpoint_seal(bytes, size);
    const p2_run_options options = {.threads = 1, .resume = bytes, .resume_size = size};
    p2_diagnostics diagnostics = {0};
    p2_run *run = p2_run_create(the_scene(), &options, &diagnostics);
    if (run) {
        p2_run_advance(run, p2_run_frame(run) + STEPS);
        p2_run_destroy(run);
    }
    p2_diagnostics_free(&diagnostics);
    free(bytes);
    return 0;
}
