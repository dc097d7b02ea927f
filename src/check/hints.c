#include "src/check/hints.h"

#include <string.h>

#include "base/path.h"
#include "src/check/suite.h"
#include "sweep/options_text.h"

static void add_path(p2_text *line, const char *lead, const char *path) {
    p2_text_add(line, lead);
    p2_text_add_shell_path(line, *path ? path : ".");
}

static void add_scene(p2_check *check, const p2_check_arguments *arguments) {
    add_path(&check->details, " ", check->scene_path);
    p2_add_run_options(&check->details, &arguments->run.overrides, arguments->run.limit_scale);
}

void p2_hint_render(p2_check *check, const p2_check_arguments *arguments) {
    p2_text *line = &check->details;
    p2_text_add(line, "to see it: phys2d-render");
    add_scene(check, arguments);
    add_path(line, " --compare ", check->golden_path);
    add_path(line, " -o ", p2_path_name(check->name));
    p2_text_add(line, ".html\n");
}

void p2_hint_update(p2_check *check, const p2_check_arguments *arguments, const char *purpose) {
    p2_text *line = &check->details;
    p2_text_format(line, "%s: phys2d-check --update", purpose);
    add_scene(check, arguments);
    if (arguments->scene_dir ||
        (strchr(check->name, '/') && !p2_is_scenes_folder(check->scene_dir))) {
        add_path(line, " --scene-dir ", check->scene_dir);
    }
    if (arguments->golden_dir) {
        add_path(line, " --golden-dir ", arguments->golden_dir);
    }
    p2_text_add_char(line, '\n');
}
