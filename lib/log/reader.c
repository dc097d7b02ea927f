#include "log/reader.h"

#include "base/input_file.h"
#include "base/path.h"
#include "log/p2log/decoder.h"
#include "log/p2log/log_file.h"
#include "log/store.h"

struct p2_log_reader {
    p2_log_file file;
    p2_decoder decoder;
    p2_store store;
    p2_log_tables changes;
    p2_byte_array contents;
    uint64_t chunk_offset, next_offset;
    int64_t next_frame;
    uint32_t frames_left; /* in this chunk */
    bool has_past;        /* the store holds the frame before the next */
};

static void stand_at(p2_log_reader *reader, p2_index_entry key_chunk) {
    reader->next_frame = key_chunk.frame;
    reader->next_offset = key_chunk.offset;
    reader->frames_left = 0;
    reader->has_past = false;
}

static p2_log_reader *open_descriptor(int descriptor, const p2_file_span *span, const char *name,
                                      p2_error *error) {
    p2_log_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        p2_fail_memory(error);
        return NULL;
    }
    if (!p2_log_file_open(&reader->file, descriptor, span, name, error)) {
        p2_log_close(reader);
        return NULL;
    }
    reader->decoder.layout = &reader->file.layout;
    reader->store.state.header = &reader->file.header;
    if (reader->file.index.entries.count > 0) {
        stand_at(reader, reader->file.index.entries.items[0]);
    }
    return reader;
}

/* The path is PACK.zip/NAME. */
static p2_log_reader *open_packed(const char *path, p2_error *error) {
    const char *name = p2_path_name(path);
    char *pack = strndup(path, (size_t)(name - 1 - path));
    FILE *stream = pack || p2_fail_memory(error) ? p2_input_open(pack, error) : NULL;
    p2_file_span span;
    p2_log_reader *reader = stream && p2_zip_find(fileno(stream), pack, name, &span, error)
                                ? open_descriptor(fileno(stream), &span, path, error)
                                : NULL;
    p2_input_close(stream);
    free(pack);
    return reader;
}

p2_log_reader *p2_log_open(const char *path, p2_error *error) {
    static const char PACK_ENDING[] = ".zip/";
    const char *name = p2_path_name(path);
    size_t length = strlen(PACK_ENDING);
    if ((size_t)(name - path) > length && strncmp(name - length, PACK_ENDING, length) == 0 &&
        !p2_path_exists(path)) {
        return open_packed(path, error);
    }
    FILE *stream = p2_input_open_seekable(path, error);
    p2_log_reader *reader =
        stream ? open_descriptor(fileno(stream), NULL, p2_input_name(path), error) : NULL;
    p2_input_close(stream);
    return reader;
}

p2_log_reader *p2_log_reopen(const p2_log_reader *reader, p2_error *error) {
    p2_file_span span = {reader->file.start, reader->file.summary.file_size};
    return open_descriptor(reader->file.descriptor, &span, reader->file.name, error);
}

void p2_log_close(p2_log_reader *reader) {
    if (reader) {
        p2_store_free(&reader->store);
        p2_log_file_close(&reader->file);
        p2_decoder_free(&reader->decoder);
        p2_array_free(&reader->contents);
        free(reader);
    }
}

const char *p2_log_get_path(const p2_log_reader *reader) {
    return reader->file.name;
}

const p2_log_header *p2_log_get_header(const p2_log_reader *reader) {
    return &reader->file.header;
}

const p2_log_summary *p2_log_get_summary(const p2_log_reader *reader) {
    return &reader->file.summary;
}

/* ---- Frames ---- */

static bool check_decoding(const p2_log_reader *reader, p2_decoding result, p2_error *error) {
    return result == P2_DECODED ||
           (result == P2_MALFORMED
                ? p2_log_file_fail_malformed(&reader->file, reader->chunk_offset, error)
                : p2_fail_memory(error));
}

static bool samples_are_valid(const p2_log_header *header, const p2_log_tables *tables,
                              bool sampled) {
    size_t probes = tables->probes.count;
    return tables->world.count <= sampled && (sampled || probes + tables->particles.count == 0) &&
           (probes == 0 || (probes == header->probe_count &&
                            tables->probes.items[probes - 1].probe == (int64_t)probes - 1));
}

/* A snapshot is decoded even if the store has no need of it, since the predictors have. */
static bool read_record(p2_log_reader *reader, bool applied, p2_error *error) {
    p2_record record;
    p2_decoding result = p2_decode_record(&reader->decoder, &record, &reader->changes);
    if (result == P2_DECODED &&
        !samples_are_valid(&reader->file.header, &reader->changes, record.sampled)) {
        result = P2_MALFORMED;
    }
    if (result != P2_DECODED || !applied) {
        return check_decoding(reader, result, error);
    }
    p2_store_advance(&reader->store, reader->next_frame, record.hash, record.sampled);
    return p2_store_change_all(&reader->store, &reader->changes) || p2_fail_memory(error);
}

static bool read_chunk(p2_log_reader *reader, p2_error *error) {
    p2_log_chunk chunk;
    uint64_t offset = reader->chunk_offset = reader->next_offset;
    if (!p2_log_file_read_head(&reader->file, offset, reader->next_frame, &chunk, error) ||
        !p2_log_file_read_contents(&reader->file, offset, &chunk, &reader->contents, error)) {
        return false;
    }
    bool key = chunk.kind == P2_CHUNK_KEY;
    bool fresh = !reader->has_past;
    p2_decoding result = fresh && !key ? P2_MALFORMED
                                       : p2_decoder_start(&reader->decoder, &reader->contents,
                                                          (size_t)chunk.frame_count + key, key);
    if (!check_decoding(reader, result, error)) {
        return false;
    }
    reader->next_offset = p2_chunk_end(offset, &chunk);
    reader->frames_left = chunk.frame_count;
    reader->has_past = true;
    if (fresh) {
        p2_store_free(&reader->store);
    }
    return !key || read_record(reader, fresh, error);
}

bool p2_log_next(p2_log_reader *reader, const p2_log_state **state, p2_error *error) {
    *state = NULL;
    if (reader->next_frame > reader->file.summary.last_frame) {
        return !reader->file.summary.damaged || p2_fail(error, "%s", reader->file.summary.warning);
    }
    if ((reader->frames_left == 0 && !read_chunk(reader, error)) ||
        !read_record(reader, true, error)) {
        return false;
    }
    reader->frames_left--;
    reader->next_frame++;
    *state = &reader->store.state;
    return true;
}

/* ---- Seeking ---- */

static int64_t nearest_frame(const p2_log_summary *summary, int64_t frame) {
    return frame < summary->first_frame  ? summary->first_frame
           : frame > summary->last_frame ? summary->last_frame
                                         : frame;
}

/* The index may list only some key chunks, so the heads that follow its entry are read too. */
static bool find_key_chunk(p2_log_file *file, int64_t frame, p2_index_entry *key, p2_error *error) {
    *key = p2_index_find(&file->index, frame);
    p2_log_chunk chunk;
    for (p2_index_entry at = *key; at.frame <= frame; at.frame += chunk.frame_count) {
        if (!p2_log_file_read_head(file, at.offset, at.frame, &chunk, error)) {
            return false;
        }
        *key = chunk.kind == P2_CHUNK_KEY ? at : *key;
        at.offset = p2_chunk_end(at.offset, &chunk);
    }
    return true;
}

bool p2_log_seek(p2_log_reader *reader, int64_t frame, p2_error *error) {
    frame = nearest_frame(&reader->file.summary, frame);
    if (reader->file.index.entries.count == 0 || frame == reader->next_frame) {
        return true;
    }
    p2_index_entry key;
    if (!find_key_chunk(&reader->file, frame, &key, error)) {
        return false;
    }
    if (frame < reader->next_frame || key.frame > reader->next_frame) {
        stand_at(reader, key);
    }
    for (const p2_log_state *state = NULL; reader->next_frame < frame;) {
        if (!p2_log_next(reader, &state, error)) {
            return false;
        }
    }
    return true;
}

bool p2_log_seek_sample(p2_log_reader *reader, int64_t frame, p2_error *error) {
    const p2_log_summary *summary = &reader->file.summary;
    frame = nearest_frame(summary, frame);
    bool closing = frame == summary->last_frame && summary->stop_reason;
    return p2_log_seek(reader, closing ? frame : frame - frame % reader->file.header.settings.every,
                       error);
}

bool p2_log_feed(p2_log_reader *reader, p2_sink *sink, p2_error *error) {
    const p2_log_state *state = NULL;
    bool good = sink->begin(sink, &reader->file.header, error);
    while (good && (good = p2_log_next(reader, &state, error)) && state) {
        good = sink->write(sink, state, error);
    }
    return good && sink->finish(sink, reader->file.summary.stop_reason, error);
}
