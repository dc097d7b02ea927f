/* Any bytes give a scene or an error. */
#include "scene/import/rube.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    p2_import result;
    p2_error error;
    if (p2_import_rube("fuzz.json", (const char *)data, size, &result, &error)) {
        p2_import_free(&result);
    }
    return 0;
}
