package jrun.protocol;

/**
 * How a node divides its processors and GPUs among its ranks.
 *
 * @param cpusPerRank cores for each rank, when the unit is {@link Unit#CORE}
 * @param gpusPerRank 0 leaves every visible GPU visible to every rank
 */
public record Binding(Unit unit, int cpusPerRank, int gpusPerRank) {
    public static final Binding NONE = new Binding(Unit.NONE, 1, 0);

    public boolean isNone() {
        return unit == Unit.NONE && gpusPerRank == 0;
    }

    public enum Unit {
        NONE,
        CORE,
        SOCKET,
        NUMA
    }
}
