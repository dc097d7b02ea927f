/* What to say about a key that a mapping does not have. */
#include "scene/check/checker.h"
#include "scene/word_matching.h"

/* Other engines' words for our keys. */
static const p2_field *translate(const p2_section *section, const char *word) {
    static const char *const pairs[][2] = {{"type", "shape"},
                                           {"shapes", "fixtures"},
                                           {"shape", "fixtures"},
                                           {"points", "vertices"},
                                           {"width", "size"},
                                           {"height", "size"},
                                           {"position", "center"},
                                           {"offset", "center"},
                                           {"x", "position"},
                                           {"y", "position"},
                                           {"rotation", "angle"},
                                           {"mass", "mass_data"},
                                           {"omega", "angular_velocity"},
                                           {"elasticity", "restitution"},
                                           {"bounce", "restitution"},
                                           {"is_sensor", "sensor"},
                                           {"is_bullet", "bullet"},
                                           {"category_bits", "category"},
                                           {"mask_bits", "mask"},
                                           {"group_index", "group"},
                                           {"frequency", "hertz"},
                                           {"frequency_hz", "hertz"},
                                           {"damping", "damping_ratio"},
                                           {"damping", "linear_damping"},
                                           {"speed", "linear_velocity"},
                                           {"rest_length", "length"},
                                           {"rest_length", "target"},
                                           {"angle_of_repose", "friction_angle"},
                                           {"time_step", "dt"},
                                           {"steps", "frames"},
                                           {"iterations", "velocity_iterations"},
                                           {"lower_angle", "limit"},
                                           {"upper_angle", "limit"},
                                           {"enable_limit", "limit"},
                                           {"motor_speed", "motor"},
                                           {"enable_motor", "motor"},
                                           {"max_motor_torque", "motor"},
                                           {"actions", "do"},
                                           {"frame", "at"},
                                           {"time", "at"},
                                           {"create", "spawn"},
                                           {"create_body", "spawn"},
                                           {"destroy_body", "destroy"},
                                           {"remove", "destroy"},
                                           {"parameters", "params"},
                                           {"body", "body_b"},
                                           {"body", "bodies"}};
    for (size_t i = 0; i < P2_COUNT_OF(pairs); i++) {
        const p2_field *field =
            p2_same_word(pairs[i][0], word) ? p2_find_field(section, pairs[i][1]) : NULL;
        if (field) {
            return field;
        }
    }
    return NULL;
}

/* The key of this section under which the word would be known. */
static const p2_field *find_home(const p2_section *section, const char *word) {
    p2_field_cursor cursor = {0};
    for (const p2_field *field = NULL; (field = p2_next_field(section, &cursor)) != NULL;) {
        if (field->section && field->key != P2_KEY_SCENE && field->type != P2_TYPE_NAMED &&
            field->key != P2_KEY_CHECK && p2_find_field(field->section, word)) {
            return field;
        }
    }
    return NULL;
}

static bool explain_yaml_trap(p2_checker *checker, const p2_section *section,
                              const p2_node_pair *pair, const p2_field **meant) {
    const char *word = pair->key->text;
    const char *colon = strchr(word, ':');
    const char *advice = NULL;
    if (colon) {
        p2_text start = {0};
        p2_text_add_span(&start, word, (size_t)(colon - word));
        *meant = p2_find_field(section, p2_text_string(&start));
        p2_text_free(&start);
        advice = "put a space after the colon";
    } else if (strstr(word, "\xC2\xA0")) {
        advice = "it has a no-break space, which YAML does not take for a space";
    } else if (pair->key->flow && p2_node_is_empty(pair->value) && !pair->key->quoted) {
        advice = p2_is_digit(word[0]) ? "write a decimal point, not a decimal comma"
                                      : "inside {...}, put a value that has a comma in quotes";
    }
    if (advice) {
        p2_check_fail(checker, pair->key->place, "unknown key '%s' in %s; %s", word, section->noun,
                      advice);
    }
    return advice != NULL;
}

/* Box2D's `filter` is three keys here, and its `isSensor` on a body is a fixture's key. */
static bool explain_box2d_key(p2_checker *checker, const p2_section *section,
                              const p2_node_pair *pair) {
    const char *word = pair->key->text;
    bool is_filter = p2_same_word(word, "filter");
    const char *key = is_filter ? "category" : p2_same_word(word, "is_sensor") ? "sensor" : NULL;
    const p2_field *home = key ? find_home(section, key) : NULL;
    bool is_here = key && p2_find_field(section, key);
    if (is_here ? !is_filter : !home) {
        return false;
    }
    p2_check_fail(checker, pair->key->place, "unknown key '%s' in %s; write %s %s%s%s", word,
                  section->noun, is_filter ? "'category', 'mask' and 'group'" : "'sensor'",
                  is_here ? "in its place" : "under '", is_here ? "" : home->name,
                  is_here ? "" : "'");
    return true;
}

/* Guesses for which another key's name is not answer enough. Each row holds in the sections that
 * have its `witness` key. */
static bool explain_guess(p2_checker *checker, const p2_section *section, const p2_node_pair *pair,
                          const p2_field **meant) {
    static const struct {
        const char *word, *witness, *advice;
    } guesses[] = {
        {"mass", "sensor", "give its 'density', or the body's 'mass_data: {mass: ...}'"},
        {"collide", "sensor",
         "'sensor: true' makes it push nothing, and 'mask' says what it collides with"},
        {"static", "fixed_rotation", "write 'type: static'"},
        {"kinematic", "fixed_rotation", "write 'type: kinematic'"},
        {"dynamic", "fixed_rotation", "write 'type: dynamic'"},
        {"friction", "motor",
         "give it a 'motor' with speed 0, whose 'max_torque' or 'max_force' is the friction"},
        {"rpm", "speed", "give 'speed' in rad/s, which is rpm*pi/30"},
        {"duration", "until", "give 'until', the time at which it ends, as in 2s"},
        {"count", "rate", "give 'rate', in particles a second, and 'until', as in 2s"},
        {"set", "set_body",
         "there are 'set_world', 'set_body', 'set_fixture' and 'set_joint', and a counter is a "
         "probe that reads itself, as in {name: n, value: n + 1}"}};
    for (size_t i = 0; i < P2_COUNT_OF(guesses); i++) {
        const p2_field *witness = p2_same_word(guesses[i].word, pair->key->text)
                                      ? p2_find_field(section, guesses[i].witness)
                                      : NULL;
        if (witness) {
            *meant = witness->traits & P2_REQUIRED ? witness : NULL;
            p2_check_fail(checker, pair->key->place, "unknown key '%s' in %s; %s", pair->key->text,
                          section->noun, guesses[i].advice);
            return true;
        }
    }
    return false;
}

/* Whether the mapping has one of the keys of which its section needs one. */
static bool has_needed_key(const p2_checker *checker, const p2_section *section, size_t first) {
    for (size_t i = first; i < checker->pairs.count; i++) {
        const p2_field *field = p2_find_field(section, checker->pairs.items[i].key->text);
        if (field && (field->traits & P2_ONE_OF)) {
            return true;
        }
    }
    return false;
}

/* A near spelling, another engine's word, or the right word in the wrong mapping. */
static void suggest_key(p2_checker *checker, const p2_section *section, size_t first,
                        const p2_node_pair *pair, const p2_field **meant) {
    const char *word = pair->key->text;
    p2_suggestion suggestion = {.word = word};
    p2_field_cursor cursor = {0};
    for (const p2_field *field = NULL; (field = p2_next_field(section, &cursor)) != NULL;) {
        if (p2_suggestion_offer(&suggestion, field->name) ||
            (field->alias && p2_suggestion_offer(&suggestion, field->alias))) {
            *meant = field;
        }
    }
    const p2_field *translation = translate(section, word);
    const p2_field *home = find_home(section, word);
    if (translation && (!home || home == translation || !suggestion.best)) {
        *meant = translation;
        suggestion.best = translation->name;
    }
    if (home && (!suggestion.best || suggestion.distance > 1 || home == translation)) {
        *meant = NULL;
        p2_check_fail(checker, pair->key->place, "unknown key '%s' in %s; it belongs under '%s'",
                      word, section->noun, home->name);
        return;
    }
    checker->scene->traits.lost_names |= *meant && (*meant)->type == P2_TYPE_BINDINGS;
    p2_text needed = {0};
    if (!has_needed_key(checker, section, first)) {
        p2_add_needed_keys(&needed, "; it needs ", section);
    }
    p2_check_fail(checker, pair->key->place, "unknown key '%s' in %s%s", word, section->noun,
                  suggestion.best ? p2_suggestion_phrase(&suggestion) : p2_text_string(&needed));
    p2_text_free(&needed);
}

void p2_check_unknown_key(p2_checker *checker, const p2_section *section, size_t first,
                          const p2_node_pair *pair, const p2_field **meant) {
    /* Whatever it held is lost, unless it is a plain value. */
    checker->scene->traits.lost_names |= pair->value->kind != P2_NODE_SCALAR &&
                                         pair->value->count > 0 &&
                                         pair->value->items[0]->kind == P2_NODE_MAPPING;
    if (!explain_yaml_trap(checker, section, pair, meant) &&
        !explain_box2d_key(checker, section, pair) &&
        !explain_guess(checker, section, pair, meant)) {
        suggest_key(checker, section, first, pair, meant);
    }
}
