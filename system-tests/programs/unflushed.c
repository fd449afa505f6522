/* usage: unflushed abort|segfault. Prints a line that it never flushes, and then fails in that way. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    puts("bad input");
    if (strcmp(argv[1], "abort") == 0) MPI_Abort(MPI_COMM_WORLD, 7);
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}
