#include "scene/expand_objects.h"

#include "base/hash.h"
#include "base/number_text.h"
#include "scene/evaluation/shapes.h"
#include "scene/expand_values.h"

enum {
    INDENT = 4 /* of the keys of a list's entries */
};

/* A scene's numbers are read as doubles, so a very few floats need more digits to come back. */
static void write_real(p2_scene_writer *writer, double value) {
    char text[P2_NUMBER_CAPACITY];
    double read = value;
    p2_format_float(text, (float)value);
    p2_scan_double(text, &read);
    if (writer->keeps_doubles ? read != value : (float)read != value) {
        p2_format_double(text, value);
    }
    p2_write_numeral(writer, text);
}

static void write_point(p2_scene_writer *writer, p2_point point) {
    p2_text_add_char(&writer->text, '[');
    write_real(writer, point.x);
    p2_text_add(&writer->text, ", ");
    write_real(writer, point.y);
    p2_text_add_char(&writer->text, ']');
}

static void write_vertices(p2_scene_writer *writer, const char *key, const p2_shape *shape) {
    p2_write_key(writer, key);
    p2_write_open(writer, '[');
    for (size_t i = 0; i < shape->vertex_count; i++) {
        p2_write_next(writer);
        write_point(writer, p2_shape_vertex(shape, i));
    }
    p2_write_close(writer, ']');
}

static void write_points(p2_scene_writer *writer, const char *key, const p2_vec2 *points,
                         size_t count) {
    write_vertices(writer, key, &(p2_shape){.vertices = (p2_vec2 *)points, .vertex_count = count});
}

static void open_under(p2_scene_writer *writer, const char *key, char bracket) {
    p2_write_key(writer, key);
    p2_write_open(writer, bracket);
}

/* ---- Stored fields ---- */

void p2_expand_stored(p2_scene_writer *writer, const p2_field *field, const void *value) {
    if (field->type == P2_TYPE_FLOAT) {
        write_real(writer, *(const float *)value);
    } else if (field->type == P2_TYPE_VECTOR) {
        write_point(writer, p2_widen_point(*(const p2_vec2 *)value));
    } else if (field->type == P2_TYPE_DOUBLE || field->type == P2_TYPE_SECONDS) {
        p2_text_add_double(&writer->text, *(const double *)value);
    } else if (field->type == P2_TYPE_INTEGER) {
        p2_text_add_integer(&writer->text, *(const int32_t *)value);
    } else if (p2_field_size(field) == sizeof(bool)) {
        p2_text_add(&writer->text, *(const bool *)value ? "true" : "false");
    } else if (field->type == P2_TYPE_BOOLEAN && *(const uint32_t *)value == 1) {
        p2_text_add(&writer->text, "true");
    } else {
        p2_expand_word(writer, field,
                       p2_field_size(field) == sizeof(uint64_t) ? *(const uint64_t *)value
                                                                : *(const uint32_t *)value);
    }
}

/* A struct of the kind `record`, and one with its defaults or NULL. */
typedef struct record_data {
    p2_record_kind record;
    const void *values, *defaults;
    int subtype;
} record_data;

static bool has_remainder(const p2_field *field, const char *record) {
    static const char zeros[sizeof(p2_vec2)];
    return field->remainder_offset > 0 &&
           memcmp(record + field->remainder_offset, zeros, p2_field_size(field)) != 0;
}

static void write_field(p2_scene_writer *writer, const p2_field *field, const char *record) {
    const void *value = record + field->offset;
    const int32_t *remainder = (const void *)(record + field->remainder_offset);
    p2_write_key(writer, field->name);
    if (!has_remainder(field, record)) {
        p2_expand_stored(writer, field, value);
    } else if (field->type == P2_TYPE_FLOAT) {
        write_real(writer, p2_unround(*(const float *)value, *remainder));
    } else {
        write_point(writer, p2_unround_point(*(const p2_vec2 *)value, remainder));
    }
}

static void write_fields(p2_scene_writer *writer, const p2_section *section, record_data data) {
    p2_field_cursor cursor = {0};
    for (const p2_field *field = NULL; (field = p2_next_field(section, &cursor)) != NULL;) {
        if (field->record == data.record && p2_field_applies(field, data.subtype) &&
            (!data.defaults || (field->traits & (P2_NO_DEFAULT | P2_REQUIRED)) ||
             has_remainder(field, data.values) ||
             memcmp((const char *)data.values + field->offset,
                    (const char *)data.defaults + field->offset, p2_field_size(field)) != 0)) {
            write_field(writer, field, data.values);
        }
    }
}

/* Leaves the mapping open. */
static void write_nested(p2_scene_writer *writer, const p2_section *section, p2_key key,
                         record_data data) {
    const p2_field *field = p2_field_with_key(section, key);
    open_under(writer, field->name, '{');
    write_fields(writer, field->section, data);
}

static void write_color(p2_scene_writer *writer, const char *key, p2_scene_color color) {
    if (color.given) {
        p2_write_key(writer, key);
        p2_expand_word(writer, &(p2_field){.type = P2_TYPE_COLOR}, color.rgba);
    }
}

static void write_metadata(p2_scene_writer *writer, const p2_metadata *metadata) {
    if (metadata->named) {
        p2_write_name(writer, "name", metadata->name);
    }
    write_color(writer, "color", metadata->color);
    if (metadata->user_data) {
        p2_write_key(writer, "user_data");
        p2_write_json(writer, metadata->user_data);
    }
}

/* ---- Bodies ---- */

static void write_center(p2_scene_writer *writer, p2_point center) {
    if (p2_float_pair_bits((float)center.x, (float)center.y) != 0) {
        p2_write_key(writer, "center");
        write_point(writer, center);
    }
}

/* By its size and centre if those read back to the same corners. */
static void write_box(p2_scene_writer *writer, const p2_shape *box) {
    p2_vec2 size = p2_sub(box->vertices[2], box->vertices[0]);
    p2_vec2 center = p2_scale(0.5F, p2_add(box->vertices[0], box->vertices[2]));
    char text[P2_NUMBER_CAPACITY];
    double numbers[] = {size.x, size.y, center.x, center.y};
    for (size_t i = 0; i < P2_COUNT_OF(numbers); i++) {
        p2_format_float(text, (float)numbers[i]);
        p2_scan_double(text, &numbers[i]);
    }
    p2_scene_placement placement = p2_placement_at((p2_point){numbers[2], numbers[3]}, 0);
    p2_point exact[4];
    p2_vec2 rounded[4];
    p2_box_corners(&placement, (p2_point){numbers[0] / 2, numbers[1] / 2}, exact);
    for (size_t i = 0; i < P2_COUNT_OF(rounded); i++) {
        rounded[i] = p2_round_point(exact[i]);
    }
    p2_shape read_back = *box;
    read_back.vertices = rounded;
    read_back.exact_vertices = box->exact_vertices ? exact : NULL;
    if (size.x > 0 && size.y > 0 && p2_shape_same_outline(&read_back, box)) {
        p2_write_vector(writer, "size", size);
        p2_write_vector_unless_zero(writer, "center", center);
    } else {
        write_vertices(writer, "corners", box);
    }
}

static void write_shape(p2_scene_writer *writer, const p2_shape *shape) {
    p2_write_word(writer, "shape", p2_word_for(p2_shape_words, shape->kind));
    if (shape->kind == P2_SHAPE_CIRCLE) {
        write_center(writer, p2_shape_vertex(shape, 0));
    } else if (shape->kind == P2_SHAPE_BOX) {
        write_box(writer, shape);
    } else {
        write_vertices(writer, "vertices", shape);
    }
    write_fields(writer, &p2_fixture_section,
                 (record_data){P2_RECORD_SHAPE, shape, &(p2_shape){0}, (int)shape->kind});
}

static void write_mass_data(p2_scene_writer *writer, const p2_mass_data *data) {
    /* A field is left out where it equals its default, and a NaN equals nothing that is stored. */
    p2_mass_data omitted = {.mass = data->has_mass ? NAN : data->mass,
                            .center = {data->has_center ? NAN : data->center.x, data->center.y},
                            .inertia = data->has_inertia ? NAN : data->inertia};
    if (data->has_mass || data->has_center || data->has_inertia) {
        write_nested(writer, &p2_body_section, P2_KEY_MASS_DATA,
                     (record_data){P2_RECORD_MASS, data, &omitted, P2_NONE});
        p2_write_close(writer, '}');
    }
}

static void write_labels(p2_scene_writer *writer, const p2_scene *scene,
                         const p2_scene_body *body) {
    open_under(writer, "labels", '{');
    for (size_t i = 0; i < body->label_count; i++) {
        p2_write_text_key(writer, p2_scene_label_name(scene, body->labels[i].index));
        p2_text_add_double(&writer->text, body->labels[i].value);
    }
    p2_write_close(writer, '}');
}

static void write_body(p2_scene_writer *writer, const p2_scene *scene, const p2_scene_body *body) {
    const p2_body_def default_body = p2_default_body();
    const p2_material default_material = p2_default_material();
    const p2_drag *drag = &body->def.drag;
    write_metadata(writer, &body->metadata);
    if (body->label_count > 0) {
        write_labels(writer, scene, body);
    }
    write_fields(writer, &p2_body_section,
                 (record_data){P2_RECORD_BODY, &body->def, &default_body, P2_NONE});
    write_mass_data(writer, &body->def.mass_data);
    if (drag->duration != P2_NEVER) {
        write_nested(writer, &p2_body_section, P2_KEY_DRAG,
                     (record_data){P2_RECORD_DRAG, drag, NULL, P2_NONE});
        p2_write_key(writer, "axis");
        write_point(writer, P2_EXACT_POINT(*drag, axis));
        p2_write_flag_unless(writer, "until_touch", drag->duration == P2_UNTIL_TOUCH, false);
        p2_write_close(writer, '}');
    }
    open_under(writer, "fixtures", '[');
    for (const p2_scene_fixture *fixture = body->fixtures;
         fixture < body->fixtures + body->fixture_count; fixture++) {
        p2_write_next(writer);
        p2_write_open(writer, '{');
        write_metadata(writer, &fixture->metadata);
        write_shape(writer, &fixture->shape);
        write_fields(
            writer, &p2_fixture_section,
            (record_data){P2_RECORD_MATERIAL, &fixture->material, &default_material, P2_NONE});
        p2_write_close(writer, '}');
    }
    p2_write_close(writer, ']');
}

/* ---- Joints ---- */

/* Of `hertz` and `stiffness`, and of the two keys for damping, it writes the one in use. */
static void write_spring(p2_scene_writer *writer, const p2_joint_def *def, p2_key key,
                         const p2_spring *spring) {
    if (!spring->enabled) {
        return;
    }
    const p2_field *own = p2_field_with_key(&p2_joint_section, key);
    p2_key unused[] = {spring->stiffness > 0 ? P2_KEY_HERTZ : P2_KEY_STIFFNESS,
                       spring->damping > 0 ? P2_KEY_DAMPING_RATIO : P2_KEY_DAMPING};
    open_under(writer, own->name, '{');
    p2_field_cursor cursor = {0};
    for (const p2_field *field = NULL; (field = p2_next_field(own->section, &cursor)) != NULL;) {
        const float *value = (const void *)((const char *)spring + field->offset);
        if (field->key != unused[0] && field->key != unused[1] && *value < INFINITY &&
            p2_field_applies(field, (int)def->type)) {
            write_field(writer, field, (const char *)spring);
        }
    }
    p2_write_close(writer, '}');
}

static void write_drives(p2_scene_writer *writer, const p2_joint_def *def) {
    if (def->limit.enabled) {
        p2_write_key(writer, "limit");
        write_point(writer, (p2_point){P2_EXACT(def->limit, low), P2_EXACT(def->limit, high)});
    }
    if (def->motor.enabled) {
        write_nested(writer, &p2_joint_section, P2_KEY_MOTOR,
                     (record_data){P2_RECORD_MOTOR, &def->motor, NULL, (int)def->type});
        p2_write_close(writer, '}');
    }
    write_spring(writer, def, P2_KEY_SPRING, &def->spring);
    write_spring(writer, def, P2_KEY_LINEAR_SPRING, &def->linear_spring);
}

static void write_joint(p2_scene_writer *writer, const p2_instance *instance,
                        const p2_scene_joint *joint) {
    const p2_joint_def *def = &joint->def;
    write_metadata(writer, &joint->metadata);
    p2_write_word(writer, "type", p2_word_for(p2_joint_words, def->type));
    if (p2_joint_has(def->type, P2_HAS_JOINTS)) {
        p2_write_name(writer, "joint_a", instance->joints.items[def->joint_a].metadata.name);
        p2_write_name(writer, "joint_b", instance->joints.items[def->joint_b].metadata.name);
    } else {
        if (def->body_a != P2_NONE) {
            p2_write_name(writer, "body_a", instance->bodies.items[def->body_a].metadata.name);
        }
        p2_write_name(writer, "body_b", instance->bodies.items[def->body_b].metadata.name);
    }
    const p2_joint_def defaults = p2_default_joint(def->type);
    write_fields(writer, &p2_joint_section,
                 (record_data){P2_RECORD_JOINT, def, &defaults, (int)def->type});
    write_drives(writer, def);
}

/* ---- Particles ---- */

static void write_continuum(p2_scene_writer *writer, const p2_instance *instance,
                            const p2_group_def *def) {
    if (def->material.type != P2_NO_SUBSTANCE) {
        write_nested(writer, &p2_group_section, P2_KEY_MATERIAL,
                     (record_data){P2_RECORD_SUBSTANCE, &def->material, NULL, def->material.type});
        p2_write_word(writer, "type", p2_word_for(p2_substance_words, def->material.type));
        p2_write_close(writer, '}');
    }
    if (def->fixed.vertex_count > 0) {
        open_under(writer, "fixed", '{');
        write_shape(writer, &def->fixed);
        if (def->fixed_body != P2_NONE) {
            p2_write_name(writer, "body", instance->bodies.items[def->fixed_body].metadata.name);
        }
        p2_write_close(writer, '}');
    }
}

/* Returns the first group after them. */
static const p2_scene_group *write_groups(p2_scene_writer *writer, const p2_instance *instance,
                                          const p2_scene_group *group, int32_t system,
                                          bool emitters) {
    const p2_scene_group *end = instance->groups.items + instance->groups.count;
    open_under(writer, emitters ? "emitters" : "groups", '[');
    for (; group < end && group->system == system && group->is_emitter == emitters; group++) {
        const p2_group_def *def = &group->def.group;
        p2_emitter_def defaults = p2_default_emitter();
        defaults.group.color = def->color; /* written with the metadata */
        p2_write_next(writer);
        p2_write_open(writer, '{');
        write_metadata(writer, &group->metadata);
        if (def->point_count > 0) {
            write_points(writer, "points", def->points, def->point_count);
        } else {
            write_shape(writer, &def->shape);
        }
        write_fields(writer, emitters ? &p2_emitter_section : &p2_group_section,
                     (record_data){P2_RECORD_EMITTER, &group->def, &defaults, P2_NONE});
        write_continuum(writer, instance, def);
        p2_write_close(writer, '}');
    }
    p2_write_close(writer, ']');
    return group;
}

static void write_systems(p2_scene_writer *writer, const p2_instance *instance) {
    const p2_scene_group *group = instance->groups.items;
    for (int32_t i = 0; i < (int32_t)instance->systems.count; i++) {
        const p2_scene_system *system = &instance->systems.items[i];
        p2_system_def defaults = p2_default_system();
        defaults.radius =
            system->def.spacing > 0 ? system->def.radius : 0; /* the spacing implies it */
        p2_write_item(writer, INDENT);
        write_fields(writer, &p2_system_section,
                     (record_data){P2_RECORD_SYSTEM, &system->def, &defaults, P2_NONE});
        if (group) {
            group = write_groups(writer, instance, write_groups(writer, instance, group, i, false),
                                 i, true);
        }
        open_under(writer, "drains", '[');
        for (const p2_drain_def *drain = system->drains;
             drain < system->drains + system->drain_count; drain++) {
            p2_write_next(writer);
            p2_write_open(writer, '{');
            write_shape(writer, &drain->shape);
            write_fields(writer, &p2_drain_section,
                         (record_data){P2_RECORD_DRAIN, drain, NULL, P2_NONE});
            p2_write_close(writer, '}');
        }
        p2_write_close(writer, ']');
    }
}

/* ---- Settings ---- */

static void write_world(p2_scene_writer *writer, const p2_instance *instance) {
    const p2_settings *settings = &instance->settings;
    p2_settings defaults = p2_default_settings(settings->solver);
    defaults.restitution_threshold *= settings->units_per_meter;
    defaults.max_speed *= settings->units_per_meter;
    write_nested(writer, &p2_scene_section, P2_KEY_WORLD,
                 (record_data){P2_RECORD_SETTINGS, settings, &defaults, P2_NONE});
    p2_write_word(
        writer, "solver",
        p2_word_for(p2_field_with_key(&p2_world_section, P2_KEY_SOLVER)->words, settings->solver));
    write_fields(writer, &p2_world_section,
                 (record_data){P2_RECORD_SOLVER, settings, &defaults, P2_NONE});
    p2_write_key(writer, "frames");
    p2_text_add_integer(&writer->text, instance->frames);
    p2_write_key(writer, "seed");
    p2_expand_stored(writer, p2_field_with_key(&p2_world_section, P2_KEY_SEED), &instance->seed);
    p2_write_close(writer, '}');
}

static void write_log(p2_scene_writer *writer, const p2_scene_log *log) {
    const p2_scene_log defaults = {.every = 1, .tables = P2_USUAL_TABLES};
    write_nested(writer, &p2_scene_section, P2_KEY_LOG,
                 (record_data){P2_RECORD_LOG, log, &defaults, P2_NONE});
    if (log->bodies.count > 0) {
        open_under(writer, "bodies", '[');
        for (size_t i = 0; i < log->bodies.count && *log->bodies.items[i]; i++) {
            p2_write_next(writer);
            p2_text_add_json(&writer->text, log->bodies.items[i]);
        }
        p2_write_close(writer, ']');
    }
    p2_write_close(writer, '}');
}

static void write_view(p2_scene_writer *writer, const p2_scene_view *view) {
    write_nested(writer, &p2_scene_section, P2_KEY_VIEW,
                 (record_data){P2_RECORD_VIEW, view, &(p2_scene_view){0}, P2_NONE});
    if (view->has_region) {
        write_points(writer, "region", (const p2_vec2[]){view->region.low, view->region.high}, 2);
    }
    if (view->follow) {
        p2_write_name(writer, "follow", view->follow);
    }
    write_color(writer, "background", view->background);
    p2_write_close(writer, '}');
}

void p2_expand_objects(p2_scene_writer *writer, const p2_instance *instance) {
    const p2_value *root = &instance->scene->documents.items[0].root;
    writer->keeps_doubles = instance->settings.solver == P2_SOLVER_PRECISE;
    write_world(writer, instance);
    if (p2_value_get(root, P2_KEY_LOG) || instance->log.every != 1) {
        write_log(writer, &instance->log);
    }
    if (p2_value_get(root, P2_KEY_VIEW)) {
        write_view(writer, &instance->view);
    }
    for (size_t i = 0; i < instance->bodies.count; i++) {
        if (i == 0) {
            p2_write_line(writer, "bodies:");
        }
        p2_write_item(writer, INDENT);
        write_body(writer, instance->scene, &instance->bodies.items[i]);
    }
    for (size_t i = 0; i < instance->joints.count; i++) {
        if (i == 0) {
            p2_write_line(writer, "joints:");
        }
        p2_write_item(writer, INDENT);
        write_joint(writer, instance, &instance->joints.items[i]);
    }
    if (instance->systems.count > 0) {
        p2_write_line(writer, "particles:");
        write_systems(writer, instance);
    }
}
