#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/disk_space.h"
#include "base/input_file.h"
#include "base/output_file.h"
#include "base/path.h"
#include "tests/base/suites.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/testing.h"

static p2_error error;

static p2_output_file begin_writing(const char *path, const char contents[static 3]) {
    p2_output_file file;
    assert_true(p2_output_open(&file, path, &error) && p2_output_write(&file, contents, 3, &error));
    return file;
}

static void the_earlier_file_stands_until_the_commit(void **state) {
    (void)state;
    p2_test_write("out", "old");
    assert_int_equal(chmod("out", 0600), 0);
    p2_output_file file = begin_writing("out", "one");
    p2_output_discard(&file);
    assert_false(p2_path_exists("out.partial"));

    file = begin_writing("out", "two");
    p2_output_keep_partial(&file);
    assert_string_equal(p2_test_read("out.partial"), "two");
    assert_string_equal(p2_test_read("out"), "old");

    file = begin_writing("out", "new");
    assert_true(p2_output_commit(&file, &error));
    assert_string_equal(p2_test_read("out"), "new");
    assert_false(p2_path_exists("out.partial"));
    struct stat status;
    assert_true(stat("out", &status) == 0 && (status.st_mode & 0777) == 0600);
}

static void a_second_writer_is_refused(void **state) {
    (void)state;
    p2_output_file file = begin_writing("out", "one");
    assert_false(p2_write_file("out", "two", 3, &error));
    assert_contains(error.message, "already being written");
    assert_true(p2_output_commit(&file, &error));
    assert_string_equal(p2_test_read("out"), "one");
}

static void a_failed_write_loses_nothing(void **state) {
    (void)state;
    p2_test_write("out", "old");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){2, usual.rlim_max});
    bool written = p2_write_file("out", "too long", 8, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written || p2_path_exists("out.partial"));
    assert_contains(error.message, "cannot write out: ");
    assert_string_equal(p2_test_read("out"), "old");
}

static void links_are_followed_and_pipes_are_kept(void **state) {
    (void)state;
    p2_test_write("target", "old");
    assert_int_equal(symlink("target", "link"), 0);
    p2_test_write("link", "new");
    assert_string_equal(p2_test_read("target"), "new");
    assert_true(p2_same_file("link", "target") && !p2_same_file("target", "."));

    assert_int_equal(mkfifo("pipe", 0600), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    p2_test_write("pipe", "abc");
    char received[4] = "";
    assert_int_equal(read(reader, received, 3), 3);
    assert_string_equal(received, "abc");
    close(reader);
}

static bool is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

static void links_are_followed_to_a_file_that_is_not_there_yet(void **state) {
    (void)state;
    assert_true(p2_make_folder("folder", &error));
    assert_true(symlink("folder/second", "first") == 0 && symlink("target", "folder/second") == 0);
    p2_output_file file = begin_writing("first", "one");
    p2_output_keep_partial(&file);
    assert_string_equal(p2_test_read("folder/target.partial"), "one");
    p2_output_remove_partial("first");
    assert_false(p2_path_exists("folder/target.partial"));

    p2_test_write("first", "two");
    assert_string_equal(p2_test_read("folder/target"), "two");
    assert_true(is_link("first") && is_link("folder/second"));
}

static void a_link_that_leads_nowhere_is_refused_and_kept(void **state) {
    (void)state;
    assert_true(symlink("loop", "loop") == 0 && symlink("missing/target", "astray") == 0);
    assert_false(p2_write_file("loop", "new", 3, &error));
    assert_contains(error.message, "cannot write loop: ");
    assert_false(p2_write_file("astray", "new", 3, &error));
    assert_contains(error.message, "cannot write missing/target: ");
    assert_true(is_link("loop") && is_link("astray"));
}

static void a_piped_input_can_seek(void **state) {
    (void)state;
    int ends[2];
    assert_true(pipe(ends) == 0 && write(ends[1], "abc", 3) == 3 && close(ends[1]) == 0);
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    FILE *stream = p2_input_open_seekable(path, &error);
    assert_true(stream && fseek(stream, 2, SEEK_SET) == 0 && getc(stream) == 'c');
    p2_input_close(stream);
    close(ends[0]);
}

static void a_pipe_is_read_only_up_to_the_limit(void **state) {
    (void)state;
    int ends[2];
    assert_true(pipe(ends) == 0 && write(ends[1], "abc", 3) == 3 && close(ends[1]) == 0);
    FILE *stream = fdopen(ends[0], "rb");
    assert_non_null(stream);
    p2_text text = {0};
    assert_false(p2_read_stream(stream, "the pipe", 2, &text, &error));
    assert_contains(error.message, "the pipe is larger than the limit of 2 bytes");
    p2_input_close(stream);
    p2_text_free(&text);
}

static void read_errors_name_the_file(void **state) {
    (void)state;
    p2_text text = {0};
    p2_test_write("a/b/five", "12345");
    assert_false(p2_read_file("absent", 5, &text, &error));
    assert_contains(error.message, "cannot read absent: No such file");
    assert_false(p2_read_file("a/b", 5, &text, &error));
    assert_contains(error.message, "directory");
    assert_false(p2_read_file("a/b/five", 4, &text, &error));
    assert_contains(error.message, "limit of 4 bytes");
    assert_true(p2_read_file("a/b/five", 5, &text, &error) && text.length == 5);
    assert_false(p2_read_file("/dev/zero", 100000, &text, &error));
    assert_false(p2_make_folder("a/b/five/c", &error));
    assert_contains(error.message, "cannot make the folder a/b/five");
    p2_text_free(&text);
}

static void paths_come_apart(void **state) {
    (void)state;
    assert_string_equal(p2_path_name("a.b/c.d.yaml"), "c.d.yaml");
    assert_string_equal(p2_path_extension("a.b/c.d.yaml"), ".yaml");
    assert_string_equal(p2_path_extension("a.b/.hidden"), "");
    assert_true(p2_path_ends_with("A.CSV.gz", ".csv.gz") && !p2_path_ends_with("gz", ".gz"));
    p2_text path = {0};
    p2_path_append(&path, "a/");
    p2_path_append(&path, "b");
    p2_path_append(&path, "c");
    assert_string_equal(path.data, "a/b/c");
    p2_text_free(&path);
}

static void a_new_file_is_on_the_disk_of_its_nearest_folder(void **state) {
    (void)state;
    /* The amounts may change from call to call, but not whether they are known. */
    assert_int_equal(p2_free_space("new/out") == UINT64_MAX, p2_free_space(".") == UINT64_MAX);
    assert_int_equal(p2_free_space("/phys2d-new/out") == UINT64_MAX,
                     p2_free_space("/") == UINT64_MAX);
}

int p2_test_files(void) {
    const struct CMUnitTest tests[] = {
        p2_scratch_test(the_earlier_file_stands_until_the_commit),
        p2_scratch_test(a_second_writer_is_refused),
        p2_scratch_test(a_failed_write_loses_nothing),
        p2_scratch_test(links_are_followed_and_pipes_are_kept),
        p2_scratch_test(links_are_followed_to_a_file_that_is_not_there_yet),
        p2_scratch_test(a_link_that_leads_nowhere_is_refused_and_kept),
        p2_scratch_test(a_piped_input_can_seek),
        p2_scratch_test(a_pipe_is_read_only_up_to_the_limit),
        p2_scratch_test(read_errors_name_the_file),
        p2_scratch_test(paths_come_apart),
        p2_scratch_test(a_new_file_is_on_the_disk_of_its_nearest_folder),
    };
    return cmocka_run_group_tests_name("files", tests, NULL, NULL);
}
