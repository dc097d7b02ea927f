#include "tests/sim/helpers.h"

int main(void) {
    int failures = run_touch_tests();
    failures += run_checkpoint_tests();
    failures += run_resource_tests();
    return failures != 0;
}
