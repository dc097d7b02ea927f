/* In an event, a field, a probe or an expectation, a name of the `let` gets its value each time
 * that the entry runs, unless a key that is evaluated beforehand needs it. */
#include "scene/check/checker.h"

/* Sets a mark on the names that a value reads, and on those that they read in turn. */
static void mark_needs(const p2_value *value, p2_value *lets, size_t count, uint16_t mark) {
    for (size_t i = 0; i < count; i += 2) {
        if (!(lets[i].marks & mark) && p2_value_mentions(value, lets[i].expression->root->hash)) {
            lets[i].marks |= mark;
            mark_needs(&lets[i + 1], lets, count, mark);
        }
    }
}

/* Whether a key is evaluated when the scene is read, though its entry is evaluated as it runs. */
static bool is_early(p2_key key) {
    return key == P2_KEY_IF || key == P2_KEY_NAME || key == P2_KEY_AT || key == P2_KEY_FROM ||
           key == P2_KEY_UNTIL || key == P2_KEY_EVERY || key == P2_KEY_EACH ||
           key == P2_KEY_TOUCH || key == P2_KEY_SEPARATE || key == P2_KEY_ONCE ||
           key == P2_KEY_BETWEEN || key == P2_KEY_WITHIN || key == P2_KEY_INITIAL ||
           key == P2_KEY_DRAW_KEY;
}

void p2_mark_late_lets(p2_checker *checker, const p2_value *mapping, p2_value *let) {
    if (p2_binding_count(let) > P2_MAX_LATE_LETS) {
        *let = p2_check_fail(checker, let->key_place,
                             "this 'let' has more names than the limit of %d", P2_MAX_LATE_LETS);
        return;
    }
    p2_value *lets = p2_arena_copy(&checker->scene->arena, let->items, let->count, sizeof *lets);
    let->items = lets;
    if (!lets || !p2_scene_index_bindings(checker->scene, let)) {
        *let = p2_check_fail_memory(checker);
        return;
    }
    for (size_t i = 0; i < mapping->count; i++) {
        p2_key key = mapping->items[i].key;
        if (is_early(key) || key == P2_KEY_WHEN) {
            mark_needs(&mapping->items[i], lets, let->count,
                       key == P2_KEY_WHEN ? P2_FEEDS_WHEN : P2_IS_EARLY);
        }
    }
    for (size_t i = 0; i < let->count; i += 2) {
        lets[i].marks |= lets[i].marks & P2_IS_EARLY ? 0 : P2_IS_LATE;
    }
}
