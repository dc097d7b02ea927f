/* The pack's records are those of assembly.h with wider numbers, so a field that is n bytes into a
 * record's numbers is `width` times as far into the pack's, and the shape follows them as it is. */
#include "rigid/direct/pack.h"

#include "rigid/direct/pack_kernels.h"
#include "rigid/direct/rattle.h"

#include <string.h>

enum {
    WORD = sizeof(double),
    ASSEMBLY_NUMBERS = offsetof(p2_assembly, bodies),
    COORDINATE_NUMBERS = offsetof(p2_assembly_coordinate, end_count),
    ROW_NUMBERS = offsetof(p2_assembly_row, coordinate)
};

typedef struct pack {
    const p2_pack_kernels *kernels;
    const p2_lineup *lineup;
    const p2_assembly *islands[P2_WIDEST_PACK]; /* a spare lane repeats the first */
    char *wide;                                 /* its assembly */
    p2_assembly shape;                          /* of that, whose arrays hold wide records */
} pack;

static size_t width_of(const pack *self) {
    return (size_t)self->kernels->width;
}

static char *wide_coordinate(const pack *self, size_t index) {
    return (char *)self->shape.coordinates.items + index * self->kernels->coordinate_size;
}

static char *wide_row(const pack *self, size_t index) {
    return (char *)self->shape.rows.items + index * self->kernels->row_size;
}

/* ---- Memory ---- */

/* Without memory it only counts. */
static void *carve(char *memory, size_t *used, size_t size) {
    void *start = memory ? memory + *used : NULL;
    *used += size;
    return start;
}

static size_t lay_out(pack *self, char *memory) {
    p2_assembly *shape = &self->shape;
    size_t used = 0;
    self->wide = carve(memory, &used, self->kernels->assembly_size);
    shape->coordinates.items =
        carve(memory, &used, shape->coordinates.count * self->kernels->coordinate_size);
    shape->rows.items = carve(memory, &used, shape->rows.count * self->kernels->row_size);
#define WIDEN(array)                                                                               \
    (array).items = carve(memory, &used, (array).count * sizeof *(array).items * width_of(self))
    WIDEN(shape->bodies);
    WIDEN(shape->frames);
    WIDEN(shape->next_frames);
    WIDEN(shape->direction);
    WIDEN(shape->matrix.masses);
    WIDEN(shape->matrix.diagonal);
    WIDEN(shape->matrix.below);
#undef WIDEN
    return used;
}

/* ---- Dealing ---- */

static inline void copy_shape(const pack *self, char *wide, const void *record, size_t numbers,
                              size_t size) {
    memcpy(wide + numbers * width_of(self), (const char *)record + numbers, size - numbers);
}

/* Of records that are all numbers. */
#define DEAL_ARRAY(self, array)                                                                    \
    do {                                                                                           \
        const void *items[P2_WIDEST_PACK];                                                         \
        for (int lane = 0; lane < P2_WIDEST_PACK; lane++) {                                        \
            items[lane] = (self)->islands[lane]->array.items;                                      \
        }                                                                                          \
        (self)->kernels->deal((self)->shape.array.items, items, 0,                                 \
                              (self)->shape.array.count * sizeof *(self)->shape.array.items);      \
    } while (false)

static const p2_assembly_row *own_row(const pack *self, const p2_lined_row *lined, int lane) {
    int32_t own = lined->own[lane < self->lineup->count ? lane : 0];
    return own == P2_NONE ? NULL : &self->islands[lane]->rows.items[own];
}

/* The earliest row of the pack that presses a friction row in any island. */
static int32_t first_load_of(const pack *self, int32_t index) {
    const p2_lined_row *rows = self->lineup->rows.items;
    int32_t first = index;
    for (int lane = 0; lane < self->lineup->count; lane++) {
        const p2_assembly_row *friction = own_row(self, &rows[index], lane);
        int32_t load = index;
        while (friction && rows[load].own[lane] != friction->first_load) {
            load--;
        }
        first = load < first ? load : first;
    }
    return first;
}

/* An island that lacks the row gets one that is far from closing, and has no weight or strength.
 * All that it adds is zeros. */
static void deal_row(const pack *self, size_t index) {
    static const p2_assembly_row idle = {
        .state = P2_ROW_AT_LOW, .rest = -1, .side = 1, .tolerance = 1};
    const p2_lined_row *lined = &self->lineup->rows.items[index];
    const void *records[P2_WIDEST_PACK];
    for (int lane = 0; lane < P2_WIDEST_PACK; lane++) {
        const p2_assembly_row *own = own_row(self, lined, lane);
        records[lane] = own ? own : &idle;
    }
    p2_assembly_row shape = *own_row(self, lined, lined->model);
    shape.coordinate = lined->coordinate;
    if (shape.law == P2_LAW_FRICTION) {
        shape.first_load = first_load_of(self, (int32_t)index);
    }
    self->kernels->deal(wide_row(self, index), records, 0, ROW_NUMBERS);
    copy_shape(self, wide_row(self, index), &shape, ROW_NUMBERS, sizeof shape);
}

/* What lies between these two runs of numbers is scratch, and so is a second term that it lacks. */
static void deal_coordinate(const pack *self, size_t index, const void **records,
                            const p2_assembly_coordinate *model) {
    const size_t terms = offsetof(p2_assembly_coordinate, terms);
    char *wide = wide_coordinate(self, index);
    self->kernels->deal(wide, records, 0,
                        offsetof(p2_assembly_coordinate, at[0].jacobian) +
                            model->end_count * sizeof(p2_triple));
    self->kernels->deal(wide, records, terms,
                        terms + model->end_count / 2 * sizeof(p2_coordinate_term));
    copy_shape(self, wide, model, COORDINATE_NUMBERS, sizeof *model);
}

static void deal_joint_coordinate(const pack *self, size_t index) {
    const void *records[P2_WIDEST_PACK];
    for (int lane = 0; lane < P2_WIDEST_PACK; lane++) {
        records[lane] = &self->islands[lane]->coordinates.items[index];
    }
    deal_coordinate(self, index, records, records[0]);
}

/* A term's kind lies among its numbers, where the first lane's is read. */
static void deal_contact_coordinate(const pack *self, const p2_lined_row *lined) {
    const p2_assembly_coordinate *model =
        p2_coordinate_of(self->islands[lined->model], own_row(self, lined, lined->model));
    const p2_assembly_coordinate idle = {.scale = 1, .terms[0].kind = model->terms[0].kind};
    const void *records[P2_WIDEST_PACK];
    for (int lane = 0; lane < P2_WIDEST_PACK; lane++) {
        const p2_assembly_row *own = own_row(self, lined, lane);
        records[lane] = own ? p2_coordinate_of(self->islands[lane], own) : &idle;
    }
    deal_coordinate(self, (size_t)lined->coordinate, records, model);
}

static void deal(const pack *self) {
    const p2_lineup *lineup = self->lineup;
    self->kernels->deal(self->wide, (const void *const *)self->islands, 0, ASSEMBLY_NUMBERS);
    copy_shape(self, self->wide, &self->shape, ASSEMBLY_NUMBERS, sizeof self->shape);
    char *advancing = self->wide + offsetof(p2_assembly, advancing) * width_of(self);
    memset(advancing + lineup->count * WORD, 0, (width_of(self) - lineup->count) * WORD);
    DEAL_ARRAY(self, bodies);
    DEAL_ARRAY(self, frames);
    DEAL_ARRAY(self, matrix.masses);
    for (size_t i = 0; i < lineup->joint_coordinates; i++) {
        deal_joint_coordinate(self, i);
    }
    for (size_t i = 0; i < lineup->coordinate_count - lineup->joint_coordinates; i++) {
        deal_contact_coordinate(self, &lineup->rows.items[lineup->joint_rows + i]);
    }
    for (size_t i = 0; i < lineup->rows.count; i++) {
        deal_row(self, i);
    }
}

/* ---- Handing back: only what the world reads after a step ---- */

static inline void take_words(void *own, const void *wide, size_t offset, size_t size, size_t width,
                              int lane) {
#pragma GCC unroll 8
    for (size_t at = offset; at < offset + size; at += WORD) {
        memcpy((char *)own + at - offset, (const char *)wide + at * width + lane * WORD, WORD);
    }
}

/* Sets `own`, which is in the record or array at `start`, from the same place in the pack's. */
#define TAKE(own, start, wide)                                                                     \
    take_words(&(own), wide, (size_t)((const char *)&(own) - (const char *)(start)), sizeof(own),  \
               width, lane)

static void take_coordinate(const pack *self, int lane, size_t index, p2_assembly_coordinate *own) {
    const size_t width = width_of(self);
    const char *wide = wide_coordinate(self, index);
    TAKE(own->reaction, own, wide);
    TAKE(own->min_speed, own, wide);
    TAKE(own->max_speed, own, wide);
    TAKE(own->at[self->shape.now].value, own, wide);
}

/* A zero times an infinity is no zero, so an island that has blown up is left to do so alone. */
static bool is_finite(const pack *self, int lane) {
    double sum = 0;
    for (int32_t i = 0; i < self->shape.dynamic_count; i++) {
        p2_triple velocity;
        take_words(&velocity, self->shape.bodies.items, i * sizeof(p2_assembly_body),
                   sizeof velocity, width_of(self), lane);
        sum += velocity.x + velocity.y + velocity.angle;
    }
    return isfinite(sum);
}

static void hand_back(const pack *self, int lane) {
    const size_t width = width_of(self);
    const p2_lineup *lineup = self->lineup;
    p2_assembly *island = lineup->islands[lane];
    island->advancing = 0;
    island->now = self->shape.now;
    TAKE(island->wanted_moves, island, self->wide);
    for (int32_t i = 0; i < island->dynamic_count; i++) {
        TAKE(island->bodies.items[i].velocity, island->bodies.items, self->shape.bodies.items);
        TAKE(island->frames.items[i], island->frames.items, self->shape.frames.items);
    }
    for (size_t i = 0; i < lineup->joint_coordinates; i++) {
        take_coordinate(self, lane, i, &island->coordinates.items[i]);
    }
    for (size_t i = 0; i < lineup->rows.count; i++) {
        const p2_lined_row *lined = &lineup->rows.items[i];
        if (lined->own[lane] == P2_NONE) {
            continue;
        }
        p2_assembly_row *own = &island->rows.items[lined->own[lane]];
        TAKE(own->rest, own, wide_row(self, i));
        TAKE(own->force, own, wide_row(self, i));
        TAKE(own->total, own, wide_row(self, i));
        if (own->law == P2_LAW_CONTACT) {
            take_coordinate(self, lane, (size_t)lined->coordinate, p2_coordinate_of(island, own));
        }
    }
}

/* ---- Advancing ---- */

/* A row of a pack costs about one and a half of an island's. */
static bool pays(const p2_lineup *lineup) {
    size_t alone = 0;
    for (int lane = 0; lane < lineup->count; lane++) {
        alone += lineup->islands[lane]->rows.count;
    }
    return 3 * lineup->rows.count < 2 * alone;
}

/* An island that it does not finish, for want of memory too, is left as it was. */
static void advance_pack(p2_pack_scratch *scratch, const p2_pack_kernels *kernels) {
    p2_lineup *lineup = &scratch->lineup;
    if (!p2_line_up(lineup) || !pays(lineup)) {
        return;
    }
    pack self = {.kernels = kernels, .lineup = lineup, .shape = *lineup->islands[0]};
    for (int lane = 0; lane < P2_WIDEST_PACK; lane++) {
        self.islands[lane] = lineup->islands[lane < lineup->count ? lane : 0];
    }
    self.shape.coordinates.count = lineup->coordinate_count;
    self.shape.rows.count = lineup->rows.count;
    size_t size = lay_out(&self, NULL);
    if (!p2_array_reserve(&scratch->memory, size)) {
        return;
    }
    lay_out(&self, (char *)scratch->memory.items);
    deal(&self);
    for (unsigned lanes; (lanes = kernels->advance((p2_assembly *)self.wide)) != 0;) {
        memcpy(&self.shape.bodies, self.wide + ASSEMBLY_NUMBERS * width_of(&self),
               sizeof self.shape - ASSEMBLY_NUMBERS);
        for (; lanes != 0; lanes &= lanes - 1) {
            if (is_finite(&self, __builtin_ctz(lanes))) {
                hand_back(&self, __builtin_ctz(lanes));
                scratch->packed_count++;
            }
        }
    }
}

/* Moves those that line up with the first to the front of the list. */
static void choose_islands(p2_lineup *lineup, p2_assembly **islands, size_t count, int width) {
    const size_t farthest = 64;
    lineup->islands[0] = islands[0];
    lineup->count = 1;
    if (!p2_can_line_up(islands[0])) {
        return;
    }
    for (size_t i = 1; i < count && i < farthest && lineup->count < width; i++) {
        p2_assembly *island = islands[i];
        if (p2_lines_up_with(islands[0], island)) {
            islands[i] = islands[lineup->count];
            islands[lineup->count] = lineup->islands[lineup->count] = island;
            lineup->count++;
        }
    }
}

void p2_advance_in_packs(p2_pack_scratch *scratch, p2_assembly **islands, size_t count,
                         p2_simd simd) {
    const p2_pack_kernels *widest = P2_SIMD_SELECT_WIDE(p2_pack_kernels, simd);
    const p2_pack_kernels *narrow = P2_SIMD_SELECT(p2_pack_kernels, simd);
    p2_lineup *lineup = &scratch->lineup;
    for (size_t done = 0; done < count; done += (size_t)lineup->count) {
        choose_islands(lineup, islands + done, count - done, widest->width);
        if (lineup->count > 1) {
            advance_pack(scratch, lineup->count <= narrow->width ? narrow : widest);
        }
        for (int lane = 0; lane < lineup->count; lane++) {
            if (lineup->islands[lane]->advancing) {
                p2_assembly_advance(lineup->islands[lane]);
            }
        }
    }
}

void p2_pack_scratch_free(p2_pack_scratch *scratch) {
    p2_array_free(&scratch->lineup.rows);
    p2_array_free(&scratch->memory);
}
