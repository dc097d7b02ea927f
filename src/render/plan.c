#include "src/render/plan.h"

#include <inttypes.h>

#include "log/compare.h"
#include "log/import/table.h"
#include "src/cli/program.h"

static p2_log_view merged_view(const p2_render_arguments *arguments, p2_log_view view) {
    const p2_log_view *given = &arguments->options.view;
    if (arguments->fit || given->has_region) {
        view.has_region = given->has_region;
        view.region = given->region;
        view.follow = NULL;
    }
    view.follow = given->follow ? given->follow : view.follow;
    view.background = given->background ? given->background : view.background;
    view.y_down = (view.y_down || given->y_down) && !arguments->y_up;
    return view;
}

/* Leaves the frame as it is if the instant was not given. */
static bool place(p2_instant instant, const p2_render_logs *logs, int64_t *frame, p2_error *error) {
    const p2_log_summary *summary = p2_log_get_summary(logs->readers[0]);
    double dt = p2_log_get_header(logs->readers[0])->dt;
    double wanted = p2_instant_frames(instant, dt);
    if (!instant.text) {
        return true;
    }
    if (wanted < (double)summary->first_frame || wanted > (double)summary->last_frame) {
        return p2_fail(error,
                       "%s has no frame %s%s: its frames are %" PRId64 " to %" PRId64 " (%gs)",
                       logs->names[0], instant.in_seconds ? "at " : "", instant.text,
                       summary->first_frame, summary->last_frame, dt * (double)summary->last_frame);
    }
    *frame = (int64_t)wanted;
    return true;
}

/* At least one frame, and no more than the log can tell apart. */
static int64_t interval(p2_instant instant, const p2_log_reader *reader) {
    double frames = p2_instant_frames(instant, p2_log_get_header(reader)->dt);
    return (int64_t)fmin(fmax(frames, 1), (double)p2_log_get_summary(reader)->last_frame + 1);
}

static bool choose_frames(const p2_render_arguments *arguments, const p2_render_logs *logs,
                          p2_render_options *options, p2_error *error) {
    const p2_log_reader *reader = logs->readers[0];
    options->first_frame = p2_log_get_summary(reader)->first_frame;
    options->last_frame = p2_log_get_summary(reader)->last_frame;
    options->frame_step = interval(arguments->step, reader);
    options->strobe = arguments->strobe.text ? interval(arguments->strobe, reader) : 0;
    if (arguments->trail_length.text) {
        options->trail_seconds =
            (double)interval(arguments->trail_length, reader) * p2_log_get_header(reader)->dt;
    }
    return place(arguments->from, logs, &options->first_frame, error) &&
           place(arguments->until, logs, &options->last_frame, error) &&
           place(arguments->frame, logs, &options->last_frame, error) &&
           (options->layer_count == 0 ||
            place(arguments->frame, logs, &options->first_frame, error)) &&
           (options->first_frame <= options->last_frame ||
            p2_fail(error, "--from %s is after the last frame to draw, %" PRId64,
                    arguments->from.text, options->last_frame));
}

static int64_t frame_or(p2_instant instant, const p2_log_reader *reader, int64_t usual) {
    return instant.text ? (int64_t)fmin(p2_instant_frames(instant, p2_log_get_header(reader)->dt),
                                        P2_FRAME_BOUND)
                        : usual;
}

void p2_plan_run(const p2_render_arguments *arguments, const p2_log_reader *reader,
                 p2_render_options *options) {
    const p2_log_summary *summary = p2_log_get_summary(reader);
    int64_t first = frame_or(arguments->from, reader, summary->first_frame);
    int64_t last = frame_or(arguments->until, reader, summary->last_frame);
    last = frame_or(arguments->frame, reader, last);
    options->first_frame = frame_or(arguments->frame, reader, first);
    options->last_frame = last < summary->last_frame ? last : summary->last_frame;
    options->frame_step = interval(arguments->step, reader);
    options->view = merged_view(arguments, p2_log_get_header(reader)->view);
}

static bool find_first_difference(const p2_render_arguments *arguments, const p2_render_logs *logs,
                                  int64_t *frame, p2_error *error) {
    double dt = p2_log_get_header(logs->readers[0])->dt;
    const p2_compare_options options = {.by_time = dt != p2_log_get_header(logs->readers[1])->dt,
                                        .maps = arguments->maps.words.items,
                                        .map_count = arguments->maps.words.count,
                                        .name_b = logs->names[0]};
    const char *other = p2_is_table_file(arguments->compared) ? arguments->compared
                                                              : p2_log_get_path(logs->readers[1]);
    p2_comparison *comparison =
        p2_log_seek(logs->readers[0], 0, error)
            ? p2_compare_files(other, NULL, logs->readers[0], &options, error)
            : NULL;
    if (!comparison) {
        return false;
    }
    p2_verdict verdict = p2_comparison_verdict(comparison);
    /* Logs may differ in no one frame, as when one is cut. */
    *frame = verdict.equal               ? -1
             : isnan(verdict.first_time) ? p2_log_get_summary(logs->readers[0])->last_frame
                                         : (int64_t)ceil(verdict.first_time / dt - P2_FRAME_SLACK);
    p2_comparison_destroy(comparison);
    return true;
}

static void warn_of_missing_tables(const p2_render_logs *logs, const p2_render_options *options) {
    uint32_t kept = p2_log_get_header(logs->readers[0])->settings.tables;
    uint32_t wanted = P2_TABLE_BIT(P2_TABLE_BODIES) |
                      (options->contacts ? P2_TABLE_BIT(P2_TABLE_CONTACTS) : 0) |
                      (options->loads ? P2_TABLE_BIT(P2_TABLE_JOINTS) : 0) |
                      (options->liquid ? P2_TABLE_BIT(P2_TABLE_PARTICLES) : 0);
    for (p2_table table = 0; table < P2_TABLE_COUNT; table++) {
        if (!options->plots && options->layer_count == 0 && wanted & ~kept & P2_TABLE_BIT(table)) {
            p2_print_warning("%s keeps no table of %s to draw; see `tables` in the scene's `log`",
                             logs->names[0], p2_table_specs[table].name);
        }
    }
}

bool p2_plan_rendering(const p2_render_arguments *arguments, const p2_render_logs *logs,
                       p2_render_options *options, p2_error *error) {
    for (size_t i = 0; i < logs->count; i++) {
        const p2_log_summary *summary = p2_log_get_summary(logs->readers[i]);
        if (summary->last_frame < summary->first_frame) {
            return p2_fail(error, "%s has no frames", logs->names[i]);
        }
    }
    if (arguments->options.forces &&
        !p2_log_keeps(p2_log_get_header(logs->readers[0]), P2_TABLE_FORCES)) {
        return p2_fail(error, "%s keeps no forces; draw its scene, or run that with --also forces",
                       logs->names[0]);
    }
    if (arguments->options.tint == P2_TINT_PRESSURE &&
        !p2_log_keeps(p2_log_get_header(logs->readers[0]), P2_TABLE_STRESS)) {
        return p2_fail(error,
                       "%s keeps no pressures; draw its scene, or run that with --also stress",
                       logs->names[0]);
    }
    *options = arguments->options;
    options->view = merged_view(arguments, p2_log_get_header(logs->readers[0])->view);
    warn_of_missing_tables(logs, options);
    return choose_frames(arguments, logs, options, error) &&
           (logs->count == 1 ||
            find_first_difference(arguments, logs, &options->first_difference, error));
}
