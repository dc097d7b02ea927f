#include "render/numbering.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_WIDTH_DIGITS = 2
};

static const char *find_field(const char *pattern) {
    const char *field = NULL;
    for (const char *sign = strchr(pattern, '%'); sign; sign = strchr(sign + 1, '%')) {
        size_t digits = strspn(sign + 1, "0123456789");
        field = digits <= MOST_WIDTH_DIGITS && sign[1 + digits] == 'd' ? sign : field;
    }
    return field;
}

bool p2_path_is_numbered(const char *pattern) {
    return find_field(pattern) != NULL;
}

void p2_add_numbered_path(p2_text *path, const char *pattern, int64_t number) {
    const char *field = find_field(pattern);
    if (!field) {
        p2_text_add(path, pattern);
        return;
    }
    char *letter = NULL;
    int width = (int)strtol(field + 1, &letter, 10);
    p2_text_add_span(path, pattern, (size_t)(field - pattern));
    p2_text_format(path, "%0*lld%s", width, (long long)number, letter + 1);
}
