package jrun.distribution;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** Runs programs, which are heard only if they fail. */
final class Tools {
    private Tools() {}

    static void run(String... command) throws IOException {
        run(Map.of(), List.of(command));
    }

    /** With any variables given, the program gets those alone: the builder's own settings must not reach it. */
    static void run(Map<String, String> variables, List<String> command) throws IOException {
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        if (!variables.isEmpty()) {
            builder.environment().clear();
            builder.environment().putAll(variables);
        }
        Process process = builder.start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(String.join(" ", command) + " failed:\n" + output);
        }
    }
}
