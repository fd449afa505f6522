/* usage: linger HOW. Prints "ready", and stays: blocked, private (closed to ptrace), or connecting to ADDRESS PORT. */
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (strcmp(argv[1], "private") == 0) prctl(PR_SET_DUMPABLE, 0);
    puts("ready");
    fflush(stdout);

    /* The parent of a vfork waits in state D, as a process does for a dead file server. */
    if (strcmp(argv[1], "blocked") == 0 && vfork() == 0) {
        pause();
        _exit(0);
    }
    if (strcmp(argv[1], "connecting") == 0) {
        struct sockaddr_in peer = {AF_INET, htons(atoi(argv[3])), {inet_addr(argv[2])}};
        connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&peer, sizeof peer);
    }
    pause();
    return 0;
}
