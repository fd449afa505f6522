/* usage: ports accept|connect|both FILE. The port's name goes through FILE. With "both", rank 1 connects to rank 0. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    char port[MPI_MAX_PORT_NAME] = "";
    int rank;
    MPI_Comm other;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int both = strcmp(argv[1], "both") == 0;
    MPI_Comm side = both ? MPI_COMM_SELF : MPI_COMM_WORLD;
    if (both ? rank == 0 : strcmp(argv[1], "accept") == 0) {
        if (rank == 0) {
            MPI_Open_port(MPI_INFO_NULL, port);
            if (symlink(port, argv[2])) return 1;
        }
        MPI_Comm_accept(port, MPI_INFO_NULL, 0, side, &other);
    } else {
        while (readlink(argv[2], port, sizeof port - 1) < 0) usleep(10000);
        MPI_Comm_connect(port, MPI_INFO_NULL, 0, side, &other);
    }
    puts("connected");
    MPI_Comm_disconnect(&other);
    MPI_Finalize();
    return 0;
}
