package jrun.protocol;

/** What the coordinator can ask an agent about its node. */
public sealed interface Question {
    /** The keys that a job's ranks have published. */
    record Keys(int job) implements Question {}
}
