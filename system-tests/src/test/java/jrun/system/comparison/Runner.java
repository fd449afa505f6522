package jrun.system.comparison;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import jrun.testbed.Command;
import jrun.testbed.Site;

/** Runs a job's line with one launcher or another, each time in a new folder and under a time limit. */
final class Runner {
    static final int LIMIT_SECONDS = 25;

    private final Site site;
    private final Supplier<Command> user;
    private final String setup;

    /** {@code user} gives an empty command in a folder that the user may write to. */
    Runner(Site site, Supplier<Command> user) throws IOException {
        this.site = site;
        this.user = user;
        this.setup = Files.readString(Entry.FOLDER.resolve("setup.sh"));
    }

    Outcome underJrun(Job job, Peer peer) throws IOException {
        return run(job, peer, "jrun");
    }

    Outcome underPeer(Job job, Peer peer) throws IOException {
        return run(job, peer, peer.launcher().toString());
    }

    private Outcome run(Job job, Peer peer, String launcher) throws IOException {
        Command command = user.get()
                .env(peer.library.environmentOnTcp())
                .env("LAUNCHER", launcher)
                .env("ON_TWO_HOSTS", peer.onTwoHosts);
        for (String name : job.programs()) {
            command.env("BIN", build(peer, name).getParent());
        }
        return new Outcome(command.with("timeout", "--kill-after=2", LIMIT_SECONDS)
                .bash("cd \"$(mktemp -d -p .)\" || exit\n" + setup + job.line())
                .run());
    }

    /** One at a time, so that no job starts a program that is half written. */
    private synchronized Path build(Peer peer, String name) throws IOException {
        return peer.library.build(site, name);
    }
}
