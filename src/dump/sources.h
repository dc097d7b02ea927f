/* Gives back the scene files that a log holds. Each function appends to the text. */
#ifndef P2_DUMP_SOURCES_H
#define P2_DUMP_SOURCES_H

#include "base/text.h"
#include "log/frame.h"

/* The scene as it was, and then comments with the command and the included files. */
void p2_describe_scene(const p2_log_header *header, p2_text *text);

/* Writes the scene's files into the folder, replacing none, and gives the command to run them. */
bool p2_unpack_scene(const p2_log_header *header, const char *folder, p2_text *text,
                     p2_error *error);

#endif
