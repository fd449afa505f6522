package jrun.model.lifecycle;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import jrun.linux.ExitStatus;
import jrun.linux.Signals;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.protocol.FromAgent;

/** Why a job did not succeed. A job has one at most: the first. */
public sealed interface Failure {
    /** jrun's exit status, which is never 0. */
    default int status() {
        return ExitStatus.CANNOT_LAUNCH;
    }

    /** A failure that one rank is to blame for. */
    sealed interface OfRank extends Failure {
        RankView rank();
    }

    record HostsFailed(Map<Host, LoginFailure> failures, int hostCount) implements Failure {}

    /** By host name. {@code someStarted} is false when this was found before any rank had started. */
    record Refused(Map<String, FromAgent.Refused> refusals, boolean someStarted) implements Failure {
        @Override
        public int status() {
            return refusals.values().iterator().next().status();
        }
    }

    record HostLost(String host, List<Integer> ranks, String why) implements Failure {}

    record Exited(RankView rank, ExitStatus exit, boolean outOfMemory) implements OfRank {
        @Override
        public int status() {
            return exit.shellCode();
        }
    }

    record Aborted(RankView rank, int code, String message) implements OfRank {
        /** An exit status has eight bits. An abort ends the job unfinished, so not even code 0 is a success. */
        @Override
        public int status() {
            return (code & 0xFF) == 0 ? 1 : code & 0xFF;
        }
    }

    /** The rank has exited, and never entered a barrier that another has. */
    record MissedBarrier(RankView rank, RankView waiter) implements OfRank {}

    /** {@code reason} continues a sentence that starts with the rank. */
    record PmiFailed(RankView rank, String reason) implements OfRank {}

    /** jrun was signalled. Before any rank has started there is nothing to say about that. */
    record Interrupted(int signal, boolean anyStarted) implements Failure {
        @Override
        public int status() {
            return 128 + signal;
        }
    }

    /** Whoever read the output has gone, as {@code head} does. It is not reported. */
    record ReaderGone() implements Failure {
        @Override
        public int status() {
            return 128 + Signals.PIPE;
        }
    }

    /** {@code report} says what the ranks were doing. */
    record OutOfTime(TimeLimit limit, Duration time, String report) implements Failure {
        @Override
        public int status() {
            return ExitStatus.TIME_LIMIT;
        }
    }

    /** No one rank is to blame. {@code reason} continues a sentence that starts with the job. */
    record PmiBroken(String reason) implements Failure {}

    record InputUnreadable(InputSource source, String error) implements Failure {}

    record OutputUnwritable(String error) implements Failure {}

    /** The job's coordinator is ending. */
    record PoolClosed(Cause cause) implements Failure {
        public enum Cause {
            TAKEN_DOWN,
            ALLOCATION_OVER,
            EXITING
        }
    }

    /** A bug in jrun. */
    record Internal(RuntimeException bug) implements Failure {}
}
