package jrun.coordinator.resident;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import jrun.model.hosts.Host;

/** What a resident pool has been asked to keep, and for how long. Once it is over, no command may enter. */
final class PoolLease {
    /** How long a new pool waits for the command that started it. */
    private static final Duration UNCLAIMED = Duration.ofSeconds(10);

    private final List<Host> slots = new ArrayList<>();
    private Duration idle = UNCLAIMED;
    private long usedNanos = System.nanoTime();
    private int users;
    private boolean claimed;
    private boolean over;

    /** Where jobs that name no hosts run. */
    synchronized List<Host> slots() {
        return List.copyOf(slots);
    }

    /** For {@code jrun up}, which adds its hosts and sets the idle time. */
    synchronized void claim(List<Host> wanted, Duration time) {
        Set<Host> known = Set.copyOf(slots);
        wanted.stream().filter(host -> !known.contains(host)).forEach(slots::add);
        idle = time;
        claimed = true;
    }

    /** For {@code --keep}, which leaves a pool that is already up as it is, but for a longer idle time. */
    synchronized void keep(List<Host> wanted, Duration time) {
        claim(claimed ? List.of() : wanted, claimed && idle.compareTo(time) > 0 ? idle : time);
    }

    synchronized boolean enter() {
        users += over ? 0 : 1;
        return !over;
    }

    synchronized void leave() {
        users--;
        usedNanos = System.nanoTime();
    }

    synchronized void end() {
        over = true;
    }

    /** {@code unreachable} says that no new command could find the pool anyway. */
    synchronized boolean endIfIdle(boolean unreachable) {
        boolean expired =
                unreachable || Duration.ofNanos(System.nanoTime() - usedNanos).compareTo(idle) >= 0;
        return endIf(users == 0 && expired);
    }

    /** For a {@code jrun up} that has failed, and is the only command that the pool has. */
    synchronized boolean endIfNeverClaimed() {
        return endIf(!claimed && users == 1);
    }

    private boolean endIf(boolean condition) {
        over |= condition;
        return condition;
    }
}
