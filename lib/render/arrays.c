#include "render/arrays.h"

#include "log/bytes.h"
#include "log/export/array_files.h"
#include "render/look.h"
#include "render/shots.h"

enum {
    BLOCK_SIZE = 1 << 18 /* a thread writes an array's pictures once it has so many bytes of them */
};

/* The arrays with an entry for each picture are these, and then the layers. */
enum {
    FRAMES,
    TIMES,
    REGIONS,
    FIRST_LAYER
};

/* One of those arrays. */
typedef struct stack {
    p2_array_file *file;
    size_t entry_size;
} stack;

/* Entries that follow one another in a stack, and are not yet written. */
typedef struct block {
    p2_byte_array bytes;
    uint64_t offset;
} block;

typedef struct workspace {
    p2_raster raster;
    block *blocks; /* one for each stack */
} workspace;

typedef struct array_job {
    const p2_log_list *logs;
    const p2_survey *survey;
    p2_render_options options; /* with the pictures' size settled */
    p2_array_files files;
    stack *stacks;
    size_t stack_count;
    int64_t *starts; /* each log's first entry, and the end of the last */
    size_t tasks_per_log;
    workspace *workspaces; /* one for each thread */
    _Atomic int64_t drawn_count;
    p2_arena arena;
} array_job;

/* Some consecutive entries of one log. */
typedef struct task {
    array_job *job;
    workspace *workspace;
    int64_t first, end;
    p2_render_options options;
    p2_error *error;
} task;

/* ---- Drawing ---- */

static bool write_block(const task *self, size_t index) {
    block *held = &self->workspace->blocks[index];
    size_t size = held->bytes.count;
    held->bytes.count = 0;
    held->offset += size;
    return size == 0 ||
           p2_array_files_write(&self->job->files, self->job->stacks[index].file,
                                held->offset - size, held->bytes.items, size, self->error);
}

/* Room for the stack's next entry, or NULL. */
static uint8_t *next_entry(const task *self, size_t index) {
    p2_byte_array *bytes = &self->workspace->blocks[index].bytes;
    if (bytes->count >= BLOCK_SIZE && !write_block(self, index)) {
        return NULL;
    }
    uint8_t *entry = p2_bytes_extend(bytes, self->job->stacks[index].entry_size);
    return entry || p2_fail_memory(self->error) ? entry : NULL;
}

/* Of 8 bytes each, as many as an entry holds. */
static bool add_numbers(const task *self, size_t index, const void *numbers) {
    uint8_t *entry = next_entry(self, index);
    size_t size = self->job->stacks[index].entry_size;
    if (entry) {
        p2_swap_if_big_endian(memcpy(entry, numbers, size), size, sizeof(double));
    }
    return entry != NULL;
}

static bool add_padding(const task *self) {
    const double unknown[] = {NAN, NAN, NAN, NAN};
    bool good = add_numbers(self, FRAMES, &(int64_t){-1}) && add_numbers(self, TIMES, unknown) &&
                add_numbers(self, REGIONS, unknown);
    for (size_t i = FIRST_LAYER; good && i < self->job->stack_count; i++) {
        uint8_t *entry = next_entry(self, i);
        good = entry && memset(entry, 0, self->job->stacks[i].entry_size);
    }
    return good;
}

static bool add_captions(const task *self, const p2_log_state *state, const p2_camera *camera) {
    double across = 0.5 * camera->width / camera->scale;
    double up = 0.5 * camera->height / camera->scale;
    const double region[] = {camera->center.x - across, camera->center.y - up,
                             camera->center.x + across, camera->center.y + up};
    return add_numbers(self, FRAMES, &state->frame) && add_numbers(self, TIMES, &state->time) &&
           add_numbers(self, REGIONS, region);
}

/* All but the flow, which waits for the next state. */
static bool add_layers(const task *self, const p2_log_state *state) {
    const p2_survey *survey = self->job->survey;
    const p2_raster *raster = &self->workspace->raster;
    for (size_t i = 0; i < self->options.layer_count; i++) {
        const p2_layer *layer = &survey->layers[i];
        uint8_t *pixels = next_entry(self, FIRST_LAYER + i);
        if (!pixels) {
            return false;
        }
        if (layer->kind == P2_LAYER_RGB) {
            p2_paint_rgb(raster, &self->options.view, pixels);
        } else if (layer->kind == P2_LAYER_INSTANCE) {
            p2_paint_instances(raster, state, &survey->places, layer->item_size, pixels);
        } else if (layer->kind == P2_LAYER_LABEL) {
            p2_paint_label(raster, state, layer, pixels);
        }
    }
    return true;
}

static void finish_flow(const task *self, const p2_next_picture *next) {
    for (size_t i = FIRST_LAYER; i < self->job->stack_count; i++) {
        const p2_byte_array *bytes = &self->workspace->blocks[i].bytes;
        if (self->options.layers[i - FIRST_LAYER].kind == P2_LAYER_FLOW) {
            p2_paint_flow(&self->workspace->raster, next,
                          bytes->items + bytes->count - self->job->stacks[i].entry_size);
        }
    }
}

/* Where the camera will be if the body that it follows keeps its velocity. */
static p2_vec2 expected_center(const p2_camera *camera, const p2_log_state *state,
                               const char *follow, double interval) {
    const p2_log_body *motion = p2_find_named_motion(state, follow);
    return motion ? p2_add_scaled(camera->center, (float)interval, motion->velocity)
                  : camera->center;
}

/* The pictures before the task's own are passed over, as where the camera is depends on them. */
static bool draw_pictures(const task *self, p2_shots *shots, p2_bounds region, int64_t end) {
    const char *follow = self->options.view.follow;
    p2_camera camera = p2_camera_for(region, &self->options);
    const p2_log_state *state = NULL;
    bool good = p2_shots_next(shots, &state, self->error);
    for (int64_t i = 0; good && i < end; i++) {
        if (!state) {
            return p2_fail(self->error, "%s changed while it was being read",
                           p2_log_get_path(shots->reader));
        }
        p2_camera_follow(&camera, state, follow);
        p2_vec2 expected = expected_center(&camera, state, follow, shots->interval);
        bool is_own = i >= self->first;
        good = (!is_own || ((p2_raster_draw(&self->workspace->raster, state, &camera,
                                            &self->options.flat_style, NULL) ||
                             p2_fail_memory(self->error)) &&
                            add_captions(self, state, &camera) && add_layers(self, state))) &&
               p2_shots_next(shots, &state, self->error) &&
               p2_render_proceed(&self->options, atomic_fetch_add(&self->job->drawn_count, is_own),
                                 self->error);
        if (good && is_own) {
            const p2_log_body *followed = state ? p2_find_named_motion(state, follow) : NULL;
            p2_vec2 center = followed ? followed->position : state ? camera.center : expected;
            finish_flow(self, &(p2_next_picture){state, center, shots->interval});
        }
    }
    return good;
}

static bool draw_log(task *self, size_t log, int64_t end) {
    const p2_log_list *logs = self->job->logs;
    p2_log_reader *reader = logs->open(logs->context, log, &self->options, self->error);
    p2_shots shots = {0};
    bool good = reader && p2_shots_start(&shots, reader, &self->options, self->error) &&
                draw_pictures(self, &shots, self->job->survey->logs[log].region, end);
    p2_shots_stop(&shots);
    p2_log_close(reader);
    return good;
}

static bool run_task(void *context, size_t index, int worker, p2_error *error) {
    array_job *job = context;
    size_t log = index / job->tasks_per_log;
    int64_t part = (int64_t)(index % job->tasks_per_log);
    int64_t entries = job->starts[log + 1] - job->starts[log];
    task self = {job,
                 &job->workspaces[worker],
                 entries * part / (int64_t)job->tasks_per_log,
                 entries * (part + 1) / (int64_t)job->tasks_per_log,
                 job->options,
                 error};
    for (size_t i = 0; i < job->stack_count; i++) {
        self.workspace->blocks[i].offset =
            (uint64_t)(job->starts[log] + self.first) * job->stacks[i].entry_size;
    }
    int64_t count = job->survey->logs[log].picture_count;
    int64_t end = count < self.first ? self.first : count < self.end ? count : self.end;
    bool good = end == self.first || draw_log(&self, log, end);
    for (int64_t i = end; good && i < self.end; i++) {
        good = add_padding(&self);
    }
    for (size_t i = 0; good && i < job->stack_count; i++) {
        good = write_block(&self, i);
    }
    return good;
}

/* ---- The files ---- */

/* Returns the leading axes of a stack. */
static p2_npy_shape place_logs(array_job *self) {
    size_t count = self->logs->count;
    const p2_surveyed_log *logs = self->survey->logs;
    int64_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        longest = logs[i].picture_count > longest ? logs[i].picture_count : longest;
    }
    bool is_padded = self->logs->runs && !self->files.is_folder;
    for (size_t i = 0; i < count; i++) {
        self->starts[i + 1] = self->starts[i] + (is_padded ? longest : logs[i].picture_count);
    }
    return is_padded ? (p2_npy_shape){{count, (uint64_t)longest}, 2}
                     : (p2_npy_shape){{(uint64_t)self->starts[count]}, 1};
}

static bool add_stack(array_job *self, const char *name, char kind, size_t item_size,
                      p2_npy_shape shape, p2_npy_shape entry) {
    stack *added = &self->stacks[self->stack_count++];
    added->entry_size = item_size;
    for (size_t i = 0; i < entry.axis_count; i++) {
        shape.lengths[shape.axis_count++] = entry.lengths[i];
        added->entry_size *= entry.lengths[i];
    }
    added->file = p2_array_files_add(&self->files, name, kind, item_size, shape);
    return added->file != NULL;
}

static bool add_stacks(array_job *self) {
    p2_npy_shape axes = place_logs(self);
    bool good = add_stack(self, "frame", 'i', sizeof(int64_t), axes, (p2_npy_shape){0}) &&
                add_stack(self, "time", 'f', sizeof(double), axes, (p2_npy_shape){0}) &&
                add_stack(self, "region", 'f', sizeof(double), axes, (p2_npy_shape){{4}, 1});
    for (size_t i = 0; good && i < self->options.layer_count; i++) {
        const p2_layer *layer = &self->survey->layers[i];
        /* PyTorch has little use of unsigned types wider than a byte. */
        const char *kind = layer->item_size == 1              ? "u"
                           : layer->kind == P2_LAYER_INSTANCE ? "i"
                                                              : "f";
        p2_npy_shape picture = {
            {(uint64_t)self->options.height, (uint64_t)self->options.width, layer->channels},
            layer->channels > 1 ? 3 : 2};
        good = add_stack(self, layer->name, *kind, layer->item_size, axes, picture);
    }
    return good;
}

static bool open_files(array_job *self, p2_error *error) {
    p2_array_files *files = &self->files;
    size_t count = self->logs->count;
    bool good =
        add_stacks(self) &&
        (!self->logs->runs || p2_array_files_add_integers(files, "run", self->logs->runs, count)) &&
        (!files->is_folder ||
         p2_array_files_add_integers(files, "run_offsets", self->starts, count + 1)) &&
        p2_array_files_add_texts(files, "instance_names", self->survey->names,
                                 self->survey->places.count);
    return (good || p2_fail_memory(error)) &&
           p2_array_files_open(files, self->options.max_size, error);
}

/* The first view that is shown gives the pictures their shape. */
static void settle_size(array_job *self) {
    const p2_surveyed_log *log = self->survey->logs;
    while (log->picture_count == 0) {
        log++;
    }
    p2_camera camera = p2_camera_for(log->region, &self->options);
    self->options.width = camera.width;
    self->options.height = camera.height;
}

static bool has_colors(const p2_render_options *options) {
    size_t i = 0;
    while (i < options->layer_count && options->layers[i].kind != P2_LAYER_RGB) {
        i++;
    }
    return i < options->layer_count;
}

static bool allocate(array_job *self, size_t threads) {
    size_t stacks = FIRST_LAYER + self->options.layer_count;
    self->stacks = p2_arena_new(&self->arena, stack, stacks);
    self->starts = p2_arena_new(&self->arena, int64_t, self->logs->count + 1);
    self->workspaces = p2_arena_new(&self->arena, workspace, threads);
    bool good = self->stacks && self->starts && self->workspaces;
    for (size_t i = 0; good && i < threads; i++) {
        good = (self->workspaces[i].blocks = p2_arena_new(&self->arena, block, stacks)) != NULL;
    }
    return good;
}

bool p2_render_arrays(const p2_log_list *logs, const p2_survey *survey,
                      const p2_render_options *options, p2_pool *pool, p2_render_summary *summary,
                      p2_error *error) {
    size_t threads = (size_t)p2_pool_size(pool);
    array_job self = {logs, survey, *options,
                      .files = {options->path, .is_folder = options->medium == P2_MEDIUM_NPY},
                      .tasks_per_log = (threads + logs->count - 1) / logs->count};
    settle_size(&self);
    self.options.flat_style.is_for_masks = !has_colors(options);
    bool good = (allocate(&self, threads) || p2_fail_memory(error)) && open_files(&self, error) &&
                p2_run_tasks(pool, logs->count * self.tasks_per_log, run_task, &self, error) &&
                p2_array_files_commit(&self.files, error);
    *summary = (p2_render_summary){atomic_load(&self.drawn_count), 1, self.options.width,
                                   self.options.height};
    for (size_t i = 0; self.workspaces && i < threads; i++) {
        p2_raster_free(&self.workspaces[i].raster);
        for (size_t k = 0; k < self.stack_count; k++) {
            p2_array_free(&self.workspaces[i].blocks[k].bytes);
        }
    }
    p2_array_files_free(&self.files);
    p2_arena_free(&self.arena);
    return good;
}
