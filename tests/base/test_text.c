#include <string.h>

#include "base/array.h"
#include "base/pattern.h"
#include "base/spelling.h"
#include "base/text.h"
#include "tests/base/suites.h"
#include "tests/support/testing.h"

static void check_escape(void (*add)(p2_text *, const char *), const char *from, const char *to) {
    p2_text text = {0};
    add(&text, from);
    assert_string_equal(p2_text_string(&text), to);
    p2_text_free(&text);
}

static void text_grows_and_shrinks(void **state) {
    (void)state;
    p2_text text = {0};
    assert_string_equal(p2_text_string(&text), "");
    for (int width = 1; width < 300; width++) {
        p2_text_truncate(&text, 0);
        p2_text_format(&text, "%*d", width, 7);
        assert_true(text.length == (size_t)width && strlen(text.data) == text.length);
    }
    p2_text_truncate(&text, 1);
    p2_text_add_float(&text, 0.1F);
    p2_text_repeat(&text, '_', 2);
    p2_text_add_integer(&text, -4);
    p2_text_add_json_number(&text, NAN);
    p2_text_add_json_number(&text, 2.5);
    assert_string_equal(text.data, " 0.1__-4null2.5");
    p2_text_free(&text);
}

static void users_text_stays_text(void **state) {
    (void)state;
    check_escape(p2_text_add_json, "a\"\\\n\1</é\xff", "\"a\\\"\\\\\\n\\u0001\\u003c/é\uFFFD\"");
    check_escape(p2_text_add_xml, "<a b='\"'>&\n\1",
                 "&lt;a b=&#39;&quot;&#39;&gt;&amp;&#10;\uFFFD");
    check_escape(p2_text_add_csv, "plain é", "plain é");
    check_escape(p2_text_add_csv, "a,\"b\"\n", "\"a,\"\"b\"\"\n\"");
    check_escape(p2_text_add_csv, "=1+1", "'=1+1");
    check_escape(p2_text_add_csv, " @x", "\"' @x\"");
    check_escape(p2_text_add_shell, "scenes/a-1.yaml", "scenes/a-1.yaml");
    check_escape(p2_text_add_shell, "it's $HOME", "'it'\\''s $HOME'");
    check_escape(p2_text_add_shell, "", "''");
    check_escape(p2_text_add_shell_path, "-a b\033", "./'-a b\\x1b'");
    check_escape(p2_text_add_shell_path, "-", "-");
    check_escape(p2_text_add_printable, "é\033[2J\n\xff", "é\\x1b[2J\\n\\xff");
}

static void utf8_round_trips_and_is_strict(void **state) {
    (void)state;
    p2_text text = {0};
    uint32_t decoded = 0;
    for (uint32_t character = 1; character < 0x110000; character += character < 0x900 ? 1 : 97) {
        p2_text_truncate(&text, 0);
        p2_text_add_utf8(&text, character);
        bool surrogate = character >= 0xd800 && character <= 0xdfff;
        assert_int_equal(p2_utf8_decode(text.data, &decoded), surrogate ? 0 : text.length);
        assert_true(surrogate || decoded == character);
    }
    p2_text_free(&text);
    static const char *const BAD[] = {"",    "\x80", "\xc0\x80", "\xe2\x82", "\xf4\x90\x80\x80",
                                      "\xff"};
    for (size_t i = 0; i < P2_COUNT_OF(BAD); i++) {
        assert_int_equal(p2_utf8_decode(BAD[i], &decoded), 0);
    }
}

static void patterns_match(void **state) {
    (void)state;
    assert_true(p2_pattern_matches("car*", "car.wheel") && p2_pattern_matches("*", ""));
    assert_true(p2_pattern_matches("*ab*c", "aabbcc") && !p2_pattern_matches("*ab*c", "aabbcd"));
    assert_true(p2_pattern_matches("?t?", "été") && !p2_pattern_matches("??", "é"));
    assert_true(p2_pattern_matches("a\\*", "a*") && !p2_pattern_matches("a\\*", "ab"));
    assert_true(p2_pattern_matches("a\\b\\", "a\\b\\") && !p2_pattern_matches("a?", "a"));
    assert_true(p2_pattern_has_wildcard("\\\\*") && !p2_pattern_has_wildcard("\\*\\?"));
    char pattern[] = "\\*a\\{\\b";
    p2_pattern_unescape(pattern);
    assert_string_equal(pattern, "*a{\\b");
}

static const char *suggest(const char *typo) {
    p2_spelling spelling = p2_spelling_start(typo, strlen(typo));
    p2_spelling_try(&spelling, "seed");
    p2_spelling_try(&spelling, "speed");
    p2_spelling_try(&spelling, "friction");
    return spelling.best;
}

static void typos_find_the_nearest_word(void **state) {
    (void)state;
    assert_string_equal(suggest("frction"), "friction");
    assert_string_equal(suggest("SPEDE"), "speed");
    assert_string_equal(suggest("sed"), "seed");
    assert_null(suggest("radius"));
}

int p2_test_text(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_grows_and_shrinks),         cmocka_unit_test(users_text_stays_text),
        cmocka_unit_test(utf8_round_trips_and_is_strict), cmocka_unit_test(patterns_match),
        cmocka_unit_test(typos_find_the_nearest_word),
    };
    return cmocka_run_group_tests_name("text", tests, NULL, NULL);
}
