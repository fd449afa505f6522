package jrun.diagnostics.format;

import jrun.bootstrap.caller.CallerProcess;

/** Colour for a terminal, unless NO_COLOR says otherwise. */
public record Colours(boolean enabled) {
    public static final Colours NONE = new Colours(false);

    public static Colours ofStdout(CallerProcess caller) {
        return new Colours(caller.stdoutIsTerminal()
                && understandsEscapes(caller)
                && caller.caller().environment().getOrDefault("NO_COLOR", "").isEmpty());
    }

    public static boolean understandsEscapes(CallerProcess caller) {
        return !"dumb".equals(caller.caller().environment().get("TERM"));
    }

    public String bold(String text) {
        return paint(1, text);
    }

    public String red(String text) {
        return paint(31, text);
    }

    public String green(String text) {
        return paint(32, text);
    }

    public String yellow(String text) {
        return paint(33, text);
    }

    private String paint(int code, String text) {
        return enabled ? "\033[" + code + "m" + text + "\033[0m" : text;
    }
}
