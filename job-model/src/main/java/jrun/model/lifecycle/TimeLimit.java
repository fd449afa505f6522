package jrun.model.lifecycle;

/** The limits on how long a job may take. */
public enum TimeLimit {
    /** {@code --timeout}. */
    JOB,
    /** {@code --init-timeout}. */
    INIT
}
