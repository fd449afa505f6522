/* usage: second [child]. Rank 1 runs this program again, and that child calls MPI_Init too. */
#include <mpi.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (argc == 1 && rank == 1) {
        if (fork() == 0) execl(argv[0], argv[0], "child", (char *)0);
        wait(0);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
