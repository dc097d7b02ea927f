#include "base/path.h"
#include "tests/log/story.h"
#include "tests/log/suites.h"

#include <unistd.h>

static const p2_output_options output = {.path = "b.p2log"};
static p2_error error;
static const char *report;

/* Runs to a checkpoint, and then either finishes or dies a few frames later. */
static p2_log_mark run_to(const p2_story *story, int64_t frame, bool finishes) {
    p2_log_mark mark = {0};
    p2_recorder *recorder = p2_recorder_create(&story->header, &error);
    assert_true(p2_recorder_add_sink(recorder, p2_sink_open(&output, &error), &error));
    assert_true(p2_story_tell(story, recorder, 0, frame, &error) &&
                p2_recorder_mark(recorder, &mark, &error));
    assert_true(finishes ? p2_recorder_finish(recorder, "frames", &error)
                         : p2_story_tell(story, recorder, frame + 1, frame + 3, &error));
    p2_recorder_destroy(recorder);
    return mark;
}

static bool resume(const p2_story *story, p2_log_mark mark, bool finishes) {
    p2_recorder *recorder = p2_recorder_create(&story->header, &error);
    bool good = p2_recorder_resume(recorder, &output, mark, &error) &&
                p2_story_tell(story, recorder, mark.frame, story->last_frame, &error) &&
                (!finishes || p2_recorder_finish(recorder, "frames", &error));
    p2_recorder_destroy(recorder);
    return good;
}

static void assert_unbroken(void) {
    p2_text a = p2_test_load("a.p2log");
    p2_text b = p2_test_load("b.p2log");
    assert_int_equal(a.length, b.length);
    assert_memory_equal(a.data, b.data, a.length);
    assert_false(p2_path_exists("b.p2log.partial") || p2_path_exists("b.p2log.earlier.partial"));
    p2_text_free(&a);
    p2_text_free(&b);
    unlink("b.p2log");
}

static void resuming_at_any_frame_gives_the_unbroken_file(void **unused) {
    (void)unused;
    p2_story story = p2_story_of(10, 30);
    story.header.settings.every = 4;
    p2_story_save(&story, "a.p2log");
    for (int64_t frame = 0; frame <= story.last_frame; frame++) {
        assert_true(resume(&story, run_to(&story, frame, frame % 3 == 0), true));
        assert_unbroken();
    }
}

static void a_resumed_run_that_dies_loses_nothing(void **unused) {
    (void)unused;
    p2_story story = p2_story_of(10, 30);
    p2_story_save(&story, "a.p2log");
    p2_log_mark mark = run_to(&story, 20, false);
    assert_true(resume(&story, mark, false) && resume(&story, mark, false) &&
                resume(&story, mark, true));
    assert_unbroken();
}

static void another_log_is_refused_and_left_alone(void **unused) {
    (void)unused;
    p2_story story = p2_story_of(3, 30);
    p2_log_mark mark = run_to(&story, 20, true);
    story.header.settings.every = 2;
    assert_false(resume(&story, mark, true));
    assert_contains(error.message, "other log settings");

    story = p2_story_of(3, 30);
    story.seed++;
    p2_story_save(&story, "a.p2log");
    p2_story_save(&story, "b.p2log");
    assert_false(resume(&story, mark, true));
    assert_contains(error.message, "b.p2log is not the log of this checkpoint");
    assert_unbroken();

    p2_test_write("b.p2log", "notes");
    assert_false(resume(&story, mark, true));
    assert_string_equal(p2_test_read("b.p2log"), "notes");
}

static void a_new_file_starts_at_the_mark(void **unused) {
    (void)unused;
    p2_story story = p2_story_of(10, 30);
    story.header.settings.every = 4;
    p2_story_save(&story, "a.p2log");
    assert_true(resume(&story, (p2_log_mark){13, 0}, true));
    assert_true(p2_test_compare("a.p2log", "b.p2log", (p2_compare_options){0}, &report).equal);
    assert_contains(report, "A starts at frame 0 and B at frame 13");
}

int p2_test_log_resume(void) {
    const struct CMUnitTest tests[] = {
        p2_scratch_test(resuming_at_any_frame_gives_the_unbroken_file),
        p2_scratch_test(a_resumed_run_that_dies_loses_nothing),
        p2_scratch_test(another_log_is_refused_and_left_alone),
        p2_scratch_test(a_new_file_starts_at_the_mark),
    };
    return cmocka_run_group_tests_name("resuming", tests, NULL, NULL);
}
