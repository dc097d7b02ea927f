#include "src/render/values.h"

#include <ctype.h>
#include <string.h>

#include "base/number_text.h"
#include "render/options.h"
#include "scene/color.h"
#include "src/cli/sweep_options.h"

/* Returns how many finite numbers make up the whole text, or 0 if it is anything else. */
static size_t scan_numbers(const char *text, char separator, double *numbers, size_t capacity) {
    for (size_t i = 0; i < capacity; i++) {
        text += strspn(text, " ");
        size_t length = p2_scan_double(text, &numbers[i]);
        if (length == 0 || !isfinite((float)numbers[i])) {
            break;
        }
        if (text[length] != separator) {
            return text[length] ? 0 : i + 1;
        }
        text += length + 1;
    }
    return 0;
}

bool p2_option_instant(const p2_option *option, const char *value, void *field, p2_error *error) {
    (void)option;
    p2_instant *instant = field;
    size_t length = p2_scan_double(value, &instant->value);
    instant->text = value;
    instant->in_seconds = strcmp(value + length, "s") == 0;
    bool is_whole = !value[length] && instant->value == floor(instant->value);
    return (length > 0 && instant->value >= 0 && (instant->in_seconds || is_whole)) ||
           p2_fail(error, "expected whole frames, such as 90, or seconds, such as 1.5s");
}

double p2_instant_frames(p2_instant instant, double dt) {
    return instant.in_seconds ? round(instant.value / dt) : instant.value;
}

bool p2_option_megabytes(const p2_option *option, const char *value, void *field, p2_error *error) {
    if (*value && isalpha((unsigned char)value[strlen(value) - 1])) {
        return p2_option_size(option, value, field, error);
    }
    double megabytes = 0;
    bool valid = p2_option_positive(option, value, &megabytes, error);
    *(uint64_t *)field = valid ? (uint64_t)ceil(1e6 * megabytes) : 0;
    return valid;
}

bool p2_option_sides(const p2_option *option, const char *value, void *field, p2_error *error) {
    (void)option;
    double sides[2] = {0};
    size_t count = scan_numbers(value, 'x', sides, 2);
    bool ok = count > 0;
    for (size_t i = 0; i < count; i++) {
        ok &= sides[i] >= 1 && sides[i] <= P2_LARGEST_PICTURE_SIDE && sides[i] == floor(sides[i]);
    }
    if (!ok) {
        return p2_fail(error, "expected WIDTHxHEIGHT or WIDTH, each from 1 to %d pixels",
                       P2_LARGEST_PICTURE_SIDE);
    }
    p2_render_options *options = field;
    options->width = (int)sides[0];
    options->height = (int)sides[1];
    return true;
}

bool p2_option_region(const p2_option *option, const char *value, void *field, p2_error *error) {
    (void)option;
    double ends[4];
    if (scan_numbers(value, ',', ends, 4) != 4 || ends[0] == ends[2] || ends[1] == ends[3]) {
        return p2_fail(error, "expected two opposite corners, such as -10,0,10,8");
    }
    p2_log_view *view = field;
    view->has_region = true;
    view->region = (p2_bounds){{(float)ends[0], (float)ends[1]}, {(float)ends[2], (float)ends[3]}};
    return true;
}

bool p2_option_color(const p2_option *option, const char *value, void *field, p2_error *error) {
    (void)option;
    uint32_t *color = field;
    if (!p2_parse_color(value, color)) {
        return p2_fail(error, "expected '#rgb', '#rrggbb', '#rrggbbaa' or a basic CSS name");
    }
    *color = p2_given_color(*color);
    return true;
}

bool p2_option_interval(const p2_option *option, const char *value, void *field, p2_error *error) {
    double ends[2];
    if (scan_numbers(value, ',', ends, 2) != 2 || ends[0] < 0 || ends[0] >= ends[1] ||
        ends[1] > option->high) {
        return p2_fail(error, "expected two rising numbers from 0 to %g, with a comma between",
                       option->high);
    }
    *(p2_interval *)field = (p2_interval){ends[0], ends[1]};
    return true;
}
