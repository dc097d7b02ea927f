/* The scene format as a JSON Schema for editors, made from the reader's own key tables. */
#ifndef P2_SCENE_SCHEMA_H
#define P2_SCENE_SCHEMA_H

#include "base/text.h"

void p2_scene_schema(p2_text *text);

#endif
