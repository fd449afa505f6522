package jrun.protocol;

import java.util.Collections;
import java.util.List;
import jrun.linux.Limit;

/** The caller's umask, priority and resource limits. The lists are in the order of {@link Limit}. */
public record CallerAttributes(int umask, int nice, List<Long> soft, List<Long> hard) {
    /** For a job that no process has asked for. */
    public static final CallerAttributes NONE = new CallerAttributes(
            0,
            0,
            Collections.nCopies(Limit.values().length, Limit.UNLIMITED),
            Collections.nCopies(Limit.values().length, Limit.UNLIMITED));

    /** Whether a child of a process with these attributes could be given {@code other}'s without privileges. */
    public boolean canGrant(CallerAttributes other) {
        for (int i = 0; i < hard.size(); i++) {
            if (Long.compareUnsigned(hard.get(i), other.hard.get(i)) < 0) {
                return false;
            }
        }
        return nice <= other.nice;
    }
}
