package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import jrun.testbed.Await;
import jrun.testbed.Checkout;
import jrun.testbed.Command;
import jrun.testbed.Testbed;

/** Slurm on the testbed, from a test's start to its end. Its first job is number 1. */
record Slurm(Testbed testbed) {
    static final String[] PROGRAMS = {"slurmctld", "slurmd", "srun", "munged"};

    /** Each setting is one more line of slurm.conf. */
    void start(Object... settings) throws IOException {
        testbed.onRepair(() -> script("stop").run().exited(0));
        script("start").with(settings).run().exited(0);
    }

    /** A job leaves the queue when its epilogs have ended. */
    void awaitEmptyQueue() throws IOException {
        Await.Condition empty = () ->
                testbed.user().line("squeue --noheader").run().succeeded().out().isEmpty();
        assertThat(Await.within(60, empty)).as("the end of every Slurm job").isTrue();
    }

    private Command script(String verb) {
        return Command.of(Checkout.ROOT + "/system-tests/testbed-slurm", verb)
                .env("TESTBED", testbed.area().getFileName().toString().substring("testbed-".length()));
    }
}
