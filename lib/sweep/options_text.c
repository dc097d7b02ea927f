#include "sweep/options_text.h"

#include "sim/log_header.h"

void p2_add_run_options(p2_text *words, const p2_overrides *overrides, double limit_scale) {
    p2_arena arena = {0};
    size_t count = 0;
    const p2_log_option *options = p2_list_options(overrides, limit_scale, &arena, &count);
    words->failed |= !options;
    for (size_t i = 0; options && i < count; i++) {
        p2_text_format(words, " --%s ", options[i].name);
        p2_text_add_shell(words, options[i].value);
    }
    p2_arena_free(&arena);
}
