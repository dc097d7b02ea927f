/* The direct solver at a SIMD level, as code that knows only plain doubles sees it. */
#ifndef P2_RIGID_DIRECT_PACK_KERNELS_H
#define P2_RIGID_DIRECT_PACK_KERNELS_H

#include "base/simd.h"
#include "rigid/direct/assembly.h"

typedef struct p2_pack_kernels {
    int width;
    size_t assembly_size, coordinate_size, row_size;
    /* Transposes: makes vector i of `wide` from the 8-byte word i of each of `width` records, for
     * the words between these two offsets in a record. */
    void (*deal)(void *wide, const void *const *records, size_t first, size_t end);
    unsigned (*advance)(p2_assembly *wide); /* see p2_assembly_advance */
} p2_pack_kernels;

P2_SIMD_DECLARE(p2_pack_kernels, p2_pack_kernels);

#endif
