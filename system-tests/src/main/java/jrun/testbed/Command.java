package jrun.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A command being put together. No word of it passes through a shell. */
public final class Command {
    private final List<String> login;
    private final List<String> words = new ArrayList<>();
    private final Map<String, String> variables = new LinkedHashMap<>();
    private String directory = ".";
    private double limitSeconds = 60;
    private boolean terminal;

    /** The words of {@code login} choose the host and user, and exec what follows them. */
    public Command(List<String> login) {
        this.login = login;
    }

    /** A command on this machine, as the current user. */
    public static Command of(Object... words) {
        return new Command(List.of()).with(words);
    }

    public Command with(Object... more) {
        for (Object word : more) {
            words.add(word.toString());
        }
        return this;
    }

    /** Adds words that are separated by single spaces. */
    public Command line(String line) {
        return with((Object[]) line.split(" "));
    }

    /** Adds {@code bash -c SCRIPT}. */
    public Command bash(String script) {
        return with("bash", "-c", script);
    }

    public Command env(String name, Object value) {
        variables.put(name, value.toString());
        return this;
    }

    public Command env(Map<String, String> more) {
        variables.putAll(more);
        return this;
    }

    public Command in(Object folder) {
        directory = folder.toString();
        return this;
    }

    /** Sets how long any wait for this command may take before it counts as hung. */
    public Command limit(double seconds) {
        limitSeconds = seconds;
        return this;
    }

    /** Runs on a pseudo-terminal: input is typed, control keys included, and stdout is what the screen gets. */
    public Command onTerminal() {
        terminal = true;
        return this;
    }

    /** Runs to the end with empty stdin. */
    public Result run() throws IOException {
        return run("");
    }

    public Result run(String stdin) throws IOException {
        return start().type(stdin).endInput().finish();
    }

    /** Starts with stdin held open. Every step of the way execs, so the process is the command itself. */
    public Running start() throws IOException {
        // Whatever ran the tests may have a terminal, or ignore SIGINT as a background job does.
        var all = new ArrayList<>(List.of("setsid"));
        all.addAll(login);
        all.addAll(List.of("env", "--default-signal", "-C", directory));
        variables.forEach((name, value) -> all.add(name + "=" + value));
        all.addAll(terminal ? List.of("script", "-qefc", "exec " + this, "/dev/null") : words);
        return new Running(toString(), all, limitSeconds);
    }

    static String text(byte[] bytes) {
        return new String(bytes, UTF_8);
    }

    /** The words as a shell would need them. */
    @Override
    public String toString() {
        return String.join(" ", words.stream().map(Command::quote).toList());
    }

    private static String quote(String word) {
        return word.matches("[\\w./:,=@-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
