package jrun.benchmark;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Launch time against hosts as SVG, both on logarithmic axes. */
final class Chart {
    private static final int LEFT = 70;
    private static final int RIGHT = 560;
    private static final int TOP = 50;
    private static final int BOTTOM = 350;
    private static final List<String> COLOURS = List.of("#666666", "#d55e00", "#0072b2");

    private record Point(int hosts, double milliseconds) {}

    private final Map<String, List<Point>> lines = new LinkedHashMap<>();
    private final StringBuilder svg = new StringBuilder();
    private int mostHosts = 2;
    private double lowDecade = Double.POSITIVE_INFINITY;
    private double highDecade = Double.NEGATIVE_INFINITY;

    /** Adds a point to a line, unless the time is NaN. */
    void add(String line, int hosts, double seconds) {
        if (!Double.isNaN(seconds)) {
            lines.computeIfAbsent(line, _ -> new ArrayList<>()).add(new Point(hosts, 1000 * seconds));
            double decade = Math.floor(Math.log10(1000 * seconds));
            mostHosts = Math.max(mostHosts, hosts);
            lowDecade = Math.min(lowDecade, decade);
            highDecade = Math.max(highDecade, decade + 1);
        }
    }

    String toSvg() {
        svg.setLength(0);
        draw("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 760 410' font-family='sans-serif' font-size='13'>");
        draw("<rect width='760' height='410' fill='white'/>");
        draw("<text x='%d' y='26' font-size='16'>Time to run hostname, 4 ranks on each host</text>", LEFT);
        drawAxes();
        int index = 0;
        for (var line : lines.entrySet()) {
            drawLine(line.getKey(), line.getValue(), index++);
        }
        draw("</svg>");
        return svg.toString();
    }

    private void drawAxes() {
        for (double decade = lowDecade; decade <= highDecade; decade++) {
            double time = Math.pow(10, decade);
            draw("<path d='M%d %.1fH%d' stroke='#dddddd'/>", LEFT, y(time), RIGHT);
            draw(
                    "<text x='%d' y='%.1f' text-anchor='end'>%s</text>",
                    LEFT - 10, y(time) + 4, time < 1000 ? (int) time + " ms" : (int) time / 1000 + " s");
        }
        for (int hosts = 1; hosts <= mostHosts; hosts *= 2) {
            draw("<text x='%.1f' y='%d' text-anchor='middle'>%d</text>", x(hosts), BOTTOM + 20, hosts);
        }
        draw("<text x='%d' y='%d' text-anchor='middle'>Hosts</text>", (LEFT + RIGHT) / 2, BOTTOM + 44);
    }

    private void drawLine(String name, List<Point> points, int index) {
        String colour = COLOURS.get(index % COLOURS.size());
        var path = new StringBuilder();
        for (Point point : points) {
            path.append(String.format(Locale.ROOT, "%.1f,%.1f ", x(point.hosts()), y(point.milliseconds())));
            draw("<circle cx='%.1f' cy='%.1f' r='3.5' fill='%s'/>", x(point.hosts()), y(point.milliseconds()), colour);
        }
        draw("<polyline points='%s' fill='none' stroke='%s' stroke-width='2'/>", path, colour);
        // A legend, because lines that end close together would overprint their labels.
        draw(
                "<text x='%d' y='%d' fill='%s'>%s: %,.0f ms</text>",
                RIGHT + 20,
                TOP + 24 * (index + 1),
                colour,
                name,
                points.getLast().milliseconds());
        if (index == 0) {
            draw("<text x='%d' y='%d'>On %d hosts</text>", RIGHT + 20, TOP, mostHosts);
        }
    }

    private double x(int hosts) {
        return LEFT + (RIGHT - LEFT) * Math.log(hosts) / Math.log(mostHosts);
    }

    private double y(double milliseconds) {
        return BOTTOM - (BOTTOM - TOP) * (Math.log10(milliseconds) - lowDecade) / (highDecade - lowDecade);
    }

    private void draw(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
