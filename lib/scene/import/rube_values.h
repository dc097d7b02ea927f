/* The values of a b2dJson file. A missing or null one is zero. A wrong one also reads as zero, and
 * the first is kept as the reader's error, so a caller checks once, at the end. */
#ifndef P2_SCENE_IMPORT_RUBE_VALUES_H
#define P2_SCENE_IMPORT_RUBE_VALUES_H

#include "base/vec2.h"
#include "scene/yaml_tree.h"

enum {
    P2_RUBE_FILTER_BITS = 0xFFFF /* Box2D 2.3's categories and masks have 16 */
};

typedef struct p2_rube_reader {
    const char *file_name;
    p2_arena arena; /* holds the tree, and all else that lasts as long as the import */
    p2_error *error;
    bool failed;
} p2_rube_reader;

typedef struct p2_rube_list {
    const p2_node *const *items;
    size_t count;
} p2_rube_list;

/* Takes comments too. NULL after an error. */
const p2_node *p2_rube_parse(p2_rube_reader *reader, const char *json, size_t length);

/* Neither replaces an earlier error. */
void p2_rube_fail(p2_rube_reader *reader, const p2_node *node, const char *format, ...)
    P2_PRINTF(3);
void p2_rube_fail_memory(p2_rube_reader *reader);

/* In all of these `object` may be NULL. */
const p2_node *p2_rube_member(const p2_node *object, const char *key);
const p2_node *p2_rube_object(p2_rube_reader *reader, const p2_node *object, const char *key);
p2_rube_list p2_rube_array(p2_rube_reader *reader, const p2_node *object, const char *key);
/* An array of objects, which a null ends. */
p2_rube_list p2_rube_objects(p2_rube_reader *reader, const p2_node *object, const char *key);

const char *p2_rube_text(p2_rube_reader *reader, const p2_node *object, const char *key);
bool p2_rube_flag(p2_rube_reader *reader, const p2_node *object, const char *key, bool missing);
int32_t p2_rube_integer(p2_rube_reader *reader, const p2_node *object, const char *key,
                        int32_t missing);
float p2_rube_float(p2_rube_reader *reader, const p2_node *object, const char *key);
/* One that may not be negative. */
float p2_rube_amount(p2_rube_reader *reader, const p2_node *object, const char *key);
float p2_rube_float_item(p2_rube_reader *reader, const p2_node *item, const char *key);
p2_vec2 p2_rube_vector(p2_rube_reader *reader, const p2_node *object, const char *key);
/* The points of the member `vertices`, in the reader's arena. */
p2_vec2 *p2_rube_vertices(p2_rube_reader *reader, const p2_node *object, size_t *count);

#endif
