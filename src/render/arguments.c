#include "src/render/arguments.h"

#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "render/numbering.h"
#include "render/render.h"
#include "src/cli/options.h"
#include "src/cli/program.h"
#include "src/cli/sweep_options.h"

enum {
    FASTEST_GIF_FPS = 50, /* browsers slow a faster one down */
    MOST_GIF_FPS = 100,   /* its delays are in hundredths of a second */
    LARGEST_PLAYER_SIZE = 400000000
};

static const char *const MEDIA[] = {[P2_MEDIUM_PNG] = "png",   [P2_MEDIUM_SVG] = "svg",
                                    [P2_MEDIUM_GIF] = "gif",   [P2_MEDIUM_MP4] = "mp4",
                                    [P2_MEDIUM_HTML] = "html", [P2_MEDIUM_NPZ] = "npz",
                                    [P2_MEDIUM_NPY] = "npy",   NULL};

static bool read_medium(const p2_option *option, const char *value, void *field, p2_error *error) {
    p2_render_arguments *arguments = field;
    arguments->has_medium = true;
    return p2_option_choice(option, value, &arguments->options.medium, error);
}

static bool read_plotted(const p2_option *option, const char *value, void *field, p2_error *error) {
    p2_render_arguments *arguments = field;
    arguments->options.plots = true;
    bool ok = p2_option_comma_list(option, value, &arguments->plotted, error);
    for (size_t i = 0; ok && i < arguments->plotted.words.count; i++) {
        ok = *arguments->plotted.words.items[i] ||
             p2_fail(error, "expected names with commas between, such as ball.y,ball.vy");
    }
    return ok;
}

static bool read_layers(const p2_option *option, const char *value, void *field, p2_error *error) {
    p2_render_arguments *arguments = field;
    const p2_word_list *names = &arguments->layer_names.words;
    bool ok = p2_option_comma_list(option, value, &arguments->layer_names, error);
    for (size_t i = arguments->layers.count; ok && i < names->count; i++) {
        p2_layer layer;
        ok = p2_layer_from_name(names->items[i], &layer, error) &&
             (p2_array_push(&arguments->layers, layer) || p2_fail_memory(error));
        for (size_t k = 0; ok && k < i; k++) {
            ok = strcmp(names->items[k], layer.name) != 0 ||
                 p2_fail(error, "%s is named twice", layer.name);
        }
    }
    arguments->options.layers = arguments->layers.items;
    arguments->options.layer_count = arguments->layers.count;
    return ok;
}

static const char *const STYLES[] = {"outlined", "flat", NULL};
static const char *const TINTS[] = {"group", "speed", "pressure", NULL};
static const char *const FORCE_STYLES[] = {"none", "arrows", "chains", NULL};

#define FIELD(name) offsetof(p2_render_arguments, name)

static const p2_option OUTPUT_OPTIONS[] = {
    {"output", 'o', "FILE", p2_option_text, FIELD(options.path),
     .help = ".png, .svg, .gif, .mp4, .html or .npz; %04d in a picture's name makes a series"},
    {"format", 0, "FORMAT", read_medium,
     .help = "png, svg, gif, mp4, html, npz, or npy for a folder, whatever the name; for - the "
             "default is png",
     .choices = MEDIA},
    {"size", 0, "WxH", p2_option_sides, FIELD(options),
     .help = "in pixels; W alone keeps the view's shape (default: 800)"},
    {"plot", 0, "VALUES", read_plotted,
     .help = "draw values against time: names, expressions or patterns, as in "
             "'ball.y,a.x-b.x,link*.y'"},
    {"compare", 0, "LOG", p2_option_text, FIELD(compared),
     .help = "draw another log, a scene, or a CSV or npz table over the first"},
    {"map", 0, "COLUMN=NAME", p2_option_maps, FIELD(maps), .yields = true,
     .help = "that table's column holds this value, as in phys2d-diff"},
    {"max-size", 0, "SIZE", p2_option_megabytes, FIELD(options.max_size),
     .help = "in MB, or as 2G: a player drops frames to fit (default: 20), and larger arrays are "
             "refused",
     .high = 1e12},
    {0}};

static const p2_option ARRAY_OPTIONS[] = {
    {"layers", 0, "NAMES", read_layers, .yields = true,
     .help = "write an array for each of rgb, instance, label:NAME and flow"},
    {"runs", 0, "A:B", p2_option_runs, FIELD(runs), .yields = true,
     .help = "only these runs of a sweep, both ends included; either may be left out"},
    {"style", 0, "STYLE", p2_option_choice, FIELD(options.style),
     .help = "draw pictures outlined (default), or flat as in rgb", .choices = STYLES},
    {"line-width", 0, "PIXELS", p2_option_positive, FIELD(options.flat_style.line_width),
     .help = "the width of segments and chains, which masks then show too",
     .high = P2_LARGEST_PICTURE_SIDE},
    {"particle-scale", 0, "X", p2_option_positive, FIELD(options.flat_style.particle_scale),
     .yields = true, .help = "draw particles X times as wide; 1.5 closes the gaps of a liquid",
     .high = 100},
    {0}};

static const p2_option TIME_OPTIONS[] = {
    {"frame", 0, "N", p2_option_instant, FIELD(frame),
     .help = "the frame of a single picture (default: the last)"},
    {"from", 0, "N", p2_option_instant, FIELD(from), .help = "start here"},
    {"until", 0, "N", p2_option_instant, FIELD(until), .help = "end here"},
    {"step", 0, "N", p2_option_instant, FIELD(step),
     .help = "a series or an array shows every Nth frame"},
    {"fps", 0, "F", p2_option_positive, FIELD(options.fps),
     .help = "pictures a second (default: 25 in a GIF, 60 in an MP4)", .low = 0.01, .high = 1000},
    {"speed", 0, "X", p2_option_positive, FIELD(options.speed),
     .help = "play X times as fast; 1/4 is slow motion", .low = 1e-6, .high = 1e6},
    {0}};

static const p2_option VIEW_OPTIONS[] = {
    {"region", 0, "X0,Y0,X1,Y1", p2_option_region, FIELD(options.view),
     .help = "show this part of the world"},
    {"follow", 0, "BODY", p2_option_text, FIELD(options.view.follow),
     .help = "keep this body in the middle"},
    {"fit", 0, NULL, p2_option_flag, FIELD(fit),
     .help = "show all that moves, whatever the scene's view says"},
    {"y-down", 0, NULL, p2_option_flag, FIELD(options.view.y_down), .help = "y grows downward"},
    {"y-up", 0, NULL, p2_option_flag, FIELD(y_up), .help = "y grows upward"},
    {"background", 0, "COLOR", p2_option_color, FIELD(options.view.background),
     .help = "such as black or '#1d2330'"},
    {0}};

static const p2_option MARK_OPTIONS[] = {
    {"trails", 0, NULL, p2_option_flag, FIELD(options.trails),
     .help = "the path of each centre of mass"},
    {"trail-length", 0, "N", p2_option_instant, FIELD(trail_length),
     .help = "trails of only the last N frames"},
    {"strobe", 0, "N", p2_option_instant, FIELD(strobe),
     .help = "also show every Nth earlier frame, faintly"},
    {"contacts", 0, NULL, p2_option_flag, FIELD(options.contacts),
     .help = "mark where shapes touch"},
    {"forces", 0, "STYLE", p2_option_choice, FIELD(options.forces), .yields = true,
     .help = "draw contact forces as arrows, or as chains between the bodies' centres",
     .choices = FORCE_STYLES},
    {"loads", 0, NULL, p2_option_flag, FIELD(options.loads),
     .help = "colour joints by their loads: red in tension, blue in compression"},
    {"force-scale", 0, "NEWTONS", p2_option_positive, FIELD(options.force_scale), .yields = true,
     .help = "the force that is drawn in full (default: to suit the run)"},
    {"labels", 0, NULL, p2_option_flag, FIELD(options.labels), .help = "write the bodies' names"},
    {"no-joints", 0, NULL, p2_option_flag, FIELD(no_joints), .help = "leave the joints out"},
    {"color-by", 0, "WHAT", p2_option_choice, FIELD(options.tint),
     .help = "colour particles by their group (default), speed or pressure", .choices = TINTS},
    {"color-scale", 0, "VALUE", p2_option_positive, FIELD(options.tint_scale),
     .help = "the speed or pressure that is brightest (default: to suit the run)"},
    {"liquid", 0, NULL, p2_option_flag, FIELD(options.liquid),
     .help = "draw particles as one smooth surface"},
    {"liquid-radii", 0, "A,B", p2_option_interval, FIELD(options.liquid_style.radii),
     .help = "a particle fades out between A and B radii (default: 1,3)", .high = 20},
    {"liquid-threshold", 0, "A,B", p2_option_interval, FIELD(options.liquid_style.threshold),
     .help = "the surface appears between these opacities (default: 0.95,1)", .high = 1},
    {0}};

static bool find_medium(p2_render_options *options) {
    const char *extension = p2_path_extension(options->path);
    for (size_t i = 0; i < P2_MEDIUM_NPY && *extension; i++) {
        if (strlen(extension + 1) == strlen(MEDIA[i]) && p2_path_ends_with(extension, MEDIA[i])) {
            options->medium = (p2_medium)i;
            return true;
        }
    }
    options->medium = options->layer_count > 0 ? P2_MEDIUM_NPZ : P2_MEDIUM_PNG;
    return strcmp(options->path, "-") == 0;
}

typedef struct conflict {
    bool holds;
    const char *message;
} conflict;

static const char *first_conflict(const conflict *conflicts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (conflicts[i].holds) {
            return conflicts[i].message;
        }
    }
    return NULL;
}

static const char *find_array_conflict(const p2_render_arguments *arguments) {
    const p2_render_options *options = &arguments->options;
    p2_product product = p2_product_of(options);
    bool has_layers = options->layer_count > 0;
    bool is_flat = options->style == P2_STYLE_FLAT;
    bool is_sweep = p2_is_folder(arguments->input);
    const conflict conflicts[] = {
        {has_layers && options->medium < P2_MEDIUM_NPZ,
         "--layers writes arrays: give -o FILE.npz, or --format npy -o FOLDER"},
        {product == P2_PRODUCT_ARRAYS && !has_layers,
         "arrays need --layers, such as --layers rgb,instance"},
        {is_sweep && !has_layers,
         "a folder is read as a sweep, which needs --layers; to draw one run, give --runs N"},
        {arguments->runs.given && !is_sweep, "--runs takes a sweep's folder"},
        {options->medium == P2_MEDIUM_NPY &&
             (strcmp(options->path, "-") == 0 ||
              (p2_path_exists(options->path) && !p2_is_folder(options->path))),
         "--format npy writes a folder of arrays: give -o FOLDER"},
        {has_layers && (arguments->compared || options->trails || arguments->trail_length.text ||
                        options->contacts || options->forces || options->loads || options->labels ||
                        options->liquid || options->tint),
         "arrays show bodies and particles alone, and take no --compare, --trails, --contacts, "
         "--forces, --loads, --labels, --liquid or --color-by"},
        {has_layers && arguments->frame.text &&
             (arguments->from.text || arguments->step.text || options->fps > 0),
         "--frame gives one picture of a run, and takes no --from, --step or --fps"},
        {has_layers && arguments->step.text && options->fps > 0, "give --step or --fps, not both"},
        {is_flat && (product == P2_PRODUCT_PLOT || product == P2_PRODUCT_PLAYER || options->liquid),
         "--style flat is not for a plot, a player or --liquid"},
        {!is_flat && !has_layers &&
             (options->flat_style.line_width > 0 || options->flat_style.particle_scale > 0),
         "--line-width and --particle-scale go with --layers or --style flat"},
    };
    return first_conflict(conflicts, P2_COUNT_OF(conflicts));
}

/* An option that the output would ignore is a mistake. Returns what is wrong, or NULL. */
static const char *find_conflict(const p2_render_arguments *arguments) {
    const p2_render_options *options = &arguments->options;
    p2_product product = p2_product_of(options);
    bool is_picture = options->medium <= P2_MEDIUM_SVG;
    bool is_timed =
        product == P2_PRODUCT_FILM || (product == P2_PRODUCT_SERIES && options->fps > 0);
    bool is_array = product == P2_PRODUCT_ARRAYS;
    const conflict conflicts[] = {
        {product == P2_PRODUCT_PLOT && (!is_picture || p2_path_is_numbered(options->path)),
         "--plot makes one .png or .svg file"},
        {arguments->frame.text && product != P2_PRODUCT_STILL && !is_array,
         "--frame is for a single picture; use --from and --until"},
        {arguments->frame.text && arguments->until.text, "give --frame or --until, not both"},
        {arguments->strobe.text && product != P2_PRODUCT_STILL,
         "--strobe is for a single .png or .svg picture"},
        {arguments->step.text && !is_array && (product != P2_PRODUCT_SERIES || is_timed),
         "--step is for a series of pictures, such as frame%04d.png, without --fps"},
        {options->speed != 1 && !is_timed, "--speed is for .gif, .mp4, or a series with --fps"},
        {options->medium == P2_MEDIUM_GIF && options->fps > MOST_GIF_FPS,
         "a GIF cannot hold more than 100 pictures a second"},
        {product == P2_PRODUCT_PLAYER && options->max_size > LARGEST_PLAYER_SIZE,
         "a player's --max-size is at most 400 MB"},
        {options->labels && product == P2_PRODUCT_PLAYER,
         "--labels is for pictures; a player names the body that is clicked"},
        {arguments->maps.words.count > 0 && !arguments->compared,
         "--map goes with --compare and a table"},
        {options->loads && arguments->no_joints, "give --loads or --no-joints, not both"},
        {(options->loads || options->forces) && product == P2_PRODUCT_PLOT,
         "--forces and --loads are not for a plot; plot a value such as hinge.force"},
        {options->force_scale > 0 && !options->loads && !options->forces &&
             product != P2_PRODUCT_PLAYER,
         "--force-scale goes with --forces or --loads"},
        {options->tint_scale > 0 && !options->tint,
         "--color-scale goes with --color-by speed or pressure"},
        {options->tint && product == P2_PRODUCT_PLOT, "--color-by is not for a plot"},
        {options->view.y_down && arguments->y_up, "give --y-down or --y-up, not both"},
        {arguments->compared && strcmp(arguments->compared, "-") == 0,
         "--compare needs a file; only the first input may be standard input"},
        {strcmp(options->path, "-") == 0 && options->medium != P2_MEDIUM_SVG &&
             options->medium != P2_MEDIUM_HTML && isatty(STDOUT_FILENO),
         "standard output is a terminal; redirect it, or name a file"},
    };
    const char *message = find_array_conflict(arguments);
    return message ? message : first_conflict(conflicts, P2_COUNT_OF(conflicts));
}

static int check_arguments(p2_render_arguments *arguments) {
    p2_render_options *options = &arguments->options;
    p2_error error;
    if (!options->path) {
        return p2_print_usage_error("missing -o FILE, such as -o scene.html");
    }
    if (!arguments->has_medium && !find_medium(options)) {
        return p2_print_usage_error("cannot tell the format of '%s': end its name in .png, .svg, "
                                    ".gif, .mp4, .html or .npz, or give --format",
                                    options->path);
    }
    if (options->layer_count == 0 &&
        !p2_narrow_to_log(&arguments->input, &arguments->runs, &arguments->run_path, &error)) {
        return p2_print_error("%s", error.message);
    }
    const char *message = find_conflict(arguments);
    if (message) {
        return p2_print_usage_error("%s", message);
    }
    if (p2_same_file(options->path, arguments->input) ||
        (arguments->compared && p2_same_file(options->path, arguments->compared))) {
        return p2_print_error("%s is an input, and would be written over", options->path);
    }
    if (options->medium == P2_MEDIUM_GIF && options->fps > FASTEST_GIF_FPS) {
        p2_print_warning("browsers play a GIF of more than %d pictures a second too slowly",
                         FASTEST_GIF_FPS);
    }
    if (options->medium == P2_MEDIUM_HTML && options->max_size == 0) {
        options->max_size = P2_USUAL_PLAYER_SIZE;
    }
    options->joints = !arguments->no_joints && (options->style != P2_STYLE_FLAT || options->loads);
    options->trails |= arguments->trail_length.text != NULL;
    return p2_render_supports(options->medium, &error) ? P2_EXIT_SUCCESS
                                                       : p2_print_error("%s", error.message);
}

bool p2_render_arguments_parse(p2_render_arguments *arguments, int argc, char **argv,
                               int *exit_status) {
    *arguments = (p2_render_arguments){
        .options = {.speed = 1, .liquid_style = P2_USUAL_LIQUID_STYLE, .first_difference = -1}};
    const p2_option_group groups[] = {
        {"Output", OUTPUT_OPTIONS, arguments},
        {"Time (N is in frames, or in seconds as in 1.5s)", TIME_OPTIONS, arguments},
        {"View", VIEW_OPTIONS, arguments},
        {"Marks and colours", MARK_OPTIONS, arguments},
        {"Arrays and the flat style", ARRAY_OPTIONS, arguments},
        p2_run_option_group(&arguments->run)};
    const p2_command_line command = {
        .usage = "LOG -o FILE [OPTION]...\nSCENE -o FILE [OPTION]...\nSWEEP-FOLDER --layers NAMES "
                 "-o FILE [OPTION]...",
        .summary = "Draws a log, or runs a scene and draws that: as a picture, a series of "
                   "pictures, a film, a plot, a web page that plays it, or arrays of images and "
                   "masks. It needs no display.",
        .examples = "# a page to play, scrub and inspect\n"
                    "phys2d-render car.yaml -o car.html\n"
                    "# one picture of a whole flight\n"
                    "phys2d-render arrows.p2log -o arrows.png --strobe 0.2s --trails\n"
                    "# water, in slow motion\n"
                    "phys2d-render dam.p2log -o dam.mp4 --liquid --speed 1/4\n"
                    "# values against time\n"
                    "phys2d-render bounce.p2log -o plot.svg --plot ball.y,world.kinetic\n"
                    "# masks of every run of a sweep\n"
                    "phys2d-render runs --layers instance,label:kind --size 64x64 -o masks.npz\n"
                    "# where a run leaves its golden\n"
                    "phys2d-render car.yaml --compare golden/car.p2log -o car.html",
        .groups = groups,
        .group_count = P2_COUNT_OF(groups),
        .operand_name = "LOG or SCENE",
        .least_operands = 1,
        .most_operands = 1};
    p2_operands operands;
    if (!p2_parse_command_line(&command, argc, argv, &operands, exit_status)) {
        return false;
    }
    arguments->input = operands.items[0];
    *exit_status = check_arguments(arguments);
    return *exit_status == P2_EXIT_SUCCESS;
}

void p2_render_arguments_free(p2_render_arguments *arguments) {
    p2_run_flags_free(&arguments->run);
    p2_comma_list_free(&arguments->plotted);
    p2_comma_list_free(&arguments->maps);
    p2_comma_list_free(&arguments->layer_names);
    p2_array_free(&arguments->layers);
    p2_text_free(&arguments->run_path);
}
