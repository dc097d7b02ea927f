/* What a run may cost, counted rather than timed, and what it does without memory. */
#include "tests/sim/helpers.h"
#include "tests/support/failing_allocator.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

static long pattern_matchings;

/* The linker sends the library's calls here. */
bool real_pattern_matches(const char *pattern,
                          const char *name) __asm__("__real_p2_pattern_matches");
bool count_pattern_matches(const char *pattern,
                           const char *name) __asm__("__wrap_p2_pattern_matches");

bool count_pattern_matches(const char *pattern, const char *name) {
    pattern_matchings++;
    return real_pattern_matches(pattern, name);
}

static const char STEADY_SCENE[] =
    "world: {allow_sleep: false}\n"
    "defaults: {fixture: {shape: box, size: [1, 1]}}\n"
    "bodies:\n"
    "  - {name: floor, position: [0, -1], fixtures: [{size: [999, 1]}]}\n"
    "  - {repeat: {i: 100}, name: 'crate{i}', type: dynamic, position: [2*i, 0],\n"
    "     fixtures: [{name: hull}]}\n"
    "events:\n"
    "  - {each: 'crate*', when: \"touching('each.h*', 'fl*')\",\n"
    "     do: [{apply_force: {body: each, force: [0, 1]}}]}\n"
    "  - {do: [{apply_force: {body: 'crate?', force: [0, 1]}}]}\n"
    "  - {separate: ['crate*.h*', 'f*'], do: [{stop: {}}]}\n"
    "  - {at: 50, do: [{spawn: {bodies: [{name: latecomer}]}}]}\n"
    "probes:\n"
    "  - {name: resting, value: \"touching('crate*.hull', 'floor')\"}\n"
    "  - {name: near, overlap: {shape: circle, radius: 5}}\n"
    "  - {name: reach, ray: [[-9, 0], [9, 0]]}\n"
    "expect: [{each: 'crate*', that: abs(each.y) < 0.01, from: 0}]\n";

static void a_steady_step_matches_no_names_and_allocates_nothing(void **state) {
    (void)state;
    p2_scene *scene = parse_scene(STEADY_SCENE);
    p2_diagnostics diagnostics = {0};
    p2_run *run = start_run(scene, &(p2_run_options){.threads = 1}, &diagnostics);
    p2_run_advance(run, 10);
    assert_true(pattern_matchings >= 100);

    pattern_matchings = 0;
    p2_test_fail_allocation(0);
    p2_run_advance(run, 50);
    assert_false(p2_test_allocation_failed());
    assert_int_equal(pattern_matchings, 0);

    /* Only the newcomer's name is tried, once by each pattern. */
    assert_int_equal(p2_run_finish(run)->status, P2_RUN_OK);
    assert_int_equal(p2_run_frame(run), 600);
    assert_between((double)pattern_matchings, 1, 6);
    p2_run_destroy(run);
    p2_diagnostics_free(&diagnostics);
    p2_scene_free(scene);
}

/* 0 where it cannot be known, as under a sanitizer. */
static size_t heap_in_use(void) {
#ifdef __GLIBC__
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#else
    return 0;
#endif
}

/* Frees the scene. In it, 6,000 objects come and go after the first look, so that keeping 8 bytes
 * of each would show. */
static void assert_flat_memory(p2_scene *scene, int64_t first_look, int64_t frames) {
    const p2_run_options options = {.overrides = {.has_frames = true, .frames = frames},
                                    .threads = 1};
    p2_diagnostics diagnostics = {0};
    p2_run *run = start_run(scene, &options, &diagnostics);
    p2_byte_array checkpoint = {0};
    p2_run_advance(run, first_look);
    save_run(run, &checkpoint);
    size_t early_state = checkpoint.count;
    size_t early_heap = heap_in_use();

    p2_run_advance(run, frames);
    assert_no_errors(&diagnostics);
    save_run(run, &checkpoint);
    assert_true(checkpoint.count < 2 * early_state);
    assert_true(heap_in_use() < early_heap + 48000);
    p2_array_free(&checkpoint);
    p2_run_destroy(run);
    p2_diagnostics_free(&diagnostics);
    p2_scene_free(scene);
}

static void bodies_come_and_go_in_flat_memory(void **state) {
    (void)state;
    assert_flat_memory(load_scene("tests/sim/scenes/spawning.yaml"), 6000, 30000);
}

static void groups_come_and_go_in_flat_memory(void **state) {
    (void)state;
    assert_flat_memory(
        parse_scene("particles: {radius: 0.1}\n"
                    "events:\n"
                    "  - do:\n"
                    "    - destroy: {group: 'g*'}\n"
                    "    - spawn: {groups: [{shape: circle, radius: 0.2, flags: [elastic]}]}\n"),
        600, 6600);
}

/* Whether the run got to its end. If not, it must have said why. */
static bool try_run(const p2_scene *scene, const p2_run_options *options, long allocations,
                    uint64_t *hash) {
    p2_diagnostics diagnostics = {0};
    p2_test_fail_allocation(allocations);
    p2_run *run = p2_run_create(scene, options, &diagnostics);
    const p2_run_summary *summary = run ? p2_run_finish(run) : NULL;
    bool starved = p2_test_allocation_failed();
    if (summary && summary->status == P2_RUN_OK) {
        assert_true(*hash == 0 || summary->hash == *hash);
        *hash = summary->hash;
    } else {
        assert_says(&diagnostics, "memory");
    }
    p2_run_destroy(run);
    p2_diagnostics_free(&diagnostics);
    return !starved;
}

static void fail_each_allocation(const p2_scene *scene, const p2_run_options *options) {
    uint64_t hash = 0;
    assert_true(try_run(scene, options, 1L << 30, &hash));
    long allocations = 0;
    while (!try_run(scene, options, allocations, &hash)) {
        allocations++;
    }
    assert_true(allocations > 50);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    p2_scene *scene = load_scene("tests/formats/checkpoint-v1.yaml");
    p2_run_options options = {.threads = 1};
    p2_diagnostics diagnostics = {0};
    p2_byte_array checkpoint = {0};
    p2_run *run = start_run(scene, &options, &diagnostics);
    p2_run_advance(run, 30);
    save_run(run, &checkpoint);
    p2_run_destroy(run);
    options = resuming(options, &checkpoint);
    fail_each_allocation(scene, &options);

    const p2_output_options output = {.path = "/dev/null", .single_thread = true};
    options = (p2_run_options){
        .overrides.log_every = 7, .threads = 1, .output = &output, .checkpoint_path = "/dev/null"};
    fail_each_allocation(scene, &options);
    p2_array_free(&checkpoint);
    p2_diagnostics_free(&diagnostics);
    p2_scene_free(scene);
}

int run_resource_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_step_matches_no_names_and_allocates_nothing),
        cmocka_unit_test(bodies_come_and_go_in_flat_memory),
        cmocka_unit_test(groups_come_and_go_in_flat_memory),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests_name("resources", tests, NULL, NULL);
}
