/* Shorthands for the rows of the key tables, and the tables that the keys_*.c files share. */
#ifndef P2_SCENE_KEY_ROWS_H
#define P2_SCENE_KEY_ROWS_H

#include "scene/keys.h"
#include "scene/objects.h"

/* A row starts with one of these: a key that code asks for, or one that is only stored. */
#define KEY(id, text, kind) .key = P2_KEY_##id, .name = (text), .type = P2_TYPE_##kind
#define ROW(text, kind) .name = (text), .type = P2_TYPE_##kind

#define STORED(where, type, member) .record = P2_RECORD_##where, .offset = offsetof(type, member)

/* The same in a record, where it has a remainder. */
#define EXACT(where, type, member)                                                                 \
    STORED(where, type, member), .remainder_offset = offsetof(type, remainder.member)

/* The row for a FIELD of a record's list (base/record.h), which lies at `path` in `owner`. What the
 * list says of a field overrides what follows from its C type. */
#pragma GCC diagnostic ignored "-Woverride-init"
/* clang-format off */
#define TYPE_OF(c_type)                                                                            \
    _Generic((c_type){0}, float: P2_TYPE_FLOAT, double: P2_TYPE_DOUBLE, bool: P2_TYPE_BOOLEAN,     \
             int32_t: P2_TYPE_INTEGER, int64_t: P2_TYPE_TIME, uint64_t: P2_TYPE_BITS,              \
             p2_vec2: P2_TYPE_VECTOR, default: P2_TYPE_CHOICE)
#define LISTED(where, owner, path, c_type, member, value, ...)                                     \
    {.name = #member, .type = TYPE_OF(c_type), STORED(where, owner, path member),                  \
     .remainder_offset = P2_FLOATS_IN(c_type) > 0 ? offsetof(owner, path remainder.member) : 0,    \
     .initial = &(const c_type){value}, __VA_ARGS__},
/* clang-format on */
#define NO_KEY(...)
#define KEYS_OF(LIST, FIELD) LIST(FIELD, NO_KEY, NO_KEY)

extern const p2_field p2_entry_fields[], p2_name_fields[], p2_body_fields[],
    p2_fixture_list_fields[], p2_shape_fields[], p2_box_angle_fields[], p2_material_fields[],
    p2_joint_identity_fields[], p2_joint_fields[], p2_object_fields[];

extern const p2_word p2_mask_words[];

#endif
