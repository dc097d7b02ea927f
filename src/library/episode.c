#include "src/library/episode.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "scene/inputs.h"

bool p2_episode_set_inputs(p2_episode *episode, int64_t frame, const double *values, size_t count) {
    p2_input_history *rows = &episode->inputs;
    double *last = rows->count > 0 ? rows->items + rows->count - (1 + count) : NULL;
    if (last && memcmp(last + 1, values, count * sizeof *values) == 0) {
        return true;
    }
    if (!last || *last != (double)frame) {
        size_t start = rows->count;
        if (!p2_has_memory(p2_array_resize(rows, start + 1 + count))) {
            return false;
        }
        assert(rows->items);
        last = rows->items + start;
    }
    *last = (double)frame;
    memcpy(last + 1, values, count * sizeof *values);
    return true;
}

/* With a key of its own, an event draws the same numbers wherever it stands in the list. */
static void add_event(const p2_episode *episode, int64_t frame, const char *action, p2_text *text) {
    p2_text_format(text, "- at: %" PRId64 "\n  draw_key: action%" PRId64 "\n  do:\n    ", frame,
                   episode->action_count);
    for (; *action; action++) {
        p2_text_add_char(text, *action);
        p2_text_add(text, *action == '\n' || *action == '\r' ? "    " : "");
    }
    p2_text_add_char(text, '\n');
}

/* Whether later actions or the world's state may refer to it. A wrong yes costs only time. */
static bool may_declare(const char *action) {
    return strcasestr(action, "spawn") || strcasestr(action, "name") ||
           strcasestr(action, "labels") || strchr(action, '\\');
}

void p2_episode_propose(const p2_episode *episode, int64_t frame, const char *action,
                        p2_text *proposal) {
    p2_text_add_span(proposal, p2_text_string(&episode->needed),
                     frame == episode->last_frame ? episode->needed.length
                                                  : (size_t)episode->lasting_length);
    add_event(episode, frame, action, proposal);
}

void p2_episode_propose_all(const p2_episode *episode, int64_t frame, const char *action,
                            p2_text *proposal) {
    p2_text_truncate(proposal, 0);
    p2_text_add(proposal, p2_text_string(&episode->events));
    add_event(episode, frame, action, proposal);
}

bool p2_episode_commit(p2_episode *episode, int64_t frame, const char *action, p2_text *proposal) {
    add_event(episode, frame, action, &episode->events);
    p2_text_free(&episode->needed);
    episode->needed = *proposal;
    *proposal = (p2_text){0};
    /* The events before it stay too, since a checkpoint counts them to find what it spawned. */
    if (may_declare(action)) {
        episode->lasting_length = (int64_t)episode->needed.length;
    }
    episode->last_frame = frame;
    episode->action_count++;
    return p2_has_memory(!episode->events.failed);
}

static bool inputs_change(const p2_instance *instance, int64_t frame) {
    for (size_t i = 0; i < instance->inputs.count; i++) {
        const double pair[] = {p2_input_at(instance, i, frame - 1),
                               p2_input_at(instance, i, frame)};
        if (memcmp(&pair[0], &pair[1], sizeof *pair) != 0) {
            return true;
        }
    }
    return false;
}

void p2_write_inputs(const p2_instance *instance, int64_t last_frame, p2_text *table) {
    p2_text_add(table, "frame");
    for (size_t i = 0; i < instance->inputs.count; i++) {
        p2_text_format(table, ",%s", instance->inputs.items[i].name);
    }
    for (int64_t frame = 0; frame <= last_frame; frame++) {
        if (frame > 0 && !inputs_change(instance, frame)) {
            continue;
        }
        p2_text_format(table, "\n%" PRId64, frame);
        for (size_t i = 0; i < instance->inputs.count; i++) {
            p2_text_add_char(table, ',');
            p2_text_add_double(table, p2_input_at(instance, i, frame));
        }
    }
    p2_text_add_char(table, '\n');
}

void p2_episode_archive(p2_episode *episode, p2_archive *archive) {
    P2_ARCHIVE_SIZE(archive, &episode->inputs);
    p2_archive_longs(archive, episode->inputs.items, episode->inputs.count * sizeof(double));
    p2_archive_text(archive, &episode->events);
    p2_archive_text(archive, &episode->needed);
    P2_ARCHIVE_LONGS(archive, episode->lasting_length);
    P2_ARCHIVE_LONGS(archive, episode->last_frame);
    P2_ARCHIVE_LONGS(archive, episode->action_count);
    p2_archive_require(archive, (uint64_t)episode->lasting_length <= episode->needed.length);
}

bool p2_episode_copy(p2_episode *copy, const p2_episode *episode) {
    size_t count = episode->inputs.count;
    *copy = (p2_episode){.lasting_length = episode->lasting_length,
                         .last_frame = episode->last_frame,
                         .action_count = episode->action_count};
    if (episode->action_count > 0) {
        p2_text_add(&copy->events, p2_text_string(&episode->events));
        p2_text_add(&copy->needed, p2_text_string(&episode->needed));
    }
    if (count > 0 && p2_array_resize(&copy->inputs, count)) {
        memcpy(copy->inputs.items, episode->inputs.items, count * sizeof(double));
    }
    return p2_has_memory(copy->inputs.count == count && !copy->events.failed &&
                         !copy->needed.failed);
}

void p2_episode_free(p2_episode *episode) {
    p2_array_free(&episode->inputs);
    p2_text_free(&episode->events);
    p2_text_free(&episode->needed);
}
