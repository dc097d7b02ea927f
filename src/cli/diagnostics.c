#include "src/cli/diagnostics.h"

#include "src/cli/program.h"
#include "src/cli/terminal.h"

void p2_print_diagnostics(p2_diagnostics *diagnostics) {
    p2_text text = {0};
    p2_diagnostics_format(diagnostics, p2_program_name(), p2_takes_color(stderr), &text);
    if (text.failed) {
        p2_print_error("out of memory");
    } else if (text.length > 0) {
        p2_print_block(text.data);
    }
    p2_text_free(&text);
    p2_diagnostics_free(diagnostics);
}
