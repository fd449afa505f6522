package jrun.protocol;

/** How far a rank has come. */
public enum Phase {
    PLACED,
    CHECKED_IN,
    STARTED,
    CONTACTED,
    IN_BARRIER,
    PAST_BARRIER,
    FINALIZED,
    ENDED
}
