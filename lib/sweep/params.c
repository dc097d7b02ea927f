#include "sweep/params.h"

#include <string.h>
#include <strings.h>

#include "base/number_text.h"
#include "base/spelling.h"
#include "scene/expression.h"
#include "scene/keys.h"

enum {
    MOST_NAMES_SHOWN = 12
};

static void explain(const p2_scene *scene, const char *name, p2_error *error) {
    p2_spelling spelling = p2_spelling_start(name, strlen(name));
    p2_text names = {0};
    for (size_t i = 0; i < p2_scene_param_count(scene); i++) {
        const char *param = p2_scene_param_name(scene, i);
        p2_spelling_try(&spelling, param);
        if (i <= MOST_NAMES_SHOWN) {
            p2_text_format(&names, "%s%s", i > 0 ? ", " : "", i < MOST_NAMES_SHOWN ? param : "...");
        }
    }
    if (spelling.best) {
        p2_fail(error, "the scene has no param '%.200s'; did you mean '%s'?", name, spelling.best);
    } else {
        p2_fail(error, "the scene has no param '%.200s'; it has %s", name,
                names.data ? names.data : "none");
    }
    p2_text_free(&names);
}

const char *p2_find_param(const p2_scene *scene, const char *name, bool any_case, p2_error *error) {
    const char *similar = NULL;
    size_t similar_count = 0;
    for (size_t i = 0; i < p2_scene_param_count(scene); i++) {
        const char *param = p2_scene_param_name(scene, i);
        if (strcmp(param, name) == 0) {
            return param;
        }
        if (any_case && strcasecmp(param, name) == 0) {
            similar = param;
            similar_count++;
        }
    }
    if (similar_count == 1) {
        return similar;
    }
    explain(scene, name, error);
    return NULL;
}

static bool check_names(const p2_scene *scene, const p2_term *term, p2_error *error) {
    for (; term; term = term->next) {
        bool is_plain_name = term->kind == P2_TERM_NAME && !term->operands;
        if (!(is_plain_name ? p2_find_param(scene, term->text, false, error) != NULL
                            : check_names(scene, term->operands, error))) {
            return false;
        }
    }
    return true;
}

bool p2_check_param_value(const p2_scene *scene, const char *value, p2_error *error) {
    if (p2_parse_double(value, &(double){0}) || p2_find_boolean(value)) {
        return true;
    }
    p2_arena arena = {0};
    p2_expression expression;
    p2_expression_error fault = {0};
    bool valid = p2_expression_compile(&(p2_expression_source){.text = value}, &arena, &expression,
                                       &fault) &&
                 check_names(scene, expression.root, &fault.cause);
    p2_arena_free(&arena);
    return valid || (fault.out_of_memory
                         ? p2_fail_memory(error)
                         : p2_fail(error, "'%.100s' is neither a number nor an expression: %s",
                                   value, fault.cause.message));
}
