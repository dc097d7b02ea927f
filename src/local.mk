include src/cli/local.mk
include src/diff/local.mk
include src/dump/local.mk
include src/render/local.mk
include src/run/local.mk
include src/check/local.mk
include src/sweep/local.mk
include src/scene/local.mk
