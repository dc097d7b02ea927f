#include "render/quantity.h"

#include "render/look.h"

#include <string.h>

enum {
    MOST_FIELDS = 13
};

typedef struct field {
    const char *name, *unit;
} field;

/* Each reader fills `values` in the order of its fields, or returns false if there is no such
 * owner. */
typedef struct owner_kind {
    const char *name;
    bool (*read)(p2_quantity *quantity, const p2_log_state *state, double *values);
    field fields[MOST_FIELDS];
} owner_kind;

static bool is_owner(const p2_quantity *quantity, const char *name) {
    return strncmp(name, quantity->name, quantity->owner_length) == 0 &&
           name[quantity->owner_length] == '\0';
}

/* Starts where the owner was last, so that a steady frame takes one comparison. */
static const void *find_owner(p2_quantity *quantity, p2_rows rows, size_t row_size,
                              size_t name_offset) {
    for (size_t i = 0; i < rows.count; i++) {
        size_t place = (quantity->last_row + i) % rows.count;
        const char *row = (const char *)rows.items + place * row_size;
        const char *name = NULL;
        memcpy(&name, row + name_offset, sizeof name);
        if (is_owner(quantity, name)) {
            quantity->last_row = place;
            return row;
        }
    }
    return NULL;
}

#define FIND_OWNER(quantity, state, table, type)                                                   \
    find_owner(quantity, (state)->all.of[table], sizeof(type), offsetof(type, name))

static bool read_body(p2_quantity *quantity, const p2_log_state *state, double *values) {
    const p2_log_body *body = FIND_OWNER(quantity, state, P2_TABLE_PROPERTIES, p2_log_body);
    const p2_log_motion *motion = body ? p2_log_find_motion(state, body->body) : NULL;
    if (!motion) {
        return false;
    }
    p2_vec2 center = p2_center_of(body, motion);
    p2_vec2 origin = motion->position;
    p2_vec2 velocity = motion->velocity;
    const double all[] = {origin.x,      origin.y,   center.x,      center.y,
                          motion->angle, velocity.x, velocity.y,    p2_length(velocity),
                          motion->omega, body->mass, body->inertia, motion->awake,
                          body->active};
    memcpy(values, all, sizeof all);
    return true;
}

static bool read_joint(p2_quantity *quantity, const p2_log_state *state, double *values) {
    const p2_log_link *link = FIND_OWNER(quantity, state, P2_TABLE_LINKS, p2_log_link);
    const p2_log_joint *joint = link ? p2_log_find(state, P2_TABLE_JOINTS, link->joint) : NULL;
    if (!joint) {
        return false;
    }
    const double all[] = {joint->position, joint->speed, p2_length(joint->force),
                          fabsf(joint->torque)};
    memcpy(values, all, sizeof all);
    return true;
}

static bool read_group(p2_quantity *quantity, const p2_log_state *state, double *values) {
    const p2_log_group *group = FIND_OWNER(quantity, state, P2_TABLE_GROUPS, p2_log_group);
    if (!group) {
        return false;
    }
    double count = 0;
    double sums[4] = {0};
    p2_bounds box = P2_NOWHERE;
    for (size_t i = 0; i < state->all.particles.count; i++) {
        const p2_log_particle *particle = &state->all.particles.items[i];
        if (particle->group == group->group) {
            count++;
            sums[0] += particle->position.x;
            sums[1] += particle->position.y;
            sums[2] += particle->velocity.x;
            sums[3] += particle->velocity.y;
            box = p2_bounds_union(box, (p2_bounds){particle->position, particle->position});
        }
    }
    const double all[] = {count,           sums[0] / count, sums[1] / count,
                          sums[2] / count, sums[3] / count, box.low.x,
                          box.high.x,      box.low.y,       box.high.y};
    memcpy(values, all, sizeof all);
    return true;
}

static bool read_world(p2_quantity *quantity, const p2_log_state *state, double *values) {
    if (!is_owner(quantity, "world") || state->all.world.count == 0) {
        return false;
    }
    const p2_log_world *world = state->all.world.items;
    const double all[] = {world->kinetic,
                          world->potential,
                          world->px,
                          world->py,
                          world->angular_momentum,
                          (double)world->bodies,
                          (double)world->awake,
                          (double)world->contacts,
                          (double)world->particles};
    memcpy(values, all, sizeof all);
    return true;
}

// clang-format off
static const owner_kind KINDS[] = {
    {"world", read_world,
     {{"kinetic", "J"}, {"potential", "J"}, {"px", "kg m/s"}, {"py", "kg m/s"},
      {"angular_momentum", "kg m²/s"}, {"bodies", ""}, {"awake", ""}, {"contacts", ""},
      {"particles", ""}}},
    {"BODY", read_body,
     {{"x", "m"}, {"y", "m"}, {"cx", "m"}, {"cy", "m"}, {"angle", "rad"}, {"vx", "m/s"},
      {"vy", "m/s"}, {"speed", "m/s"}, {"omega", "rad/s"}, {"mass", "kg"}, {"inertia", "kg m²"},
      {"awake", ""}, {"active", ""}}},
    {"JOINT", read_joint,
     {{"position", "m or rad"}, {"speed", "m/s or rad/s"}, {"force", "N"}, {"torque", "N m"}}},
    {"GROUP", read_group,
     {{"count", ""}, {"x", "m"}, {"y", "m"}, {"vx", "m/s"}, {"vy", "m/s"}, {"min_x", "m"},
      {"max_x", "m"}, {"min_y", "m"}, {"max_y", "m"}}},
};
// clang-format on

p2_quantity p2_quantity_named(const char *name, const p2_log_header *header) {
    p2_quantity quantity = {.name = name, .field = name, .probe = -1};
    for (size_t i = 0; i < header->probe_count; i++) {
        if (strcmp(name, header->probe_names[i]) == 0) {
            quantity.probe = (int64_t)i;
            return quantity;
        }
    }
    const char *dot = strrchr(name, '.');
    if (dot) {
        quantity.owner_length = (size_t)(dot - name);
        quantity.field = dot + 1;
    }
    return quantity;
}

double p2_quantity_read(p2_quantity *quantity, const p2_log_state *state) {
    if (quantity->probe >= 0) {
        const p2_log_probe *probe = p2_log_find(state, P2_TABLE_PROBES, quantity->probe);
        quantity->unit = probe ? "" : quantity->unit;
        return probe ? probe->value : NAN;
    }
    for (const owner_kind *kind = KINDS; kind < KINDS + P2_COUNT_OF(KINDS); kind++) {
        for (size_t i = 0; i < MOST_FIELDS && kind->fields[i].name; i++) {
            double values[MOST_FIELDS];
            if (strcmp(kind->fields[i].name, quantity->field) == 0 &&
                kind->read(quantity, state, values)) {
                quantity->unit = kind->fields[i].unit;
                return values[i];
            }
        }
    }
    return NAN;
}

void p2_quantity_add_choices(p2_text *text, const p2_log_header *header) {
    for (const owner_kind *kind = KINDS; kind < KINDS + P2_COUNT_OF(KINDS); kind++) {
        p2_text_format(text, "%s%s.", kind > KINDS ? ", " : "", kind->name);
        for (size_t i = 0; i < MOST_FIELDS && kind->fields[i].name; i++) {
            p2_text_format(text, "%c%s", i > 0 ? ',' : '{', kind->fields[i].name);
        }
        p2_text_add_char(text, '}');
    }
    for (size_t i = 0; i < header->probe_count; i++) {
        p2_text_format(text, ", %s", header->probe_names[i]);
    }
}
