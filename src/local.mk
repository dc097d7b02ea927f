include src/cli/local.mk
