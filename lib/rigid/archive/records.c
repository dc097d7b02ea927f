#include "rigid/archive/records.h"

#include "rigid/archive/definitions.h"
#include "rigid/fixture.h"
#include "rigid/joint.h"
#include "rigid/joint_ends.h"
#include "rigid/mass.h"
#include "rigid/motion.h"

/* How many ids there are, each one's serial number, and the order in which free ones are reused.
 * Every record begins with its serial number. */
typedef struct id_table {
    void *items_address;
    size_t *count, *capacity, item_size;
    p2_int_array *free_ids;
    int64_t *created;
} id_table;

#define ID_TABLE(records)                                                                          \
    (id_table) {                                                                                   \
        &(records).items, &(records).count, &(records).capacity, sizeof *(records).items,          \
            &(records).free_ids, &(records).created                                                \
    }

static int64_t *serial_at(id_table table, size_t id) {
    char *items = NULL;
    memcpy(&items, table.items_address, sizeof items);
    return (void *)(items + id * table.item_size);
}

static void archive_free_ids(p2_archive *archive, id_table table) {
    /* Marks an id for the time being, so that one that comes twice is refused. */
    const int64_t listed = -2;
    size_t done = 0;
    for (int32_t *ids = table.free_ids->items; done < table.free_ids->count && !archive->failed;
         done++) {
        ids[done] = p2_archive_index(archive, archive->loading ? 0 : ids[done], 0, *table.count);
        int64_t *serial = serial_at(table, (size_t)ids[done]);
        p2_archive_require(archive, *serial == P2_NONE);
        *serial = listed;
    }
    for (size_t i = 0; i < done; i++) {
        *serial_at(table, (size_t)table.free_ids->items[i]) = P2_NONE;
    }
}

static void archive_ids(p2_archive *archive, id_table table) {
    p2_archive_counter(archive, table.created);
    size_t count = p2_archive_count(archive, *table.count, sizeof(int64_t));
    if (archive->loading && count > 0 &&
        p2_archive_require(
            archive, p2_array_grow(table.items_address, table.capacity, count, table.item_size) &&
                         p2_array_reserve(table.free_ids, count))) {
        memset(serial_at(table, 0), 0, count * table.item_size);
        *table.count = count;
    }
    size_t free_count = 0;
    for (size_t id = 0; id < *table.count; id++) {
        int64_t *serial = serial_at(table, id);
        P2_ARCHIVE_LONGS(archive, *serial);
        p2_archive_require(archive, *serial >= P2_NONE && *serial < *table.created);
        free_count += *serial == P2_NONE;
    }
    table.free_ids->count = free_count;
    archive_free_ids(archive, table);
}

/* Pairs are found again, and take their warm starts from these. */
static void archive_warm_starts(p2_archive *archive, p2_part *part) {
    size_t count = p2_archive_count(archive, (size_t)part->pair_count, sizeof(p2_impulses));
    if (archive->loading && count > 0) {
        part->pairs = count <= P2_MAX_PART_PAIRS ? calloc(count, sizeof *part->pairs) : NULL;
        part->has_copy = part->pairs != NULL;
        part->pair_count = p2_archive_require(archive, part->has_copy) ? (int32_t)count : 0;
    }
    for (int32_t i = 0; i < part->pair_count; i++) {
        p2_pair pair = part->pairs[i];
        P2_ARCHIVE_WORDS(archive, pair.serial_b);
        P2_ARCHIVE_WORDS(archive, pair.impulses);
        if (p2_archive_since(archive, 2)) {
            /* These flags are stored in one byte, shifted down by the lowest of them. */
            uint8_t lasting = (pair.flags & P2_PAIR_LASTING) / P2_PAIR_SLIPPING;
            p2_archive_bytes(archive, &lasting, 1);
            pair.flags = lasting * P2_PAIR_SLIPPING & P2_PAIR_LASTING;
        }
        if (archive->loading) {
            part->pairs[i] = pair;
        }
    }
}

static void archive_shared_def(p2_archive *archive, p2_world *world, p2_fixture *fixture) {
    p2_fixture_def def = fixture->def ? *fixture->def : (p2_fixture_def){0};
    p2_archive_fixture_def(archive, &def);
    if (archive->loading) {
        fixture->def = archive->failed ? NULL : p2_share_fixture_def(&world->sharing, &def);
        p2_archive_require(archive, fixture->def != NULL);
        p2_shape_free(&def.shape);
    }
}

static void archive_fixture(p2_archive *archive, p2_world *world, int32_t id, int32_t body) {
    p2_fixture *fixture = p2_fixture_at(world, id);
    archive_shared_def(archive, world, fixture);
    if (archive->loading && !archive->failed) {
        fixture->first_touch = P2_NONE;
        p2_archive_require(archive,
                           p2_fixture_attach(world, id, body) && fixture->first_part != P2_NONE);
    }
    for (int32_t part = fixture->first_part; !archive->failed && part != P2_NONE;
         part = p2_part_at(world, part)->next) {
        P2_ARCHIVE_WORDS(archive, p2_part_at(world, part)->serial);
        archive_warm_starts(archive, p2_part_at(world, part));
    }
}

/* Returns how many. */
static int64_t archive_fixtures_of(p2_archive *archive, p2_world *world, int32_t body) {
    int32_t id = p2_body_at(world, body)->first_fixture;
    for (int64_t count = 0;; count++) {
        id = p2_archive_index(archive, id, P2_NONE, world->fixtures.count);
        if (id == P2_NONE) {
            return count;
        }
        bool unused = p2_fixture_exists(world, id) && !p2_fixture_at(world, id)->def;
        if (!p2_archive_require(archive, unused || !archive->loading)) {
            return count;
        }
        archive_fixture(archive, world, id, body);
        id = p2_fixture_at(world, id)->next;
    }
}

static void archive_def_of(p2_archive *archive, p2_world *world, p2_body *body) {
    p2_body_def def = *body->def;
    p2_archive_body_def(archive, &def);
    if (archive->loading && !archive->failed) {
        p2_archive_require(archive, p2_share_body_def(&world->sharing, &body->def, &def));
    }
}

/* Every id has a definition, even if it is free or the loading fails before it. */
static void give_blank_defs(p2_archive *archive, p2_world *world) {
    const p2_body_def blank = {0};
    for (size_t id = 0; id < world->bodies.count; id++) {
        p2_archive_require(
            archive, p2_share_body_def(&world->sharing, &world->bodies.items[id].def, &blank));
    }
}

void p2_archive_bodies(p2_archive *archive, p2_world *world) {
    archive_ids(archive, ID_TABLE(world->bodies));
    archive_ids(archive, ID_TABLE(world->fixtures));
    if (archive->loading) {
        give_blank_defs(archive, world);
        p2_archive_require(archive, p2_array_reserve(&world->resting.motions, world->bodies.count));
    }
    int64_t fixture_count = 0;
    for (int32_t id = 0; id < (int32_t)world->bodies.count && !archive->failed; id++) {
        p2_body *body = p2_body_at(world, id);
        if (body->serial == P2_NONE) {
            continue;
        }
        if (archive->loading) {
            body->slot = body->first_fixture = body->last_fixture = body->first_joint = P2_NONE;
        }
        archive_def_of(archive, world, body);
        p2_archive_bool(archive, &body->never_woken);
        p2_archive_bool(archive, &body->wake_queued);
        p2_motion motion = archive->loading ? (p2_motion){0} : p2_motion_of(world, body);
        P2_ARCHIVE_FINITE(archive, motion);
        fixture_count += archive_fixtures_of(archive, world, id);
        if (archive->loading && !archive->failed) {
            *p2_rest_of(world, body) = motion;
            p2_body_compute_mass(world, body);
        }
    }
    p2_archive_require(archive, fixture_count == p2_records_alive(&world->fixtures));
    p2_archive_counter(archive, &world->parts.created);
}

static bool can_be_geared(const p2_world *world, int32_t joint, int32_t body) {
    const p2_joint_def *def = p2_joint_exists(world, joint) ? p2_joint_get_def(world, joint) : NULL;
    return def && (def->type == P2_JOINT_REVOLUTE || def->type == P2_JOINT_PRISMATIC) &&
           def->body_b == body;
}

static bool has_its_ends(const p2_world *world, const p2_joint_def *def) {
    if (def->type == P2_JOINT_GEAR) {
        return can_be_geared(world, def->joint_a, def->body_a) &&
               can_be_geared(world, def->joint_b, def->body_b);
    }
    return (def->body_a == P2_NONE || p2_body_exists(world, def->body_a)) &&
           p2_body_exists(world, def->body_b) && def->body_a != def->body_b;
}

typedef struct numbered {
    int64_t serial;
    int32_t id;
} numbered;

static int compare_serials(const void *first, const void *second) {
    const numbered *a = first;
    const numbered *b = second;
    return a->serial != b->serial ? (a->serial > b->serial) - (a->serial < b->serial)
                                  : a->id - b->id;
}

/* In the order of their creation, which is that of the bodies' lists. */
static bool link_joints(p2_world *world) {
    P2_ARRAY(numbered) order = {0};
    bool valid = true;
    for (int32_t id = 0; id < (int32_t)world->joints.count && valid; id++) {
        const p2_joint *joint = p2_joint_at(world, id);
        valid = joint->serial == P2_NONE || (has_its_ends(world, &joint->def) &&
                                             p2_array_push(&order, (numbered){joint->serial, id}));
    }
    if (valid && order.count > 0) {
        qsort(order.items, order.count, sizeof *order.items, compare_serials);
        for (size_t i = 0; i < order.count; i++) {
            p2_joint_link(world, order.items[i].id, 0);
            p2_joint_link(world, order.items[i].id, 1);
        }
    }
    p2_array_free(&order);
    return valid;
}

void p2_archive_joints(p2_archive *archive, p2_world *world) {
    archive_ids(archive, ID_TABLE(world->joints));
    for (size_t id = 0; id < world->joints.count && !archive->failed; id++) {
        p2_joint *joint = &world->joints.items[id];
        if (joint->serial != P2_NONE) {
            p2_archive_joint_def(archive, &joint->def);
            joint->memory = p2_joint_memory_of(joint);
            P2_ARCHIVE_WORDS(archive, joint->memory);
        }
    }
    if (archive->loading && !archive->failed) {
        p2_archive_require(archive, link_joints(world));
    }
}
