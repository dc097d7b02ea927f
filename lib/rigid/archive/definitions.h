/* Archives the plain definitions. Loading fails on a value that the engine could not work with. */
#ifndef P2_RIGID_ARCHIVE_DEFINITIONS_H
#define P2_RIGID_ARCHIVE_DEFINITIONS_H

#include "rigid/world.h"

/* Like p2_archive_words, for floats that must be finite. */
void p2_archive_finite(p2_archive *archive, void *floats, size_t size);
#define P2_ARCHIVE_FINITE(archive, field) p2_archive_finite(archive, &(field), sizeof(field))

/* A number from `low` up to but not including `end`. A failed load returns `low`. */
int32_t p2_archive_index(p2_archive *archive, int32_t index, int32_t low, size_t end);

/* A count that goes on growing. Loading fails if it is negative or could overflow. */
void p2_archive_counter(p2_archive *archive, int64_t *counter);

void p2_archive_body_def(p2_archive *archive, p2_body_def *def);
/* A loaded shape owns its vertices, even if loading fails. */
void p2_archive_fixture_def(p2_archive *archive, p2_fixture_def *def);
/* Its ids are not checked. */
void p2_archive_joint_def(p2_archive *archive, p2_joint_def *def);

#endif
