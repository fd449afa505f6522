package jrun.model.hosts;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jrun.bootstrap.caller.CallerFiles;
import jrun.bootstrap.scheduler.Scheduler;
import jrun.model.request.Caller;
import jrun.model.text.UsageException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

public class HostListTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a~b~a                           | a b a
            a:2~b:0~c 2                     | a a c c
            a : 2 # two~~  # none~b slots = 2 | a a b b
            a slots=1 max_slots=4           | a
            a max-slots=2                   | a a
            n[08-10,3]:1                    | n08 n09 n10 n3
            n[1, 3] 2                       | n1 n1 n3 n3
            r[1-2]n[1-2].test               | r1n1.test r1n2.test r2n1.test r2n2.test
            127.0.0.[1-2]:1                 | 127.0.0.1 127.0.0.2
            ::1~[::1]:2                     | ::1 ::1 ::1
            fe80::1%eth0 slots=2            | fe80::1%eth0 fe80::1%eth0
            2001:db8:: 2                    | 2001:db8:: 2001:db8::
            2001:db8:0:0:0:0:0:1            | 2001:db8:0:0:0:0:0:1
            """)
    void expandsLinesToSlots(String text, String slots) {
        assertThat(names(parse(text.replace('~', '\n')))).isEqualTo(slots);
    }

    @Test
    void readsUsersPortsAndAdapters() {
        assertThat(parse("ann@a:1:mlx5_0:2 port=2222\nb:mlx4_1 user=bob\nann@[::1]")
                        .slots())
                .containsExactly(
                        new Slot(new Host("a", "ann", 2222), Map.of("MV2_IBA_HCA", "mlx5_0", "MV2_DEFAULT_PORT", "2")),
                        new Slot(new Host("b", "bob", 0), Map.of("MV2_IBA_HCA", "mlx4_1")),
                        new Slot(new Host("::1", "ann", 0), Map.of()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a b                   | one host a line
            a,b                   | one host a line
            a,4                   | one host a line
            a;4                   | not a host name
            4                     | not a host name
            :4                    | not a host name
            -oProxyCommand        | not a host name
            -l@a                  | not a user name
            a:                    | slot count must be
            a:-1                  | slot count must be
            a:2.5                 | slot count must be
            a:2 slots=4           | given twice
            a:2:22                | port=PORT
            node::2               | not an IPv6 address
            a slots=4 max_slots=2 | more than max_slots
            a port=70000          | from 1 to 65535
            a ifhn=b              | not supported
            n[3-1]                | rising range
            n[a-c]                | rising range
            n[1-4                 | closing ]
            n[1-2000000000]       | limit of 65536 hosts
            a[1-9999]b[1-9999]    | limit of 65536 hosts
            n[1-65536]            | limit of 65536
            n[1-2000]:1000        | limit of 1048576 slots
            """)
    void anErrorGivesFileLineAndFix(String line, String message) {
        assertThatThrownBy(() -> parse("good\n\n" + line))
                .isInstanceOf(UsageException.class)
                .hasMessageStartingWith("hosts:3: ")
                .hasMessageContaining(message);
    }

    @Test
    void linesWithoutSlotsCountTowardsTheLimit() {
        assertThatThrownBy(() -> parse("n[1-60000]:0\n".repeat(100_000))).hasMessageContaining("limit of 1048576");
    }

    @Test
    void readsAFileWhoseNameAndCommentsAreNotUtf8() throws IOException {
        var files = files(Map.of());
        Files.write(files.path("h\uDCE9 %41?"), new byte[] {'a', ' ', '#', (byte) 0xE9});

        assertThat(names(files.hostfile("h\uDCE9 %41?"))).isEqualTo("a");
    }

    @Test
    void skipsAByteOrderMarkAndNamesUtf16() throws IOException {
        Files.writeString(directory.resolve("utf8"), "\uFEFFa\r\n");
        Files.writeString(directory.resolve("utf16"), "\uFEFFa\r\n", UTF_16LE);

        assertThat(names(files(Map.of()).hostfile("utf8"))).isEqualTo("a");
        assertThatThrownBy(() -> files(Map.of()).hostfile("utf16")).hasMessageContaining("save it as UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SLURM_JOB_NODELIST=n[1-2],g7;SLURM_TASKS_PER_NODE=2(x2),1;SLURM_JOB_CPUS_PER_NODE=8(x3) | n1 n1 n2 n2 g7
            SLURM_JOB_NODELIST=n[1-2];SLURM_TASKS_PER_NODE=1;SLURM_JOB_CPUS_PER_NODE=2,1            | n1 n1 n2
            SLURM_NODELIST=n[1-2];SLURM_JOB_CPUS_PER_NODE=2(x2)                                     | n1 n1 n2 n2
            SLURM_JOB_NODELIST=n[01-02]                                                             | n01 n02
            PBS_NODEFILE=pbs                                                                        | a a b
            LSB_MCPU_HOSTS=a 2 b 1 ;LSB_HOSTS=a                                                     | a a b
            LSB_DJOB_HOSTFILE=pbs                                                                   | a a b
            LSB_HOSTS=a a b                                                                         | a a b
            PE_HOSTFILE=sge                                                                         | a a b
            """)
    void readsAllocations(String variables, String slots) throws IOException {
        Files.writeString(directory.resolve("pbs"), "a\na\nb\n");
        Files.writeString(directory.resolve("sge"), "a 2 all.q@a UNDEFINED\nb 1 all.q@b 0,0:0,1\n");

        assertThat(names(allocation(variables))).isEqualTo(slots);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SLURM_JOB_NODELIST=n[1-3];SLURM_TASKS_PER_NODE=2,2           | has counts for 2
            SLURM_JOB_NODELIST=n1;SLURM_TASKS_PER_NODE=1(x99999999999)   | cannot read SLURM_TASKS_PER_NODE
            PBS_NODEFILE=gone                                            | PBS_NODEFILE: cannot read node file gone
            LSB_MCPU_HOSTS=a 2 b                                         | pairs
            """)
    void aBrokenAllocationIsAnErrorAndNeverALocalJob(String variables, String message) {
        assertThatThrownBy(() -> allocation(variables))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }

    private HostList allocation(String variables) {
        return Scheduler.allocatedHosts(files(List.of(variables.split(";")).stream()
                .map(variable -> variable.split("="))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]))));
    }

    private CallerFiles files(Map<String, String> environment) {
        return new CallerFiles(new Caller(List.of(), environment, directory.toString()));
    }

    public static HostList parse(String text) {
        var list = new HostList("hostfile hosts");
        list.addLines("hosts", text);
        return list;
    }

    static String names(HostList list) {
        return list.slots().stream().map(slot -> slot.host().name()).collect(Collectors.joining(" "));
    }
}
