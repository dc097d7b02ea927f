/* Strings in a checkpoint. */
#ifndef P2_SIM_ARCHIVE_TEXT_H
#define P2_SIM_ARCHIVE_TEXT_H

#include "base/archive.h"

/* The string may be NULL. Loading allocates it, and the caller frees it. */
void p2_archive_owned_string(p2_archive *archive, char **string);

#endif
