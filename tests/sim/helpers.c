#include "tests/sim/helpers.h"

void assert_no_errors(const p2_diagnostics *diagnostics) {
    if (p2_diagnostics_failed(diagnostics)) {
        p2_text text = {0};
        p2_diagnostics_format(diagnostics, NULL, false, &text);
        fail_msg("%s", p2_text_string(&text));
    }
}

void assert_says(const p2_diagnostics *diagnostics, const char *part) {
    p2_text text = {0};
    p2_diagnostics_format(diagnostics, NULL, false, &text);
    assert_contains(p2_text_string(&text), part);
    p2_text_free(&text);
}

static p2_scene *checked(p2_scene *scene, p2_diagnostics *diagnostics) {
    assert_no_errors(diagnostics);
    p2_diagnostics_free(diagnostics);
    return scene;
}

p2_scene *load_scene(const char *source_path) {
    p2_diagnostics diagnostics = {0};
    return checked(p2_scene_load(p2_test_source_path(source_path), 0, &diagnostics), &diagnostics);
}

p2_scene *parse_scene(const char *text) {
    p2_diagnostics diagnostics = {0};
    const p2_scene_file file = {"test.yaml", text, strlen(text)};
    return checked(p2_scene_load_texts(&file, 1, 0, &diagnostics), &diagnostics);
}

p2_run *start_run(const p2_scene *scene, const p2_run_options *options,
                  p2_diagnostics *diagnostics) {
    p2_run *run = p2_run_create(scene, options, diagnostics);
    assert_no_errors(diagnostics);
    assert_non_null(run);
    return run;
}

void save_run(p2_run *run, p2_byte_array *checkpoint) {
    p2_error error;
    if (!p2_run_save(run, checkpoint, &error)) {
        fail_msg("%s", error.message);
    }
}

p2_run_options resuming(p2_run_options options, const p2_byte_array *checkpoint) {
    options.resume = checkpoint->items;
    options.resume_size = checkpoint->count;
    return options;
}
