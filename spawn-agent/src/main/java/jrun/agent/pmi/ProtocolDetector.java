package jrun.agent.pmi;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import jrun.agent.spawn.Worker;
import jrun.protocol.FromAgent;
import jrun.protocol.PhaseChange;
import jrun.protocol.PmiMessage;
import org.jspecify.annotations.Nullable;

/** Passes on one family's news, and tells the hub when a rank begins with that family. */
final class ProtocolDetector implements PmiOwner {
    private final PmiOwner owner;
    private final boolean pmix;
    private final Set<Integer> contacted;
    private boolean told;

    /** Both families share {@code contacted}, because a script may well run a program of each in turn. */
    ProtocolDetector(PmiOwner owner, boolean pmix, Set<Integer> contacted) {
        this.owner = owner;
        this.pmix = pmix;
        this.contacted = contacted;
    }

    @Override
    public void progressed(PhaseChange change) {
        owner.progressed(change);
        if (contacted.add(change.rank()) && !told) {
            told = true;
            owner.report(new FromAgent.Pmi(new PmiMessage.Speaks(change.rank(), pmix)));
        }
    }

    @Override
    public void report(FromAgent.JobEvent news) {
        owner.report(news);
    }

    @Override
    public Worker worker() {
        return owner.worker();
    }

    @Override
    public Path scratchDirectory() throws IOException {
        return owner.scratchDirectory();
    }

    @Override
    public @Nullable String secondInitializer(int rank, boolean certain) {
        return owner.secondInitializer(rank, certain);
    }
}
