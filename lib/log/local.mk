libphys2d_a_SOURCES += \
	lib/log/background.c lib/log/background.h \
	lib/log/bytes.h \
	lib/log/causes.c lib/log/causes.h \
	lib/log/cell_text.c lib/log/cell_text.h \
	lib/log/chunk.c lib/log/chunk.h \
	lib/log/columns.c lib/log/columns.h \
	lib/log/compare.h \
	lib/log/compare_report.c \
	lib/log/comparison.c lib/log/comparison.h \
	lib/log/crc.c lib/log/crc.h \
	lib/log/decoder.c lib/log/decoder.h \
	lib/log/deflater.c lib/log/deflater.h \
	lib/log/draft.c lib/log/draft.h \
	lib/log/encoder.c lib/log/encoder.h \
	lib/log/findings.c lib/log/findings.h \
	lib/log/formats.h \
	lib/log/frame.h \
	lib/log/lineage.c lib/log/lineage.h \
	lib/log/log_file.c lib/log/log_file.h \
	lib/log/log_sink.c \
	lib/log/metadata.c lib/log/metadata.h \
	lib/log/npz_file.c lib/log/npz_file.h \
	lib/log/npz_grid.c lib/log/npz_grid.h \
	lib/log/npz_sink.c \
	lib/log/npz_table.c lib/log/npz_table.h \
	lib/log/output.c lib/log/output.h \
	lib/log/output_options.h \
	lib/log/plane_blocks.c lib/log/plane_blocks.h \
	lib/log/planes.c lib/log/planes.h \
	lib/log/precision.h \
	lib/log/predictor.c lib/log/predictor.h \
	lib/log/reader.c lib/log/reader.h \
	lib/log/record.c lib/log/record.h \
	lib/log/recorder.c lib/log/recorder.h \
	lib/log/resampler.c lib/log/resampler.h \
	lib/log/rows.c lib/log/rows.h \
	lib/log/selection.c lib/log/selection.h \
	lib/log/sieve.c lib/log/sieve.h \
	lib/log/sink.h \
	lib/log/spool.c lib/log/spool.h \
	lib/log/state.h \
	lib/log/state_compare.c lib/log/state_compare.h \
	lib/log/store.c lib/log/store.h \
	lib/log/summary.h \
	lib/log/text_sink.c
