package jrun.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import jrun.pmi.hub.HubOwner;
import jrun.pmi.hub.PmiHub;
import jrun.pmi.hub.SpawnRequest;
import jrun.protocol.PmiMessage;
import jrun.protocol.PmiMessage.Member;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.BeforeTry;

/** The hub's part in PMIx, for a job "a" on three nodes and a job "b" on two. */
class PmixHubTest implements HubOwner {
    private static final List<Member> ALL_OF_A = List.of(new Member("a", Member.ALL));

    private record Sent(int job, int node, PmiMessage message) {}

    private final List<Sent> sent = new ArrayList<>();
    private PmiHub hub;

    @BeforeTry
    void open() {
        sent.clear();
        hub = new PmiHub(this);
        hub.opened(0, "a", SimulatedLaunch.layout(0, 0, 1, 2));
        hub.opened(1, "b", SimulatedLaunch.layout(0, 1));
    }

    @Property(tries = 50, seed = "1")
    void aCollectiveOfTwoJobsEndsWithItsLastNodeInAnyOrder(@ForAll Random random) {
        List<Member> members = List.of(new Member("a", 1), new Member("a", 3), new Member("b", Member.ALL));
        var arrivals = new ArrayList<>(List.of(new int[] {0, 0}, new int[] {0, 2}, new int[] {1, 0}, new int[] {1, 1}));
        Collections.shuffle(arrivals, random);
        for (int[] at : arrivals) {
            assertThat(sent).isEmpty();
            hub.received(at[0], at[1], new PmiMessage.Gather("k", members, new byte[] {(byte) (10 * at[0] + at[1])}));
        }
        assertThat(sent).hasSize(8);
        var outcome = (PmiMessage.Gathered) sent.getLast().message;
        assertThat(outcome.data()).containsExactlyInAnyOrder(0, 2, 10, 11);
        for (int[] at : arrivals) {
            List<PmiMessage> messages = sentTo(at[0], at[1]);
            assertThat(((PmiMessage.NamespaceInfo) messages.getFirst()).job()).isEqualTo(at[0] == 0 ? "b" : "a");
            assertThat(messages.getLast()).isSameAs(outcome);
        }
    }

    @Example
    void aCollectiveFailsWhenANodeLeavesBeforeOrDuringIt() {
        hub.received(0, 0, new PmiMessage.Gather("k", ALL_OF_A, new byte[0]));
        hub.nodeDone(0, 2);
        hub.received(0, 1, new PmiMessage.Gather("k", ALL_OF_A, new byte[0]));
        assertThat(sent)
                .containsExactly(
                        new Sent(0, 0, new PmiMessage.Gathered("k", null, 0)),
                        new Sent(0, 1, new PmiMessage.Gathered("k", null, 1)));
    }

    @Example
    void aFetchGoesToTheRanksNodeAndFailsIfThatLeaves() {
        var fetch = new PmiMessage.Fetch(new Member("a", 3));
        hub.received(0, 0, new PmiMessage.Request(5, 0, fetch));
        hub.received(0, 0, new PmiMessage.Request(6, 0, fetch));
        hub.received(
                0, 2, new PmiMessage.Result(((PmiMessage.Request) sentTo(0, 2).getFirst()).number(), "data"));
        hub.nodeDone(0, 2);
        assertThat(sentTo(0, 0)).containsExactly(new PmiMessage.Result(5, "data"), new PmiMessage.Result(6, null));
    }

    @Example
    void aNameForOneReaderGoesToTheFirstThatWaits() {
        hub.received(1, 0, new PmiMessage.Request(1, 0, new PmiMessage.Lookup("n", true)));
        hub.received(1, 1, new PmiMessage.Request(2, 1, new PmiMessage.Lookup("n", true)));
        hub.received(0, 0, new PmiMessage.Request(3, 0, new PmiMessage.Publish("n", "v", true)));
        assertThat(sentTo(1, 0)).containsExactly(new PmiMessage.Result(1, "v"));
        assertThat(sentTo(1, 1)).isEmpty();
    }

    private List<PmiMessage> sentTo(int job, int node) {
        return sent.stream()
                .filter(each -> each.job == job && each.node == node)
                .map(Sent::message)
                .toList();
    }

    @Override
    public void send(int job, int node, PmiMessage message) {
        sent.add(new Sent(job, node, message));
    }

    @Override
    public void spawn(SpawnRequest request) {
        throw new AssertionError(request);
    }

    @Override
    public void fail(int job, int rank, String reason) {
        throw new AssertionError(reason);
    }

    @Override
    public void warn(int job, int rank, String text) {
        throw new AssertionError(text);
    }

    @Override
    public void traced(int job, int rank, String command) {
        throw new AssertionError(command);
    }
}
