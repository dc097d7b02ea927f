libphys2d_a_SOURCES += \
	lib/base/archive.c lib/base/archive.h \
	lib/base/arena.c lib/base/arena.h \
	lib/base/array.c lib/base/array.h \
	lib/base/byte_order.h \
	lib/base/cell.c lib/base/cell.h \
	lib/base/csv_reader.c lib/base/csv_reader.h \
	lib/base/disk_space.c lib/base/disk_space.h \
	lib/base/double_double.h \
	lib/base/encoding.c lib/base/encoding.h \
	lib/base/error.c lib/base/error.h \
	lib/base/hash.h \
	lib/base/input_file.c lib/base/input_file.h \
	lib/base/lanes.h \
	lib/base/maths.h \
	lib/base/name_table.c lib/base/name_table.h \
	lib/base/npy_reader.c lib/base/npy_reader.h \
	lib/base/number_format.c lib/base/number_format.h \
	lib/base/number_format_floats.c \
	lib/base/number_parse.c \
	lib/base/number_table.c lib/base/number_table.h \
	lib/base/number_text.h \
	lib/base/output_file.c lib/base/output_file.h \
	lib/base/path.c lib/base/path.h \
	lib/base/pattern.c lib/base/pattern.h \
	lib/base/pattern_set.c lib/base/pattern_set.h \
	lib/base/pool.c lib/base/pool.h \
	lib/base/powers.c \
	lib/base/prefix_index.c lib/base/prefix_index.h \
	lib/base/processors.c lib/base/processors.h \
	lib/base/profile.c lib/base/profile.h \
	lib/base/record.c lib/base/record.h \
	lib/base/remainder.h \
	lib/base/search.h \
	lib/base/simd.c lib/base/simd.h \
	lib/base/spelling.c lib/base/spelling.h \
	lib/base/tasks.c lib/base/tasks.h \
	lib/base/text.c lib/base/text.h \
	lib/base/text_escapes.c \
	lib/base/trigonometry.c \
	lib/base/vec2.h \
	lib/base/vec2_lanes.h
