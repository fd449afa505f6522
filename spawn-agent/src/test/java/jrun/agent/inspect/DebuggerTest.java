package jrun.agent.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DebuggerTest {
    @Test
    void readsEuStack() {
        String output = """
                TID 15359:
                #0  0x00007fd1f0807503 clock_nanosleep@GLIBC_2.2.5 - /usr/lib/libc.so.6
                #1  0x00007fd1f080be53 solver::step(int, std::vector<int> const&) - /home/a b/app
                #2  0x0000556ae60454af - /usr/lib/libmpi.so.12
                #3  0x0000556ae6044f81 - /usr/lib/libmpi.so.12
                #4  0x0000556ae6041558 main - /home/a b/app
                #5  0x00007fd1f075f24a __libc_start_call_main - /usr/lib/libc.so.6
                #6  0x0000556ae6041621 _start - /home/a b/app
                """;
        assertThat(Debugger.EU_STACK.frames(output))
                .containsExactly(
                        "main", "?? in libmpi.so.12", "solver::step(int, std::vector<int> const&)", "clock_nanosleep");
    }

    @Test
    void readsGdb() {
        String output = """
                71\t../clock_nanosleep.c: No such file or directory.
                #0  __GI___poll (...) at ../poll.c:29
                #1  0x00007fd1f080be53 in ?? () from /usr/lib/libmpi.so.12
                #2  0x00007fd1f080be53 in PMPI_Init () from /usr/lib/libmpi.so.12
                #3  <signal handler called>
                #4  0x0000556ae60454af in (anonymous namespace)::run(int) ()
                #5  0x0000556ae6044f81 in main (...) at app.c:3
                [Inferior 1 (process 15359) detached]
                """;
        assertThat(Debugger.GDB.frames(output))
                .containsExactly(
                        "main",
                        "(anonymous namespace)::run(int)",
                        "<signal handler called>",
                        "PMPI_Init",
                        "?? in libmpi.so.12",
                        "__GI___poll");
    }

    @Property(tries = 300, seed = "1")
    void anyFrameLineGivesAtMostOneShortName(@ForAll Debugger debugger, @ForAll String rest) {
        assertThat(debugger.frames("#0  0x1 " + rest.replaceAll("[\r\n]", "")))
                .hasSizeLessThan(2)
                .allMatch(frame -> frame.length() < 300);
    }
}
