package jrun.protocol;

/**
 * A rank has reached a phase of the PMI exchange.
 *
 * @param barrier how many job-wide barriers it has entered
 * @param startUp the library is taken to be in MPI_Init, where a long wait is a hang; in MPI_Finalize it is normal
 */
public record PhaseChange(int rank, Phase phase, int barrier, boolean startUp) {}
