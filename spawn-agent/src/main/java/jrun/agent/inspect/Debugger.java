package jrun.agent.inspect;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The programs that can print another process's stack, the quickest first. */
enum Debugger {
    /** {@code #1 0x00007fd1f080be53 __nanosleep - /usr/lib/libc.so.6} */
    EU_STACK("eu-stack", "#\\d+\\s+0x\\p{XDigit}+(?: (?!- )(?<function>.*?))?(?: - (?<file>.*))?"),

    /** {@code #1 0x00007fd1f080be53 in __nanosleep (...) from /usr/lib/libc.so.6} */
    GDB("gdb", "#\\d+\\s+(?:0x\\p{XDigit}+ in )?(?<function>.+?)(?: \\([^()]*\\)(?: from (?<file>.*)| at .*)?)?");

    private static final int MOST_FRAMES = 200;
    private static final int LONGEST_NAME = 160;

    final String program;
    private final String frame;

    Debugger(String program, String frame) {
        this.program = program;
        this.frame = frame;
    }

    List<String> arguments(int pid) {
        String process = Integer.toString(pid);
        return switch (this) {
            case EU_STACK -> List.of("-1", "-m", "-n", Integer.toString(MOST_FRAMES), "-p", process);
            case GDB ->
                List.of(
                        "-nx",
                        "-batch",
                        "-iex",
                        "set auto-load off",
                        "-iex",
                        "set print frame-arguments presence",
                        "-p",
                        process,
                        "-ex",
                        "backtrace " + MOST_FRAMES);
        };
    }

    /** Outermost first, from main on. Addresses differ between ranks, so frames with no name stand as their file. */
    List<String> frames(String output) {
        Pattern pattern = Pattern.compile(frame);
        var frames = new ArrayList<String>();
        for (String line : output.lines().toList()) {
            Matcher match = pattern.matcher(line.stripTrailing());
            if (!match.matches()) {
                continue;
            }
            String function = Objects.requireNonNullElse(match.group("function"), "??");
            String file = Objects.requireNonNullElse(match.group("file"), "");
            if (function.startsWith("__libc_start") && !frames.isEmpty()) {
                break;
            } else if (!function.equals("??")) {
                String name = function.replaceFirst("@.*", "");
                frames.add(name.substring(0, Math.min(name.length(), LONGEST_NAME)));
            } else {
                String unnamed = file.isEmpty() ? "??" : "?? in " + file.substring(file.lastIndexOf('/') + 1);
                if (frames.isEmpty() || !frames.getLast().equals(unnamed)) {
                    frames.add(unnamed);
                }
            }
        }
        return frames.reversed();
    }
}
