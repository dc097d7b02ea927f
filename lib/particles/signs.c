/* Signs that a result is wrong: matter that is too compressed, or held at the speed limit. */
#include "particles/state.h"

/* A few particles, at an impact or in spray, say nothing of the result. */
static const double TELLING_SHARE = 0.02;
/* A particle with this share of the speed limit has been held at it. */
static const float AT_THE_LIMIT = 0.999F;

static void find_signs(const p2_system *system, p2_particle_signs *worst) {
    const p2_columns *now = &system->now;
    const float limit = AT_THE_LIMIT * system->speed_limit;
    p2_particle_signs found = {P2_NONE, P2_NONE, 0, 0, system->speed_limit};
    double squeezed = 0;
    double fast = 0;
    for (int32_t i = 0; i < system->count; i++) {
        float compression = system->model->compression(system, i);
        if (compression > system->model->most_compression) {
            squeezed++;
            found.squeezed_group = now->group[i];
            found.compression += compression;
        }
        if (limit > 0 && now->vx[i] * now->vx[i] + now->vy[i] * now->vy[i] > limit * limit) {
            fast++;
            found.limited_group = now->group[i];
        }
    }
    if (squeezed > TELLING_SHARE * system->count &&
        found.compression / squeezed > worst->compression) {
        worst->squeezed_group = found.squeezed_group;
        worst->compression = found.compression / squeezed;
    }
    if (fast > TELLING_SHARE * system->count && fast / system->count > worst->limited_share) {
        worst->limited_group = found.limited_group;
        worst->limited_share = fast / system->count;
        worst->speed_limit = found.speed_limit;
    }
}

p2_particle_signs p2_particles_signs(const p2_particles *particles) {
    p2_particle_signs worst = {.squeezed_group = P2_NONE, .limited_group = P2_NONE};
    for (size_t i = 0; i < particles->systems.count; i++) {
        find_signs(&particles->systems.items[i], &worst);
    }
    return worst;
}
