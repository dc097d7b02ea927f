/* A sweep's folder, as the list of its logs' paths. */
#include "src/library/handle.h"
#include "sweep/runs.h"

struct phys2d_sweep {
    p2_handle_head head;
    p2_name_array paths;
    p2_arena arena;
};

static void close_sweep(void *handle) {
    phys2d_sweep *self = handle;
    p2_array_free(&self->paths);
    p2_arena_free(&self->arena);
    p2_handle_free(self);
}

static const p2_handle_kind sweep_kind = {.name = "a sweep", .close = close_sweep};

static bool add_run(void *context, const p2_sweep_entry *entry, p2_error *error) {
    phys2d_sweep *self = context;
    const char *path = p2_arena_format(&self->arena, "%s", entry->path ? entry->path : "");
    return (path && p2_array_push(&self->paths, path)) || p2_fail_memory(error);
}

phys2d_sweep *phys2d_sweep_open(const char *folder) {
    phys2d_sweep *self = p2_is_given(folder, "the sweep's folder")
                             ? p2_handle_create(&sweep_kind, sizeof *self)
                             : NULL;
    p2_error error;
    if (self &&
        !p2_passes(p2_visit_sweep_logs(folder, (p2_run_range){0}, add_run, self, &error), &error)) {
        phys2d_close(self);
        return NULL;
    }
    return self;
}

int64_t phys2d_sweep_count(const phys2d_sweep *sweep) {
    return p2_handle_is(sweep, &sweep_kind) ? (int64_t)sweep->paths.count : -1;
}

const char *phys2d_sweep_path(const phys2d_sweep *sweep, size_t index) {
    return p2_handle_is(sweep, &sweep_kind) &&
                   (index < sweep->paths.count ||
                    p2_refuse("there is no run %zu in a sweep of %zu", index, sweep->paths.count))
               ? sweep->paths.items[index]
               : NULL;
}
