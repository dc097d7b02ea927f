bin_PROGRAMS += phys2d-scene
phys2d_scene_SOURCES = src/scene/main.c
phys2d_scene_LDADD = $(CLI_LDADD)
dist_man_MANS += man/phys2d-scene.1 man/phys2d-scene.5
