/* The bodies of a b2dJson file, with their fixtures and mass. */
#ifndef P2_SCENE_IMPORT_RUBE_BODIES_H
#define P2_SCENE_IMPORT_RUBE_BODIES_H

#include "scene/import/importer.h"

/* Writes the section `bodies`. */
void p2_import_bodies(p2_importer *importer);

#endif
