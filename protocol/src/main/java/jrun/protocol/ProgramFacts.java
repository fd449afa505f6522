package jrun.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A program as one node has it.
 *
 * @param sha256 empty if the file cannot be read
 * @param missing what the loader cannot find for it; null if the loader could not be asked
 * @param mpiFamily empty if it is not linked to an MPI library
 */
public record ProgramFacts(
        String path, String sha256, @Nullable List<String> missing, String mpiFamily) {}
