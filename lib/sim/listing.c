#include "sim/listing.h"

#include "sim/frame_rows.h"

enum {
    BODY_WIDTH = 6
};

/* The precise solver's doubles, as expressions read them. */
static void read_doubles(p2_space *space, int32_t id, double *row) {
    static const char *const names[BODY_WIDTH] = {"x", "y", "angle", "vx", "vy", "omega"};
    for (size_t i = 0; i < BODY_WIDTH; i++) {
        row[i] = p2_space_read(
            space, p2_find_quantity(P2_TABLE_PROPERTIES, P2_COLUMN_READABLE, names[i]), id);
    }
}

bool p2_list_bodies(p2_space *space, p2_double_array *values, p2_name_array *names) {
    const p2_object_list *list = &space->registry.lists[P2_OBJECT_BODY];
    bool ok = true;
    for (size_t i = 0; ok && i < list->order.count; i++) {
        p2_handle handle = list->order.items[i];
        if (!p2_object_list_holds(list, handle)) {
            continue;
        }
        p2_body_state body = p2_body_get_state(space->world, handle.id);
        double row[BODY_WIDTH] = {body.frame.position.x, body.frame.position.y, body.angle,
                                  body.velocity.x,       body.velocity.y,       body.omega};
        if (p2_space_is_precise(space)) {
            read_doubles(space, handle.id, row);
        }
        ok = body.type == P2_BODY_STATIC ||
             p2_list_entry(values, names, list->entries.items[handle.id].name, row, BODY_WIDTH);
    }
    return ok;
}

bool p2_list_particles(const p2_space *space, p2_double_array *values, p2_name_array *names) {
    p2_particle_frame all;
    bool ok = p2_particles_take_frame(space->particles, &all);
    for (size_t i = 0; ok && i < all.count; i++) {
        const double row[] = {all.x[i], all.y[i], all.vx[i], all.vy[i]};
        const char *group = p2_space_entry(space, P2_OBJECT_GROUP, all.group[i])->name;
        ok = p2_list_entry(values, names, group, row, P2_COUNT_OF(row));
    }
    return ok;
}
