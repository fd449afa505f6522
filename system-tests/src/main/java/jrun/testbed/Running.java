package jrun.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Predicate;

/** A started command. Its output goes to files, so that it never waits for a reader. */
public final class Running {
    private final String description;
    private final double limitSeconds;
    private final Path folder = Files.createTempDirectory("jrun-output");
    private final Path stdout = outputFile("stdout");
    private final Path stderr = outputFile("stderr");
    private final Process process;
    private long clockStart = System.nanoTime();

    Running(String description, List<String> words, double limitSeconds) throws IOException {
        this.description = description;
        this.limitSeconds = limitSeconds;
        process = new ProcessBuilder(words)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(stdout.toFile()))
                .redirectError(ProcessBuilder.Redirect.appendTo(stderr.toFile()))
                .start();
    }

    // Another user must be able to open it again as /dev/stdout. The folder around it is private.
    private Path outputFile(String name) throws IOException {
        folder.toFile().deleteOnExit();
        Path file = Files.createFile(folder.resolve(name));
        file.toFile().deleteOnExit();
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw-rw-"));
    }

    public LiveProcess process() {
        return new LiveProcess(process.pid());
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public Running type(String text) throws IOException {
        process.getOutputStream().write(text.getBytes(UTF_8));
        process.getOutputStream().flush();
        return this;
    }

    public Running endInput() throws IOException {
        process.getOutputStream().close();
        return this;
    }

    /** Sends a signal, named without SIG, and restarts the clock. */
    public Running signal(String name) throws IOException {
        process().signal(name);
        return restartClock();
    }

    /** Makes the result's time count from now. */
    public Running restartClock() {
        clockStart = System.nanoTime();
        return this;
    }

    public String out() throws IOException {
        return Command.text(Files.readAllBytes(stdout));
    }

    public String err() throws IOException {
        return Command.text(Files.readAllBytes(stderr));
    }

    public Running awaitOut(String text) throws IOException {
        return awaitOut(text, 1);
    }

    public Running awaitOut(String text, int times) throws IOException {
        return await(stdout, times + " of \"" + text + "\"", out -> out.split("\\Q" + text + "\\E", -1).length > times);
    }

    public Running awaitErr(String text) throws IOException {
        return await(stderr, "\"" + text + "\"", err -> err.contains(text));
    }

    public Running awaitFile(Path file) throws IOException {
        if (!Await.within(limitSeconds, () -> Files.exists(file))) {
            throw abandon("never made " + file);
        }
        return this;
    }

    private Running await(Path stream, String wanted, Predicate<String> test) throws IOException {
        Await.Condition seen = () -> test.test(Command.text(Files.readAllBytes(stream)));
        Await.within(limitSeconds, () -> seen.holds() || !process.isAlive());
        if (!seen.holds()) {
            throw abandon("never printed " + wanted);
        }
        return this;
    }

    /** Waits for the command to end. */
    public Result finish() throws IOException {
        if (!Await.within(limitSeconds, () -> !process.isAlive())) {
            throw abandon("did not end within " + limitSeconds + " s");
        }
        return result();
    }

    private AssertionError abandon(String problem) throws IOException {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
        return result().failure(problem);
    }

    private Result result() throws IOException {
        return new Result(description, process.exitValue(), out(), err(), (System.nanoTime() - clockStart) / 1e9);
    }
}
