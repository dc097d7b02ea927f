#include "log/background.h"

static void *run_job(void *argument) {
    p2_background *background = argument;
    background->failed |= !background->job(background->context, &background->error);
    return NULL;
}

/* A job takes milliseconds, so a thread of its own costs little and needs no lock. */
void p2_background_start(p2_background *background, p2_job *job, void *context, bool threaded) {
    background->job = job;
    background->context = context;
    background->running =
        threaded && pthread_create(&background->thread, NULL, run_job, background) == 0;
    if (!background->running) {
        run_job(background);
    }
}

bool p2_background_wait(p2_background *background, p2_error *error) {
    if (background->running) {
        pthread_join(background->thread, NULL);
        background->running = false;
    }
    if (background->failed && error) {
        *error = background->error;
    }
    return !background->failed;
}
