package jrun.launcher.resident;

import java.util.Objects;
import jrun.launcher.request.Access;

/** Whether a command may use agents that were started with other options. */
final class Routes {
    private Routes() {}

    /** What a command leaves at its default it takes from the pool. What it asks for, the pool must have. */
    static boolean canShare(Access pool, Access wanted) {
        return (wanted.launcher() == Access.Launcher.AUTO
                        || (wanted.launcher() == pool.launcher()
                                && wanted.sshCommand().equals(pool.sshCommand())
                                && wanted.sshOptions().equals(pool.sshOptions())))
                && Objects.equals(wanted.group(), pool.group())
                && (wanted.iface() == null || wanted.iface().equals(pool.iface()))
                && (wanted.firstPort() == 0
                        || (wanted.firstPort() == pool.firstPort() && wanted.lastPort() == pool.lastPort()))
                && (wanted.lostTimeout().equals(Access.LOST_TIMEOUT)
                        || wanted.lostTimeout().equals(pool.lostTimeout()));
    }
}
