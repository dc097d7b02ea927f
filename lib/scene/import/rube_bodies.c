#include "scene/import/rube_bodies.h"

#include "base/maths.h"
#include "geometry/predicates.h"
#include "model/body.h"
#include "scene/import/rube_waking.h"

#include <string.h>

enum {
    BODY_INDENT = 4,
    FIXTURE_INDENT = 8,
    BOX2D_MAX_POLYGON_VERTICES = 8
};

/* Mass data this close to the fixtures' is only their rounding, and is left out. */
static const double MASS_TOLERANCE = 1e-4;

/* Box2D's polygons rest twice this far apart, and scenes are built and saved with those gaps. */
static const float POLYGON_SKIN = 0.0075F;

static void read_points(p2_rube_reader *reader, const p2_node *object, const char *first,
                        const char *second, p2_shape *shape) {
    p2_vec2 points[2] = {p2_rube_vector(reader, object, first)};
    if (second) {
        points[1] = p2_rube_vector(reader, object, second);
    }
    shape->vertices = p2_arena_copy(&reader->arena, points, 2, sizeof points[0]);
    shape->vertex_count = second ? 2 : 1;
    if (!shape->vertices) {
        p2_rube_fail_memory(reader);
    }
}

static void drop_ghosts(p2_importer *importer, const p2_node *object, const char *before,
                        const char *after) {
    if (p2_rube_flag(&importer->reader, object, before, false) ||
        p2_rube_flag(&importer->reader, object, after, false)) {
        p2_import_drop(importer, object, "ghost vertices of edges and open chains");
    }
}

static void read_chain(p2_importer *importer, const p2_node *chain, bool loop, p2_shape *shape) {
    shape->kind = P2_SHAPE_CHAIN;
    shape->vertices = p2_rube_vertices(&importer->reader, chain, &shape->vertex_count);
    size_t count = shape->vertex_count;
    bool returns = count > 3 && p2_same_point(shape->vertices[0], shape->vertices[count - 1]);
    shape->vertex_count -= returns;
    shape->loop = loop || returns;
    if (!shape->loop) {
        drop_ghosts(importer, chain, "hasPrevVertex", "hasNextVertex");
    }
}

/* The hull's next corner, counter-clockwise: no point lies to the right of the edge to it, or
 * farther along that edge. */
static size_t next_corner(const p2_vec2 *points, size_t count, size_t from) {
    size_t best = from;
    for (size_t i = 0; i < count; i++) {
        int turn = p2_turn(points[from], points[best], points[i]);
        float reach = p2_length(p2_sub(points[i], points[from]));
        if (turn < 0 || (turn == 0 && reach > p2_length(p2_sub(points[best], points[from])))) {
            best = i;
        }
    }
    return best;
}

/* Box2D takes the convex hull of a polygon's points, whatever their order. This is gift wrapping.
 * An outline that is convex already stays as it is. */
static void take_hull(p2_importer *importer, const p2_node *fixture, p2_shape *polygon) {
    const p2_vec2 *points = polygon->vertices;
    size_t count = polygon->vertex_count;
    size_t start = 0;
    bool turns[3] = {false};
    for (size_t i = 0; i < count; i++) {
        start = p2_point_precedes(points[i], points[start]) ? i : start;
        for (size_t j = 0; j < count; j++) {
            turns[1 + p2_turn(points[i], points[(i + 1) % count], points[j])] = true;
        }
    }
    if (!turns[0] || !turns[2]) {
        return;
    }
    p2_vec2 hull[BOX2D_MAX_POLYGON_VERTICES];
    size_t corner_count = 0;
    size_t corner = start;
    do {
        hull[corner_count++] = points[corner];
        corner = next_corner(points, count, corner);
    } while (!p2_same_point(points[corner], points[start]) && corner_count < count);
    if (corner_count < count) {
        p2_import_drop(importer, fixture, "vertices inside a polygon's hull, as Box2D does");
    }
    memcpy(polygon->vertices, hull, corner_count * sizeof *hull);
    polygon->vertex_count = corner_count;
}

/* Returns false for a fixture that has no shape to keep. */
static bool read_shape(p2_importer *importer, const p2_node *fixture, p2_shape *shape) {
    p2_rube_reader *reader = &importer->reader;
    const p2_node *circle = p2_rube_object(reader, fixture, "circle");
    const p2_node *edge = p2_rube_object(reader, fixture, "edge");
    const p2_node *loop = p2_rube_object(reader, fixture, "loop");
    const p2_node *chain = p2_rube_object(reader, fixture, "chain");
    const p2_node *polygon = p2_rube_object(reader, fixture, "polygon");
    if (circle) {
        shape->kind = P2_SHAPE_CIRCLE;
        shape->radius = p2_rube_amount(reader, circle, "radius");
        read_points(reader, circle, "center", NULL, shape);
    } else if (edge) {
        shape->kind = P2_SHAPE_SEGMENT;
        read_points(reader, edge, "vertex1", "vertex2", shape);
        drop_ghosts(importer, edge, "hasVertex0", "hasVertex3");
    } else if (loop || chain) {
        read_chain(importer, loop ? loop : chain, loop != NULL, shape);
    } else if (polygon) {
        shape->vertices = p2_rube_vertices(reader, polygon, &shape->vertex_count);
        shape->kind = shape->vertex_count == 2 ? P2_SHAPE_SEGMENT : P2_SHAPE_POLYGON;
    } else {
        p2_import_drop(importer, fixture, "fixtures with no shape");
        return false;
    }
    if (shape->kind == P2_SHAPE_POLYGON && shape->vertex_count > BOX2D_MAX_POLYGON_VERTICES) {
        p2_import_drop(importer, fixture, "polygons of more than 8 vertices, as b2dJson does");
        return false;
    }
    if (shape->kind == P2_SHAPE_POLYGON && !reader->failed) {
        take_hull(importer, fixture, shape);
    }
    p2_error unused;
    if (reader->failed || (circle && shape->radius == 0) || !p2_shape_normalize(shape, &unused)) {
        p2_import_drop(importer, fixture, "shapes that have no size");
        return false;
    }
    return true;
}

static bool is_upright_box(const p2_shape *shape) {
    bool upright = shape->kind == P2_SHAPE_POLYGON && shape->vertex_count == 4;
    for (size_t i = 0; upright && i < 4; i++) {
        p2_vec2 side = p2_sub(shape->vertices[(i + 1) % 4], shape->vertices[i]);
        upright = side.x == 0 || side.y == 0;
    }
    return upright;
}

static void write_shape(p2_scene_writer *writer, const p2_shape *shape) {
    const p2_vec2 *vertices = shape->vertices;
    if (shape->kind == P2_SHAPE_CIRCLE) {
        p2_write_word(writer, "shape", "circle");
        p2_write_number(writer, "radius", shape->radius);
        p2_write_vector_unless_zero(writer, "center", vertices[0]);
        return;
    }
    if (is_upright_box(shape)) {
        p2_vec2 diagonal = p2_sub(vertices[2], vertices[0]);
        p2_write_word(writer, "shape", "box");
        p2_write_vector(writer, "size", (p2_vec2){fabsf(diagonal.x), fabsf(diagonal.y)});
        p2_write_vector_unless_zero(writer, "center",
                                    p2_scale(0.5F, p2_add(vertices[0], vertices[2])));
        return;
    }
    static const char *const names[] = {
        [P2_SHAPE_POLYGON] = "polygon", [P2_SHAPE_SEGMENT] = "segment", [P2_SHAPE_CHAIN] = "chain"};
    p2_write_word(writer, "shape", names[shape->kind]);
    p2_write_flag_unless(writer, "loop", shape->loop, false);
    p2_write_key(writer, "vertices");
    p2_write_open(writer, '[');
    for (size_t i = 0; i < shape->vertex_count; i++) {
        p2_write_next(writer);
        p2_write_vector_value(writer, vertices[i]);
    }
    p2_write_close(writer, ']');
}

static void write_filter_bits(p2_importer *importer, const p2_node *fixture, const char *their_key,
                              const char *key, int32_t assumed) {
    int32_t bits =
        p2_rube_integer(&importer->reader, fixture, their_key, assumed) & P2_RUBE_FILTER_BITS;
    if (bits != assumed) {
        p2_write_key(&importer->writer, key);
        p2_text_format(&importer->writer.text, "0x%04X", (unsigned)bits);
    }
}

static void write_material(p2_importer *importer, const p2_node *fixture) {
    p2_rube_reader *reader = &importer->reader;
    p2_scene_writer *writer = &importer->writer;
    p2_material assumed = p2_default_material();
    p2_write_number_unless(writer, "density", p2_rube_amount(reader, fixture, "density"),
                           assumed.density);
    p2_write_number_unless(writer, "friction", p2_rube_amount(reader, fixture, "friction"),
                           assumed.friction);
    p2_write_number_unless(writer, "restitution", p2_rube_amount(reader, fixture, "restitution"),
                           0);
    p2_write_flag_unless(writer, "sensor", p2_rube_flag(reader, fixture, "sensor", false), false);
    write_filter_bits(importer, fixture, "filter-categoryBits", "category", 1);
    write_filter_bits(importer, fixture, "filter-maskBits", "mask", P2_RUBE_FILTER_BITS);
    int32_t group = p2_rube_integer(reader, fixture, "filter-groupIndex", 0);
    if (group != 0) {
        p2_write_integer(writer, "group", group);
    }
}

/* Returns their mass. */
static p2_mass write_fixtures(p2_importer *importer, const p2_node *body) {
    p2_scene_writer *writer = &importer->writer;
    p2_rube_list fixtures = p2_rube_objects(&importer->reader, body, "fixture");
    p2_name_table taken = {0};
    const char **names = p2_import_claim_names(importer, &taken, fixtures);
    bool any_named = taken.count > 0;
    p2_import_invent_names(importer, &taken, fixtures, "fixture", names);
    p2_name_table_free(&taken);

    p2_mass mass = {0};
    size_t written = 0;
    for (size_t i = 0; names && i < fixtures.count; i++) {
        const p2_node *fixture = fixtures.items[i];
        p2_shape shape = {0};
        if (!read_shape(importer, fixture, &shape)) {
            continue;
        }
        if (written++ == 0) {
            p2_write_line(writer, "    fixtures:");
        }
        p2_write_item(writer, FIXTURE_INDENT);
        p2_write_open(writer, '{');
        if (any_named) {
            p2_write_name(writer, "name", names[i]);
        }
        write_shape(writer, &shape);
        write_material(importer, fixture);
        p2_import_user_data(importer, fixture);
        p2_write_close(writer, '}');
        float density = p2_rube_amount(&importer->reader, fixture, "density");
        shape.radius = shape.kind == P2_SHAPE_POLYGON ? POLYGON_SKIN : shape.radius;
        mass = p2_mass_combine(mass, p2_shape_mass(&shape, density));
    }
    writer->indent = BODY_INDENT;
    return mass;
}

/* The file's values always replace the fixtures', even when absent, and its inertia is about the
 * body's origin. */
static void write_mass(p2_importer *importer, const p2_node *body, p2_mass from_fixtures) {
    p2_rube_reader *reader = &importer->reader;
    p2_scene_writer *writer = &importer->writer;
    float mass = p2_rube_float(reader, body, "massData-mass");
    mass = mass > 0 ? mass : 1;
    p2_vec2 center = p2_rube_vector(reader, body, "massData-center");
    float about_origin = p2_rube_float(reader, body, "massData-I");
    double offset = p2_hypot(center.x, center.y);
    double inertia = about_origin - mass * offset * offset;
    bool turns = !p2_rube_flag(reader, body, "fixedRotation", false);
    if (turns && about_origin > 0 && inertia <= 0) {
        p2_import_drop(importer, body, "impossible moments of inertia: no torque turns the body");
    }

    double reach = offset + sqrt(from_fixtures.inertia / mass);
    double moved = p2_hypot(center.x - from_fixtures.center_x, center.y - from_fixtures.center_y);
    if (fabs(mass - from_fixtures.mass) <= MASS_TOLERANCE * mass &&
        moved <= MASS_TOLERANCE * reach &&
        (!turns || fabs(inertia - from_fixtures.inertia) <= MASS_TOLERANCE * about_origin)) {
        return;
    }
    p2_write_key(writer, "mass_data");
    p2_write_open(writer, '{');
    p2_write_number(writer, "mass", mass);
    p2_write_vector(writer, "center", center);
    if (turns) {
        p2_write_number(writer, "inertia", inertia > 0 ? (float)inertia : 0);
    }
    p2_write_close(writer, '}');
}

static void write_motion(p2_importer *importer, const p2_node *body, p2_body_type type,
                         bool woken) {
    p2_rube_reader *reader = &importer->reader;
    p2_scene_writer *writer = &importer->writer;
    p2_vec2 velocity = p2_rube_vector(reader, body, "linearVelocity");
    float spin = p2_rube_float(reader, body, "angularVelocity");
    if (type == P2_BODY_DYNAMIC) {
        /* Box2D takes the file's velocity as the origin's; a scene gives the centre of mass's. */
        p2_rotation turn = p2_rotation_of(p2_rube_float(reader, body, "angle"));
        p2_vec2 arm = p2_rotate(turn, p2_rube_vector(reader, body, "massData-center"));
        velocity = p2_add_scaled(velocity, spin, p2_left(arm));
    }
    p2_write_vector_unless_zero(writer, "linear_velocity", velocity);
    p2_write_number_unless(writer, "angular_velocity", spin, 0);
    p2_write_number_unless(writer, "linear_damping", p2_rube_amount(reader, body, "linearDamping"),
                           0);
    p2_write_number_unless(writer, "angular_damping",
                           p2_rube_amount(reader, body, "angularDamping"), 0);
    if (p2_rube_member(body, "gravityScale")) {
        p2_write_number_unless(writer, "gravity_scale", p2_rube_float(reader, body, "gravityScale"),
                               1);
    }
    p2_write_flag_unless(writer, "allow_sleep", p2_rube_flag(reader, body, "allowSleep", true),
                         true);
    p2_write_flag_unless(writer, "awake", woken || p2_rube_flag(reader, body, "awake", false),
                         true);
    p2_write_flag_unless(writer, "fixed_rotation",
                         p2_rube_flag(reader, body, "fixedRotation", false), false);
    p2_write_flag_unless(writer, "bullet", p2_rube_flag(reader, body, "bullet", false), false);
}

static void write_body(p2_importer *importer, const p2_node *body, const char *name, bool woken) {
    p2_rube_reader *reader = &importer->reader;
    p2_scene_writer *writer = &importer->writer;
    int32_t type = p2_rube_integer(reader, body, "type", P2_BODY_STATIC);
    if (type < P2_BODY_STATIC || type > P2_BODY_DYNAMIC) {
        p2_rube_fail(reader, p2_rube_member(body, "type"), "a body's 'type' must be 0, 1 or 2");
    }
    p2_write_item(writer, BODY_INDENT);
    p2_write_name(writer, "name", name);
    if (type != P2_BODY_STATIC) {
        p2_write_word(writer, "type", type == P2_BODY_DYNAMIC ? "dynamic" : "kinematic");
    }
    p2_write_vector_unless_zero(writer, "position", p2_rube_vector(reader, body, "position"));
    p2_write_number_unless(writer, "angle", p2_rube_float(reader, body, "angle"), 0);
    if (type != P2_BODY_STATIC) {
        write_motion(importer, body, (p2_body_type)type, woken);
    }
    p2_write_flag_unless(writer, "active", p2_rube_flag(reader, body, "active", true), true);
    p2_import_user_data(importer, body);
    p2_mass mass = write_fixtures(importer, body);
    if (type == P2_BODY_DYNAMIC) {
        write_mass(importer, body, mass);
    }
}

/* A first pass over the fixtures. What it finds lost is counted when they are written. */
static bool survey_fixtures(p2_importer *importer, p2_rube_proxies *proxies) {
    importer->counts_no_losses = true;
    bool has_polygons = false;
    for (size_t i = 0; i < importer->bodies.count; i++) {
        p2_rube_list fixtures =
            p2_rube_objects(&importer->reader, importer->bodies.items[i], "fixture");
        for (size_t j = 0; j < fixtures.count; j++) {
            p2_shape shape = {0};
            has_polygons |= p2_rube_member(fixtures.items[j], "polygon") != NULL;
            if (read_shape(importer, fixtures.items[j], &shape)) {
                p2_rube_add_proxies(importer, proxies, i, fixtures.items[j], &shape);
            }
        }
    }
    importer->counts_no_losses = false;
    return has_polygons;
}

void p2_import_bodies(p2_importer *importer) {
    p2_rube_proxies proxies = {0};
    bool has_polygons = survey_fixtures(importer, &proxies);
    const bool *woken = p2_rube_find_woken(importer, &proxies);
    if (has_polygons) {
        p2_write_line(&importer->writer, "defaults: {fixture: {radius: ");
        p2_write_number_value(&importer->writer, POLYGON_SKIN);
        p2_text_add(&importer->writer.text, "}} # the skin of Box2D's polygons");
    }
    for (size_t i = 0; woken && i < importer->bodies.count && !importer->reader.failed; i++) {
        if (i == 0) {
            p2_write_line(&importer->writer, "\nbodies:");
        }
        write_body(importer, importer->bodies.items[i], importer->body_names[i], woken[i]);
    }
}
