/* A bare PMI-1 client: every rank puts an address and gets every rank's. Rank 0 prints the seconds that took. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static FILE *replies;
static char reply[2048];

#define ASK(...) (dprintf(fileno(replies), __VA_ARGS__), read_reply())

static void fail(void) {
    fprintf(stderr, "exchange: unexpected reply: %s\n", reply);
    exit(1);
}

static void read_reply(void) {
    if (!fgets(reply, sizeof reply, replies)) fail();
    char *rc = strstr(reply, " rc=");
    if (rc && atoi(rc + 4) != 0) fail();
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(void) {
    int rank = atoi(getenv("PMI_RANK")), size = atoi(getenv("PMI_SIZE"));
    replies = fdopen(atoi(getenv("PMI_FD")), "r");

    char space[257];
    ASK("cmd=init pmi_version=1 pmi_subversion=1\n");
    ASK("cmd=get_my_kvsname\n");
    char *name = strstr(reply, " kvsname=");
    if (!name || sscanf(name, " kvsname=%256s", space) != 1) fail();

    /* Barriers on both sides, so that the time holds every rank's work and none of its start. */
    ASK("cmd=barrier_in\n");
    double start = now();
    ASK("cmd=put kvsname=%s key=address-%d value=%0128d\n", space, rank, rank);
    ASK("cmd=barrier_in\n");
    for (int peer = 0; peer < size; peer++) {
        ASK("cmd=get kvsname=%s key=address-%d\n", space, peer);
        char *value = strstr(reply, " value=");
        if (!value || atoi(value + 7) != peer) fail();
    }
    ASK("cmd=barrier_in\n");
    if (rank == 0) printf("%.6f\n", now() - start);
    ASK("cmd=finalize\n");
    return 0;
}
