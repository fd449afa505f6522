package jrun.pmi.hub;

import java.util.List;
import jrun.protocol.PmiMessage;
import jrun.protocol.SpawnParent;

/** An MPI_Comm_spawn or MPI_Comm_spawn_multiple by a rank of {@code parentWorld}. The hub chooses {@code ticket}. */
public record SpawnRequest(
        int ticket, int parentWorld, int parentRank, List<PmiMessage.Executable> programs, SpawnParent parent) {}
