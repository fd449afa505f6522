/* Rank 0 prints whether Open MPI takes its node to be oversubscribed, in which case waiting ranks yield the processor. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>

extern bool ompi_mpi_oversubscribed;

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) puts(ompi_mpi_oversubscribed ? "oversubscribed" : "room for all");
    MPI_Finalize();
    return 0;
}
