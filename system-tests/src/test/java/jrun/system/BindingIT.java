package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Placement on the node, on whatever processors this machine has. */
class BindingIT extends ClusterTest {
    private static final String CPUS = "awk '/Cpus_allowed_list/ { print $2 }' /proc/self/status";

    @Test
    void theDefaultIsNoBinding() throws IOException {
        String all = shell(CPUS).run().out().strip();

        job("-np 2 -H node1", CPUS + "; echo $MV2_ENABLE_AFFINITY")
                .run()
                .succeeded()
                .printed(all, all, "", "");
    }

    @Test
    void eachRankGetsACoreOfItsOwn() throws IOException {
        List<String> cores = shell("sort -u /sys/devices/system/cpu/cpu[0-9]*/topology/thread_siblings_list")
                .run()
                .lines();
        int size = Math.min(2, cores.size());

        List<String> bound = job("--bind-to core -H node1 -np " + size, CPUS + "; [ $MV2_ENABLE_AFFINITY = 0 ]")
                .run()
                .succeeded()
                .lines();

        assertThat(bound).hasSize(size).doesNotHaveDuplicates().isSubsetOf(cores);
    }

    @ParameterizedTest
    @ColdOnly
    @ValueSource(strings = {"core", "socket", "numa"})
    void bindingStaysInsideTheInheritedSet(String unit) throws IOException {
        String last = shell(CPUS).run().out().strip().replaceAll(".*[-,]", "");

        user().line("taskset -c " + last + " jrun -np 1 --bind-to " + unit)
                .bash(CPUS)
                .run()
                .succeeded()
                .printed(last);
    }

    @Test
    void visibleGpusAreDivided() throws IOException {
        job("-np 2 -H head --gpus-per-rank 2", "echo $JRUN_RANK $CUDA_VISIBLE_DEVICES")
                .env("CUDA_VISIBLE_DEVICES", "4,5,6,7")
                .run()
                .succeeded()
                .printed("0 4,5", "1 6,7");
    }

    @Test
    void tooFewGpusAreRefused() throws IOException {
        Result result = jrun("-np 3 -H head --gpus-per-rank 1 touch started")
                .env("CUDA_VISIBLE_DEVICES", "0,1")
                .run();

        result.says("gpu").check(result.status() == 2 || result.status() == 125, "should have been refused");
        assertThat(dir.resolve("started")).doesNotExist();
    }
}
