package jrun.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jrun.pmi.hub.SpawnRequest;
import jrun.protocol.FromAgent;
import jrun.protocol.Phase;
import jrun.protocol.PhaseChange;
import jrun.protocol.PmiChoice;
import jrun.protocol.PmiMessage;
import jrun.protocol.SpawnParent;
import org.junit.jupiter.api.Test;

class Pmi1Test {
    private static final String BARRIER = "cmd=barrier_in\n";
    private static final String RELEASED = "cmd=barrier_out rc=0\n";
    private static final String NOT_FOUND = "cmd=get_result rc=-1 msg=key_not_found\n";

    private final SimulatedLaunch job = new SimulatedLaunch(0, 0, 1);

    private static String put(String key, String value) {
        return "cmd=put kvsname=job key=" + key + " value=" + value + "\n";
    }

    private static String get(String key) {
        return "cmd=get kvsname=job key=" + key + "\n";
    }

    private static String found(String value) {
        return "cmd=get_result rc=0 value=" + value + "\n";
    }

    @Test
    void aPutReachesOtherNodesAtTheBarrier() {
        job.send(0, put("k", "a=b key=c \u00ff"));
        assertThat(job.send(2, get("k"))).isEqualTo(NOT_FOUND);
        assertThat(job.send(0, BARRIER) + job.send(2, BARRIER)).isEmpty();
        assertThat(job.send(1, BARRIER)).isEqualTo(RELEASED);
        assertThat(job.send(2, get("k"))).isEqualTo(RELEASED + found("a=b key=c \u00ff"));
    }

    @Test
    void onlyTheFirstBarrierAndThoseAfterAPutCountAsStartUp() {
        var alone = new SimulatedLaunch(0);
        alone.send(0, BARRIER);
        alone.send(0, put("k", "v") + BARRIER);
        alone.send(0, BARRIER);
        assertThat(alone.changes)
                .filteredOn(change -> change.phase() == Phase.IN_BARRIER)
                .extracting(PhaseChange::startUp)
                .containsExactly(true, true, false);
    }

    @Test
    void theMappingListsEveryRankOrIsLeftOut() {
        assertThat(new SimulatedLaunch(0, 1, 0, 1).send(0, get("PMI_process_mapping")))
                .isEqualTo(found("(vector,(0,2,1),(0,2,1))"));
        assertThat(mappingOfCyclic(166)).hasSize(found("").length() + 672);
        assertThat(mappingOfCyclic(168)).isEqualTo(NOT_FOUND);
    }

    private static String mappingOfCyclic(int ranks) {
        return new SimulatedLaunch(IntStream.range(0, ranks).map(r -> r % 2).toArray())
                .send(0, get("PMI_process_mapping"));
    }

    @Test
    void namesMayHoldSpacesAndAreTakenOnce() {
        String publish = "cmd=publish_name service=my svc port=a b=c\n";
        String lookUp = "cmd=lookup_name service=my svc\n";
        assertThat(job.send(0, publish)).contains("rc=0");
        assertThat(job.send(1, publish)).contains("rc=1");
        assertThat(job.send(2, lookUp)).isEqualTo("cmd=lookup_result rc=0 port=a b=c\n");
        assertThat(job.send(0, "cmd=unpublish_name service=my svc\n")).contains("rc=0");
        assertThat(job.send(2, lookUp)).contains("rc=1");
    }

    @Test
    void aSpawnOfTwoProgramsIsAnsweredOnceTheyHaveStarted() {
        String block = """
                mcmd=spawn
                nprocs=%d
                execname=%s
                totspawns=2
                arg1=two words
                argcnt=1
                preput_num=1
                preput_key_0=PORT
                preput_val_0=p q
                info_num=1
                info_key_0=wdir
                info_val_0=/a b
                endcmd
                """;
        assertThat(job.send(1, block.formatted(2, "a") + block.formatted(3, "b")))
                .isEmpty();
        SpawnRequest request = job.spawns.getFirst();
        assertThat(request.parent()).isEqualTo(new SpawnParent("job", 1, Map.of("PORT", "p q")));
        assertThat(request.programs())
                .containsExactly(
                        new PmiMessage.Executable(List.of("a", "two words"), 2, Map.of("wdir", "/a b"), Map.of()),
                        new PmiMessage.Executable(List.of("b", "two words"), 3, Map.of("wdir", "/a b"), Map.of()));
        job.hub.opened(1, "child", SimulatedLaunch.layout(0));
        job.hub.spawned(request.ticket(), 1);
        assertThat(job.send(1, "")).isEqualTo("cmd=spawn_result rc=0\n");
    }

    @Test
    void anAbortCarriesItsCodeAndAHarmlessMessage() {
        job.send(2, "cmd=abort exitcode=-1 message=out of \u001b[2Jluck\n");
        assertThat(job.aborts).containsExactly(new FromAgent.Aborted(2, -1, "out of ?[2Jluck"));
    }

    @Test
    void eachViolationIsNamedOnce() {
        Map<String, String> cases = Map.of(
                "hello\n",
                "not a PMI command",
                "cmd=dance\n",
                "unknown PMI command \"dance\"",
                "cmd=put kvsname=job key=k\n",
                "lacks its value",
                "x".repeat(70_000),
                "limit of 65536 bytes",
                put("k".repeat(257), "v"),
                "key of 257 bytes",
                put("k", "v".repeat(4097)),
                "value of 4097 bytes",
                put("k", "v".repeat(4000)).repeat(4200),
                "16 MiB",
                BARRIER + BARRIER,
                "already in",
                "cmd=lookup_name service=s\n".repeat(257),
                "more than 256",
                "mcmd=spawn\n" + "a=b\n".repeat(300_000),
                "spawn request longer");
        cases.forEach((input, message) -> {
            var launch = new SimulatedLaunch(0, 0);
            launch.send(0, input);
            launch.send(0, "more nonsense\n");
            assertThat(launch.failures).singleElement().asString().contains(message);
        });
    }

    @Test
    void aProtocolThatWasRuledOutFailsTheJob() {
        var launch = new SimulatedLaunch(new PmiChoice(PmiChoice.Protocol.PMIX, false, null), 0);
        assertThat(launch.send(0, "cmd=init pmi_version=1 pmi_subversion=1\n")).isEmpty();
        assertThat(launch.failures).singleElement().asString().contains("PMI-1", "--pmi pmix");
    }

    @Test
    void aJobsKeysAreBoundedOverAllItsBarriers() {
        var alone = new SimulatedLaunch(0);
        String round = IntStream.range(0, 1000)
                .mapToObj(key -> put("k" + key, "v".repeat(4096)))
                .collect(Collectors.joining("", "", BARRIER));
        int rounds = 0;
        while (alone.send(0, round).endsWith(RELEASED) && rounds < 100) {
            rounds++;
        }
        assertThat(rounds).isEqualTo(64);
        assertThat(alone.failures).singleElement().asString().contains("256 MiB");
    }

    /** With a copy of the keys for each node, this would need 8 GB. */
    @Test
    void nodesShareOneCopyOfABarriersKeys() {
        int size = 2048 * 16;
        var large =
                new SimulatedLaunch(IntStream.range(0, size).map(r -> r / 16).toArray());
        for (int rank = 0; rank < size; rank++) {
            large.send(rank, put("at-" + rank, rank + "x".repeat(100)) + BARRIER);
        }
        for (int rank = 0; rank < size; rank++) {
            int peer = (rank + 17) % size;
            assertThat(large.send(rank, get("at-" + peer))).endsWith(found(peer + "x".repeat(100)));
        }
    }
}
