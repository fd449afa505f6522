/* Prints "RANK of SIZE app APPNUM ARGUMENT". */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, size, *appnum, found;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &appnum, &found);
    printf("%d of %d app %d %s\n", rank, size, found ? *appnum : -1, argc > 1 ? argv[1] : "");
    MPI_Finalize();
    return 0;
}
