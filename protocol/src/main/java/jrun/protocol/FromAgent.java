package jrun.protocol;

import java.util.List;
import jrun.linux.ExitStatus;

/** What an agent tells the coordinator. */
public sealed interface FromAgent {
    /** About how many bytes the message takes. */
    default int bulk() {
        return this instanceof OfWorld world && world.news() instanceof Output output ? output.bytes().length : 64;
    }

    /** The first message. Agents on one machine give the same {@code machine}, whatever name led to them. */
    record CheckIn(String machine, String hostName, int pid) implements FromAgent {}

    record Heartbeat() implements FromAgent {}

    record Answer(int number, Reply reply) implements FromAgent {}

    /** What one turn of the agent's loop has produced, which is cheaper to seal and send together. */
    record MessageBatch(List<FromAgent> messages) implements FromAgent {}

    /** From a relay: what the agents behind it have said. */
    record Forwarded(List<Parcel> parcels) implements FromAgent {}

    record Parcel(int agent, FromAgent message) {}

    /** A relay's word for an agent that it has lost, or could not start. */
    record Gone(String why) implements FromAgent {}

    /** News of one job, with the time on the agent's own clock. */
    record OfWorld(int world, long nanos, JobEvent news) implements FromAgent {}

    /** What has happened to a job on this node. */
    sealed interface JobEvent {}

    record Prepared() implements JobEvent {}

    /** The job cannot run here. {@code status} is the exit status that this deserves. */
    record Refused(int status, String reason) implements JobEvent {}

    /** The pids of the node's ranks, in order. Fewer than all if a refusal follows. */
    record Started(List<Integer> pids) implements JobEvent {}

    record Progress(List<PhaseChange> changes) implements JobEvent {}

    /** Whole lines, or a piece of one line. {@code last} marks the end of the stream. */
    record Output(int rank, boolean stderr, byte[] bytes, boolean last) implements JobEvent {}

    /** The job was being ended and nobody read its output, so this much was dropped to let the ranks go on. */
    record OutputDropped(long bytes) implements JobEvent {}

    /** Something that the user should know. It leaves out the host, so that equal ones fold into one line. */
    record Notice(String text) implements JobEvent {}

    /** The ranks have taken this many bytes of stdin; -1 if none of them reads any more. */
    record InputTaken(int bytes) implements JobEvent {}

    /** The rank called MPI_Abort. */
    record Aborted(int rank, int code, String message) implements JobEvent {}

    /** The rank cannot be served, or broke the protocol. */
    record PmiFailed(int rank, String reason) implements JobEvent {}

    /**
     * A rank's process has ended.
     *
     * @param provoked it was still alive when the agent began to end the job
     * @param outOfMemory the kernel has killed a process for memory since the job started
     * @param lagNanos how long ago it closed its sockets, which is when its peers could first notice
     */
    record Exited(int rank, ExitStatus status, boolean provoked, boolean outOfMemory, long lagNanos)
            implements JobEvent {}

    record Pmi(PmiMessage message) implements JobEvent {}

    /** The last news: all output is sent, and no process or file of the job is left. */
    record Done() implements JobEvent {}
}
