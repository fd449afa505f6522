/* Each rank prints its number, the size of the job and its host. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int rank, size;
    char host[256];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    gethostname(host, sizeof host);
    /* One write, because MPICH turns buffering off and Hydra does not keep lines whole. */
    dprintf(STDOUT_FILENO, "%d of %d on %s\n", rank, size, host);
    MPI_Finalize();
    return 0;
}
