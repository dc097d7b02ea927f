/* Writes the chosen frames of a log, or of every log of a sweep, to the output. */
#ifndef P2_DUMP_EXPORT_H
#define P2_DUMP_EXPORT_H

#include "src/dump/arguments.h"

/* It prints warnings itself. A signal makes it fail, and leaves no file. */
bool p2_export(const p2_dump_arguments *arguments, p2_error *error);

#endif
