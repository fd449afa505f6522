package jrun.pmi.hub;

import java.util.List;
import java.util.Map;
import jrun.protocol.SpawnParent;

/** An MPI_Comm_spawn or MPI_Comm_spawn_multiple by a rank of {@code parentWorld}. The hub chooses {@code ticket}. */
public record SpawnRequest(int ticket, int parentWorld, int parentRank, List<Program> programs, SpawnParent parent) {
    /** {@code info} uses MPI's own keys: wdir, path, host, hosts, hostfile. */
    public record Program(List<String> command, int count, Map<String, String> info, Map<String, String> variables) {}
}
