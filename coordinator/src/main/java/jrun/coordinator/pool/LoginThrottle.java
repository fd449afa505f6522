package jrun.coordinator.pool;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Set;
import jrun.coordinator.loop.Loop;

/**
 * Limits concurrent logins, so that each gets enough CPU here to finish within its timeout. Logins to hosts that are
 * down hold a place but use no CPU, so the limit doubles after each second in which no login makes progress.
 */
final class LoginThrottle {
    private static final int WIDTH = 48;

    private record Waiting(int agent, Runnable login) {}

    private final Loop loop;
    private final ArrayDeque<Waiting> queue = new ArrayDeque<>();
    private final Set<Integer> underWay = new HashSet<>();
    private int width = WIDTH;
    private boolean progressed;
    private boolean watching;

    LoginThrottle(Loop loop) {
        this.loop = loop;
    }

    void enter(int agent, Runnable login) {
        queue.add(new Waiting(agent, login));
        admit();
    }

    void progressed() {
        progressed = true;
    }

    void leave(int agent) {
        if (underWay.remove(agent)) {
            progressed = true;
            admit();
        }
    }

    void clear() {
        queue.clear();
    }

    private void admit() {
        while (!queue.isEmpty() && underWay.size() < width) {
            Waiting next = queue.remove();
            underWay.add(next.agent);
            next.login.run();
        }
        if (queue.isEmpty()) {
            width = WIDTH;
        } else if (!watching) {
            watching = true;
            progressed = false;
            loop.after(1000, () -> {
                watching = false;
                width = progressed ? width : width * 2;
                admit();
            });
        }
    }
}
