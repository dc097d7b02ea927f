/* What phys2d-dump says about a log as a whole. Each function appends to the text. */
#ifndef P2_DUMP_DESCRIBE_H
#define P2_DUMP_DESCRIBE_H

#include "base/text.h"
#include "log/reader.h"

/* It reads every frame, so damage anywhere is an error. */
bool p2_describe_log(p2_log_reader *reader, bool json, p2_text *text, p2_error *error);

/* The scene as it was, and then comments with the command and the included files. */
void p2_describe_scene(const p2_log_header *header, p2_text *text);

/* Writes the scene's files into the folder, replacing none, and gives the command to run them. */
bool p2_unpack_scene(const p2_log_header *header, const char *folder, p2_text *text,
                     p2_error *error);

#endif
