/* MuJoCo's RK4 on bench/scenes/pendulum.yaml. It finds the fewest steps with which the tip stays
 * within 1e-7 m of a far finer run, and times those. With a second argument it prints that finer
 * run instead, as the scene's table of data.
 *
 *     mujoco RODS [reference] */
#include <math.h>
#include <mujoco/mujoco.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    SAMPLES = 10,
    MOST_STEPS = 4000 /* between two samples */
};

static const double WANTED_ERROR = 1e-7;

#define ROD(place)                                                                                 \
    "<body pos='" place "'><joint axis='0 0 1'/>"                                                  \
    "<inertial pos='0.5 0 0' mass='1' diaginertia='0.05 0.05 0.08333333333333333'/>"
#define MODEL(bodies)                                                                              \
    "<mujoco><option gravity='0 -9.81 0' integrator='RK4'><flag contact='disable' "                \
    "constraint='disable'/></option><worldbody>" bodies "</worldbody></mujoco>"

typedef struct path {
    double x[SAMPLES], y[SAMPLES]; /* of the tip */
    double seconds;                /* that it took to find */
} path;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static path swing(mjModel *model, mjData *data, int steps) {
    path tip = {0};
    /* Two rods are chaotic, so they swing for half as long. */
    model->opt.timestep = 1.0 / model->nq / steps;
    mj_resetData(model, data);
    double start = now();
    for (int sample = 0; sample < SAMPLES; sample++) {
        for (int step = 0; step < steps; step++) {
            mj_step(model, data);
        }
        double angle = 0;
        for (int rod = 0; rod < model->nq; rod++) {
            angle += data->qpos[rod];
            tip.x[sample] += cos(angle);
            tip.y[sample] += sin(angle);
        }
    }
    tip.seconds = now() - start;
    return tip;
}

static double distance_between(const path *a, const path *b) {
    double worst = 0;
    for (int i = 0; i < SAMPLES; i++) {
        worst = fmax(worst, hypot(a->x[i] - b->x[i], a->y[i] - b->y[i]));
    }
    return worst;
}

int main(int argc, char **argv) {
    const char *models[] = {MODEL(ROD("0 0 0") "</body>"),
                            MODEL(ROD("0 0 0") ROD("1 0 0") "</body></body>")};
    char error[256] = "usage: mujoco 1|2 [reference]";
    long rods = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    mjSpec *spec = rods == 1 || rods == 2
                       ? mj_parseXMLString(models[rods - 1], NULL, error, sizeof error)
                       : NULL;
    mjModel *model = spec ? mj_compile(spec, NULL) : NULL;
    if (!model) {
        (void)fprintf(stderr, "%s\n", spec ? mjs_getError(spec) : error);
        return 2;
    }
    mjData *data = mj_makeData(model);
    path reference = swing(model, data, MOST_STEPS);
    for (int i = 0; argc > 2 && i < SAMPLES; i++) {
        printf("%.12f,%.12f\n", reference.x[i], reference.y[i]);
    }
    for (int steps = 30; argc == 2; steps += steps / 30) {
        path tip = swing(model, data, steps);
        if (distance_between(&tip, &reference) <= WANTED_ERROR) {
            printf("{\"step_seconds\": %g, \"steps\": %d}\n", tip.seconds, SAMPLES * steps);
            break;
        }
    }
    mj_deleteData(data);
    mj_deleteModel(model);
    mj_deleteSpec(spec);
    return 0;
}
