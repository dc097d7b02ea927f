#include "tests/geometry/helpers.h"

int main(void) {
    int failures = run_shape_tests();
    failures += run_mass_tests();
    failures += run_decompose_tests();
    failures += run_convex_tests();
    failures += run_tree_tests();
    return failures != 0;
}
