/* usage: saver FILE LINES. At SIGTERM it prints LINES lines, takes 3 s to save, and writes FILE. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static volatile sig_atomic_t asked;

static void ask(int signal) { asked = signal; }

int main(int argc, char **argv) {
    signal(SIGTERM, ask);
    setvbuf(stdout, NULL, _IOLBF, 0);
    fputs("ready\n", stderr);
    while (!asked) usleep(10000);
    for (int line = atoi(argv[2]); line > 0; line--) printf("%079d\n", line);
    sleep(3);
    puts("saved");
    FILE *checkpoint = fopen(argv[1], "w");
    return !checkpoint || fclose(checkpoint);
}
