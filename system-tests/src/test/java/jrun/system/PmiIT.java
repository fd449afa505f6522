package jrun.system;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Mpi;
import jrun.testbed.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** PMI-1 and PMI-2 beyond a plain start. */
class PmiIT extends ClusterTest {
    private static final String HOSTS = "-H node1:2,node2:2";
    private static final List<String> ALLREDUCE = eachRank(
            4, rank -> "%d of 4 on node%d sum=6 node=%s".formatted(rank, rank / 2 + 1, rank < 2 ? "0,1" : "2,3"));

    @Test
    void slurmsPmi2ClientOnADescriptorAndOnAPort() throws IOException {
        Path program = Programs.build(testbed, "pmi2", "-lpmi2");
        var lines = new ArrayList<>(eachRank(4, rank -> "%d of 4 next a;b=%d leader %d (vector,(0,2,2)) pacific"
                .formatted(rank, (rank + 1) % 4, rank / 2 * 2)));

        jrun(HOSTS + " --pmi-port", program).run().succeeded().printed(lines);
        lines.add("child 0 of 1 has a hat and socks");
        jrun(HOSTS, program, "spawn").run().succeeded().printed(lines);
    }

    @Test
    void mvapichOverPmi2() throws IOException {
        jrun(HOSTS + " --verbose --pmi pmi2", build(Mpi.MVAPICH_4, "allreduce"))
                .run()
                .exited(0)
                .printed(ALLREDUCE)
                .says("kvs-fence");
    }

    @Test
    void strangersOnThePortsChangeNothing() throws IOException {
        Path stranger = script("stranger", """
                for port in ${PMI_PORT##*:} ${PMIX_SERVER_URI4##*:}; do
                  echo "cmd=initack pmiid=0" > /dev/tcp/127.0.0.1/$port
                  exec {idle}<> /dev/tcp/127.0.0.1/$port
                done
                exec "$@"
                """);

        jrun(HOSTS + " --pmi-port", stranger, build(Mpi.MPICH_4, "allreduce"))
                .run()
                .exited(0)
                .printed(ALLREDUCE);
    }

    @Test
    @ColdOnly
    void aMappingTooLongToPublish() throws IOException {
        Path client = script("client", """
                [ $PMI_RANK = 0 ] || exit 0
                echo "cmd=get key=PMI_process_mapping" >&$PMI_FD
                head -1 <&$PMI_FD
                """);

        jrun("-np 168 -H node1,node2", client).run().succeeded().printed("cmd=get_result rc=-1 msg=key_not_found");
    }

    @ParameterizedTest
    @EnumSource(names = {"MPICH_4", "MPICH_5", "MVAPICH_4", "INTEL_MPI", "OPEN_MPI_5"})
    void sessions(Mpi library) throws IOException {
        // The others cannot start a second session under their own launchers either.
        int count = library == Mpi.MPICH_5 || library == Mpi.MVAPICH_4 ? 2 : 1;

        jrun("-H node1,node2", build(library, "sessions"), count)
                .env(library.environment())
                .run()
                .exited(0)
                .printed(eachRank(2 * count, i -> "%d of 2 session %d sum=1".formatted(i % 2, i / 2 + 1)));
    }

    @ParameterizedTest
    @EnumSource(names = "MPICH_4", mode = EnumSource.Mode.EXCLUDE)
    void twoProgramsAndAnAbort(Mpi library) throws IOException {
        Path program = build(library, "appnum");

        jrun("-H node1,node2 -n 1 " + program + " a : -n 2 " + program + " b")
                .env(library.environment())
                .run()
                .exited(0)
                .printed("0 of 3 app 0 a", "1 of 3 app 1 b", "2 of 3 app 1 b");
        jrun("-H node1,node2", build(library, "misbehave"), 1, "abort-7")
                .env(library.environment())
                .run()
                .exited(7)
                .says("rank 1.*node2.*abort");
    }

    @Test
    void aProtocolThatWasRuledOutIsAnErrorAndNoSingleton() throws IOException {
        jrun("-H node1,node2 --pmi pmi1", build(Mpi.OPEN_MPI_4, "allreduce"))
                .run()
                .exited(125)
                .printed()
                .says("PMIx", "--pmi pmi1");
        jrun("-H node1,node2 --pmi pmix", build(Mpi.MPICH_4, "allreduce"))
                .run()
                .exited(125)
                .printed()
                .says("PMI-1", "--pmi pmix");
    }

    /** The harness fails the test if a file stays in /dev/shm. */
    @ParameterizedTest
    @EnumSource(names = {"MPICH_5", "MVAPICH_4", "INTEL_MPI"})
    @ColdOnly
    void aJobThatDiesInMpiInitLeavesNoSharedMemory(Mpi library) throws IOException {
        Path late = script("late", """
                [ $PMI_RANK = 0 ] && exec "$@"
                until ls /dev/shm | grep -qE 'mpich_|Intel_'; do sleep 0.05; done
                sleep 0.2
                exit 3
                """);

        jrun("-H node1:2", late, build(library, "allreduce"))
                .env(library.environment())
                .run()
                .exited(3);
    }
}
