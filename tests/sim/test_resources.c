/* What a run may cost, counted rather than timed, and what it does without memory. */
#include "base/pattern_set.h"
#include "sim/agenda.h"
#include "sim/registry.h"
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

/* One prefab for each of `n`, with patterns of its own. */
static long matchings_with_prefabs(const char *n) {
    p2_scene *scene = parse_scene(
        "params: {n: 1}\n"
        "world: {frames: 3}\n"
        "prefabs: {pair: {bodies: [{repeat: {k: 2}, name: 'link{k}', type: dynamic,\n"
        "  fixtures: [{name: hull, shape: circle, radius: 1}]}], events: [\n"
        "  {each: 'link*', do: [{apply_force: {body: each, force: [0, 1]}}]},\n"
        "  {touch: ['link*.h*', 'link*'], do: [{destroy: {body: first}}]}]}}\n"
        "include: [{repeat: {i: n}, prefab: pair, name: 'p{i}', position: [5*i, 0]}]\n");
    const p2_run_options options = {
        .overrides = {.params = &(p2_param_setting){"n", n}, .param_count = 1}, .threads = 1};
    p2_diagnostics diagnostics = {0};
    pattern_matchings = 0;
    p2_run *run = start_run(scene, &options, &diagnostics);
    assert_int_equal(p2_run_finish(run)->bodies, 0); /* each pair touches, in both orders */
    p2_run_destroy(run);
    p2_diagnostics_free(&diagnostics);
    p2_scene_free(scene);
    return pattern_matchings;
}

static void a_prefabs_pattern_is_tried_only_on_its_own_names(void **state) {
    (void)state;
    long few = matchings_with_prefabs("100");
    assert_between((double)matchings_with_prefabs("1000"), 5.0 * (double)few, 12.0 * (double)few);
}

static void a_name_is_tried_only_on_the_patterns_that_start_like_it(void **state) {
    (void)state;
    p2_arena arena = {0};
    p2_pattern_set set = {0};
    for (int i = 0; i < 1000; i++) {
        assert_true(p2_pattern_set_add(&set, p2_arena_format(&arena, i % 2 ? "b%d" : "b%d.*", i)));
    }
    assert_true(p2_pattern_set_add(&set, "*x") && p2_pattern_set_add(&set, "b\\*"));
    pattern_matchings = 0;
    assert_true(p2_pattern_set_matches(&set, "b777") && p2_pattern_set_matches(&set, "b12.arm") &&
                p2_pattern_set_matches(&set, "box") && p2_pattern_set_matches(&set, "b*"));
    assert_false(p2_pattern_set_matches(&set, "b12") || p2_pattern_set_matches(&set, "b7771"));
    assert_between((double)pattern_matchings, 6, 30);
    p2_pattern_set_free(&set);
    p2_arena_free(&arena);
}

static void an_agenda_gives_what_is_due_in_order(void **state) {
    (void)state;
    enum {
        COUNT = 50
    };
    p2_agenda agenda = {.frame = -1};
    for (size_t i = 0; i < COUNT; i++) {
        assert_true(p2_agenda_add(&agenda, i, (int64_t)(i * 7 % 11)));
    }
    /* Each comes again after 1 + i % 5 frames. */
    for (int64_t frame = 0; frame < 40; frame++) {
        assert_int_equal(p2_agenda_next_frame(&agenda), frame);
        assert_true(p2_agenda_take(&agenda, frame));
        size_t found = 0;
        for (int64_t i = 0; i < COUNT; i++) {
            if (p2_schedule_has((p2_schedule){i * 7 % 11, INT64_MAX, 1 + i % 5}, frame)) {
                assert_true(found < agenda.due.count && agenda.due.items[found++] == i);
                assert_true(p2_agenda_add(&agenda, (size_t)i, frame + 1 + i % 5));
            }
        }
        assert_int_equal(found, agenda.due.count);
    }
    p2_agenda_free(&agenda);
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

static int32_t named(const p2_registry *registry, const char *name) {
    return p2_object_list_named(&registry->lists[P2_OBJECT_BODY], name, strlen(name));
}

static void a_name_that_ends_in_its_serial_number_needs_no_table(void **state) {
    (void)state;
    const char *const names[] = {"body0", "body2", "crate2", "body3"};
    p2_registry registry = {0};
    for (int32_t i = 0; i < 4; i++) {
        assert_true(p2_registry_add(&registry, P2_OBJECT_BODY, (p2_handle){i, 3 - i},
                                    &(p2_metadata){.name = names[i]}));
    }
    assert_int_equal(registry.lists[P2_OBJECT_BODY].names.count, 1);
    assert_true(p2_registry_remove(&registry, P2_OBJECT_BODY, 3));
    for (int32_t i = 0; i < 4; i++) {
        assert_int_equal(named(&registry, names[i]), i == 0 ? P2_NONE : 3 - i);
    }
    assert_int_equal(named(&registry, "body1"), P2_NONE);
    assert_int_equal(named(&registry, "body03"), P2_NONE);
    assert_int_equal(named(&registry, "body4"), P2_NONE);
    p2_registry_free(&registry);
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
        cmocka_unit_test(a_prefabs_pattern_is_tried_only_on_its_own_names),
        cmocka_unit_test(a_name_is_tried_only_on_the_patterns_that_start_like_it),
        cmocka_unit_test(an_agenda_gives_what_is_due_in_order),
        cmocka_unit_test(bodies_come_and_go_in_flat_memory),
        cmocka_unit_test(groups_come_and_go_in_flat_memory),
        cmocka_unit_test(a_name_that_ends_in_its_serial_number_needs_no_table),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests_name("resources", tests, NULL, NULL);
}
