/*
 * usage: dropout DIR. A stand-in for MVAPICH2 2.3, whose MPI_Abort tells PMI nothing. Rank 2 closes its sockets and
 * exits with 7 a moment later. The others exit with 215 as soon as their connection to it, a FIFO in DIR, closes.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int main(int argc, char **argv) {
    const char *init = "cmd=init pmi_version=1 pmi_subversion=1\n";
    int pmi = atoi(getenv("PMI_FD")), rank = atoi(getenv("PMI_RANK"));
    char reply[256];
    if (write(pmi, init, strlen(init)) < 0 || read(pmi, reply, sizeof reply) < 0 || chdir(argv[1])) return 1;
    mkfifo("peer", 0600);
    int peer = open("peer", rank == 2 ? O_WRONLY : O_RDONLY);
    if (rank != 2) return read(peer, reply, 1) == 0 ? 215 : 1;
    sleep(1);
    close(pmi);
    usleep(50000);
    close(peer);
    usleep(300000);
    return 7;
}
