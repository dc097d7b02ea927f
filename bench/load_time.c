/* Times reading a scene of written-out bodies against a bare libyaml pass over the same text.
 * Build it with `make bench/load_time`. */
#include "scene/instance.h"

#include <stdio.h>
#include <time.h>
#include <yaml.h>

enum {
    REPEATS = 7
};

static double processor_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static void write_scene(p2_text *text, int body_count) {
    p2_text_add(text, "bodies:\n");
    for (int i = 0; i < body_count; i++) {
        p2_text_format(text,
                       "  - name: crate%d\n    type: dynamic\n    position: [%d.25, %d.5]\n"
                       "    fixtures: [{shape: box, size: [1, 0.5], friction: 0.4}]\n",
                       i, i % 100, i / 100);
    }
}

static bool parse_only(const p2_text *text) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        return false;
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)text->data, text->length);
    bool ended = false;
    for (yaml_event_t event; !ended && yaml_parser_parse(&parser, &event);) {
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return ended;
}

static bool load(const p2_text *text) {
    p2_diagnostics diagnostics = {0};
    p2_scene_file file = {"crates.yaml", text->data, text->length};
    p2_scene *scene = p2_scene_load_texts(&file, 1, 0, &diagnostics);
    p2_instance *instance = scene ? p2_instance_create(scene, NULL, &diagnostics) : NULL;
    bool loaded = instance != NULL;
    p2_instance_free(instance);
    p2_scene_free(scene);
    p2_diagnostics_free(&diagnostics);
    return loaded;
}

/* Keeps the shortest time. */
static bool time_once(bool (*read)(const p2_text *text), const p2_text *text, double *best) {
    double start = processor_seconds();
    bool succeeded = read(text);
    double seconds = processor_seconds() - start;
    *best = seconds < *best ? seconds : *best;
    return succeeded;
}

int main(void) {
    bool good = true;
    for (int body_count = 10000; body_count <= 100000 && good; body_count *= 10) {
        p2_text text = {0};
        write_scene(&text, body_count);
        double bare = INFINITY;
        double whole = INFINITY;
        for (int i = 0; i < REPEATS && good; i++) {
            good = !text.failed && time_once(parse_only, &text, &bare) &&
                   time_once(load, &text, &whole);
        }
        if (good) {
            printf("%6d bodies: libyaml %.3f s, phys2d %.3f s, ratio %.2f\n", body_count, bare,
                   whole, whole / bare);
        }
        p2_text_free(&text);
    }
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
