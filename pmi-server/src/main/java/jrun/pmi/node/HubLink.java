package jrun.pmi.node;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import jrun.protocol.FromAgent;
import jrun.protocol.JobSpec;
import jrun.protocol.Phase;
import jrun.protocol.PhaseChange;
import jrun.protocol.PmiMessage;

/** A node's link to the coordinator's PMI hub, used alike by PMI-1, PMI-2 and PMIx. It matches results to requests. */
public final class HubLink {
    private final ServerOwner owner;
    private final boolean tracing;
    private final Map<Integer, Consumer<PmiMessage.Result>> waiting = new HashMap<>();
    private int lastRequest;

    /**
     * Requests are numbered upwards from {@code numberBase}, so that two servers of one world can tell theirs apart.
     */
    public HubLink(JobSpec spec, ServerOwner owner, int numberBase) {
        this.owner = owner;
        lastRequest = numberBase;
        tracing = spec.settings().tracePmi();
    }

    public void progressed(int rank, Phase phase, int barrier, boolean startUp) {
        owner.progressed(new PhaseChange(rank, phase, barrier, startUp));
    }

    public void send(PmiMessage message) {
        owner.report(new FromAgent.Pmi(message));
    }

    public void request(int rank, PmiMessage.Service service, Consumer<PmiMessage.Result> then) {
        waiting.put(++lastRequest, then);
        send(new PmiMessage.Request(lastRequest, rank, service));
    }

    public void answered(PmiMessage.Result result) {
        Consumer<PmiMessage.Result> then = waiting.remove(result.number());
        if (then != null) {
            then.accept(result);
        }
    }

    public void aborted(int rank, int code, String message) {
        owner.report(new FromAgent.Aborted(rank, code, PmiProtocolException.printable(message)));
    }

    public void failed(int rank, String reason) {
        owner.report(new FromAgent.PmiFailed(rank, reason));
    }

    public void trace(int rank, String command) {
        if (tracing) {
            send(new PmiMessage.Traced(rank, PmiProtocolException.printable(command)));
        }
    }
}
