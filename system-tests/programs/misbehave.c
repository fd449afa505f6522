/* usage: misbehave RANK FAULT. That rank commits the fault while the others wait for it. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *fault = "";

static int is(const char *name) { return strcmp(fault, name) == 0; }

int main(int argc, char **argv) {
    if (atoi(getenv("JRUN_RANK")) == atoi(argv[1])) fault = argv[2];

    if (is("exit-3-before-init")) return 3;
    if (is("exit-0-before-init")) return 0;
    MPI_Init(&argc, &argv);
    MPI_Barrier(MPI_COMM_WORLD);

    if (is("exit-0-after-init")) _exit(0);
    if (is("exit-7-after-init")) return 7;
    if (is("abort-7")) MPI_Abort(MPI_COMM_WORLD, 7);
    if (is("abort-256")) MPI_Abort(MPI_COMM_WORLD, 256);
    if (is("segfault")) {
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    if (is("hang")) {
        puts("ready");
        fflush(stdout);
        pause();
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();

    /* Correct, but skips the exit handler from which recent MPICH sends PMI's finalize. */
    if (is("quick-exit")) _exit(0);
    return 0;
}
