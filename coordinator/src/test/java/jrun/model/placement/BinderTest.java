package jrun.model.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jrun.agent.inspect.TopologyReader;
import jrun.model.text.UsageException;
import jrun.protocol.Binding;
import jrun.protocol.Binding.Unit;
import jrun.protocol.HostRanges;
import jrun.protocol.Topology;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinderTest {
    @TempDir
    Path root;

    /** Two sockets numbered alternately, four cores each, two threads a core, and two NUMA nodes a socket. */
    @BeforeEach
    void makeSysfs() throws IOException {
        write("sys/devices/system/cpu/online", "0-15");
        for (int cpu = 0; cpu < 16; cpu++) {
            String topology = "sys/devices/system/cpu/cpu" + cpu + "/topology/";
            write(topology + "thread_siblings_list", cpu % 8 + "," + (cpu % 8 + 8));
            write(topology + "core_siblings_list", cpu % 2 == 0 ? "0,2,4,6,8,10,12,14" : "1,3,5,7,9,11,13,15");
        }
        write("sys/devices/system/node/online", "0-4");
        List<String> nodes = List.of("0,2,8,10", "4,6,12,14", "1,3,9,11", "5,7,13,15", "");
        for (int node = 0; node < nodes.size(); node++) {
            write("sys/devices/system/node/node" + node + "/cpulist", nodes.get(node));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CORE   | 1 | 5 | 0-15     | 0,8 2,10 4,12 6,14 1,9
            CORE   | 2 | 3 | 0-15     | 0,2,8,10 4,6,12,14 1,3,9,11
            CORE   | 1 | 3 | 2-4,10   | 2,10 4 3
            CORE   | 1 | 1 | 15-63    | 15
            SOCKET | 1 | 4 | 0-3      | 0,2 0,2 1,3 1,3
            SOCKET | 1 | 2 | 1,3      | 1,3 1,3
            NUMA   | 1 | 4 | 0-7      | 0,2 4,6 1,3 5,7
            NUMA   | 1 | 2 | 0-7      | 0,2 1,3
            NUMA   | 1 | 3 | 4-7      | 4,6 4,6 5,7
            """)
    void dividesTheAllowedProcessors(Unit unit, int cores, int ranks, String allowed, String expected) {
        List<Share> shares = divide(new Binding(unit, cores, 0), ranks, allowed, Map.of());

        assertThat(shares).map(share -> HostRanges.numbers(share.cpus())).containsExactly(expected.split(" "));
        assertThat(shares).allSatisfy(share -> assertThat(share.variables())
                .containsEntry("MV2_ENABLE_AFFINITY", "0")
                .containsEntry("MVP_ENABLE_AFFINITY", "0"));
    }

    @Test
    void threadsOfOneCoreAreNotTwoCores() {
        assertThatExceptionOfType(UsageException.class)
                .isThrownBy(() -> divide(new Binding(Unit.CORE, 1, 0), 2, "0,8", Map.of()))
                .withMessageContainingAll("needs 2 cores", "CPUs 0,8", "make 1");
    }

    @Test
    void aKernelWithoutNumaIsOneNode() throws IOException {
        Files.delete(root.resolve("sys/devices/system/node/online"));

        assertThat(divide(new Binding(Unit.NUMA, 1, 0), 2, "2-5", Map.of()))
                .map(Share::cpus)
                .containsOnly(List.of(2, 3, 4, 5));
    }

    @Test
    void aMissingTopologyIsNamed() throws IOException {
        Files.delete(root.resolve("sys/devices/system/cpu/online"));

        assertThatExceptionOfType(UncheckedIOException.class)
                .isThrownBy(() -> divide(new Binding(Unit.CORE, 1, 0), 1, "0", Map.of()))
                .withMessageContaining("cpu/online");
    }

    @Test
    void dividesOnlyTheVisibleGpusAndLeavesProcessorsAlone() {
        assertThat(gpus(2, Map.of("CUDA_VISIBLE_DEVICES", "4,5,GPU-a1,7,9")))
                .containsExactly(
                        new Share(null, Map.of("CUDA_VISIBLE_DEVICES", "4,5")),
                        new Share(null, Map.of("CUDA_VISIBLE_DEVICES", "GPU-a1,7")));
    }

    @Test
    void leavesTheListThatAnotherCountsWithin() {
        assertThat(gpus(1, Map.of("ROCR_VISIBLE_DEVICES", "2,3", "HIP_VISIBLE_DEVICES", "0,1")))
                .map(Share::variables)
                .containsExactly(Map.of("HIP_VISIBLE_DEVICES", "0"), Map.of("HIP_VISIBLE_DEVICES", "1"));
    }

    @Test
    void countsNvidiaDevicesWhenNoVariableIsSet() throws IOException {
        for (String device : List.of("nvidia0", "nvidia3", "nvidiactl", "nvidia-uvm")) {
            write("dev/" + device, "");
        }

        assertThat(gpus(1, Map.of()).getLast().variables()).isEqualTo(Map.of("CUDA_VISIBLE_DEVICES", "1"));
        assertThatExceptionOfType(UsageException.class)
                .isThrownBy(() -> gpus(2, Map.of()))
                .withMessageContaining("shows 2");
    }

    @Test
    void countsAmdDevicesWhenNoVariableIsSet() throws IOException {
        List<String> ids = List.of("0", "4101", "51234");
        for (int node = 0; node < ids.size(); node++) {
            write("sys/class/kfd/kfd/topology/nodes/" + node + "/gpu_id", ids.get(node));
        }

        assertThat(gpus(1, Map.of()).getLast().variables()).isEqualTo(Map.of("ROCR_VISIBLE_DEVICES", "1"));
        assertThatExceptionOfType(UsageException.class)
                .isThrownBy(() -> gpus(2, Map.of()))
                .withMessageContaining("shows 2");
    }

    @ParameterizedTest
    @CsvSource({"'', 0", "-1, 0", "NoDevFiles, 0", "'0,-1,1', 1"})
    void neverRevealsHiddenGpus(String visible, int count) throws IOException {
        write("dev/nvidia0", "");
        write("dev/nvidia1", "");

        assertThatExceptionOfType(UsageException.class)
                .isThrownBy(() -> gpus(1, Map.of("CUDA_VISIBLE_DEVICES", visible)))
                .withMessageContainingAll("needs 2 GPUs", "CUDA_VISIBLE_DEVICES=" + visible + " shows " + count);
    }

    @Test
    void readsThisMachine() throws IOException {
        Topology topology = TopologyReader.ofThisMachine(Map.of());
        Share share = Binder.divide(new Binding(Unit.CORE, 1, 0), 1, topology, Map.of())
                .getFirst();

        assertThat(share.cpus()).isNotEmpty().isSubsetOf(topology.sockets().getFirst());
    }

    private List<Share> gpus(int each, Map<String, String> environment) {
        return divide(new Binding(Unit.NONE, 1, each), 2, "0-15", environment);
    }

    private List<Share> divide(Binding binding, int ranks, String allowed, Map<String, String> environment) {
        try {
            return Binder.divide(binding, ranks, TopologyReader.read(root, allowed, Map.of()), environment);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private void write(String name, String line) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), line + "\n");
    }
}
