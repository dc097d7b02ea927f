/* Converts a R.U.B.E. (b2dJson) export to the text of a scene. Bodies keep their order and their
 * names, made unique across bodies and joints. Where the format is loose, the meaning is that of
 * the b2dJson reader on Box2D 2.3. */
#ifndef P2_SCENE_IMPORT_RUBE_H
#define P2_SCENE_IMPORT_RUBE_H

#include "base/error.h"

#include <stddef.h>

typedef struct p2_import {
    char *scene;    /* YAML */
    char *warnings; /* a line for each kind of thing that was dropped; may be empty */
} p2_import;

/* `file_name` is for messages and the scene's description. On failure the error reads
 * "FILE:LINE:COLUMN: cause", and there is nothing to free. */
bool p2_import_rube(const char *file_name, const char *json, size_t length, p2_import *result,
                    p2_error *error);

void p2_import_free(p2_import *result);

#endif
