package jrun.diagnostics.monitor;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import jrun.coordinator.pool.PoolListener;
import jrun.diagnostics.format.Colours;
import jrun.diagnostics.format.Table;
import jrun.model.lifecycle.Milestone;

/** When the last host finished each step of a launch. */
final class Timing {
    private static final int MOST_STEPS = 32;

    /** {@code host} is empty for a step of jrun's own. */
    private record Last(long nanos, String host) {}

    private final long started;
    private final Map<String, Last> steps = new LinkedHashMap<>();

    /** {@code started} is when the command did, and {@code began} when it was ready to launch. */
    Timing(long started, long began) {
        this.started = Math.min(started, began);
        steps.put("jrun started", new Last(began, ""));
    }

    void add(Milestone step) {
        String name =
                switch (step.kind()) {
                    case LOGIN -> step.detail().equals(PoolListener.Step.LOGGED_IN.text()) ? "logged in" : "";
                    case CHECKED_IN -> "agents checked in";
                    case PREPARED -> "program found";
                    case PHASE ->
                        step.detail().startsWith("in ") || isSurplus(step.detail()) ? "" : "ranks " + step.detail();
                    case PMI_COMMAND -> "";
                    case DONE -> "cleaned up";
                };
        if (!name.isEmpty() && step.world() == 0) {
            steps.merge(
                    name,
                    new Last(step.nanos(), step.host()),
                    (one, other) -> other.nanos - one.nanos > 0 ? other : one);
        }
    }

    String report() {
        var table = new Table("STEP", "TOOK", "DONE AT", "SLOWEST");
        var ordered = new ArrayList<>(steps.entrySet());
        ordered.sort(Comparator.comparingLong(step -> step.getValue().nanos - started));
        long before = started;
        for (Map.Entry<String, Last> step : ordered) {
            Last last = step.getValue();
            table.add(step.getKey(), millis(last.nanos - before), millis(last.nanos - started), last.host);
            before = last.nanos;
        }
        return "timing: when the last host finished each step\n" + table.render(Colours.NONE);
    }

    private boolean isSurplus(String phase) {
        return phase.startsWith("past ") && steps.size() >= MOST_STEPS;
    }

    private static String millis(long nanos) {
        return String.format(Locale.ROOT, "%7.1f ms", nanos / 1e6);
    }
}
