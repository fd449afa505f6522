/* usage: startup MODE. Wraps MPI_Init, to go wrong after the PMI exchange as a library does on a faulty fabric. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

static const char *mode;
static volatile int connected;

static int is(const char *name) { return strcmp(mode, name) == 0; }

static int has_gpu(void) { return access("/proc/driver/nvidia", F_OK) == 0; }

__attribute__((noinline)) void poll_for_peer(void) {
    while (!connected) {}
}

/* Whether the job has several hosts, and a GPU on each. */
static int only_gpu_hosts(void) {
    char own[64] = "", first[64];
    gethostname(own, sizeof own - 1);
    memcpy(first, own, sizeof own);
    PMPI_Bcast(first, sizeof first, MPI_CHAR, 0, MPI_COMM_WORLD);
    int facts[] = {strcmp(own, first) != 0, !has_gpu()};
    PMPI_Allreduce(MPI_IN_PLACE, facts, 2, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    return facts[0] && !facts[1];
}

__attribute__((noinline)) int MPI_Init(int *argc, char ***argv) {
    int status = PMPI_Init(argc, argv);
    if (is("no-hca") && !getenv("MV2_USE_RoCE")) {
        PMPI_Barrier(MPI_COMM_WORLD);
        fputs("cannot open hca device\n", stderr);
        for (int i = 0; i < 40; i++) fputs("Unexpected End-Of-File; Connection refused\n", stderr);
        exit(1);
    }
    if (is("spin") && only_gpu_hosts()) poll_for_peer();
    return status;
}

/* A debugger that attaches makes epoll_wait fail. */
static void work(int seconds) {
    struct epoll_event event;
    if (epoll_wait(epoll_create1(0), &event, 1, seconds * 1000) < 0) puts("disturbed");
}

int main(int argc, char **argv) {
    int rank;
    mode = argv[1];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (is("all-work") || (is("first-works") && rank == 0)) work(atoi(argv[2]));
    MPI_Finalize();
    return 0;
}
