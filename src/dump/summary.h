/* What phys2d-dump --info says about a log, as `key: value` lines or as one JSON object. */
#ifndef P2_DUMP_SUMMARY_H
#define P2_DUMP_SUMMARY_H

#include "base/text.h"
#include "log/reader.h"

/* Appends to the text. It reads every frame, so damage anywhere is an error. */
bool p2_describe_log(p2_log_reader *reader, bool json, p2_text *text, p2_error *error);

#endif
