libphys2d_a_SOURCES += \
	lib/log/compare.h \
	lib/log/frame.h \
	lib/log/output.h \
	lib/log/reader.h \
	lib/log/recorder.h \
	lib/log/resampler.h \
	lib/log/sink.h \
	lib/log/state.h
