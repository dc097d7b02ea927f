check_PROGRAMS += tests/sim/test_sim
TESTS += tests/sim/test_sim
tests_sim_test_sim_SOURCES = \
	tests/sim/helpers.c tests/sim/helpers.h \
	tests/sim/main.c \
	tests/sim/test_checkpoints.c \
	tests/sim/test_resources.c \
	tests/sim/test_touches.c
tests_sim_test_sim_LDADD = $(TEST_LDADD)
tests_sim_test_sim_LDFLAGS = $(FAILING_ALLOCATOR_FLAGS) -Wl,--wrap=p2_pattern_matches

EXTRA_DIST += tests/cases tests/sim/scenes tests/fuzz/checkpoint.c \
	tests/formats/checkpoint-v1.ckpt tests/formats/checkpoint-v1.yaml \
	tests/formats/checkpoint-v2.ckpt tests/formats/checkpoint-v2.yaml \
	tests/formats/checkpoint-v3.ckpt tests/formats/checkpoint-v3.yaml
