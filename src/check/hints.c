#include "src/check/hints.h"

#include <string.h>

#include "base/path.h"
#include "sweep/options_text.h"

static void add_path(p2_text *line, const char *lead, const char *path) {
    p2_text_add(line, lead);
    p2_text_add_shell_path(line, *path ? path : ".");
}

static void add_scene(p2_check *check, const p2_check_arguments *arguments) {
    add_path(&check->details, " ", check->scene_path);
    p2_overrides overrides = arguments->run.overrides;
    overrides.variant = check->variant;
    p2_add_run_options(&check->details, &overrides, arguments->run.limit_scale);
}

/* Ends the line. Without a check, the folders are those that were given. */
static void add_folders(p2_text *line, const p2_check *check, const p2_check_arguments *arguments) {
    if (arguments->scene_dir ||
        (check && !p2_is_scenes_folder(check->scene_dir) && strchr(check->name, '/'))) {
        add_path(line, " --scene-dir ", check ? check->scene_dir : arguments->scene_dir);
    }
    if (arguments->golden_dir) {
        add_path(line, " --golden-dir ", arguments->golden_dir);
    }
    p2_text_add_char(line, '\n');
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
    add_folders(line, check, arguments);
}

/* Whether updating all that the operands name would do more than accept the revision. */
static bool has_other_failures(const p2_suite *suite) {
    for (const p2_check *check = suite->checks.items;
         check < suite->checks.items + suite->checks.count; check++) {
        if (check->scene_path && check->outcome >= P2_OUTCOME_FAILED &&
            !check->difference.by_revision) {
            return true;
        }
    }
    return false;
}

void p2_hint_upgrade(const p2_suite *suite, const p2_check_arguments *arguments, p2_text *line) {
    bool lists_scenes = has_other_failures(suite);
    const p2_check *last = NULL;
    const p2_check *nested = NULL; /* the one that most needs its scene folder named */
    p2_text_add(line, "phys2d-check --update");
    for (const p2_check *check = suite->checks.items;
         lists_scenes && check < suite->checks.items + suite->checks.count; check++) {
        if (check->difference.by_revision && (!last || last->scene_path != check->scene_path)) {
            add_path(line, " ", check->scene_path);
            nested = nested && strchr(nested->name, '/') ? nested : check;
            last = check;
        }
    }
    for (size_t i = 0; !lists_scenes && i < arguments->operands.count; i++) {
        add_path(line, " ", arguments->operands.items[i]);
    }
    for (size_t i = 0; !lists_scenes && i < arguments->excluded.count; i++) {
        p2_text_add(line, " --exclude ");
        p2_text_add_shell(line, arguments->excluded.items[i]);
    }
    p2_add_run_options(line, &arguments->run.overrides, arguments->run.limit_scale);
    const double bounds[] = {arguments->tolerance.absolute, arguments->tolerance.relative};
    for (size_t i = 0; i < P2_COUNT_OF(bounds); i++) {
        if (bounds[i] > 0) {
            p2_text_add(line, i == 0 ? " --abs " : " --rel ");
            p2_text_add_double(line, bounds[i]);
        }
    }
    add_folders(line, nested, arguments);
}
