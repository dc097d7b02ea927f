#include "src/dump/run_arrays.h"

#include "base/number_text.h"
#include "log/bytes.h"

#include <inttypes.h>
#include <math.h>

static bool add_item(p2_npy_folder *folder, const char *name, const char *type, uint64_t bits,
                     p2_error *error) {
    p2_npy_array *array = p2_npy_folder_array(folder, type, 0, error, "%s", name);
    return array && p2_npy_add(array, bits, error);
}

/* A spreadsheet may have saved the manifest again, with other spellings. */
static bool read_param(const p2_sweep_entry *entry, size_t place, double *value, p2_error *error) {
    const char *text = entry->params[place];
    *value = strcmp(text, "inf") == 0 ? HUGE_VAL : strcmp(text, "-inf") == 0 ? -HUGE_VAL : NAN;
    return !*text || isinf(*value) || strcmp(text, "nan") == 0 || p2_parse_double(text, value) ||
           p2_fail(error,
                   "the manifest has '%s' for %s in run %" PRId64
                   ", which is not a number as a sweep writes one; save it with decimal points",
                   text, entry->param_names[place], entry->run);
}

static bool add_params(p2_npy_folder *folder, const p2_sweep_entry *entry, p2_error *error) {
    p2_npy_array *array = p2_npy_folder_array(folder, "f8", entry->param_count, error, "params");
    uint8_t *bytes = array ? p2_npy_extend(array, 1, error) : NULL;
    for (size_t i = 0; bytes && i < entry->param_count; i++) {
        double value = 0;
        if (!read_param(entry, i, &value, error)) {
            return false;
        }
        bytes = p2_put_le_double(bytes, value);
    }
    return bytes && p2_npy_folder_texts(folder, "params_columns", entry->param_names,
                                        entry->param_count, error);
}

bool p2_add_run_arrays(p2_npy_folder *folder, const p2_sweep_entry *entry, p2_error *error) {
    uint64_t seed = 0;
    if (!p2_parse_unsigned(entry->seed, &seed)) {
        return p2_fail(error, "the manifest has no seed for run %" PRId64, entry->run);
    }
    return add_item(folder, "run", "i8", (uint64_t)entry->run, error) &&
           add_item(folder, "ok", "b1", entry->ok, error) &&
           add_item(folder, "seed", "u8", seed, error) &&
           (entry->param_count == 0 || add_params(folder, entry, error));
}
