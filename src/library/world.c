#include "src/library/world.h"

#include <inttypes.h>
#include <math.h>

#include "scene/inputs.h"

/* ---- The handle ---- */

static void close_world(void *handle) {
    phys2d_world *self = handle;
    if (self->is_borrowed) {
        return;
    }
    p2_run_destroy(self->run);
    p2_scene_free(self->extended);
    phys2d_close(self->base);
    p2_episode_free(&self->episode);
    p2_diagnostics_free(&self->diagnostics);
    p2_text_free(&self->warnings);
    p2_text_free(&self->told_warnings);
    p2_text_free(&self->failure);
    p2_text_free(&self->path);
    p2_array_free(&self->bytes);
    p2_handle_free(self);
}

static int64_t frame_of(const void *handle) {
    return p2_run_frame(((const phys2d_world *)handle)->run);
}

static uint64_t hash_of(void *handle) {
    return p2_run_hash(((phys2d_world *)handle)->run);
}

static bool add_probe(const p2_instance *instance, size_t index, p2_double_array *values,
                      p2_name_array *names) {
    const p2_probe *probe = &instance->probes.items[index];
    return p2_add_entry(values, names, probe->name, &probe->value, 1);
}

static bool read_world(void *handle, phys2d_list list, p2_double_array *values,
                       p2_name_array *names) {
    const phys2d_world *self = handle;
    const p2_instance *instance = p2_run_instance(self->run);
    const p2_int_array *observed = &instance->task.observed;
    bool ok = list != PHYS2D_BODIES || p2_has_memory(p2_run_read_bodies(self->run, values, names));
    ok = ok && (list != PHYS2D_PARTICLES ||
                p2_has_memory(p2_run_read_particles(self->run, values, names)));
    for (size_t i = 0; ok && list == PHYS2D_PROBES && i < instance->probes.count; i++) {
        ok = add_probe(instance, i, values, names);
    }
    for (size_t i = 0; ok && list == PHYS2D_PARAMS && i < instance->params.count; i++) {
        const p2_param *param = &instance->params.items[i];
        ok = p2_add_entry(values, names, param->name, &param->value, 1);
    }
    for (size_t i = 0; ok && list == PHYS2D_INPUTS && i < instance->inputs.count; i++) {
        double value = p2_input_at(instance, i, frame_of(self));
        ok = p2_add_entry(values, names, instance->inputs.items[i].name, &value, 1);
    }
    for (size_t i = 0; ok && list == PHYS2D_INPUT_RANGES && i < instance->inputs.count; i++) {
        const p2_input *input = &instance->inputs.items[i];
        ok = p2_add_entry(values, names, input->name, (double[]){input->low, input->high}, 2);
    }
    for (size_t i = 0; ok && list == PHYS2D_TASK && observed->count > 0 && i <= observed->count;
         i++) {
        int32_t probe = i < observed->count ? observed->items[i] : instance->task.reward;
        ok = add_probe(instance, (size_t)probe, values, names);
    }
    return ok;
}

static const char *take_warnings(void *handle) {
    phys2d_world *self = handle;
    p2_text_free(&self->told_warnings);
    self->told_warnings = self->warnings;
    self->warnings = (p2_text){0};
    return p2_text_string(&self->told_warnings);
}

const p2_handle_kind p2_world_kind = {.name = "a world",
                                      .close = close_world,
                                      .frame = frame_of,
                                      .hash = hash_of,
                                      .read = read_world,
                                      .take_warnings = take_warnings};

/* ---- Beginning ---- */

phys2d_world *p2_world_handle(phys2d_scene *base, const p2_overrides *overrides) {
    phys2d_world *self = p2_handle_create(&p2_world_kind, sizeof *self);
    if (self) {
        self->base = p2_share_scene(base);
        self->overrides = *overrides;
        self->overrides.history = &self->episode.inputs;
    }
    return self;
}

const p2_scene *p2_scene_of(const phys2d_world *world) {
    return world->extended ? world->extended : world->base->scene;
}

p2_run_options p2_options_of(phys2d_world *world, const p2_byte_array *checkpoint) {
    return (p2_run_options){.overrides = world->overrides,
                            .threads = 1,
                            .has_simd = true,
                            .simd = world->base->flags.simd,
                            .output = world->output.path ? &world->output : NULL,
                            .resume = checkpoint ? checkpoint->items : NULL,
                            .resume_size = checkpoint ? checkpoint->count : 0,
                            .resume_name = "the saved world",
                            .branches = checkpoint != NULL};
}

/* Moves what the run has said to the world's warnings, or to its failure. */
static void collect_messages(phys2d_world *self) {
    p2_diagnostics *diagnostics = &self->diagnostics;
    bool failed = p2_run_progress(self->run)->status >= P2_RUN_NONFINITE;
    if (failed || diagnostics->list.count > 0) {
        p2_diagnostics_format(diagnostics, NULL, false, failed ? &self->failure : &self->warnings);
        p2_text_truncate(&self->failure, self->failure.length > 0 ? self->failure.length - 1 : 0);
        p2_diagnostics_free(diagnostics);
    }
}

static bool has_not_failed(const phys2d_world *self) {
    return p2_status_of(self) < PHYS2D_FAILED ||
           p2_refuse("%s", self->failure.length > 0 ? self->failure.data : "out of memory");
}

bool p2_start_world(phys2d_world *world, phys2d_world *original, const p2_byte_array *checkpoint) {
    p2_run_options options = p2_options_of(world, checkpoint);
    const p2_scene *scene = p2_scene_of(world);
    world->run = original ? p2_run_copy(original->run, scene, &options, &world->diagnostics)
                          : p2_run_create(scene, &options, &world->diagnostics);
    if (!world->run) {
        p2_set_last_diagnostics(&world->diagnostics);
        return false;
    }
    collect_messages(world);
    return p2_status_of(world) == PHYS2D_REJECTED || has_not_failed(world);
}

phys2d_world *phys2d_world_open(phys2d_scene *scene, const uint64_t *seed) {
    phys2d_world *self = p2_handle_is(scene, &p2_scene_kind)
                             ? p2_world_handle(scene, &scene->flags.overrides)
                             : NULL;
    if (!self) {
        return NULL;
    }
    if (seed) {
        self->overrides.has_seed = true;
        self->overrides.seed = *seed;
    }
    if (scene->warnings.length > 0) {
        p2_text_add(&self->warnings, scene->warnings.data);
    }
    if (!p2_start_world(self, NULL, NULL)) {
        phys2d_close(self);
        return NULL;
    }
    return self;
}

p2_scene *p2_extend_scene(const phys2d_scene *base, const char *inputs, const p2_text *events) {
    p2_text file = {0};
    p2_text_format(&file, "events:\n%s", p2_text_string(events));
    p2_scene *scene = p2_has_memory(!file.failed && !events->failed)
                          ? p2_scene_with(base, inputs, file.data)
                          : NULL;
    p2_text_free(&file);
    return scene;
}

/* ---- Reading ---- */

phys2d_status p2_status_of(const phys2d_world *world) {
    const p2_run_summary *summary = p2_run_progress(world->run);
    if (summary->status >= P2_RUN_NONFINITE) {
        return summary->status == P2_RUN_REJECTED ? PHYS2D_REJECTED : PHYS2D_FAILED;
    }
    if (*summary->stop_reason) {
        return PHYS2D_STOPPED;
    }
    return summary->frames < p2_run_instance(world->run)->frames ? PHYS2D_RUNNING : PHYS2D_FINISHED;
}

int phys2d_get_status(const phys2d_world *world) {
    return p2_handle_is(world, &p2_world_kind) ? (int)p2_status_of(world) : -1;
}

const char *phys2d_stop_reason(const phys2d_world *world) {
    return p2_handle_is(world, &p2_world_kind) ? p2_run_progress(world->run)->stop_reason : NULL;
}

double phys2d_dt(const phys2d_world *world) {
    return p2_handle_is(world, &p2_world_kind) ? p2_run_instance(world->run)->settings.dt : -1;
}

/* ---- Stepping ---- */

static bool is_owned_by_caller(const phys2d_world *world) {
    return p2_handle_is(world, &p2_world_kind) &&
           (!world->is_borrowed || p2_refuse("only its batch can change this world; copy it"));
}

static bool is_running(const phys2d_world *self) {
    return has_not_failed(self) &&
           (p2_status_of(self) == PHYS2D_RUNNING ||
            p2_refuse("the run has ended, at frame %" PRId64 "%s%s", frame_of(self),
                      p2_status_of(self) == PHYS2D_STOPPED ? ": " : "",
                      p2_run_progress(self->run)->stop_reason));
}

static bool is_steerable(const phys2d_world *self) {
    return !self->output.path || p2_refuse("a replay can only be stepped, read and finished");
}

bool p2_check_step(const phys2d_world *world, int64_t frames, const double *inputs, size_t count) {
    const p2_instance *instance = p2_run_instance(world->run);
    if (frames < 0) {
        return p2_refuse("cannot step %" PRId64 " frames", frames);
    }
    if (count > 0 && count != instance->inputs.count) {
        return p2_refuse("the scene's inputs number %zu, and %zu were given",
                         instance->inputs.count, count);
    }
    if (count > 0 && !(p2_is_given(inputs, "the array of inputs") && is_steerable(world))) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(inputs[i])) {
            return p2_refuse("the input '%s' is %s", instance->inputs.items[i].name,
                             isnan(inputs[i]) ? "NaN" : "infinite");
        }
    }
    return true;
}

/* Returns the frame at which it ends. */
static int64_t begin_request(const p2_step_request *request) {
    phys2d_world *world = request->world;
    int64_t now = frame_of(world);
    if (request->input_count > 0 &&
        !p2_episode_set_inputs(&world->episode, now, request->inputs, request->input_count)) {
        p2_run_fail_memory(world->run);
    }
    return request->frames < INT64_MAX - now ? now + request->frames : INT64_MAX;
}

void p2_step_worlds(const p2_step_request *requests, size_t count) {
    p2_run *runs[P2_MOST_RUNS_TOGETHER];
    int64_t goals[P2_MOST_RUNS_TOGETHER];
    for (size_t i = 0; i < count; i++) {
        goals[i] = begin_request(&requests[i]);
        runs[i] = requests[i].world->run;
    }
    for (size_t left = count; left > 0;) {
        size_t waiting = 0;
        for (size_t i = 0; i < left; i++) {
            runs[waiting] = runs[i];
            goals[waiting] = goals[i];
            waiting += p2_run_proceed(runs[i], goals[i]);
        }
        p2_runs_share_step(runs, waiting);
        left = waiting;
    }
    for (size_t i = 0; i < count; i++) {
        collect_messages(requests[i].world);
    }
}

int phys2d_step(phys2d_world *world, int64_t frames, const double *inputs, size_t input_count) {
    if (!is_owned_by_caller(world) || !is_running(world) ||
        !p2_check_step(world, frames, inputs, input_count)) {
        return -1;
    }
    p2_step_worlds(&(p2_step_request){world, frames, inputs, input_count}, 1);
    return has_not_failed(world) ? (int)p2_status_of(world) : -1;
}

int phys2d_finish(phys2d_world *world) {
    if (!is_owned_by_caller(world)) {
        return -1;
    }
    if (world->is_finished) {
        return p2_result(p2_refuse("the world has been finished already"));
    }
    bool had_failed = p2_status_of(world) >= PHYS2D_FAILED;
    const p2_run_summary *summary = p2_run_finish(world->run);
    world->is_finished = true;
    /* A replay that reached its hash succeeds, even if the scene's expectations fail. */
    if (world->has_goal && summary->log_is_whole && summary->hash == world->goal) {
        return 0;
    }
    if (summary->status == P2_RUN_EXPECT_FAILED && !world->has_goal) {
        p2_set_last_diagnostics(&world->diagnostics);
        return -1;
    }
    if (!had_failed) {
        collect_messages(world);
    }
    return p2_result(
        has_not_failed(world) &&
        (!world->has_goal || p2_refuse("%s does not end as its episode did", world->output.path)));
}

/* ---- Actions ---- */

bool p2_can_save(const phys2d_world *world) {
    return p2_handle_is(world, &p2_world_kind) && has_not_failed(world) && is_steerable(world) &&
           (!world->is_finished || p2_refuse("the world has been finished"));
}

bool p2_take_checkpoint(phys2d_world *world) {
    p2_error error;
    return p2_passes(p2_run_save(world->run, &world->bytes, &error), &error);
}

/* Whether a run of the other keeps accounts or labels that this one has not. */
static bool needs_more(const p2_instance *instance, const p2_instance *other) {
    return (other->reads & ~instance->reads) ||
           other->uses_contact_events != instance->uses_contact_events ||
           p2_scene_label_count(other->scene) != p2_scene_label_count(instance->scene);
}

/* A run of that scene in the world's present state. Its warnings are repeats, and are dropped. */
static p2_run *move_to(phys2d_world *self, const p2_scene *scene, bool from_start) {
    p2_run_options options = p2_options_of(self, from_start ? NULL : &self->bytes);
    p2_run *run = p2_run_create(scene, &options, &self->diagnostics);
    if (run) {
        p2_run_advance(run, frame_of(self));
    }
    if (!run || p2_diagnostics_failed(&self->diagnostics)) {
        p2_set_last_diagnostics(&self->diagnostics);
        p2_run_destroy(run);
        return NULL;
    }
    p2_diagnostics_free(&self->diagnostics);
    return run;
}

/* An action is an event of the scene, so the world moves to a scene that has it. Its state comes
 * along, unless the action reads what was not kept: then the episode is run again. */
int phys2d_do(phys2d_world *world, const char *action) {
    if (!is_owned_by_caller(world) || !p2_can_save(world) || !is_running(world) ||
        !p2_is_given(action, "the action")) {
        return -1;
    }
    p2_episode *episode = &world->episode;
    int64_t frame = frame_of(world);
    p2_text proposal = {0};
    p2_episode_propose(episode, frame, action, &proposal);
    p2_scene *scene = p2_extend_scene(world->base, NULL, &proposal);
    p2_instance *settings =
        scene ? p2_instance_create_settings(scene, &world->overrides, &world->diagnostics) : NULL;
    bool from_start = settings && needs_more(p2_run_instance(world->run), settings);
    p2_instance_free(settings);
    p2_diagnostics_free(&world->diagnostics);
    if (from_start) {
        p2_scene_free(scene);
        p2_episode_propose_all(episode, frame, action, &proposal);
        scene = p2_extend_scene(world->base, NULL, &proposal);
    }
    p2_run *run = scene && (from_start || p2_take_checkpoint(world))
                      ? move_to(world, scene, from_start)
                      : NULL;
    bool ok = run && p2_episode_commit(episode, frame, action, &proposal);
    p2_run_destroy(ok ? world->run : run);
    p2_scene_free(ok ? world->extended : scene);
    if (ok) {
        world->run = run;
        world->extended = scene;
        episode->lasting_length =
            from_start ? (int64_t)episode->needed.length : episode->lasting_length;
    }
    p2_text_free(&proposal);
    return p2_result(ok);
}
