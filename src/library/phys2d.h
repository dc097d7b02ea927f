/* libphys2d: steps, steers, copies and records scenes, and reads logs. See phys2d(3).
 *
 * A function that fails returns NULL or -1, and phys2d_error() then says why. A scene may be shared
 * between threads; any other handle belongs to one thread at a time. Later releases only add to
 * this header, and to the ends of its enumerations. */
#ifndef PHYS2D_H
#define PHYS2D_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct phys2d_scene phys2d_scene;
typedef struct phys2d_world phys2d_world;
typedef struct phys2d_batch phys2d_batch;
typedef struct phys2d_log phys2d_log;
typedef struct phys2d_sweep phys2d_sweep;

typedef enum phys2d_status {
    PHYS2D_RUNNING,
    PHYS2D_STOPPED,  /* by a `stop` action */
    PHYS2D_FINISHED, /* at the last frame */
    PHYS2D_FAILED,
    PHYS2D_REJECTED /* by `require`, at frame 0 */
} phys2d_status;

/* Lists of named numbers. */
typedef enum phys2d_list {
    PHYS2D_BODIES,    /* x, y, angle, vx, vy and omega of each that is not static */
    PHYS2D_PARTICLES, /* x, y, vx and vy of each, under its group's name */
    PHYS2D_PROBES,
    PHYS2D_PARAMS,
    PHYS2D_INPUTS,
    PHYS2D_INPUT_RANGES, /* low and high of each */
    PHYS2D_TASK          /* the observed probes, and then the reward; empty without a task */
} phys2d_list;

const char *phys2d_version(void);
/* Of this thread's last failure. */
const char *phys2d_error(void);
/* Frees a handle of any kind, or nothing if it is NULL. */
void phys2d_close(void *handle);

/* With `text`, the path only names the scene. Options are those of phys2d-run, as "seed=7" or
 * "set=speed=20", and end with NULL; there may be none. */
phys2d_scene *phys2d_scene_open(const char *path, const char *text, const char *const *options);

/* At frame 0. Without a seed it has the scene's. The scene may be closed before its worlds. */
phys2d_world *phys2d_world_open(phys2d_scene *scene, const uint64_t *seed);
/* The inputs, one for each of the scene's or none, hold from now on. Returns a phys2d_status. */
int phys2d_step(phys2d_world *world, int64_t frames, const double *inputs, size_t input_count);
/* An action or a list of them, in YAML or JSON, to be performed as the next step begins. */
int phys2d_do(phys2d_world *world, const char *action);

int phys2d_get_status(const phys2d_world *world);
const char *phys2d_stop_reason(const phys2d_world *world);
double phys2d_dt(const phys2d_world *world);
/* Draws the present frame, as red, green and blue bytes by row and column. */
int phys2d_draw(phys2d_world *world, uint8_t *pixels, int width, int height);
/* Those of a world, a batch or a log since the last call, a line or more for each. A log has one if
 * it is cut short. */
const char *phys2d_warnings(void *handle);

/* These four take a world or a log. */
int64_t phys2d_frame(const void *handle);
int phys2d_hash(void *handle, uint64_t *hash);
/* Returns how many numbers the list has, and writes them if they fit. */
int64_t phys2d_read(void *handle, phys2d_list list, double *values, size_t capacity);
/* Ends with NULL, and lasts until the next call with that handle. */
const char *const *phys2d_names(void *handle, phys2d_list list);

phys2d_world *phys2d_copy(phys2d_world *world);
/* All of a world, with its scene and its past. The bytes last until the next call with it. */
const void *phys2d_save(phys2d_world *world, size_t *size);
phys2d_world *phys2d_restore(const void *bytes, size_t size);

/* A world at frame 0 that repeats this one's episode, and logs it to `path`. It ends where this one
 * stands, or with `to_the_end` where the scene does. */
phys2d_world *phys2d_replay(phys2d_world *world, const char *path, int to_the_end);
/* Runs to the end, checks the expectations, and completes a replay's log. */
int phys2d_finish(phys2d_world *world);

/* World k has the seed `seed + k`. With 0 threads, it uses every processor. */
phys2d_batch *phys2d_batch_open(phys2d_scene *scene, size_t count, uint64_t seed, int threads);
/* Steps each world that is running. The inputs are by world, then input; or none. */
int phys2d_batch_step(phys2d_batch *batch, int64_t frames, const double *inputs,
                      size_t input_count);
/* Starts that world again, with this seed. */
int phys2d_batch_reset(phys2d_batch *batch, size_t index, uint64_t seed);
/* Returns the length of the longest list. If they fit, it writes a row of that length for each
 * world, filled out with NaN. */
int64_t phys2d_batch_read(phys2d_batch *batch, phys2d_list list, double *values, size_t capacity);
/* Each array may be NULL, and otherwise has `count` items, one for each world. */
int phys2d_batch_state(phys2d_batch *batch, int32_t *statuses, int64_t *frames, uint64_t *hashes,
                       size_t count);
/* To be read, copied or replayed. It stays the batch's, and lasts until it is reset. */
phys2d_world *phys2d_batch_world(phys2d_batch *batch, size_t index);

/* At its first frame. */
phys2d_log *phys2d_log_open(const char *path);
/* Moves to the next sampled frame and returns 1, or returns 0 at the last. */
int phys2d_log_next(phys2d_log *log);
/* Writes tables, image arrays or a player, by the path's extension and options such as
 * "table=contacts" or "layer=instance". They end with NULL; there may be none. */
int phys2d_log_export(phys2d_log *log, const char *path, const char *const *options);

phys2d_sweep *phys2d_sweep_open(const char *folder);
int64_t phys2d_sweep_count(const phys2d_sweep *sweep);
/* Of the file of that row of the manifest, for phys2d_log_open. Empty if the run left none. */
const char *phys2d_sweep_path(const phys2d_sweep *sweep, size_t index);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
