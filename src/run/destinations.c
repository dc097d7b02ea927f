#include "src/run/destinations.h"

#include <string.h>
#include <sys/stat.h>

#include "base/output_file.h"
#include "base/path.h"

typedef struct destination {
    const char *path; /* NULL if it is no file */
    p2_text target, partial;
    bool lacks_memory;
} destination;

static destination destination_at(const char *path) {
    destination place = {0};
    if (path && strcmp(path, "-") != 0) {
        place.path = path;
        p2_output_target(path, &place.target);
        p2_text_format(&place.partial, "%s" P2_PARTIAL_SUFFIX, p2_text_string(&place.target));
        place.lacks_memory = place.target.failed || place.partial.failed;
    }
    return place;
}

static void free_destination(destination *place) {
    p2_text_free(&place->target);
    p2_text_free(&place->partial);
}

/* Whether two paths lead to one file, which need not exist yet. */
static bool coincide(destination *place, const char *path, const char *other) {
    const char *name = p2_path_name(path);
    const char *other_name = p2_path_name(other);
    if (strcmp(name, other_name) != 0) {
        return p2_same_file(path, other);
    }
    p2_text folder = {0};
    p2_text other_folder = {0};
    p2_text_format(&folder, "%.*s.", (int)(name - path), path);
    p2_text_format(&other_folder, "%.*s.", (int)(other_name - other), other);
    place->lacks_memory |= folder.failed || other_folder.failed;
    bool same = p2_same_file(path, other) ||
                p2_same_file(p2_text_string(&folder), p2_text_string(&other_folder));
    p2_text_free(&folder);
    p2_text_free(&other_folder);
    return same;
}

/* `other` may be NULL. */
static bool spares(destination *place, const char *other, const char *role, p2_error *error) {
    if (!place->path || !other) {
        return true;
    }
    const char *file = strcmp(other, "-") == 0 ? "/dev/stdin" : other;
    if (coincide(place, p2_text_string(&place->target), file) ||
        coincide(place, p2_text_string(&place->partial), file)) {
        return p2_fail(error, "writing %s would replace %s; choose another name", place->path,
                       role);
    }
    return !place->lacks_memory || p2_fail_memory(error);
}

static bool spares_inputs(destination *place, const p2_run_arguments *arguments,
                          const p2_scene *scene, p2_error *error) {
    bool ok = spares(place, arguments->scene_path, "the scene", error) &&
              spares(place, arguments->golden_path, "the golden log", error);
    for (size_t i = 1; ok && i < p2_scene_file_count(scene); i++) {
        ok = spares(place, p2_scene_path_at(scene, i), "a file that the scene includes", error);
    }
    return ok;
}

/* A pipe is not tried, since its reader would take that for an empty checkpoint. */
static bool can_write(const char *path, p2_error *error) {
    struct stat status;
    if (!path || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))) {
        return true;
    }
    p2_output_file file = {0};
    bool ok = p2_output_open(&file, path, error);
    p2_output_discard(&file);
    return ok;
}

bool p2_check_destinations(const p2_run_arguments *arguments, const p2_scene *scene,
                           p2_error *error) {
    destination log = destination_at(arguments->output.path);
    destination checkpoint = destination_at(arguments->checkpoint_path);
    bool ok = spares_inputs(&log, arguments, scene, error) &&
              spares(&log, arguments->resume_path, "the checkpoint", error) &&
              spares(&log, checkpoint.target.data, "the checkpoint", error) &&
              spares_inputs(&checkpoint, arguments, scene, error) &&
              spares(&checkpoint, log.target.data, "the log", error) &&
              can_write(checkpoint.path, error);
    free_destination(&log);
    free_destination(&checkpoint);
    return ok;
}
