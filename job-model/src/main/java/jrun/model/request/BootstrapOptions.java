package jrun.model.request;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How agents are started and how they call back.
 *
 * @param sshCommand the words that stand in for {@code ssh}; empty for the one on PATH
 * @param sshOptions values for ssh's {@code -o}
 * @param group the group that agents run under, through {@code sg}
 * @param iface the interface or address that agents call, or null for any
 * @param firstPort the lowest check-in port to try, or 0 for any
 * @param lostTimeout how long a host may be cut off before it counts as lost
 * @param fanout how many agents one process starts before it has them relay for the rest; 0 for no relays
 */
public record BootstrapOptions(
        Launcher launcher,
        List<String> sshCommand,
        List<String> sshOptions,
        @Nullable String group,
        @Nullable String iface,
        int firstPort,
        int lastPort,
        Duration connectTimeout,
        Duration lostTimeout,
        int fanout,
        boolean verbose) {
    public static final Duration LOST_TIMEOUT = Duration.ofSeconds(30);
    public static final int FANOUT = 256;

    public enum Launcher {
        AUTO,
        SSHJ,
        SSH,
        SRUN,
        LOCAL
    }
}
