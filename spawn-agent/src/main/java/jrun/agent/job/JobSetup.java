package jrun.agent.job;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jrun.agent.cleanup.JobTag;
import jrun.agent.pmi.JobPmi;
import jrun.agent.pmi.PmiOwner;
import jrun.agent.spawn.LaunchException;
import jrun.agent.spawn.Worker;
import jrun.linux.EventLoop;
import jrun.linux.ExitStatus;
import jrun.pmi.node.PmiProtocolException;
import jrun.protocol.JobSpec;
import org.jspecify.annotations.Nullable;

/** Gets a job ready on its worker: stores the files that come with it, finds its programs and opens its PMI service. */
final class JobSetup {
    private static final long STUCK_MILLIS = 5000;

    /** All that the ranks need to start. */
    record Ready(RankPlan plan, JobPmi pmi) {}

    private final JobSpec spec;
    private final NodeServices services;
    private final JobTag tag;
    private final PmiOwner owner;

    /** Only the worker uses it. */
    private @Nullable Preloader preloader;

    private EventLoop.@Nullable Timer timer;

    JobSetup(JobSpec spec, NodeServices services, JobTag tag, PmiOwner owner) {
        this.spec = spec;
        this.services = services;
        this.tag = tag;
        this.owner = owner;
    }

    /** Takes the next bytes of the job's files, or none at first. Gives nothing while more are to come. */
    Optional<Ready> advance(byte[] bytes) {
        List<JobSpec.Program> programs = spec.programs();
        if (!spec.settings().preload().isEmpty()) {
            Preloader files = preloader == null ? newPreloader() : preloader;
            preloader = files;
            files.add(bytes);
            if (!files.isComplete()) {
                return Optional.empty();
            }
            programs = programs.stream().map(files::relocate).toList();
        }
        return Optional.of(new Ready(
                new RankPlan(spec, programs, services, tag), services.pmi().open(spec, owner)));
    }

    /** Until {@link #stopWatching}, tells the user once if the worker gets stuck. Call both on the loop. */
    void watch(Worker worker, Consumer<String> notify) {
        long before = worker.progress();
        timer = services.loop().after(STUCK_MILLIS, () -> {
            if (worker.isBusy() && worker.progress() == before) {
                JobSpec.Program program =
                        spec.programs().get(spec.ranks().getFirst().program());
                notify.accept("a file system has not answered for " + STUCK_MILLIS / 1000 + " s, so no more ranks start"
                        + "\nIt is that of the directory " + PmiProtocolException.printable(program.directory())
                        + ", of the program "
                        + PmiProtocolException.printable(program.command().getFirst())
                        + ", of a folder in PATH, or of TMPDIR. The job waits, and can be ended.");
            } else {
                watch(worker, notify);
            }
        });
    }

    void stopWatching() {
        if (timer != null) {
            timer.cancel();
        }
    }

    private Preloader newPreloader() {
        try {
            return new Preloader(
                    owner.scratchDirectory().resolve("files"), spec.settings().preload());
        } catch (IOException failure) {
            throw new LaunchException(ExitStatus.CANNOT_LAUNCH, String.valueOf(failure.getMessage()));
        }
    }
}
