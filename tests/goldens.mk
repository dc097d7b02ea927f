# The example scenes must give the logs in golden/. EMULATOR runs a build for another processor.
EXTRA_DIST += golden

check-local: check-goldens

.PHONY: check-goldens
check-goldens: phys2d-check$(EXEEXT)
	$(EMULATOR) ./phys2d-check$(EXEEXT) $(srcdir)/scenes --quiet --orphans fail \
		--format tap -o goldens.tap

CLEANFILES += goldens.tap
