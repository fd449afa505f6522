package jrun.linux;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a child gets in place of inheriting it from this process.
 *
 * @param umask null to inherit it, as with the priority and the processors
 */
public record ChildAttributes(
        @Nullable Integer umask,
        @Nullable Integer nice,
        List<Bound> limits,
        @Nullable List<Integer> cpus) {
    public static final ChildAttributes INHERITED = new ChildAttributes(null, null, List.of(), null);

    /** A limit and its values, of which neither may be above this process's hard limit. */
    public record Bound(Limit limit, long soft, long hard) {}
}
