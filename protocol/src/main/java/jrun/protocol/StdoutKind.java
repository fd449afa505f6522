package jrun.protocol;

/**
 * What a rank's stdout is. C, Fortran and Python write out each line to a terminal, but only full buffers to a pipe.
 */
public enum StdoutKind {
    /** A terminal for a program of Open MPI, whose own launcher gives it one, and otherwise a pipe. */
    AUTO,
    TERMINAL,
    PIPE
}
