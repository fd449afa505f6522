package jrun.coordinator.resident;

import java.util.Objects;
import jrun.model.request.BootstrapOptions;

/** Whether a command may use agents that were started with other options. */
final class PoolCompatibility {
    private PoolCompatibility() {}

    /** What a command leaves at its default it takes from the pool. What it asks for, the pool must have. */
    static boolean canShare(BootstrapOptions pool, BootstrapOptions wanted) {
        return (wanted.launcher() == BootstrapOptions.Launcher.AUTO
                        || (wanted.launcher() == pool.launcher()
                                && wanted.sshCommand().equals(pool.sshCommand())
                                && wanted.sshOptions().equals(pool.sshOptions())))
                && Objects.equals(wanted.group(), pool.group())
                && (wanted.iface() == null || wanted.iface().equals(pool.iface()))
                && (wanted.firstPort() == 0
                        || (wanted.firstPort() == pool.firstPort() && wanted.lastPort() == pool.lastPort()))
                && (wanted.lostTimeout().equals(BootstrapOptions.LOST_TIMEOUT)
                        || wanted.lostTimeout().equals(pool.lostTimeout()));
    }
}
