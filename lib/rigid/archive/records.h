/* Archives bodies, fixtures, parts and joints under their ids. Loaded bodies are not yet entered.
 */
#ifndef P2_RIGID_ARCHIVE_RECORDS_H
#define P2_RIGID_ARCHIVE_RECORDS_H

#include "rigid/state.h"

void p2_archive_bodies(p2_archive *archive, p2_world *world);
void p2_archive_joints(p2_archive *archive, p2_world *world);

#endif
