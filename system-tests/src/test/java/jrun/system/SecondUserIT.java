package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import jrun.system.harness.ClusterTest;
import jrun.testbed.Mpi;
import jrun.testbed.Result;
import jrun.testbed.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Another user of a node gets nothing from a job's loopback ports, even with everything that its ranks know. */
class SecondUserIT extends ClusterTest {

    @Test
    void theKeyValueSpaceIsNotNamedAfterTheNamespace() throws IOException {
        job(
                        "-H node1",
                        "echo cmd=get_my_kvsname >&$PMI_FD; read reply <&$PMI_FD; [[ $PMIX_NAMESPACE != ${reply##*=} ]]")
                .run()
                .succeeded();
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "OPEN_MPI_5"})
    void pmixDoesNotServeThem(Mpi library) throws IOException {
        Path program = build(library, "allreduce");
        Running job = job(
                        "--verbose -H node1:2",
                        "[ $JRUN_RANK = 0 ] || { env > variables; " + gate("go") + "; }; exec " + program)
                .start()
                .awaitErr("PMIx init");

        Result impostor = node1.guest()
                .env(variables("PMIX_|OMPI_"))
                .bash("timeout -s KILL 20 " + program + "; find /tmp /dev/shm -user guest -delete")
                .run();
        assertThat(node1.root().line("ss -Hltnp").run().out())
                .as("libpmix's own port")
                .doesNotContain("pid=" + pmixServer() + ",");
        open("go");

        assertThat(impostor.out()).doesNotContain("of 2");
        job.finish().exited(0).printed("0 of 2 on node1 sum=1 node=0,1", "1 of 2 on node1 sum=1 node=0,1");
    }

    @Test
    void thePmiPortDoesNotServeThem() throws IOException {
        String greet = "exec 3<>/dev/tcp/${PMI_PORT/:/\\/}; echo cmd=initack pmiid=$PMI_ID >&3; head -1 <&3";
        Running job = job("--pmi-port -H node1", "env > variables; echo ready; " + gate("go") + "; " + greet)
                .start()
                .awaitOut("ready");

        node1.guest().env(variables("PMI_")).bash(greet).run().printed();
        open("go");

        job.finish().succeeded().printed("ready", "cmd=initack");
    }

    private Map<String, String> variables(String prefixes) throws IOException {
        return read("variables")
                .lines()
                .filter(line -> line.matches("(" + prefixes + ").*"))
                .collect(Collectors.toMap(line -> line.split("=", 2)[0], line -> line.split("=", 2)[1]));
    }

    private long pmixServer() {
        return node1.processes().stream()
                .filter(process -> process.commandLine().startsWith("jrun-pmix "))
                .findFirst()
                .orElseThrow()
                .pid();
    }
}
