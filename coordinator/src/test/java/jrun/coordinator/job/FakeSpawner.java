package jrun.coordinator.job;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import jrun.agent.cleanup.JobTag;
import jrun.agent.spawn.LaunchException;
import jrun.agent.spawn.NodeLogin;
import jrun.agent.spawn.ResolvedProgram;
import jrun.agent.spawn.Spawner;
import jrun.coordinator.loop.Loop;
import jrun.linux.ChildAttributes;
import jrun.linux.ChildProcess;
import jrun.linux.EventLoop;
import jrun.linux.ExitStatus;
import jrun.linux.Fd;
import jrun.linux.FdStreams;
import jrun.linux.Libc;
import jrun.linux.OsText;
import jrun.linux.Signals;
import jrun.linux.SystemCallException;
import jrun.protocol.JobSpec;

/**
 * Runs each rank as a thread on the agent's real pipes and PMI socket. A command is {@code app FAULT RANK LINES}: the
 * rank that the fault strikes, and how many lines each rank prints.
 */
final class FakeSpawner implements Spawner {
    enum Fault {
        NONE,
        /** No fault: the rank spawns a world of two. */
        SPAWN,
        EXIT,
        DESERT,
        MISSING,
        CANNOT_START,
        AGENT_BUG,
        STUCK_LOOKING,
        STUCK_STARTING,
        /** The rank never ends by itself. */
        HANG
    }

    final Set<Rank> running = ConcurrentHashMap.newKeySet();
    final Set<JobTag> guarded = ConcurrentHashMap.newKeySet();
    final Semaphore stuck = new Semaphore(0);
    final CompletableFuture<Void> fileServerIsBack = new CompletableFuture<>();
    private final AtomicInteger pids = new AtomicInteger(1 << 30);

    @Override
    public ResolvedProgram resolve(JobSpec.Program program, NodeLogin login, boolean loginWins) {
        Fault fault = Fault.valueOf(program.command().get(1));
        if (fault == Fault.MISSING) {
            throw new LaunchException(ExitStatus.NOT_FOUND, "not found");
        } else if (fault == Fault.STUCK_LOOKING) {
            block();
        }
        return new ResolvedProgram("/dev/null", program.command(), "/", program.over(Map.of(), false));
    }

    @Override
    public ChildProcess start(ResolvedProgram program, ChildAttributes attributes, int[] descriptors) {
        String number = program.environment().get("JRUN_RANK");
        Fault fault = program.command().get(2).equals(number)
                ? Fault.valueOf(program.command().get(1))
                : Fault.NONE;
        switch (fault) {
            case CANNOT_START -> throw new SystemCallException("execve", 13);
            case AGENT_BUG -> throw new IllegalStateException("a planted bug");
            case STUCK_STARTING -> block();
            default -> {}
        }
        var rank = new Rank(
                Arrays.stream(descriptors).map(fd -> Libc.require("dup", fd)).toArray());
        running.add(rank);
        Loop.background(
                "rank",
                () -> rank.run(number, fault, Integer.parseInt(program.command().get(3))));
        return rank;
    }

    @Override
    public void guard(JobTag tag) {
        guarded.add(tag);
    }

    @Override
    public void forget(JobTag tag) {
        guarded.remove(tag);
    }

    @Override
    public void close() {}

    static String line(Object rank, int number) {
        return rank + " " + number + " " + "x".repeat(200);
    }

    private void block() {
        stuck.release();
        fileServerIsBack.join();
    }

    final class Rank implements ChildProcess {
        private final int pid = pids.incrementAndGet();
        private final int[] fds;
        private final CompletableFuture<ExitStatus> status = new CompletableFuture<>();

        Rank(int[] fds) {
            this.fds = fds;
        }

        @Override
        public int pid() {
            return pid;
        }

        @Override
        public void signal(int signal) {
            if (signal != Signals.CONT) {
                end(new ExitStatus(0, signal));
            }
        }

        @Override
        public ExitStatus poll() {
            return status.getNow(null);
        }

        @Override
        public void watch(EventLoop loop, Runnable onEnd) {
            Runnable guardedTask = loop.inherit(onEnd);
            status.thenRun(() -> loop.execute(guardedTask));
        }

        void run(String number, Fault fault, int lines) {
            int code = 1;
            try {
                code = play(number, fault, lines);
            } catch (IOException cutOff) {
                // The agent has closed its ends, so a signal has already set the status.
            } finally {
                Arrays.stream(fds).forEach(Fd::close);
                end(new ExitStatus(code, 0));
            }
        }

        private void end(ExitStatus how) {
            running.remove(this);
            status.complete(how);
        }

        private int play(String number, Fault fault, int lines) throws IOException {
            ask("cmd=init pmi_version=1 pmi_subversion=1");
            if (fault == Fault.EXIT || fault == Fault.DESERT) {
                return fault == Fault.EXIT ? 3 : 0;
            } else if (fault == Fault.HANG) {
                stuck.release();
                status.join();
            }
            ask("cmd=barrier_in");
            if (fault == Fault.SPAWN) {
                ask(
                        "mcmd=spawn\nnprocs=2\nexecname=app\ntotspawns=1\nspawnssofar=1\narg1=NONE\narg2=0\narg3=0\nargcnt=3"
                                + "\npreput_num=0\ninfo_num=0\nendcmd");
            }
            var text = new StringBuilder();
            for (int i = 0; i < lines; i++) {
                text.append(line(number, i)).append('\n');
            }
            FdStreams.output(fds[1]).write(OsText.encode(text.toString()));
            int read = FdStreams.input(fds[0]).readAllBytes().length;
            FdStreams.output(fds[2]).write(OsText.encode("read " + read + "\n"));
            ask("cmd=finalize");
            return 0;
        }

        private void ask(String request) throws IOException {
            FdStreams.output(fds[3]).write(OsText.encode(request + "\n"));
            InputStream replies = FdStreams.input(fds[3]);
            for (int next = replies.read(); next != '\n'; next = replies.read()) {
                if (next < 0) {
                    throw new EOFException();
                }
            }
        }
    }
}
