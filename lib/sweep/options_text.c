#include "sweep/options_text.h"

#include "log/compare/causes.h"
#include "sim/log_header.h"

void p2_add_run_options(p2_text *words, const p2_overrides *overrides, double limit_scale) {
    p2_arena arena = {0};
    p2_log_header header = {0};
    header.options = p2_list_options(overrides, limit_scale, &arena, &header.option_count);
    words->failed |= !header.options;
    if (header.options) {
        p2_text_add_log_options(words, &header);
    }
    p2_arena_free(&arena);
}
