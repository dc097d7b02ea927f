#include "src/check/suite.h"

#include <dirent.h>
#include <limits.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/name_table.h"
#include "base/path.h"
#include "base/pattern.h"

#define SCENES "scenes"
#define GOLDEN_EXTENSION ".p2log"

static const char *const SCENE_EXTENSIONS[] = {".yaml", ".yml", ".json"};

/* Where an operand's scenes and goldens lie. Each folder is empty, or ends in a slash. */
typedef struct mirror {
    const char *scene_dir, *golden_dir;
    const char *inner; /* the operand, from there */
} mirror;

typedef struct finder {
    p2_suite *suite;
    const p2_check_arguments *arguments;
    P2_ARRAY(mirror) mirrors;
    p2_word_list scene_paths;    /* the excluded ones too */
    p2_name_table golden_owners; /* from a golden's path to its scene's */
    p2_name_table unread_scenes; /* the goldens of scenes whose variants are not known */
    p2_error *error;
} finder;

/* The folders that a walk is inside, to notice a link back to one. */
typedef struct ancestor {
    const char *folder;
    const struct ancestor *parent;
} ancestor;

/* `inner` is the file's path from the mirrored folder. */
typedef bool file_visitor(finder *search, const mirror *place, const char *inner);

static const char *join(finder *search, const char *start, const char *end) {
    const char *path =
        start && end ? p2_arena_format(&search->suite->arena, "%s%s", start, end) : NULL;
    if (!path) {
        p2_fail_memory(search->error);
    }
    return path;
}

static const char *with_slash(finder *search, const char *folder) {
    return join(search, folder, folder && *folder && !p2_path_ends_with(folder, "/") ? "/" : "");
}

static const char *first_part(finder *search, const char *path, size_t length) {
    const char *part = p2_arena_string(&search->suite->arena, path, length);
    if (!part) {
        p2_fail_memory(search->error);
    }
    return part;
}

static const char *without_extension(finder *search, const char *path) {
    return first_part(search, path, (size_t)(p2_path_extension(path) - path));
}

/* Drops doubled slashes and `./`, so that one file has one path. */
static char *tidy_path(finder *search, const char *path) {
    char *tidy = p2_arena_string(&search->suite->arena, path, strlen(path));
    if (!tidy) {
        p2_fail_memory(search->error);
        return NULL;
    }
    char *end = tidy + (*path == '/');
    while (*path) {
        size_t length = strcspn(path, "/");
        size_t whole = length + (path[length] == '/');
        if (length > 1 || (length == 1 && *path != '.')) {
            end = (char *)memcpy(end, path, whole) + whole;
        }
        path += whole;
    }
    *end = '\0';
    return tidy;
}

static const char *openable(const char *folder) {
    return *folder ? folder : ".";
}

bool p2_is_scenes_folder(const char *folder) {
    return strcasecmp(folder, SCENES "/") == 0 || p2_path_ends_with(folder, "/" SCENES "/");
}

/* The innermost folder on the path that is --scene-dir, or else is named `scenes`. Failing that it
 * is the operand, or the folder that holds it. */
static const char *find_scene_dir(finder *search, const char *path) {
    const char *wanted = search->arguments->scene_dir;
    size_t innermost = (size_t)(p2_path_name(path) - path);
    for (size_t length = innermost + 1; length-- > 0;) {
        if (length == 0 || path[length - 1] == '/') {
            const char *folder = first_part(search, path, length);
            if (!folder ||
                (wanted ? p2_same_file(openable(folder), wanted) : p2_is_scenes_folder(folder))) {
                return folder;
            }
        }
    }
    if (wanted) {
        p2_fail(search->error, "%s is not inside %s", openable(path), wanted);
        return NULL;
    }
    return first_part(search, path, innermost);
}

static const char *find_golden_dir(finder *search, const char *scene_dir) {
    if (search->arguments->golden_dir) {
        return with_slash(search, tidy_path(search, search->arguments->golden_dir));
    }
    size_t parent = p2_is_scenes_folder(scene_dir) ? strlen(scene_dir) - strlen(SCENES "/") : 0;
    return join(search, first_part(search, scene_dir, parent), "golden/");
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.' && entry->d_name[0] != '_';
}

static int compare_names(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool walk(finder *search, const mirror *place, const char *top, const ancestor *here,
                 file_visitor *visit) {
    for (const ancestor *outer = here->parent; outer; outer = outer->parent) {
        if (p2_same_file(openable(outer->folder), here->folder)) {
            return true;
        }
    }
    struct dirent **entries = NULL;
    int count = scandir(openable(here->folder), &entries, is_visible, compare_names);
    bool ok = count >= 0 || p2_fail_system(search->error, "read", openable(here->folder));
    for (int i = 0; i < count; i++) {
        const char *path = ok ? join(search, here->folder, entries[i]->d_name) : NULL;
        if (path && p2_is_folder(path)) {
            ancestor inside = {with_slash(search, path), here};
            ok = inside.folder && walk(search, place, top, &inside, visit);
        } else {
            ok = path && visit(search, place, path + strlen(top));
        }
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static bool walk_from(finder *search, const mirror *place, const char *top, file_visitor *visit) {
    ancestor start = {join(search, top, place->inner), NULL};
    return start.folder &&
           (!p2_path_exists(openable(start.folder)) || walk(search, place, top, &start, visit));
}

static bool is_excluded(const finder *search, const char *name, const char *inner) {
    const p2_word_list *patterns = &search->arguments->excluded;
    for (size_t i = 0; i < patterns->count; i++) {
        if (p2_pattern_matches(patterns->items[i], name) ||
            p2_pattern_matches(patterns->items[i], inner)) {
            return true;
        }
    }
    return false;
}

/* The scene's path is NULL for a golden, and the variant for the scene as it stands. */
static bool add_check(finder *search, const mirror *place, const char *inner,
                      const char *scene_path, const char *variant) {
    const char *stem = without_extension(search, inner);
    const char *suffix = variant ? join(search, "@", variant) : "";
    p2_check check = {.scene_path = scene_path,
                      .variant = variant && suffix ? suffix + 1 : NULL,
                      .scene_dir = place->scene_dir,
                      .name = join(search, stem, suffix)};
    check.golden_path = join(search, join(search, place->golden_dir, check.name), GOLDEN_EXTENSION);
    check.title = scene_path ? join(search, scene_path, suffix) : check.golden_path;
    if (!check.golden_path || !check.title) {
        return false;
    }
    const char *claim = p2_uses_goldens(search->arguments) ? check.golden_path : check.title;
    int32_t earlier = p2_name_table_find(&search->golden_owners, claim);
    if (earlier != P2_NO_NAME) {
        const char *earlier_path = search->scene_paths.items[earlier];
        return !scene_path || strcmp(earlier_path, scene_path) == 0 ||
               p2_same_file(earlier_path, scene_path) ||
               p2_fail(search->error,
                       "%s and %s would share the golden %s; rename one, or give --scene-dir a "
                       "folder that holds both",
                       earlier_path, scene_path, claim);
    }
    const char *wanted = search->arguments->run.overrides.variant;
    bool is_skipped = is_excluded(search, check.name, inner) ||
                      (scene_path && wanted && (!variant || strcmp(variant, wanted) != 0));
    return (p2_name_table_set(&search->golden_owners, claim, (int32_t)search->scene_paths.count) &&
            p2_array_push(&search->scene_paths, scene_path) &&
            (is_skipped || p2_array_push(&search->suite->checks, check))) ||
           p2_fail_memory(search->error);
}

/* The scene is loaded to list its variants, unless it is a pipe, which can be read only once. One
 * that does not load is reported when it is checked. */
static bool add_scene(finder *search, const mirror *place, const char *inner) {
    const char *path = join(search, place->scene_dir, inner);
    const char *stem = without_extension(search, inner);
    const char *golden_stem = join(search, place->golden_dir, stem);
    if (!path || !golden_stem || !add_check(search, place, inner, path, NULL)) {
        return false;
    }
    struct stat status;
    p2_diagnostics diagnostics = {0};
    bool is_file = strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    bool is_wanted = !is_excluded(search, stem, inner);
    p2_scene *scene = is_file && is_wanted
                          ? p2_scene_load(path, search->arguments->run.limit_scale, &diagnostics)
                          : NULL;
    const char *wanted = search->arguments->run.overrides.variant;
    bool ok = scene || ((p2_name_table_set(&search->unread_scenes, golden_stem, 0) ||
                         p2_fail_memory(search->error)) &&
                        (!wanted || !is_wanted || add_check(search, place, inner, path, wanted)));
    for (size_t i = 0; ok && scene && i < p2_scene_variant_count(scene); i++) {
        ok = add_check(search, place, inner, path, p2_scene_variant_name(scene, i));
    }
    p2_scene_free(scene);
    p2_diagnostics_free(&diagnostics);
    return ok;
}

static bool add_if_scene(finder *search, const mirror *place, const char *inner) {
    for (size_t i = 0; i < P2_COUNT_OF(SCENE_EXTENSIONS); i++) {
        if (p2_path_ends_with(inner, SCENE_EXTENSIONS[i])) {
            return add_scene(search, place, inner);
        }
    }
    return true;
}

/* golden/ mirrors scenes/ even while another folder is checked against it, so the golden of a scene
 * there is no orphan, and must not be deleted as one. */
static bool add_if_orphan(finder *search, const mirror *place, const char *inner) {
    if (strcmp(p2_path_extension(inner), GOLDEN_EXTENSION) != 0) {
        return true;
    }
    const char *path = join(search, place->golden_dir, inner);
    const char *mark = path ? strrchr(p2_path_name(path), '@') : NULL;
    if (!path || (mark && p2_name_table_find_span(&search->unread_scenes, path,
                                                  (size_t)(mark - path)) != P2_NO_NAME)) {
        return path != NULL;
    }
    bool borrowed = !search->arguments->golden_dir && !p2_is_scenes_folder(place->scene_dir);
    const char *stems[] = {without_extension(search, inner),
                           mark ? first_part(search, inner, strlen(inner) - strlen(mark)) : NULL};
    for (size_t i = 0; borrowed && i < P2_COUNT_OF(SCENE_EXTENSIONS) * (mark ? 2 : 1); i++) {
        const char *stem = join(search, SCENES "/", stems[i / P2_COUNT_OF(SCENE_EXTENSIONS)]);
        const char *owner = join(search, stem, SCENE_EXTENSIONS[i % P2_COUNT_OF(SCENE_EXTENSIONS)]);
        if (!owner || p2_path_exists(owner)) {
            return owner != NULL;
        }
    }
    return add_check(search, place, inner, NULL, NULL);
}

/* Inside a `scenes` that has a `golden` beside it, a.yaml becomes ../scenes/a.yaml. */
static const char *spell_from_outside(finder *search, const char *path) {
    char current[PATH_MAX];
    if (!path || *path == '/' || strstr(path, SCENES "/") || strstr(path, "../") ||
        search->arguments->scene_dir || !getcwd(current, sizeof current)) {
        return path;
    }
    const char *up = "";
    for (size_t slash = strlen(current); slash-- > 0;) {
        if (current[slash] != '/') {
            continue;
        }
        up = join(search, up, "../");
        const char *inner = with_slash(search, current + slash + 1);
        const char *goldens = join(search, up, "golden");
        if (!inner || !goldens) {
            return NULL;
        }
        if (strncmp(inner, SCENES "/", strlen(SCENES "/")) == 0 && p2_is_folder(goldens)) {
            return join(search, join(search, up, inner), path);
        }
    }
    return path;
}

static bool add_operand(finder *search, const char *operand) {
    bool is_input = strcmp(operand, "-") == 0;
    if (is_input && p2_uses_goldens(search->arguments)) {
        return p2_fail(search->error,
                       "a scene on standard input has no golden; use phys2d-run - --golden LOG");
    }
    if (!is_input && !p2_path_exists(operand)) {
        return p2_fail_system(search->error, "read", operand);
    }
    bool is_folder = !is_input && p2_is_folder(operand);
    mirror place = {0};
    const char *path = tidy_path(search, operand);
    path =
        is_input ? path : spell_from_outside(search, is_folder ? with_slash(search, path) : path);
    place.scene_dir = path ? find_scene_dir(search, path) : NULL;
    place.golden_dir = place.scene_dir ? find_golden_dir(search, place.scene_dir) : NULL;
    if (!place.golden_dir) {
        return false;
    }
    place.inner = path + strlen(place.scene_dir);
    if (!is_folder) {
        return add_scene(search, &place, place.inner);
    }
    return (p2_array_push(&search->mirrors, place) || p2_fail_memory(search->error)) &&
           walk_from(search, &place, place.scene_dir, add_if_scene);
}

static bool add_operands(finder *search) {
    const p2_check_arguments *arguments = search->arguments;
    const char *usual = arguments->scene_dir ? arguments->scene_dir : SCENES;
    if (arguments->operands.count == 0) {
        return p2_is_folder(usual)
                   ? add_operand(search, usual)
                   : p2_fail(search->error,
                             "there is no folder '%s' here; name the scenes or their folder",
                             usual);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < arguments->operands.count; i++) {
        ok = add_operand(search, arguments->operands.items[i]);
    }
    return ok;
}

bool p2_suite_find(p2_suite *suite, const p2_check_arguments *arguments, p2_error *error) {
    *suite = (p2_suite){0};
    finder search = {.suite = suite, .arguments = arguments, .error = error};
    bool ok = add_operands(&search) &&
              (suite->checks.count > 0 || !arguments->run.overrides.variant ||
               p2_fail(error, "no scene has the variant '%s'", arguments->run.overrides.variant)) &&
              (suite->checks.count > 0 ||
               p2_fail(error, search.scene_paths.count > 0
                                  ? "every scene is excluded"
                                  : "found no scene: a scene's name ends in .yaml, .yml or .json"));
    for (size_t i = 0; ok && p2_uses_goldens(arguments) && i < search.mirrors.count; i++) {
        const mirror *place = &search.mirrors.items[i];
        ok = walk_from(&search, place, place->golden_dir, add_if_orphan);
    }
    p2_array_free(&search.mirrors);
    p2_array_free(&search.scene_paths);
    p2_name_table_free(&search.golden_owners);
    p2_name_table_free(&search.unread_scenes);
    return ok;
}

void p2_suite_free(p2_suite *suite) {
    for (size_t i = 0; i < suite->checks.count; i++) {
        p2_check_free(&suite->checks.items[i]);
    }
    p2_array_free(&suite->checks);
    p2_arena_free(&suite->arena);
}
