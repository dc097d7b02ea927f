/* The inside of a p2_scene, for the files of this folder. */
#ifndef P2_SCENE_DOCUMENT_H
#define P2_SCENE_DOCUMENT_H

#include "base/name_table.h"
#include "base/number_table.h"
#include "scene/hash_map.h"
#include "scene/scene.h"
#include "scene/value.h"
#include "scene/word_matching.h"

#include <math.h>
#include <string.h>

typedef struct p2_document {
    const char *name; /* as stored in a log */
    const char *path; /* as opened */
    p2_text text;
    p2_value root;
    int depth;            /* of the shortest chain of includes that leads to it */
    p2_place included_at; /* the first time */
} p2_document;

enum {
    P2_MOST_SCANNED_BINDINGS = 16 /* the names of longer lists are in `binding_indices` */
};

/* What any part of any file does, whether or not a run comes to it. */
typedef struct p2_scene_traits {
    bool spawns, spawns_inclusions, changes_bodies, adds_fixtures, stops, draws,
        has_contact_triggers;
    uint8_t reads; /* P2_READS_ bits */
    bool has_aliases;
    bool lost_names;      /* an error hides a name, so unknown names are not reported */
    size_t reshape_count; /* set_fixture actions that may change a shape's kind */
} p2_scene_traits;

typedef struct p2_saved_node {
    p2_value mapping;
    const p2_section *section;
} p2_saved_node;

/* An entry of `data`, or the table of inputs. */
typedef struct p2_data_table {
    const p2_value *owner; /* the `data` that has it */
    const p2_term *name;
    const p2_value *value;
    size_t document; /* 0 if its columns are written in the scene */
    p2_number_table numbers;
} p2_data_table;

/* What `hill.x` or `hill` stands for. */
typedef struct p2_data_column {
    const p2_data_table *table;
    const p2_number_column *numbers; /* NULL for the whole of a table of several columns */
    const p2_value *cells; /* if any of them is an expression, for which `numbers` has NaN */
    size_t unsorted_row;   /* the first that is not above the one before, or 0 */
} p2_data_column;

struct p2_scene {
    p2_arena arena;
    P2_ARRAY(p2_document) documents;
    p2_name_table document_names;
    double limit_scale;
    uint64_t hash, own_hash;
    size_t actions_document; /* 0 if there is none */
    p2_scene_traits traits;
    /* Every scene, prefab and event, so that a checkpoint can refer to one by its index. */
    P2_ARRAY(p2_saved_node) saved_nodes;
    p2_hash_map saved_node_indices; /* by p2_address_key of the items */
    p2_hash_map binding_indices; /* of long lists of bindings, by their address and a name's hash */
    /* Sets of p2_outline_hash: the names of fixtures, and names with holes read for a value. */
    p2_hash_map fixture_outlines, read_outlines;

    P2_ARRAY(const char *) label_names;
    p2_name_table label_indices;

    P2_ARRAY(p2_data_table) tables;
    P2_ARRAY(p2_data_column) columns;
    p2_hash_map column_indices;  /* by the address of the `data` and the hash of the whole name */
    p2_data_table given_inputs;  /* by an option; its document is 0 if none were */
    const p2_data_table *inputs; /* those, or the table of that name under `data`, or NULL */
    p2_table_files table_files;
};

/* Must come before p2_binding_index, for each copy of the items. False without memory. */
bool p2_scene_index_bindings(p2_scene *scene, const p2_value *bindings);
/* SIZE_MAX if there is no such name. `bindings` may be NULL. */
size_t p2_binding_index(const p2_scene *scene, const p2_value *bindings, uint64_t name_hash);

/* Offers the first `count` names. */
void p2_offer_bindings(p2_suggestion *suggestion, const p2_value *bindings, size_t count);

/* Appends the first few names, for a message; or "none". */
void p2_list_bindings(p2_text *text, const p2_value *bindings);

/* The scene that an include gives under `file` or `scene`, or NULL. */
const p2_value *p2_included_scene(const p2_scene *scene, const p2_value *include);

/* A key for a p2_hash_map. */
uint64_t p2_address_key(const void *address);
p2_source p2_scene_source(const p2_scene *scene, size_t file);

/* Notes a file that the one at `place` includes, to be read later. False without memory. */
bool p2_scene_add_include(p2_scene *scene, const char *path, p2_place place, uint32_t *index);

void p2_scene_report_list(const p2_scene *scene, p2_diagnostics *diagnostics, p2_severity severity,
                          p2_place place, const char *format, va_list arguments)
    __attribute__((format(printf, 5, 0)));

#endif
