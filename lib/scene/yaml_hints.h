/* Guesses which of YAML's traps caused a syntax error, from the text around it. */
#ifndef P2_SCENE_YAML_HINTS_H
#define P2_SCENE_YAML_HINTS_H

#include "scene/diagnostics.h"

/* `problem` is libyaml's message. Returns advice, or NULL. */
const char *p2_yaml_hint(const p2_source *source, p2_place place, const char *problem);

#endif
