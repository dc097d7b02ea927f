/* Paths and folders. */
#ifndef P2_BASE_PATH_H
#define P2_BASE_PATH_H

#include <stdio.h>

#include "base/error.h"
#include "base/text.h"

/* What follows the last slash. */
const char *p2_path_name(const char *path);
/* The last dot of the name and what follows it, or the empty end of the path. */
const char *p2_path_extension(const char *path);
/* Regardless of ASCII case. */
bool p2_path_ends_with(const char *path, const char *ending);
/* Adds a slash, unless `path` is empty or ends in one, and then `name`. */
void p2_path_append(p2_text *path, const char *name);

bool p2_path_exists(const char *path);
bool p2_is_folder(const char *path);
/* Whether it is a pipe, a socket or a device. */
bool p2_is_special_file(const char *path);
/* Whether both exist and are one file, by whatever links. PACK.zip/NAME stands for its pack. */
bool p2_same_file(const char *first, const char *second);

/* Both make the folders above too, and accept those that exist. */
bool p2_make_folder(const char *path, p2_error *error);
bool p2_make_parent_folder(const char *path, p2_error *error);

/* $TMPDIR, or else /tmp. */
const char *p2_temporary_place(void);
/* An empty file with no name there, open for reading and writing. */
FILE *p2_temporary_file(p2_error *error);
/* A new folder there. `path` must be empty, and stays so after a failure. */
bool p2_make_temporary_folder(p2_text *path, p2_error *error);

#endif
