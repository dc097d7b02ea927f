/* The exit status that a run's end calls for. */
#ifndef P2_CLI_RUN_STATUS_H
#define P2_CLI_RUN_STATUS_H

#include "sim/run.h"
#include "src/cli/program.h"

static inline int p2_run_exit_status(p2_run_status status) {
    switch (status) {
    case P2_RUN_OK:
        return P2_EXIT_SUCCESS;
    case P2_RUN_EXPECT_FAILED:
        return P2_EXIT_DIFFERENCE;
    case P2_RUN_NONFINITE:
        return P2_EXIT_NONFINITE;
    default: /* after an interruption, p2_program_finish gives the signal's status */
        return P2_EXIT_TROUBLE;
    }
}

#endif
