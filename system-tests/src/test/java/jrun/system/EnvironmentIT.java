package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a rank is given: arguments, variables, directory and the state of its process. */
class EnvironmentIT extends ClusterTest {
    private static final String BOTH_KINDS = "-H head,node1";

    @ParameterizedTest
    @ValueSource(strings = {"C", "C.UTF-8"})
    void bytesArriveUnchanged(String locale) throws IOException {
        script(
                "dump",
                "printf '%s\\0' \"$@\" \"$ODD\" \"${EMPTY-unset}\" \"$SET\" \"$(pwd -P)\" | od -An -v -tx1 | tr -d ' \\n'; echo");
        file("list", "expanded\n");

        Result result = shell("""
                odd=$'caf\\xe9 \\xff\\xfe \\xc3\\xa9 \\xed\\xa0\\x80 \\'"$x`y`\\n*'
                mkdir "$odd" && cd "$odd" || exit
                words=('' ' ' "$odd" @../list @@ -np -Dx=y -- '*' '%s' '\\' '${HOME}')
                export ODD=$odd EMPTY=
                SET=$odd ../dump "${words[@]}"
                jrun -H head,node1 -env SET "$odd" ../dump "${words[@]}"
                """).env("LC_ALL", locale).run().succeeded();

        assertThat(result.lines()).hasSize(3).containsOnly(result.lines().getFirst());
    }

    @Test
    void ranksKnowTheirPlace() throws IOException {
        Result result = job("-np 3 -H node1,node2", """
                echo $JRUN_RANK $JRUN_SIZE $JRUN_LOCAL_RANK $JRUN_LOCAL_SIZE
                echo $PMI_RANK $PMI_SIZE $MPI_LOCALRANKID $MPI_LOCALNRANKS
                echo $MV2_COMM_WORLD_{RANK,SIZE,LOCAL_RANK,LOCAL_SIZE}
                echo ${JRUN_JOB_ID:?} >&2
                """).run().exited(0);

        result.printed(
                eachRank(9, line -> List.of("0 3 0 2", "1 3 0 1", "2 3 1 2").get(line / 3)));
        assertThat(result.err().lines().distinct()).hasSize(1);
    }

    @Test
    void whatBelongsToOneLoginStaysBehind() throws IOException {
        job("-H node1", "echo $MINE; env | grep -E '^(HOSTNAME|SSH_AUTH_SOCK|SSH_TTY)=.*launcher'; true")
                .env(Map.of(
                        "MINE", "sent", "HOSTNAME", "launcher", "SSH_AUTH_SOCK", "/launcher", "SSH_TTY", "/launcher"))
                .run()
                .succeeded()
                .printed("sent");
    }

    @ParameterizedTest
    @CsvSource({"-envnone,- - 3", "-envlist A,1 - 3"})
    void theEnvironmentCanBeNarrowed(String option, String expected) throws IOException {
        job(option + " -genv C 3 " + BOTH_KINDS, "echo ${A--} ${B--} $C")
                .env("A", 1)
                .env("B", 2)
                .run()
                .succeeded()
                .printed(expected, expected);
    }

    @ParameterizedTest
    @ColdOnly
    @CsvSource({"-export,node 2", "-export-all,caller 2"})
    void exportKeepsWhatTheNodeSets(String option, String expected) throws IOException {
        atLogin(node1, "export A=node");

        job(option + " -H node1", "echo $A $B")
                .env("A", "caller")
                .env("B", 2)
                .run()
                .succeeded()
                .printed(expected);
    }

    @Test
    void javaOptionsReachRanksButNotJrun() throws IOException {
        String poison = "-XX:+NoSuchOption";

        job(BOTH_KINDS, "echo $JAVA_TOOL_OPTIONS $JDK_JAVA_OPTIONS $_JAVA_OPTIONS")
                .env(Map.of(
                        "JAVA_TOOL_OPTIONS", poison + 1, "JDK_JAVA_OPTIONS", poison + 2, "_JAVA_OPTIONS", poison + 3))
                .run()
                .succeeded()
                .printed(eachRank(2, _ -> poison + "1 " + poison + "2 " + poison + 3));
    }

    @Test
    void jrunAddsOnlyItsDocumentedVariables() throws IOException {
        List<String> callers = user().with("env").run().lines();

        List<String> added =
                new ArrayList<>(jrun("-H head env").run().succeeded().lines());
        assertThat(added).containsAll(callers);
        added.removeAll(callers);

        assertThat(added)
                .allMatch(
                        entry -> entry.matches("(JRUN_|PMI|MV2_|MPI|OMPI_|PYTHONUNBUFFERED=|GFORTRAN_|PWD=|SHLVL=).*"));
        assertThat(added).noneMatch(entry -> entry.contains("java"));
    }

    @Test
    void genvallMeansAll() throws IOException {
        job("-genvall -H node1", "echo $TMPDIR $SSH_TTY")
                .env("TMPDIR", "/tmp/.")
                .env("SSH_TTY", "mine")
                .run()
                .succeeded()
                .printed("/tmp/. mine");
    }

    @Test
    void aHostsOwnVariableWins() throws IOException {
        job("-H node1:1:mlx5_1,node2 MV2_IBA_HCA=typed", "echo $MV2_IBA_HCA")
                .run()
                .succeeded()
                .printed("mlx5_1", "typed");
    }

    @Test
    void workingDirectory() throws IOException {
        Path other = folder("other");

        job("-wdir other " + BOTH_KINDS, "pwd -P").run().succeeded().printed(other.toString(), other.toString());
    }

    @Test
    void umaskAndLimitsAreTheCallers() throws IOException {
        script("report", "echo $(umask) $(ulimit -Ss) $(ulimit -Sc)");

        shell("umask 027; ulimit -Ss 4321 -Sc 12; jrun " + BOTH_KINDS + " ./report")
                .run()
                .succeeded()
                .printed("0027 4321 12", "0027 4321 12");
    }

    @Test
    void signalsHaveTheirDefaults() throws IOException {
        shell("trap '' HUP PIPE USR1; jrun " + BOTH_KINDS + " grep -E 'Sig(Ign|Blk)' /proc/self/status")
                .run()
                .succeeded()
                .printed(eachRank(4, line -> (line % 2 == 0 ? "SigIgn" : "SigBlk") + ":\t0000000000000000"));
    }

    @Test
    void noDescriptorButStdioAndPmi() throws IOException {
        script("report", "exec {PMI_FD}>&-; exec ls /proc/self/fd");

        // The fourth is the folder that ls is reading.
        shell("jrun " + BOTH_KINDS + " ./report 7</dev/null")
                .run()
                .succeeded()
                .printed(eachRank(8, line -> "" + line % 4));
    }
}
