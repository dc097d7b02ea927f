#include "base/input_file.h"
#include "sim/checkpoint.h"
#include "tests/sim/helpers.h"

enum {
    VERSION_OFFSET = 8,
    REVISION_OFFSET = 12,
    MOST_FRAMES = 100
};

/* Every frame's hash, and the whole state at both ends. */
typedef struct history {
    uint64_t hashes[MOST_FRAMES + 1];
    p2_byte_array start, end;
} history;

static void play(const p2_scene *scene, const p2_run_options *options, history *seen) {
    p2_diagnostics diagnostics = {0};
    p2_run *run = start_run(scene, options, &diagnostics);
    assert_true(p2_run_instance(run)->frames <= MOST_FRAMES);
    save_run(run, &seen->start);
    for (int64_t frame = p2_run_frame(run); frame <= p2_run_instance(run)->frames; frame++) {
        p2_run_advance(run, frame);
        seen->hashes[frame] = p2_run_hash(run);
    }
    save_run(run, &seen->end);
    p2_run_finish(run);
    assert_no_errors(&diagnostics);
    p2_run_destroy(run);
    p2_diagnostics_free(&diagnostics);
}

static void free_history(history *seen) {
    p2_array_free(&seen->start);
    p2_array_free(&seen->end);
}

static bool same_bytes(const p2_byte_array *a, const p2_byte_array *b) {
    return a->count == b->count && memcmp(a->items, b->items, a->count) == 0;
}

static void resume_at_every_frame(const char *path, p2_solver solver) {
    p2_scene *scene = load_scene(path);
    const p2_run_options options = {.overrides = {.has_solver = true, .solver = solver},
                                    .threads = 1};
    history unbroken = {0};
    play(scene, &options, &unbroken);

    p2_diagnostics diagnostics = {0};
    p2_run *run = start_run(scene, &options, &diagnostics);
    p2_byte_array checkpoint = {0};
    history resumed = {0};
    for (int64_t frame = 0; frame <= p2_run_instance(run)->frames; frame++) {
        p2_run_advance(run, frame);
        save_run(run, &checkpoint);
        p2_run_options onward = resuming(options, &checkpoint);
        onward.has_simd = frame % 8 == 3; /* and then it is the scalar level */
        play(scene, &onward, &resumed);
        if (!same_bytes(&resumed.start, &checkpoint)) {
            fail_msg("loading %s at frame %d changes its state", path, (int)frame);
        }
        if (memcmp(resumed.hashes, unbroken.hashes, sizeof unbroken.hashes) != 0 ||
            !same_bytes(&resumed.end, &unbroken.end)) {
            fail_msg("%s differs when resumed at frame %d", path, (int)frame);
        }
    }
    p2_array_free(&checkpoint);
    free_history(&resumed);
    free_history(&unbroken);
    p2_run_destroy(run);
    p2_diagnostics_free(&diagnostics);
    p2_scene_free(scene);
}

static void impacts_resume_at_every_frame(void **state) {
    (void)state;
    resume_at_every_frame("tests/sim/scenes/impacts.yaml", P2_SOLVER_SOFT);
    resume_at_every_frame("tests/sim/scenes/impacts.yaml", P2_SOLVER_CLASSIC);
}

static void spawning_resumes_at_every_frame(void **state) {
    (void)state;
    resume_at_every_frame("tests/sim/scenes/spawning.yaml", P2_SOLVER_SOFT);
}

static void owners_resume_at_every_frame(void **state) {
    (void)state;
    resume_at_every_frame("tests/sim/scenes/owners.yaml", P2_SOLVER_SOFT);
}

static void edits_resume_at_every_frame(void **state) {
    (void)state;
    resume_at_every_frame("tests/sim/scenes/edits.yaml", P2_SOLVER_SOFT);
}

static void liquids_resume_at_every_frame(void **state) {
    (void)state;
    resume_at_every_frame("tests/sim/scenes/liquids.yaml", P2_SOLVER_SOFT);
}

/* A scene, and a checkpoint of it at frame 30. */
typedef struct specimen {
    p2_scene *scene;
    p2_byte_array checkpoint;
    p2_diagnostics diagnostics;
} specimen;

static int make_specimen(void **state) {
    static specimen made;
    made = (specimen){.scene = load_scene("tests/formats/checkpoint-v1.yaml")};
    p2_run *run = start_run(made.scene, &(p2_run_options){.threads = 1}, &made.diagnostics);
    p2_run_advance(run, 30);
    save_run(run, &made.checkpoint);
    p2_run_destroy(run);
    *state = &made;
    return 0;
}

static int free_specimen(void **state) {
    specimen *made = *state;
    p2_scene_free(made->scene);
    p2_array_free(&made->checkpoint);
    p2_diagnostics_free(&made->diagnostics);
    return 0;
}

/* With the byte at `offset` changed, and the checksum mended. NULL if it is refused. */
static p2_run *resume_altered(specimen *made, size_t offset, uint8_t change) {
    p2_byte_array *bytes = &made->checkpoint;
    bytes->items[offset] ^= change;
    p2_checkpoint_seal(bytes->items, bytes->count);
    p2_diagnostics_free(&made->diagnostics);
    const p2_run_options options = resuming((p2_run_options){.threads = 1}, bytes);
    p2_run *run = p2_run_create(made->scene, &options, &made->diagnostics);
    bytes->items[offset] ^= change;
    return run;
}

static void another_revision_resumes_with_a_warning(void **state) {
    specimen *made = *state;
    p2_run *run = resume_altered(made, REVISION_OFFSET + 2, 1);
    assert_non_null(run);
    assert_says(&made->diagnostics, "warning: the input was made with physics revision");
    assert_int_equal(p2_run_finish(run)->status, P2_RUN_OK);
    p2_run_destroy(run);
}

static void a_later_format_is_refused(void **state) {
    specimen *made = *state;
    assert_null(resume_altered(made, VERSION_OFFSET, 8));
    assert_says(&made->diagnostics, "a checkpoint of format 11");
}

static void unsound_owners_are_refused(void **state) {
    specimen *made = *state;
    /* The balloon's event has owners of its own, is not orphaned, and waits for one body. */
    static const uint8_t OWNERS[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0};
    size_t start = made->checkpoint.count - sizeof OWNERS;
    while (memcmp(made->checkpoint.items + start, OWNERS, sizeof OWNERS) != 0) {
        assert_true(start-- > 0);
    }
    static const struct {
        size_t offset;
        uint8_t change;
    } faults[] = {
        {0, 3},     /* shares owners, with none before it */
        {0, 2},     /* an unknown kind */
        {4, 1},     /* orphaned while its body lives */
        {8, 1},     /* more bodies than the file holds */
        {16, 0x80}, /* a negative id */
    };
    for (size_t i = 0; i < P2_COUNT_OF(faults); i++) {
        assert_null(resume_altered(made, start + faults[i].offset, faults[i].change));
        assert_says(&made->diagnostics, "its contents are not sound");
    }
}

/* The checksum catches accidents; this is for a file that passes it. */
static void unsound_contents_are_refused_or_run_safely(void **state) {
    specimen *made = *state;
    p2_test_random random = {7};
    int refusals = 0;
    for (int turn = 0; turn < 1500; turn++) {
        size_t offset = (size_t)p2_test_below(&random, (int)made->checkpoint.count);
        p2_run *run = resume_altered(made, offset, (uint8_t)(1 + p2_test_below(&random, 255)));
        assert_int_equal(run == NULL, p2_diagnostics_failed(&made->diagnostics));
        refusals += run == NULL;
        if (run) {
            p2_run_advance(run, p2_run_frame(run) + 3);
            p2_run_destroy(run);
        }
    }
    assert_true(refusals > 100);
}

/* The scene's expectations are what the state in the file must lead to, in any release. */
static void resume_sample(const char *scene_path, const char *checkpoint_path) {
    p2_scene *scene = load_scene(scene_path);
    p2_text file = {0};
    p2_error error;
    assert_true(p2_read_file(p2_test_source_path(checkpoint_path), 1 << 20, &file, &error));
    const p2_run_options options = {.resume = file.data, .resume_size = file.length};
    p2_diagnostics diagnostics = {0};
    p2_run *run = start_run(scene, &options, &diagnostics);
    assert_int_equal(p2_run_frame(run), 30);
    const p2_run_summary *summary = p2_run_finish(run);
    assert_no_errors(&diagnostics);
    assert_int_equal(summary->expectations_checked, p2_run_instance(run)->expectations.count);
    p2_run_destroy(run);
    p2_diagnostics_free(&diagnostics);
    p2_text_free(&file);
    p2_scene_free(scene);
}

static void every_format_is_still_read(void **state) {
    (void)state;
    resume_sample("tests/formats/checkpoint-v1.yaml", "tests/formats/checkpoint-v1.ckpt");
    resume_sample("tests/formats/checkpoint-v2.yaml", "tests/formats/checkpoint-v2.ckpt");
    resume_sample("tests/formats/checkpoint-v3.yaml", "tests/formats/checkpoint-v3.ckpt");
}

#define specimen_test(test) cmocka_unit_test_setup_teardown(test, make_specimen, free_specimen)

int run_checkpoint_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(impacts_resume_at_every_frame),
        cmocka_unit_test(spawning_resumes_at_every_frame),
        cmocka_unit_test(owners_resume_at_every_frame),
        cmocka_unit_test(edits_resume_at_every_frame),
        cmocka_unit_test(liquids_resume_at_every_frame),
        specimen_test(another_revision_resumes_with_a_warning),
        specimen_test(a_later_format_is_refused),
        specimen_test(unsound_owners_are_refused),
        specimen_test(unsound_contents_are_refused_or_run_safely),
        cmocka_unit_test(every_format_is_still_read),
    };
    return cmocka_run_group_tests_name("checkpoints", tests, NULL, NULL);
}
