/* usage: lastwords END. Prints without flushing, and then ends by: early (a crash before MPI_Init), abort, crash or hang. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void crash(void) {
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}

int main(int argc, char **argv) {
    puts("reading");
    if (strcmp(argv[1], "early") == 0) crash();
    MPI_Init(&argc, &argv);
    puts("bad input");
    if (strcmp(argv[1], "abort") == 0) MPI_Abort(MPI_COMM_WORLD, 7);
    if (strcmp(argv[1], "crash") == 0) crash();
    pause();
}
