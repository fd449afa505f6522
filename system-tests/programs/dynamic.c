/*
 * usage: dynamic FEATURE... Tries MPI's dynamic features in turn, and rank 0 prints what came of each:
 *   universe        the universe size
 *   names           publishes a name on rank 0, looks it up on the last rank, and withdraws it
 *   spawn HOST DIR  two children on HOST in DIR, which print where they are
 *   multiple        one child of each of two programs, which print their arguments
 *   doomed          a child that exits with 9
 *   place N INFO    N children with the info KEY=VALUE;KEY=VALUE, whose hosts are printed in rank order
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int rank, size;
static char self[4096];

static void child(MPI_Comm parent, int argc, char **argv) {
    int token, *appnum, found;
    char host[256], directory[4096];
    if (strcmp(argv[1], "doomed") == 0) exit(9);
    gethostname(host, sizeof host);
    if (strcmp(argv[1], "place") == 0) {
        MPI_Send(host, sizeof host, MPI_CHAR, 0, 0, parent);
        MPI_Comm_disconnect(&parent);
        return;
    }
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &appnum, &found);
    MPI_Bcast(&token, 1, MPI_INT, 0, parent);
    if (strcmp(argv[1], "where") == 0) {
        printf("child %d of %d on %s in %s got %d\n", rank, size, host, getcwd(directory, sizeof directory), token);
    } else {
        printf("child %d of %d app %d [%s] got %d\n", rank, size, found ? *appnum : -1, argv[argc - 1], token);
    }
    fflush(stdout);
    int mine = rank + 1;
    MPI_Reduce(&mine, NULL, 1, MPI_INT, MPI_SUM, 0, parent);
    MPI_Comm_disconnect(&parent);
}

static void talk_to(MPI_Comm children, const char *feature) {
    int token = 42, sum = 0, root = rank == 0 ? MPI_ROOT : MPI_PROC_NULL;
    MPI_Bcast(&token, 1, MPI_INT, root, children);
    MPI_Reduce(NULL, &sum, 1, MPI_INT, MPI_SUM, root, children);
    if (rank == 0) printf("%s: children sum to %d\n", feature, sum);
    MPI_Comm_disconnect(&children);
}

static void spawn(char *role, const char *host, const char *directory) {
    MPI_Comm children;
    MPI_Info info;
    MPI_Info_create(&info);
    if (host) MPI_Info_set(info, "host", host);
    if (directory) MPI_Info_set(info, "wdir", directory);
    MPI_Comm_spawn(self, (char *[]){role, NULL}, 2, info, 0, MPI_COMM_WORLD, &children, MPI_ERRCODES_IGNORE);
    MPI_Info_free(&info);
    talk_to(children, "spawn");
}

static void place(int count, char *pairs) {
    MPI_Comm children;
    MPI_Info info;
    MPI_Info_create(&info);
    for (char *key = strtok(pairs, "="); key; key = strtok(NULL, "=")) {
        char *value = strtok(NULL, ";");
        if (value) MPI_Info_set(info, key, value);
    }
    MPI_Comm_spawn(self, (char *[]){"place", NULL}, count, info, 0, MPI_COMM_WORLD, &children, MPI_ERRCODES_IGNORE);
    MPI_Info_free(&info);
    if (rank == 0) {
        char host[256];
        MPI_Comm_remote_size(children, &count);
        printf("children on");
        for (int i = 0; i < count; i++) {
            MPI_Recv(host, sizeof host, MPI_CHAR, i, 0, children, MPI_STATUS_IGNORE);
            printf(" %s", host);
        }
        printf("\n");
        fflush(stdout);
    }
    MPI_Comm_disconnect(&children);
}

static void spawn_multiple(void) {
    MPI_Comm children;
    char **arguments[] = {(char *[]){"first", NULL}, (char *[]){"x", "two words;a=b", NULL}};
    MPI_Comm_spawn_multiple(2, (char *[]){self, self}, arguments, (int[]){1, 1},
                            (MPI_Info[]){MPI_INFO_NULL, MPI_INFO_NULL}, 0, MPI_COMM_WORLD, &children,
                            MPI_ERRCODES_IGNORE);
    talk_to(children, "multiple");
}

static void names(void) {
    char port[MPI_MAX_PORT_NAME] = "tag#0$port#1234$", found[MPI_MAX_PORT_NAME] = "";
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    if (rank == 0) MPI_Publish_name("ocean", MPI_INFO_NULL, port);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == size - 1) MPI_Lookup_name("ocean", MPI_INFO_NULL, found);
    MPI_Bcast(found, sizeof found, MPI_CHAR, size - 1, MPI_COMM_WORLD);
    if (rank == 0) {
        const char *before = strcmp(found, port) == 0 ? "found" : "lost";
        MPI_Unpublish_name("ocean", MPI_INFO_NULL, port);
        int after = MPI_Lookup_name("ocean", MPI_INFO_NULL, found);
        printf("names: %s, then %s\n", before, after == MPI_SUCCESS ? "still there" : "gone");
    }
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
}

int main(int argc, char **argv) {
    MPI_Comm parent;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0) return 1;
    MPI_Comm_get_parent(&parent);
    if (parent != MPI_COMM_NULL) {
        child(parent, argc, argv);
        argc = 0;
    }
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "universe") == 0) {
            int *universe, found;
            MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_UNIVERSE_SIZE, &universe, &found);
            if (rank == 0) printf("universe: %d\n", found ? *universe : -1);
        } else if (strcmp(argv[i], "names") == 0) {
            names();
        } else if (strcmp(argv[i], "spawn") == 0) {
            spawn("where", argv[i + 1], argv[i + 2]);
            i += 2;
        } else if (strcmp(argv[i], "place") == 0) {
            place(atoi(argv[i + 1]), argv[i + 2]);
            i += 2;
        } else if (strcmp(argv[i], "multiple") == 0) {
            spawn_multiple();
        } else if (strcmp(argv[i], "doomed") == 0) {
            spawn("doomed", NULL, NULL);
        }
        fflush(stdout);
    }
    MPI_Finalize();
    return 0;
}
