package jrun.bootstrap.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import jrun.model.hosts.Host;
import jrun.model.request.BootstrapOptions.Launcher;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmStepsTest {
    @TempDir
    Path bin;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            AUTO | n1     | 0    |                                    | true
            AUTO | n2.lab | 0    |                                    | true
            AUTO | n3     | 0    |                                    | false
            AUTO | n1     | 2222 |                                    | false
            SSH  | n1     | 0    |                                    | false
            AUTO | n1     | 0    | PATH=/nowhere                      | false
            AUTO | n1     | 0    | SLURM_JOB_NODELIST=n[              | false
            AUTO | n1     | 0    | SLURM_SCRIPT_CONTEXT=prolog_slurmd | false
            AUTO | n1     | 0    | SLURMD_NODENAME=n1                 | false
            AUTO | n2     | 0    | SLURMD_NODENAME=n1                 | true
            SRUN | n1     | 0    | SLURMD_NODENAME=n1                 | true
            AUTO | n1     | 0    | SLURMD_NODENAME=n1 SLURM_STEP_ID=0 | true
            """)
    void choosesTheHostsOfAStep(Launcher launcher, String host, int port, String variables, boolean inStep)
            throws IOException {
        Files.createSymbolicLink(bin.resolve("srun"), Path.of("/bin/sh"));
        var environment =
                new HashMap<>(Map.of("PATH", bin.toString(), "SLURM_JOB_ID", "7", "SLURM_JOB_NODELIST", "n[1-2]"));
        for (String pair : variables == null ? new String[0] : variables.split(" ")) {
            environment.put(pair.split("=")[0], pair.split("=")[1]);
        }

        SlurmSteps steps = SlurmSteps.of(launcher, environment, "/");

        assertThat(steps != null && steps.covers(new Host(host, null, port))).isEqualTo(inStep);
    }
}
