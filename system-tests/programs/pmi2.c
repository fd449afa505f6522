/*
 * Uses Slurm's PMI-2 client library. Each rank prints the next rank's key, its node's first rank (from a node
 * attribute), the mapping and a name that rank 0 published. With the argument "spawn", rank 0 also starts a child.
 */
#include <slurm/pmi2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TRY(call)                                  \
    if ((call) != PMI2_SUCCESS) {                  \
        fprintf(stderr, "failed: %s\n", #call);    \
        PMI2_Abort(1, "a PMI-2 call has failed");  \
        exit(1);                                   \
    }

int main(int argc, char **argv) {
    int spawned, size, rank, appnum, length, found;
    char job[256], key[64], value[64], next[64], leader[64], mapping[1024], port[64];
    TRY(PMI2_Init(&spawned, &size, &rank, &appnum));
    TRY(PMI2_Job_GetId(job, sizeof job));
    if (spawned) {
        TRY(PMI2_KVS_Get(job, PMI2_ID_NULL, "gift", value, sizeof value, &length));
        printf("child %d of %d has %s and %s\n", rank, size, argv[1], value);
        TRY(PMI2_Finalize());
        return 0;
    }

    sprintf(key, "key-%d", rank);
    sprintf(value, "a;b=%d", rank);
    TRY(PMI2_KVS_Put(key, value));
    if (atoi(getenv("JRUN_LOCAL_RANK")) == 0) {
        usleep(50000); /* So that the others usually have to wait for it. */
        sprintf(value, "%d", rank);
        TRY(PMI2_Info_PutNodeAttr("leader", value));
    }
    TRY(PMI2_Info_GetNodeAttr("leader", leader, sizeof leader, &found, 1));
    if (rank == 0) TRY(PMI2_Nameserv_publish("ocean", NULL, "pacific"));
    TRY(PMI2_KVS_Fence());

    sprintf(key, "key-%d", (rank + 1) % size);
    TRY(PMI2_KVS_Get(job, PMI2_ID_NULL, key, next, sizeof next, &length));
    TRY(PMI2_Info_GetJobAttr("PMI_process_mapping", mapping, sizeof mapping, &found));
    TRY(PMI2_Nameserv_lookup("ocean", NULL, port, sizeof port));
    printf("%d of %d next %s leader %s %s %s\n", rank, size, next, leader, mapping, port);

    if (rank == 0 && argc > 1 && strcmp(argv[1], "spawn") == 0) {
        const struct MPID_Info gift = {.key = "gift", .value = "socks"};
        int errors[1];
        TRY(PMI2_Job_Spawn(1, (const char *[]){argv[0]}, (int[]){1}, (const char **[]){(const char *[]){"a hat"}},
                           (int[]){1}, (int[]){0}, (const struct MPID_Info *[]){NULL}, 1,
                           (const struct MPID_Info *[]){&gift}, job, sizeof job, errors));
    }
    TRY(PMI2_Finalize());
    return 0;
}
