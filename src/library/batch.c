/* Many worlds of one scene, which threads share out. */
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "src/library/world.h"

enum {
    MOST_WARNINGS = 5 /* a million episodes may give the same one */
};

struct phys2d_batch {
    p2_handle_head head;
    phys2d_scene *scene;
    P2_ARRAY(phys2d_world *) worlds;
    /* The worlds together outgrow the cache, so what is asked of all at each step is kept here. */
    p2_byte_array statuses;
    atomic_bool has_warnings;
    bool goes_backwards; /* every other step, to start with the worlds that are still cached */
    p2_text warnings;
    p2_text first_warnings; /* of the first world as it began; others need not repeat them */
    int warning_count;
    int threads;
    p2_pool *pool;
    pid_t owner; /* of the pool's threads, which a forked process does not have */
};

static void release(phys2d_world *world) {
    if (world) {
        world->is_borrowed = false;
        phys2d_close(world);
    }
}

static void close_batch(void *handle) {
    phys2d_batch *self = handle;
    for (size_t i = 0; i < self->worlds.count; i++) {
        release(self->worlds.items[i]);
    }
    if (self->owner == getpid()) {
        p2_pool_destroy(self->pool);
    }
    p2_array_free(&self->worlds);
    p2_array_free(&self->statuses);
    p2_text_free(&self->warnings);
    p2_text_free(&self->first_warnings);
    phys2d_close(self->scene);
    p2_handle_free(self);
}

static const char *take_warnings(void *handle) {
    phys2d_batch *self = handle;
    p2_text *text = &self->warnings;
    p2_text_truncate(text, 0);
    size_t count = atomic_exchange(&self->has_warnings, false) ? self->worlds.count : 0;
    for (size_t i = 0; i < count && self->warning_count < MOST_WARNINGS; i++) {
        phys2d_world *world = self->worlds.items[i];
        if (world->warnings.length == 0) {
            continue;
        }
        p2_text_format(text, "world %zu, of seed %" PRIu64 ": %s", i, world->overrides.seed,
                       phys2d_warnings(world));
        if (++self->warning_count == MOST_WARNINGS) {
            p2_text_add(text, "further warnings of this batch are not shown\n");
        }
    }
    return p2_text_string(text);
}

static const p2_handle_kind batch_kind = {
    .name = "a batch", .close = close_batch, .take_warnings = take_warnings};

/* Without a pool, which memory may deny, the caller does all the work. */
static p2_pool *pool_of(phys2d_batch *self) {
    if (self->threads > 1 && self->owner != getpid()) {
        self->pool = p2_pool_create(self->threads);
        self->owner = getpid();
    }
    return self->pool;
}

static bool fail_in_world(size_t index, const char *message) {
    p2_text copy = {0}; /* the message may be the last error */
    p2_text_add(&copy, message);
    p2_set_last_error("world %zu: %s", index, copy.length > 0 ? copy.data : "out of memory");
    p2_text_free(&copy);
    return false;
}

static void take_note(phys2d_batch *self, size_t index) {
    const phys2d_world *world = self->worlds.items[index];
    self->statuses.items[index] = (uint8_t)p2_status_of(world);
    if (world->warnings.length > 0) {
        atomic_store(&self->has_warnings, true);
    }
}

static bool has_same_names(phys2d_world *world, phys2d_world *other, phys2d_list list) {
    const char *const *ours = phys2d_names(world, list);
    const char *const *theirs = ours ? phys2d_names(other, list) : NULL;
    if (!theirs) {
        return false;
    }
    for (; *ours && *theirs && strcmp(*ours, *theirs) == 0; ours++, theirs++) {
    }
    return (!*ours && !*theirs) ||
           p2_refuse("the seeds %" PRIu64 " and %" PRIu64 " give the scene different %s, and the "
                     "worlds of a batch need the same ones",
                     other->overrides.seed, world->overrides.seed,
                     list == PHYS2D_INPUTS ? "inputs" : "probes");
}

/* A column of the batch's arrays must mean the same in every world, whatever its draws. */
static bool has_same_columns(phys2d_world *world, phys2d_world *other) {
    return has_same_names(world, other, PHYS2D_INPUTS) &&
           has_same_names(world, other, PHYS2D_PROBES) && has_same_names(world, other, PHYS2D_TASK);
}

/* After a failure, the world that was there stays. */
static bool restart(phys2d_batch *self, size_t index, uint64_t seed) {
    phys2d_world *world = phys2d_world_open(self->scene, &seed);
    phys2d_world *first = self->worlds.items[0];
    if (!world || (first && !has_same_columns(world, first))) {
        phys2d_close(world);
        return fail_in_world(index, phys2d_error());
    }
    world->is_borrowed = true;
    const char *warnings = p2_text_string(&world->warnings);
    if (!first) {
        p2_text_add(&self->first_warnings, warnings);
    } else if (strcmp(warnings, p2_text_string(&self->first_warnings)) == 0) {
        p2_text_truncate(&world->warnings, 0);
    }
    release(self->worlds.items[index]);
    self->worlds.items[index] = world;
    take_note(self, index);
    return true;
}

phys2d_batch *phys2d_batch_open(phys2d_scene *scene, size_t count, uint64_t seed, int threads) {
    bool ok = p2_handle_is(scene, &p2_scene_kind) &&
              (count > 0 || p2_refuse("a batch needs at least one world")) &&
              ((threads >= 0 && threads <= P2_MOST_THREADS) ||
               p2_refuse("the threads must number from 0 to %d", P2_MOST_THREADS));
    phys2d_batch *self = ok ? p2_handle_create(&batch_kind, sizeof *self) : NULL;
    if (!self) {
        return NULL;
    }
    self->scene = p2_share_scene(scene);
    self->threads = threads > 0 ? threads : p2_processor_count();
    ok = p2_has_memory(p2_array_reserve(&self->worlds, count) &&
                       p2_array_resize(&self->statuses, count));
    for (size_t i = 0; ok && i < count; i++) {
        self->worlds.items[self->worlds.count++] = NULL;
        ok = restart(self, i, seed + i);
    }
    if (!ok) {
        phys2d_close(self);
    }
    return ok ? self : NULL;
}

static bool has_world(const phys2d_batch *self, size_t index) {
    return index < self->worlds.count ||
           p2_refuse("there is no world %zu in a batch of %zu", index, self->worlds.count);
}

int phys2d_batch_reset(phys2d_batch *batch, size_t index, uint64_t seed) {
    return p2_result(p2_handle_is(batch, &batch_kind) && has_world(batch, index) &&
                     restart(batch, index, seed));
}

typedef struct stepping {
    phys2d_batch *batch;
    int64_t frames;
    const double *inputs;
    size_t width; /* of a world's inputs */
    size_t worlds_per_task, task_count;
    atomic_size_t first_failure;
} stepping;

static const double *inputs_of(const stepping *job, size_t index) {
    return job->inputs ? job->inputs + index * job->width : NULL;
}

static void note_step(stepping *job, size_t index) {
    phys2d_batch *batch = job->batch;
    take_note(batch, index);
    size_t first =
        batch->statuses.items[index] == PHYS2D_FAILED ? atomic_load(&job->first_failure) : 0;
    while (index < first && !atomic_compare_exchange_weak(&job->first_failure, &first, index)) {
    }
}

static void step_some(void *context, size_t turn, int worker) {
    (void)worker;
    stepping *job = context;
    phys2d_batch *batch = job->batch;
    size_t first =
        (batch->goes_backwards ? job->task_count - 1 - turn : turn) * job->worlds_per_task;
    p2_step_request requests[P2_MOST_RUNS_TOGETHER] = {0};
    size_t indices[P2_MOST_RUNS_TOGETHER];
    size_t count = 0;
    for (size_t i = first; i < first + job->worlds_per_task && i < batch->worlds.count; i++) {
        if (batch->statuses.items[i] == PHYS2D_RUNNING) {
            indices[count] = i;
            requests[count++] = (p2_step_request){batch->worlds.items[i], job->frames,
                                                  inputs_of(job, i), job->width};
        }
    }
    p2_step_worlds(requests, count);
    for (size_t i = 0; i < count; i++) {
        note_step(job, indices[i]);
    }
}

/* As many as can step together, unless that would leave a thread idle. */
static size_t worlds_per_task(const phys2d_batch *batch) {
    size_t share = batch->worlds.count / (size_t)batch->threads;
    return share > P2_MOST_RUNS_TOGETHER ? P2_MOST_RUNS_TOGETHER : share + (share == 0);
}

int phys2d_batch_step(phys2d_batch *batch, int64_t frames, const double *inputs,
                      size_t input_count) {
    if (!p2_handle_is(batch, &batch_kind)) {
        return -1;
    }
    phys2d_world **worlds = batch->worlds.items;
    size_t count = batch->worlds.count;
    size_t together = worlds_per_task(batch);
    stepping job = {
        batch,   frames, inputs, input_count / count, together, (count + together - 1) / together,
        SIZE_MAX};
    if (input_count % count != 0) {
        return p2_result(p2_refuse("%zu inputs cannot serve %zu worlds", input_count, count));
    }
    /* All have the inputs of the first. */
    for (size_t i = 0; i < count; i++) {
        if (!p2_check_step(worlds[0], frames, inputs_of(&job, i), job.width)) {
            return p2_result(fail_in_world(i, phys2d_error()));
        }
    }
    p2_pool_run(pool_of(batch), job.task_count, step_some, &job);
    batch->goes_backwards = !batch->goes_backwards;
    size_t failed = atomic_load(&job.first_failure);
    return p2_result(failed == SIZE_MAX ||
                     fail_in_world(failed, p2_text_string(&worlds[failed]->failure)));
}

int64_t phys2d_batch_read(phys2d_batch *batch, phys2d_list list, double *values, size_t capacity) {
    if (!p2_handle_is(batch, &batch_kind)) {
        return -1;
    }
    size_t count = batch->worlds.count;
    size_t width = 0;
    for (size_t i = 0; i < count; i++) {
        phys2d_world *world = batch->worlds.items[i];
        if (!p2_handle_read(world, list)) {
            return -1;
        }
        width = world->head.values.count > width ? world->head.values.count : width;
    }
    for (size_t i = 0; values && i < count && count * width <= capacity; i++) {
        const p2_double_array *row = &batch->worlds.items[i]->head.values;
        for (size_t j = 0; j < width; j++) {
            values[i * width + j] = j < row->count ? row->items[j] : NAN;
        }
    }
    return (int64_t)width;
}

int phys2d_batch_state(phys2d_batch *batch, int32_t *statuses, int64_t *frames, uint64_t *hashes,
                       size_t count) {
    bool ok = p2_handle_is(batch, &batch_kind) &&
              (count == batch->worlds.count ||
               p2_refuse("the batch has %zu worlds, not %zu", batch->worlds.count, count));
    for (size_t i = 0; ok && i < count; i++) {
        phys2d_world *world = batch->worlds.items[i];
        if (statuses) {
            statuses[i] = batch->statuses.items[i];
        }
        if (frames) {
            frames[i] = p2_run_frame(world->run);
        }
        if (hashes) {
            hashes[i] = p2_run_hash(world->run);
        }
    }
    return p2_result(ok);
}

phys2d_world *phys2d_batch_world(phys2d_batch *batch, size_t index) {
    return p2_handle_is(batch, &batch_kind) && has_world(batch, index) ? batch->worlds.items[index]
                                                                       : NULL;
}
