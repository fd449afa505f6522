package jrun.model.hosts;

import org.jspecify.annotations.Nullable;

/**
 * A machine as the user named it.
 *
 * @param user the login name, or null for ssh's default
 * @param port the SSH port, or 0 for ssh's default
 */
public record Host(String name, @Nullable String user, int port) {
    public static Host named(String name) {
        return new Host(name, null, 0);
    }

    // Written out because a record's own are linked at run time, which every launch would pay for.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Host host
                && name.equals(host.name)
                && java.util.Objects.equals(user, host.user)
                && port == host.port;
    }

    @Override
    public int hashCode() {
        return name.hashCode() + port;
    }
}
