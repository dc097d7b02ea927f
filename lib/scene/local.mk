libphys2d_a_SOURCES += \
	lib/scene/diagnostics.h \
	lib/scene/expand.h \
	lib/scene/host.h \
	lib/scene/instance.h \
	lib/scene/objects.h \
	lib/scene/runtime.h \
	lib/scene/scene.h \
	lib/scene/schema.h \
	lib/scene/yaml_tree.h
