#include "log/p2log/metadata.h"

#include <math.h>
#include <string.h>

/* Saving only reads through the pointers that lose their `const` here. */
typedef struct codec {
    p2_archive *archive;
    p2_arena *arena;
    bool out_of_memory;
} codec;

/* A count, and the items to fill or to save. The count is 0 after any failure. */
static void *code_list(codec *coder, const void *items, size_t *count, size_t item_size) {
    size_t length = p2_archive_count(coder->archive, *count, 1);
    if (!coder->archive->loading) {
        return (void *)items;
    }
    void *room = p2_arena_allocate(coder->arena, length + 1, item_size);
    coder->out_of_memory |= !p2_archive_require(coder->archive, room != NULL) && !room;
    *count = coder->archive->failed ? 0 : length;
    return room;
}

static void code_span(codec *coder, const char **bytes, size_t *size) {
    char *room = code_list(coder, *bytes, size, 1);
    if (*size > 0) {
        p2_archive_bytes(coder->archive, room, *size);
    }
    if (coder->archive->loading) {
        *bytes = room;
    }
}

static void code_text(codec *coder, const char **text) {
    size_t size = *text ? strlen(*text) : 0;
    code_span(coder, text, &size);
}

static const char *const *code_texts(codec *coder, const char *const *items, size_t *count) {
    const char **texts = code_list(coder, items, count, sizeof *texts);
    for (size_t i = 0; i < *count; i++) {
        code_text(coder, &texts[i]);
    }
    return texts;
}

static void code_recipe(codec *coder, p2_log_header *header) {
    p2_log_source *sources =
        code_list(coder, header->sources, &header->source_count, sizeof *sources);
    for (size_t i = 0; i < header->source_count; i++) {
        code_text(coder, &sources[i].path);
        code_span(coder, &sources[i].bytes, &sources[i].size);
    }
    p2_log_option *options =
        code_list(coder, header->options, &header->option_count, sizeof *options);
    for (size_t i = 0; i < header->option_count; i++) {
        code_text(coder, &options[i].name);
        code_text(coder, &options[i].value);
    }
    header->sources = sources;
    header->options = options;
}

static void code_settings(codec *coder, p2_log_settings *settings) {
    P2_ARCHIVE_LONGS(coder->archive, settings->every);
    P2_ARCHIVE_WORDS(coder->archive, settings->tables);
    P2_ARCHIVE_LONGS(coder->archive, settings->precision);
    settings->body_patterns =
        code_texts(coder, settings->body_patterns, &settings->body_pattern_count);
}

static void code_view(codec *coder, p2_log_view *view) {
    p2_archive_bool(coder->archive, &view->has_region);
    p2_archive_bool(coder->archive, &view->y_down);
    P2_ARCHIVE_WORDS(coder->archive, view->region);
    P2_ARCHIVE_WORDS(coder->archive, view->background);
    code_text(coder, &view->follow);
}

static bool conclude(const codec *coder, bool valid) {
    p2_archive *archive = coder->archive;
    if (!archive->loading) {
        return !archive->failed;
    }
    p2_archive_require(archive, valid && archive->cursor == archive->bytes.count);
    return !coder->out_of_memory;
}

bool p2_archive_header(p2_archive *archive, p2_arena *arena, p2_log_header *header) {
    codec coder = {archive, arena, false};
    P2_ARCHIVE_WORDS(archive, header->physics_revision);
    P2_ARCHIVE_LONGS(archive, header->dt);
    code_text(&coder, &header->name);
    code_recipe(&coder, header);
    header->probe_names = code_texts(&coder, header->probe_names, &header->probe_count);
    code_settings(&coder, &header->settings);
    code_view(&coder, &header->view);
    return conclude(&coder, header->dt > 0 && isfinite(header->dt) && header->settings.every > 0 &&
                                header->settings.precision >= 0);
}

bool p2_archive_ending(p2_archive *archive, p2_arena *arena, const char **stop_reason,
                       p2_index *index) {
    codec coder = {archive, arena, false};
    code_text(&coder, stop_reason);
    size_t count = p2_archive_count(archive, index->entries.count, sizeof(p2_index_entry));
    if (!p2_array_resize(&index->entries, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        P2_ARCHIVE_LONGS(archive, index->entries.items[i]);
    }
    return conclude(&coder, true);
}
