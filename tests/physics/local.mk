EXTRA_DIST += tests/joints tests/physics
