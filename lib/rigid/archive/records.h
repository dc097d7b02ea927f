/* Archives bodies, fixtures, parts and joints under their ids. A loaded body is in no slot or tree
 * until p2_body_enter puts it there. */
#ifndef P2_RIGID_ARCHIVE_RECORDS_H
#define P2_RIGID_ARCHIVE_RECORDS_H

#include "rigid/state.h"

void p2_archive_bodies(p2_archive *archive, p2_world *world);
void p2_archive_joints(p2_archive *archive, p2_world *world);

#endif
