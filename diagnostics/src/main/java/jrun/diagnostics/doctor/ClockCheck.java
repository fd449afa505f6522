package jrun.diagnostics.doctor;

import java.util.List;
import java.util.Map;
import jrun.diagnostics.format.Format;

/** Compares hosts' clocks with this one's. */
final class ClockCheck {
    private static final long TOLERATED_MILLIS = 1000;

    /** A host's time, read at some moment between the other two, which are this host's. */
    record Reading(long askedMillis, long hostMillis, long answeredMillis) {}

    private ClockCheck() {}

    static List<Finding> of(Map<String, Reading> readings) {
        return Finding.fold("clock", readings, reading -> {
            // Only what a slow answer cannot explain counts.
            long ahead = reading.hostMillis - reading.answeredMillis;
            long behind = reading.askedMillis - reading.hostMillis;
            long skew = Math.max(ahead, behind);
            return skew <= TOLERATED_MILLIS
                    ? Finding.Verdict.ok("within 1 s of this host's")
                    : Finding.Verdict.warning(
                            Format.time((skew + 500) * 1_000_000) + (ahead > 0 ? " ahead of" : " behind")
                                    + " this host's",
                            "Run chrony or another NTP client. Skew upsets make, Kerberos and Munge.");
        });
    }
}
