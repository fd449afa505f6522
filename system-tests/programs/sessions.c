/* usage: sessions COUNT. Opens that many MPI sessions in a row, and prints "RANK of SIZE session N sum=S" in each. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
    for (int n = 1; n <= atoi(argv[1]); n++) {
        MPI_Session session;
        MPI_Group group;
        MPI_Comm world;
        int rank, size, sum;
        MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
        MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
        MPI_Comm_create_from_group(group, "sessions", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &world);
        MPI_Comm_rank(world, &rank);
        MPI_Comm_size(world, &size);
        MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, world);
        printf("%d of %d session %d sum=%d\n", rank, size, n, sum);
        MPI_Comm_free(&world);
        MPI_Group_free(&group);
        MPI_Session_finalize(&session);
    }
    return 0;
#else
    fprintf(stderr, "this MPI has no sessions\n");
    return 1;
#endif
}
