#include "tests/scene/helpers.h"

int main(void) {
    int failures = run_expression_tests();
    failures += run_draw_tests();
    failures += run_object_tests();
    failures += run_loading_tests();
    return failures != 0;
}
