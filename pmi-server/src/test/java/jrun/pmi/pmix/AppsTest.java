package jrun.pmi.pmix;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AppsTest {
    @Test
    void attributesOfTheJobAndOfTheProgramBecomeInfoKeys() {
        try (var memory = new CMemory()) {
            long own = Value.writeInfos(memory, List.of(Map.entry("pmix.addhostfile", Value.of(memory, "spare"))));
            long app = memory.allocate(56);
            CMemory.at(app, 56)
                    .putLong(0, memory.string("./child"))
                    .putInt(32, 2)
                    .putLong(40, own)
                    .putLong(48, 1);
            Map<String, Value> job = Map.of(
                    "pmix.ppr", Value.of(memory, "1:n"),
                    "pmix.preloadbin", Value.of(Value.BOOL, 0xff00), // Only the low byte counts.
                    "pmix.dispmap", Value.TRUE);

            assertThat(Apps.read(job, app, 1).executables().getFirst().info())
                    .isEqualTo(Map.of(
                            "personality", "ompi",
                            "add-hostfile", "spare",
                            "ppr", "1:n",
                            "ompi_preload_binary", "false"));
        }
    }
}
