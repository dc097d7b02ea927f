#include "scene/import/rube.h"

#include "base/path.h"
#include "model/settings.h"
#include "scene/expression_words.h"
#include "scene/import/rube_bodies.h"
#include "scene/import/rube_joints.h"

#include <string.h>

static void check_format(p2_rube_reader *reader, const p2_node *root) {
    if (p2_rube_member(root, "metaworld")) {
        p2_rube_fail(reader, root,
                     "this is the editor's own .rube file; open it in R.U.B.E., export the scene "
                     "as raw info (JSON) from the File menu, and import that file");
    } else if (!root->flow || (!p2_rube_member(root, "gravity") && !p2_rube_member(root, "body"))) {
        p2_rube_fail(reader, root,
                     "not a R.U.B.E. export: expected a JSON object with 'gravity' or 'body'");
    }
}

static void choose_names(p2_importer *importer) {
    p2_name_table taken = {0};
    for (const char *const *name = p2_reserved_names; *name; name++) {
        if (!p2_name_table_set(&taken, *name, 1)) {
            p2_rube_fail_memory(&importer->reader);
        }
    }
    importer->body_names = p2_import_claim_names(importer, &taken, importer->bodies);
    importer->joint_names = p2_import_claim_names(importer, &taken, importer->joints);
    p2_import_invent_names(importer, &taken, importer->bodies, "body", importer->body_names);
    p2_import_invent_names(importer, &taken, importer->joints, "joint", importer->joint_names);
    p2_name_table_free(&taken);
}

static void write_iterations(p2_importer *importer, const p2_node *root, const char *their_key,
                             const char *key, int32_t missing) {
    int32_t count = p2_rube_integer(&importer->reader, root, their_key, missing);
    p2_write_integer(&importer->writer, key, count > 0 ? count : missing);
}

static void write_world(p2_importer *importer, const p2_node *root) {
    p2_rube_reader *reader = &importer->reader;
    p2_scene_writer *writer = &importer->writer;
    p2_settings classic = p2_default_settings(P2_SOLVER_CLASSIC);
    float rate = p2_rube_amount(reader, root, "stepsPerSecond");
    p2_write_line(writer, "world:");
    writer->indent = 2;
    p2_write_vector(writer, "gravity", p2_rube_vector(reader, root, "gravity"));
    p2_write_number(writer, "hz", rate > 0 ? rate : 60);
    p2_write_word(writer, "solver", "classic");
    write_iterations(importer, root, "velocityIterations", "velocity_iterations",
                     classic.velocity_iterations);
    write_iterations(importer, root, "positionIterations", "position_iterations",
                     classic.position_iterations);
    p2_write_flag_unless(writer, "allow_sleep", p2_rube_flag(reader, root, "allowSleep", false),
                         true);
    p2_write_flag_unless(writer, "continuous",
                         p2_rube_flag(reader, root, "continuousPhysics", false), true);
    p2_write_flag_unless(writer, "warm_starting", p2_rube_flag(reader, root, "warmStarting", false),
                         true);
    if (p2_rube_flag(reader, root, "subStepping", false)) {
        p2_import_drop(importer, p2_rube_member(root, "subStepping"), "the setting subStepping");
    }
    if (p2_rube_objects(reader, root, "customProperties").count > 0) {
        p2_write_line(writer, "defs: # the world's custom properties");
        p2_import_user_data(importer, root);
    }
}

static void write_scene(p2_importer *importer, const p2_node *root) {
    p2_rube_reader *reader = &importer->reader;
    const char *description =
        p2_arena_format(&reader->arena, "Imported from %s", p2_path_name(reader->file_name));
    if (!description) {
        p2_rube_fail_memory(reader);
        return;
    }
    p2_write_line(&importer->writer, "description: ");
    p2_text_add_json(&importer->writer.text, description);
    write_world(importer, root);
    p2_import_bodies(importer);
    p2_import_joints(importer);
    p2_write_line(&importer->writer, "");
    p2_rube_list images = p2_rube_objects(reader, root, "image");
    for (size_t i = 0; i < images.count; i++) {
        p2_import_drop(importer, images.items[i], "images");
    }
}

static char *list_losses(const p2_importer *importer) {
    p2_text text = {0};
    for (size_t i = 0; i < importer->losses.count; i++) {
        const p2_import_loss *loss = &importer->losses.items[i];
        p2_text_format(&text, "%s:%u: dropped %s (%zu in all)\n", importer->reader.file_name,
                       loss->first_line, loss->what, loss->count);
    }
    char *lines = text.failed ? NULL : strdup(p2_text_string(&text));
    p2_text_free(&text);
    return lines;
}

bool p2_import_rube(const char *file_name, const char *json, size_t length, p2_import *result,
                    p2_error *error) {
    p2_importer importer = {.reader = {.file_name = file_name, .error = error}};
    p2_rube_reader *reader = &importer.reader;
    const p2_node *root = p2_rube_parse(reader, json, length);
    if (root) {
        check_format(reader, root);
        importer.bodies = p2_rube_objects(reader, root, "body");
        importer.joints = p2_rube_objects(reader, root, "joint");
        choose_names(&importer);
    }
    if (!reader->failed) {
        write_scene(&importer, root);
    }
    *result = (p2_import){importer.writer.text.data, list_losses(&importer)};
    if (!reader->failed && (importer.writer.text.failed || !result->warnings)) {
        p2_rube_fail_memory(reader);
    }
    if (reader->failed) {
        p2_import_free(result);
    }
    p2_array_free(&importer.losses);
    p2_arena_free(&reader->arena);
    return !reader->failed;
}

void p2_import_free(p2_import *result) {
    free(result->scene);
    free(result->warnings);
    *result = (p2_import){0};
}
