# What is installed beside the programs: examples, the scene schema and bash completion.

EXTRA_DIST += scenes share/phys2d.bash

exampledir = $(pkgdatadir)/scenes
completiondir = $(datadir)/bash-completion/completions
list_examples = cd $(srcdir)/scenes && find . -type f ! -name '*.p2log'

# The program writes its own schema, so a build for another machine goes without.
if !CROSS_COMPILING
nodist_pkgdata_DATA = scene.schema.json
CLEANFILES += scene.schema.json
endif

scene.schema.json: phys2d-scene$(EXEEXT)
	$(AM_V_GEN)./phys2d-scene$(EXEEXT) schema >$@.partial && mv $@.partial $@

install-data-local:
	($(list_examples)) | while read -r file; do \
		$(MKDIR_P) "$(DESTDIR)$(exampledir)/$$(dirname "$$file")" && \
		$(INSTALL_DATA) "$(srcdir)/scenes/$$file" "$(DESTDIR)$(exampledir)/$$file" || exit; \
	done
	$(MKDIR_P) "$(DESTDIR)$(completiondir)"
	for program in $(bin_PROGRAMS); do \
		$(INSTALL_DATA) $(srcdir)/share/phys2d.bash "$(DESTDIR)$(completiondir)/$$program" || exit; \
	done

uninstall-local:
	($(list_examples)) | while read -r file; do rm -f "$(DESTDIR)$(exampledir)/$$file"; done
	for program in $(bin_PROGRAMS); do rm -f "$(DESTDIR)$(completiondir)/$$program"; done

uninstall-hook:
	test ! -d "$(DESTDIR)$(pkgdatadir)" || find "$(DESTDIR)$(pkgdatadir)" -type d -empty -delete
