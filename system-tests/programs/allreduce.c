/* Prints "RANK of SIZE on HOST sum=S node=R,R,...": the sum of all ranks, and the ranks that share its memory. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int rank, size, sum, node_size;
    MPI_Comm node;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);

    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &node_size);
    int neighbours[node_size];
    MPI_Allgather(&rank, 1, MPI_INT, neighbours, 1, MPI_INT, node);

    /* One write, because some libraries unbuffer stdout and some launchers tear lines. */
    char host[256], line[512 + 12 * node_size];
    gethostname(host, sizeof host);
    int length = sprintf(line, "%d of %d on %s sum=%d node=", rank, size, host, sum);
    for (int i = 0; i < node_size; i++) {
        length += sprintf(line + length, "%d%c", neighbours[i], i + 1 < node_size ? ',' : '\n');
    }
    fputs(line, stdout);
    fflush(stdout);
    MPI_Comm_free(&node);
    MPI_Finalize();
    return 0;
}
