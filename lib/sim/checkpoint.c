#include "sim/checkpoint.h"

#include <inttypes.h>
#include <string.h>

#include "base/hash.h"

enum {
    SIGNATURE_SIZE = 8,
    CHECKSUM_SIZE = 8
};

/* The high bit and the line ends show a transfer in text mode. */
static const uint8_t signature[SIGNATURE_SIZE] = {0x89, 'P', '2', 'C', 'K', '\r', '\n', 0x1a};

typedef struct file_header {
    uint8_t signature[SIGNATURE_SIZE];
    uint32_t version, revision;
    uint64_t scene_hash, fingerprint;
    p2_log_mark mark;
    char *options; /* as a command line has them */
    uint64_t own_hash, settings_hash, seed;
    P2_ARRAY(double) params;
} file_header;

static void archive_header(file_header *head, p2_archive *archive) {
    p2_archive_bytes(archive, head->signature, SIGNATURE_SIZE);
    P2_ARCHIVE_WORDS(archive, head->version);
    P2_ARCHIVE_WORDS(archive, head->revision);
    P2_ARCHIVE_LONGS(archive, head->scene_hash);
    P2_ARCHIVE_LONGS(archive, head->fingerprint);
    P2_ARCHIVE_LONGS(archive, head->mark.frame);
    P2_ARCHIVE_LONGS(archive, head->mark.identity);
    p2_archive_owned_string(archive, &head->options);
    if (head->version >= 2) {
        P2_ARCHIVE_LONGS(archive, head->own_hash);
        P2_ARCHIVE_LONGS(archive, head->settings_hash);
        P2_ARCHIVE_LONGS(archive, head->seed);
        P2_ARCHIVE_SIZE(archive, &head->params);
        p2_archive_longs(archive, head->params.items, head->params.count * sizeof(double));
    }
}

static void free_header(file_header *head) {
    free(head->options);
    p2_array_free(&head->params);
}

static void compute_checksum(const uint8_t *bytes, size_t size, uint8_t *checksum) {
    uint64_t hash = p2_hash_bytes(0, bytes, size - CHECKSUM_SIZE);
    for (unsigned i = 0; i < CHECKSUM_SIZE; i++) {
        checksum[i] = (uint8_t)(hash >> (8 * i));
    }
}

void p2_checkpoint_seal(uint8_t *bytes, size_t size) {
    compute_checksum(bytes, size, bytes + size - CHECKSUM_SIZE);
}

static bool is_sealed(const uint8_t *bytes, size_t size) {
    uint8_t checksum[CHECKSUM_SIZE];
    compute_checksum(bytes, size, checksum);
    return memcmp(checksum, bytes + size - CHECKSUM_SIZE, CHECKSUM_SIZE) == 0;
}

/* Those that a resumed run must repeat. */
static void list_options(const p2_log_header *header, p2_text *text) {
    for (size_t i = 0; i < header->option_count; i++) {
        const p2_log_option *option = &header->options[i];
        if (strcmp(option->name, "frames") != 0 && strcmp(option->name, "every") != 0) {
            p2_text_format(text, "%s--%s ", text->length > 0 ? " " : "", option->name);
            p2_text_add_shell(text, option->value);
        }
    }
}

bool p2_checkpoint_save(p2_simulation *simulation, const p2_log_header *header, p2_log_mark mark,
                        p2_byte_array *bytes, p2_error *error) {
    const p2_instance *instance = simulation->space.instance;
    p2_text options = {0};
    list_options(header, &options);
    file_header head = {.version = P2_CHECKPOINT_VERSION,
                        .revision = P2_PHYSICS_REVISION,
                        .scene_hash = p2_scene_hash(instance->scene),
                        .fingerprint = instance->fingerprint,
                        .mark = mark,
                        .options = options.data,
                        .own_hash = p2_scene_own_hash(instance->scene),
                        .settings_hash = instance->settings_hash,
                        .seed = instance->seed};
    for (size_t i = 0; i < instance->params.count; i++) {
        options.failed |= !p2_array_push(&head.params, instance->params.items[i].value);
    }
    memcpy(head.signature, signature, SIGNATURE_SIZE);
    p2_archive archive = {.bytes = *bytes, .failed = options.failed};
    archive.bytes.count = 0;
    archive_header(&head, &archive);
    free_header(&head);
    p2_simulation_archive(simulation, &archive);
    uint8_t room[CHECKSUM_SIZE] = {0};
    p2_archive_bytes(&archive, room, CHECKSUM_SIZE);
    *bytes = archive.bytes;
    if (archive.failed) {
        return p2_fail_memory(error);
    }
    p2_checkpoint_seal(bytes->items, bytes->count);
    return true;
}

static bool check_header(const file_header *head, const p2_space *space,
                         const p2_checkpoint_source *source, p2_error *error) {
    const char *name = source->name;
    const p2_instance *instance = space->instance;
    if (head->version < 1 || head->version > P2_CHECKPOINT_VERSION) {
        return p2_fail(error,
                       "%s is a checkpoint of format %" PRIu32
                       ", and this release reads formats 1 to %d",
                       name, head->version, P2_CHECKPOINT_VERSION);
    }
    if (source->branches && head->settings_hash != instance->settings_hash) {
        return p2_fail(error,
                       "a branch keeps its checkpoint's step and solver; %s was made with %s", name,
                       head->options ? head->options : "no options that change them");
    }
    if (!source->branches && head->scene_hash != p2_scene_hash(instance->scene)) {
        return p2_fail(error,
                       "%s is a checkpoint of another scene, or the scene has been edited since, "
                       "or its data or inputs differ",
                       name);
    }
    if (!source->branches && head->fingerprint != instance->fingerprint) {
        return p2_fail(error,
                       "%s is a checkpoint of this scene with other params, seed or settings; it "
                       "was made with %s",
                       name, head->options ? head->options : "no options that change them");
    }
    if (head->revision != P2_PHYSICS_REVISION) {
        p2_scene_report(instance->scene, space->diagnostics, P2_SEVERITY_WARNING, (p2_place){0},
                        "%s was made with physics revision %" PRIu32 ", and this is revision %d: "
                        "the run will differ from an unbroken one",
                        name, head->revision, P2_PHYSICS_REVISION);
    }
    return true;
}

/* Leaves the archive after the header, which is to be freed either way. */
static bool open_checkpoint(const p2_checkpoint_source *source, p2_archive *archive,
                            file_header *head, p2_error *error) {
    const char *name = source->name;
    if (source->size < SIGNATURE_SIZE || memcmp(source->bytes, signature, SIGNATURE_SIZE) != 0) {
        return p2_fail(error, "%s is not a phys2d checkpoint", name);
    }
    if (!is_sealed(source->bytes, source->size)) {
        return p2_fail(error, "%s is damaged or cut short: its checksum does not match", name);
    }
    /* A loading archive only reads its bytes. */
    archive->bytes = (p2_byte_array){(uint8_t *)source->bytes, source->size - CHECKSUM_SIZE, 0};
    archive->loading = true;
    archive_header(head, archive);
    return true;
}

static bool can_branch(const file_header *head, const p2_scene *scene, const char *name,
                       p2_error *error) {
    if (head->version < 2) {
        return p2_fail(error,
                       "%s is a checkpoint of format %" PRIu32 ", which cannot be branched; "
                       "--resume it with --checkpoint to save it again",
                       name, head->version);
    }
    return head->own_hash == p2_scene_own_hash(scene) ||
           p2_fail(error,
                   "%s is a checkpoint of another scene, or the scene has been edited since, or "
                   "its data differ",
                   name);
}

bool p2_checkpoint_inherit(const p2_checkpoint_source *source, const p2_scene *scene,
                           p2_arena *arena, p2_overrides *overrides, p2_error *error) {
    p2_archive archive = {0};
    file_header head = {0};
    bool ok = open_checkpoint(source, &archive, &head, error) &&
              can_branch(&head, scene, source->name, error);
    if (ok && head.params.count > 0) {
        overrides->inherited =
            p2_arena_copy(arena, head.params.items, head.params.count, sizeof(double));
        ok = overrides->inherited || p2_fail_memory(error);
        overrides->inherited_count = ok ? head.params.count : 0;
    }
    overrides->seed = overrides->has_seed ? overrides->seed : head.seed;
    overrides->has_seed = true;
    free_header(&head);
    return ok;
}

bool p2_checkpoint_load(p2_simulation *simulation, const p2_compute_options *compute,
                        const p2_checkpoint_source *source, p2_log_mark *mark, p2_error *error) {
    const char *name = source->name;
    p2_archive archive = {0};
    file_header head = {0};
    bool refused = !open_checkpoint(source, &archive, &head, error) ||
                   (!archive.failed && !check_header(&head, &simulation->space, source, error));
    free_header(&head);
    if (refused) {
        return false;
    }
    archive.version = head.version;
    if (!archive.failed) {
        p2_simulation_load(simulation, compute, &archive);
    }
    *mark = head.mark;
    return p2_archive_require(&archive, archive.cursor == archive.bytes.count &&
                                            mark->frame == simulation->space.frame) ||
           p2_fail(error, "cannot load %s: memory ran out, or its contents are not sound", name);
}
