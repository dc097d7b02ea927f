#include "sim/frame_rows.h"

#include "sim/budget.h"
#include "sim/exact_cells.h"
#include "sim/readout_rows.h"

#include "scene/inputs.h"

enum {
    DIRTY_DIVISOR = 8 /* past 1/8 of the joints, reading all is quicker than sorting the dirty */
};

static bool keeps(const p2_space *space, p2_table table) {
    return (space->instance->log.tables & P2_TABLE_BIT(table)) != 0;
}

/* Makes that many rows the frame's, and returns them for filling; NULL without memory. */
static void *make_rows(p2_frame_rows *rows, p2_frame *frame, p2_table table, size_t count) {
    p2_row_array *array = &rows->tables[table];
    if (!p2_rows_resize(p2_spec_of(rows->header, table), array, count + 1)) {
        return NULL;
    }
    frame->rows.of[table] = (p2_rows){array->items, count};
    return array->items;
}

static p2_table stored_table(const p2_frame_rows *rows, const p2_space *space, p2_table table) {
    return p2_space_is_precise(space) ? p2_stored_table(rows->header, table) : table;
}

/* Adds a known table's row to the table that the log stores. `id` is for p2_read_exact_cells, or
 * P2_NONE. */
static bool push_row(p2_frame_rows *rows, const p2_space *space, p2_frame *frame, p2_table table,
                     const void *row, int32_t id) {
    p2_table stored = stored_table(rows, space, table);
    const p2_table_spec *spec = p2_spec_of(rows->header, stored);
    size_t count = frame->rows.of[stored].count;
    char *items = make_rows(rows, frame, stored, count + 1);
    double cells[P2_MOST_WIDE_REALS];
    if (items && stored == table) {
        memcpy(items + count * spec->row_size, row, spec->row_size);
    } else if (items) {
        bool is_exact = id != P2_NONE && p2_read_exact_cells(space, table, id, cells);
        p2_widen_row(spec, row, is_exact ? cells : NULL, items + count * spec->row_size);
    }
    return items != NULL;
}

/* Moves the frame's rows of a known table to the one that hides it, if there is one. */
static bool widen_rows(p2_frame_rows *rows, const p2_space *space, p2_frame *frame, p2_table table,
                       int32_t (*id_of)(const void *row, size_t place)) {
    if (stored_table(rows, space, table) == table) {
        return true;
    }
    p2_rows known = frame->rows.of[table];
    frame->rows.of[table].count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < known.count; i++) {
        const void *row = p2_row_at(&p2_table_specs[table], known, i);
        ok = push_row(rows, space, frame, table, row, id_of ? id_of(row, i) : P2_NONE);
    }
    return ok;
}

static int64_t body_serial(const p2_space *space, int32_t body) {
    return body == P2_NONE ? P2_NONE : p2_space_entry(space, P2_OBJECT_BODY, body)->serial;
}

/* False once all joints count as dirty, as they do if memory runs out. */
static bool mark_joint(p2_frame_rows *rows, const p2_space *space, int32_t id) {
    p2_handle joint = {p2_space_entry(space, P2_OBJECT_JOINT, id)->serial, id};
    rows->all_joints_dirty =
        rows->all_joints_dirty ||
        rows->dirty_joints.count >= p2_space_count(space, P2_OBJECT_JOINT) / DIRTY_DIVISOR ||
        !p2_array_push(&rows->dirty_joints, joint);
    return !rows->all_joints_dirty;
}

static void mark_joints_of(p2_frame_rows *rows, const p2_space *space, const int32_t *bodies,
                           size_t count) {
    rows->all_joints_dirty |= count > p2_space_count(space, P2_OBJECT_JOINT);
    for (size_t i = 0; i < count && !rows->all_joints_dirty; i++) {
        int32_t joint = p2_body_first_joint(space->world, bodies[i]);
        while (joint != P2_NONE && mark_joint(rows, space, joint)) {
            joint = p2_joint_next(space->world, joint, bodies[i]);
        }
    }
}

/* ---- The row of each table ---- */

/* Room for the row of any object. */
typedef union any_row {
    p2_log_body body;
    p2_log_properties properties;
    p2_log_fixture fixture;
    p2_log_link link;
    p2_log_group group;
    p2_log_joint joint;
    p2_log_world world;
    p2_log_load load;
    p2_log_budget budget;
    p2_body_readout body_readout;
    p2_joint_readout joint_readout;
    p2_group_readout group_readout;
} any_row;

static p2_log_properties properties_row(const p2_space *space, int32_t id,
                                        const p2_object_info *entry) {
    p2_body_state body = p2_body_get_state(space->world, id);
    return (p2_log_properties){.body = entry->serial,
                               .name = entry->name,
                               .user_data =
                                   p2_registry_user_data(&space->registry, P2_OBJECT_BODY, id),
                               .type = body.type,
                               .mass = body.mass,
                               .inertia = body.inertia,
                               .local_center = body.local_center,
                               .color = entry->color,
                               .active = body.active};
}

static p2_log_fixture fixture_row(const p2_space *space, int32_t id, const p2_object_info *entry) {
    const p2_fixture_def *def = p2_fixture_get_def(space->world, id);
    p2_shape shape = def->shape;
    shape.exact_vertices = NULL; /* a log keeps no copy of them */
    return (p2_log_fixture){.fixture = entry->serial,
                            .body = body_serial(space, p2_fixture_body(space->world, id)),
                            .name = entry->name,
                            .user_data =
                                p2_registry_user_data(&space->registry, P2_OBJECT_FIXTURE, id),
                            .shape = shape,
                            .density = def->material.density,
                            .friction = def->material.friction,
                            .restitution = def->material.restitution,
                            .color = entry->color,
                            .sensor = def->material.sensor};
}

static p2_log_link link_row(const p2_space *space, int32_t id, const p2_object_info *entry) {
    const p2_joint_def *def = p2_joint_get_def(space->world, id);
    return (p2_log_link){.joint = entry->serial,
                         .body_a = body_serial(space, def->body_a),
                         .body_b = body_serial(space, def->body_b),
                         .name = entry->name,
                         .user_data = p2_registry_user_data(&space->registry, P2_OBJECT_JOINT, id),
                         .type = def->type,
                         .local_anchor_a = def->local_anchor_a,
                         .local_anchor_b = def->local_anchor_b,
                         .local_axis = def->local_axis,
                         .ground_a =
                             p2_joint_has(def->type, P2_HAS_TARGET) ? def->target : def->ground_a,
                         .ground_b = def->ground_b};
}

static p2_log_group group_row(const p2_space *space, const p2_object_info *entry) {
    return (p2_log_group){.group = entry->serial,
                          .name = entry->name,
                          .system = entry->system,
                          .radius = space->instance->systems.items[entry->system].def.radius,
                          .flags = entry->flags};
}

static p2_log_joint joint_row(const p2_space *space, int32_t id) {
    p2_joint_state joint = p2_joint_get_state(space->world, id);
    return (p2_log_joint){joint.serial, joint.position, joint.speed, joint.force, joint.torque};
}

static p2_log_world world_row(p2_space *space) {
    const p2_world_totals *totals = p2_space_totals(space);
    return (p2_log_world){.kinetic = totals->kinetic,
                          .potential = totals->potential,
                          .px = totals->px,
                          .py = totals->py,
                          .angular_momentum = totals->angular_momentum,
                          .bodies = totals->bodies,
                          .awake = totals->awake,
                          .contacts = totals->contacts,
                          .particles = (int64_t)p2_particles_count(space->particles)};
}

static void fill_row(p2_space *space, p2_table table, int32_t id, any_row *row) {
    switch (table) {
    case P2_TABLE_BODIES: {
        p2_body_state body = p2_body_get_state(space->world, id);
        row->body = (p2_log_body){body.serial,   body.frame.position, body.angle,
                                  body.velocity, body.omega,          body.awake};
        break;
    }
    case P2_TABLE_BODY_READOUTS: {
        p2_body_state body = p2_body_get_state(space->world, id);
        row->body_readout =
            (p2_body_readout){body.serial, body.center, p2_magnitude(body.velocity)};
        break;
    }
    case P2_TABLE_PROPERTIES:
        row->properties = properties_row(space, id, p2_space_entry(space, P2_OBJECT_BODY, id));
        break;
    case P2_TABLE_FIXTURES:
        row->fixture = fixture_row(space, id, p2_space_entry(space, P2_OBJECT_FIXTURE, id));
        break;
    case P2_TABLE_LINKS:
        row->link = link_row(space, id, p2_space_entry(space, P2_OBJECT_JOINT, id));
        break;
    case P2_TABLE_JOINTS:
        row->joint = joint_row(space, id);
        break;
    case P2_TABLE_JOINT_READOUTS: {
        p2_log_joint joint = joint_row(space, id);
        row->joint_readout = p2_joint_readout_of(&joint);
        break;
    }
    case P2_TABLE_LOADS:
        row->load = p2_load_row(space, id);
        break;
    case P2_TABLE_BUDGET:
        row->budget = p2_budget_row(space);
        break;
    case P2_TABLE_GROUPS:
        row->group = group_row(space, p2_space_entry(space, P2_OBJECT_GROUP, id));
        break;
    case P2_TABLE_GROUP_READOUTS: {
        p2_group_state group = p2_group_get_state(space->particles, id);
        row->group_readout = (p2_group_readout){p2_space_entry(space, P2_OBJECT_GROUP, id)->serial,
                                                group.count,
                                                group.x,
                                                group.y,
                                                group.vx,
                                                group.vy,
                                                group.bounds};
        break;
    }
    default:
        assert(table == P2_TABLE_WORLD);
        row->world = world_row(space);
    }
}

double p2_space_read(p2_space *space, p2_quantity quantity, int32_t id) {
    double cells[P2_MOST_WIDE_REALS];
    if (p2_space_is_precise(space) && p2_column_is_real(quantity.column) &&
        p2_read_exact_cells(space, quantity.table, id, cells)) {
        return cells[p2_place_among_reals(&p2_table_specs[quantity.table], quantity.column)];
    }
    any_row row;
    fill_row(space, quantity.table, id, &row);
    return p2_cell_number(quantity.column, &row);
}

static bool gather_row(p2_frame_rows *rows, p2_space *space, p2_table table, int32_t id,
                       p2_frame *frame) {
    any_row row;
    fill_row(space, table, id, &row);
    return push_row(rows, space, frame, table, &row, id);
}

/* ---- Definitions and removals ---- */

static const p2_table definitions[] = {[P2_OBJECT_BODY] = P2_TABLE_PROPERTIES,
                                       [P2_OBJECT_FIXTURE] = P2_TABLE_FIXTURES,
                                       [P2_OBJECT_JOINT] = P2_TABLE_LINKS,
                                       [P2_OBJECT_GROUP] = P2_TABLE_GROUPS};

static bool gather_labels(p2_frame_rows *rows, const p2_space *space, int32_t body,
                          p2_frame *frame) {
    const double *values = p2_body_labels_of(&space->labels, body);
    if (!values) {
        return true;
    }
    p2_rows *table = &frame->rows.of[p2_table_count(rows->header) - 1];
    size_t width = space->labels.width;
    size_t start = table->count * (1 + width);
    if (!p2_array_resize(&rows->labels, start + 1 + width)) {
        return false;
    }
    rows->labels.items[start] = (uint64_t)body_serial(space, body);
    memcpy(&rows->labels.items[start + 1], values, width * sizeof *values);
    *table = (p2_rows){rows->labels.items, table->count + 1};
    return true;
}

static bool gather_definitions(p2_frame_rows *rows, p2_space *space, bool everything,
                               p2_frame *frame) {
    for (p2_object_kind kind = 0; kind < P2_OBJECT_KIND_COUNT; kind++) {
        p2_object_list *list = &space->registry.lists[kind];
        size_t count = everything ? list->entries.count : list->changed.count;
        for (size_t i = 0; i < count; i++) {
            int32_t id = everything ? (int32_t)i : list->changed.items[i];
            if (p2_space_entry(space, kind, id)->serial == P2_NONE) {
                continue;
            }
            if (kind == P2_OBJECT_JOINT) {
                mark_joint(rows, space, id);
            }
            if (!gather_row(rows, space, definitions[kind], id, frame) ||
                (kind == P2_OBJECT_BODY && !gather_labels(rows, space, id, frame))) {
                return false;
            }
        }
        p2_object_list_clear_changes(list);
    }
    return true;
}

static bool gather_removals(p2_frame_rows *rows, const p2_registry *registry, p2_frame *frame) {
    p2_log_removal *removals =
        make_rows(rows, frame, P2_TABLE_REMOVALS, registry->tombstones.count);
    for (size_t i = 0; removals && i < registry->tombstones.count; i++) {
        const p2_tombstone *gone = &registry->tombstones.items[i];
        removals[i] = (p2_log_removal){gone->serial, definitions[gone->kind]};
    }
    return removals != NULL;
}

/* ---- Bodies and contacts ---- */

static bool gather_bodies(p2_frame_rows *rows, p2_space *space, bool everything, p2_frame *frame) {
    p2_motion_list moved;
    if (!p2_world_take_motions(space->world, &moved)) {
        return false;
    }
    mark_joints_of(rows, space, moved.bodies, moved.count);
    bool is_wide = stored_table(rows, space, P2_TABLE_BODIES) != P2_TABLE_BODIES;
    frame->rows.of[P2_TABLE_BODIES] =
        (p2_rows){moved.items, everything || is_wide ? 0 : moved.count};
    for (size_t i = 0; is_wide && !everything && i < moved.count; i++) {
        if (!push_row(rows, space, frame, P2_TABLE_BODIES, &moved.items[i], moved.bodies[i])) {
            return false;
        }
    }
    const p2_object_list *bodies = &space->registry.lists[P2_OBJECT_BODY];
    for (size_t i = 0; everything && i < bodies->order.count; i++) {
        p2_handle body = bodies->order.items[i];
        if (p2_object_list_holds(bodies, body) &&
            !gather_row(rows, space, P2_TABLE_BODIES, body.id, frame)) {
            return false;
        }
    }
    return true;
}

static bool gather_inputs(p2_frame_rows *rows, const p2_space *space, p2_frame *frame) {
    size_t count = space->instance->inputs.count;
    if (count == 0) {
        return true;
    }
    if (!p2_array_resize(&rows->inputs, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        rows->inputs.items[i] = p2_input_at(space->instance, i, space->frame);
    }
    frame->rows.of[p2_table_count(rows->header) - 1 - (space->labels.width > 0)] =
        (p2_rows){rows->inputs.items, 1};
    return true;
}

bool p2_gather_changes(p2_frame_rows *rows, p2_space *space, bool everything, p2_frame *frame) {
    bool needs_bodies = keeps(space, P2_TABLE_BODIES) || keeps(space, P2_TABLE_JOINTS);
    return gather_definitions(rows, space, everything, frame) &&
           gather_removals(rows, &space->registry, frame) && gather_inputs(rows, space, frame) &&
           (!needs_bodies || gather_bodies(rows, space, everything, frame));
}

static int32_t own_place(const void *row, size_t place) {
    (void)row;
    return (int32_t)place;
}

bool p2_gather_events(p2_frame_rows *rows, const p2_space *space, const p2_contact_event *events,
                      size_t count, p2_frame *frame) {
    static const p2_log_event kinds[] = {[P2_CONTACT_BEGIN] = P2_LOG_BEGIN,
                                         [P2_CONTACT_END] = P2_LOG_END,
                                         [P2_CONTACT_ENTER] = P2_LOG_ENTER,
                                         [P2_CONTACT_LEAVE] = P2_LOG_LEAVE};
    p2_log_contact *contacts = make_rows(rows, frame, P2_TABLE_CONTACTS, count);
    for (size_t i = 0; contacts && i < count; i++) {
        const p2_contact_event *event = &events[i];
        contacts[i] = (p2_log_contact){event->body_a,    event->body_b,      event->fixture_a,
                                       event->fixture_b, kinds[event->kind], event->point,
                                       event->normal,    event->speed,       event->impulse};
    }
    frame->rows.of[P2_TABLE_BREAKS] = (p2_rows){space->breaks.items, space->breaks.count};
    return contacts && widen_rows(rows, space, frame, P2_TABLE_CONTACTS, own_place) &&
           widen_rows(rows, space, frame, P2_TABLE_BREAKS, NULL);
}

/* ---- Samples ---- */

static bool gather_joints(p2_frame_rows *rows, const p2_space *space, p2_frame *frame) {
    const p2_object_list *list = &space->registry.lists[P2_OBJECT_JOINT];
    const p2_handle_array *joints = &list->order;
    if (!rows->all_joints_dirty) {
        p2_handles_sort(&rows->dirty_joints);
        joints = &rows->dirty_joints;
    }
    p2_log_joint *items = make_rows(rows, frame, P2_TABLE_JOINTS, joints->count);
    bool is_wide = stored_table(rows, space, P2_TABLE_JOINTS) != P2_TABLE_JOINTS;
    bool ok = items != NULL;
    size_t count = 0;
    for (size_t i = 0; ok && i < joints->count; i++) {
        p2_handle handle = joints->items[i];
        if (p2_object_list_holds(list, handle) &&
            (i == 0 || handle.serial != joints->items[i - 1].serial)) {
            items[count] = joint_row(space, handle.id);
            ok =
                !is_wide || push_row(rows, space, frame, P2_TABLE_JOINTS, &items[count], handle.id);
            count += !is_wide;
        }
    }
    frame->rows.joints.count = count;
    rows->dirty_joints.count = 0;
    rows->all_joints_dirty = false;
    return ok;
}

static bool gather_particles(p2_frame_rows *rows, const p2_space *space, p2_frame *frame) {
    p2_particle_frame all;
    p2_log_particle *items = p2_particles_take_frame(space->particles, &all)
                                 ? make_rows(rows, frame, P2_TABLE_PARTICLES, all.count)
                                 : NULL;
    for (size_t i = 0; items && i < all.count; i++) {
        int32_t group = (int32_t)p2_space_entry(space, P2_OBJECT_GROUP, all.group[i])->serial;
        items[i] = (p2_log_particle){
            all.id[i], {all.x[i], all.y[i]}, {all.vx[i], all.vy[i]}, group, all.color[i]};
    }
    return items != NULL;
}

static bool gather_stress(p2_frame_rows *rows, const p2_space *space, p2_frame *frame) {
    p2_particle_stress_array all = {0};
    p2_log_stress *items = p2_particles_list_stresses(space->particles, &all)
                               ? make_rows(rows, frame, P2_TABLE_STRESS, all.count)
                               : NULL;
    for (size_t i = 0; items && i < all.count; i++) {
        items[i] = (p2_log_stress){all.items[i].id, all.items[i].pressure, all.items[i].shear};
    }
    p2_array_free(&all);
    return items != NULL;
}

static bool gather_probes(p2_frame_rows *rows, const p2_instance *instance, p2_frame *frame) {
    p2_log_probe *items = make_rows(rows, frame, P2_TABLE_PROBES, instance->probes.count);
    for (size_t i = 0; items && i < instance->probes.count; i++) {
        items[i] = (p2_log_probe){(int64_t)i, instance->probes.items[i].value};
    }
    return items != NULL;
}

static int32_t source_of(const void *force, size_t place) {
    (void)place;
    return ((const p2_log_force *)force)->source;
}

static bool gather_forces(p2_frame_rows *rows, const p2_space *space, p2_frame *frame) {
    size_t most = 0;
    p2_world_contact_forces(space->world, &most);
    p2_log_force *items = make_rows(rows, frame, P2_TABLE_FORCES, most);
    frame->rows.forces.count = items ? p2_force_rows(space, items) : 0;
    return items && widen_rows(rows, space, frame, P2_TABLE_FORCES, source_of);
}

static bool gather_loads(p2_frame_rows *rows, p2_space *space, p2_frame *frame) {
    const p2_object_list *joints = &space->registry.lists[P2_OBJECT_JOINT];
    bool ok = true;
    for (size_t i = 0; ok && i < joints->order.count; i++) {
        ok = !p2_object_list_holds(joints, joints->order.items[i]) ||
             gather_row(rows, space, P2_TABLE_LOADS, joints->order.items[i].id, frame);
    }
    for (size_t i = 0; ok && i < space->breaks.count; i++) {
        ok = push_row(rows, space, frame, P2_TABLE_LOADS, &space->breaks.items[i], P2_NONE);
    }
    return ok;
}

static bool gather_budget(p2_frame_rows *rows, p2_space *space, p2_frame *frame) {
    p2_log_budget row = p2_whole_budget_row(space);
    return push_row(rows, space, frame, P2_TABLE_BUDGET, &row, P2_NONE);
}

bool p2_gather_samples(p2_frame_rows *rows, p2_space *space, p2_frame *frame) {
    frame->has_samples = true;
    return (!keeps(space, P2_TABLE_JOINTS) || gather_joints(rows, space, frame)) &&
           (!keeps(space, P2_TABLE_PARTICLES) || gather_particles(rows, space, frame)) &&
           (!keeps(space, P2_TABLE_FORCES) || gather_forces(rows, space, frame)) &&
           (!keeps(space, P2_TABLE_LOADS) || gather_loads(rows, space, frame)) &&
           (!keeps(space, P2_TABLE_STRESS) || gather_stress(rows, space, frame)) &&
           (!keeps(space, P2_TABLE_BUDGET) || gather_budget(rows, space, frame)) &&
           (!keeps(space, P2_TABLE_PROBES) || gather_probes(rows, space->instance, frame)) &&
           (!keeps(space, P2_TABLE_WORLD) ||
            gather_row(rows, space, P2_TABLE_WORLD, P2_NONE, frame));
}

void p2_frame_rows_free(p2_frame_rows *rows) {
    for (p2_table table = 0; table < P2_MAX_LOG_TABLES; table++) {
        p2_array_free(&rows->tables[table]);
    }
    p2_array_free(&rows->dirty_joints);
    p2_array_free(&rows->inputs);
    p2_array_free(&rows->labels);
}
