package jrun.protocol;

import org.jspecify.annotations.Nullable;

/**
 * How ranks reach their PMI server.
 *
 * @param port offer {@code PMI_PORT} in place of {@code PMI_FD}
 * @param pmixLibrary the libpmix to host, or null to find one
 */
public record PmiChoice(
        Protocol protocol, boolean port, @Nullable String pmixLibrary) {
    public static final PmiChoice AUTO = new PmiChoice(Protocol.AUTO, false, null);

    public enum Protocol {
        AUTO,
        PMI1,
        PMI2,
        PMIX
    }
}
