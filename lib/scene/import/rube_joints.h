/* The joints of a b2dJson file. */
#ifndef P2_SCENE_IMPORT_RUBE_JOINTS_H
#define P2_SCENE_IMPORT_RUBE_JOINTS_H

#include "scene/import/importer.h"

/* Writes the section `joints`. */
void p2_import_joints(p2_importer *importer);

#endif
