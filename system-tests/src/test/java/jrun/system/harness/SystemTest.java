package jrun.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import jrun.testbed.Await;
import jrun.testbed.Command;
import jrun.testbed.Leftovers;
import jrun.testbed.LiveProcess;
import jrun.testbed.Mpi;
import jrun.testbed.Running;
import jrun.testbed.Site;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gives each test a folder of its own, and commands that run in it as the site's user. */
public abstract class SystemTest {
    /** Prints "RANK HOST". */
    protected static final String WHERE = "echo $JRUN_RANK $(hostname)";

    private final Site site;
    private String testName;

    /** The working directory. */
    protected Path dir;

    SystemTest(Site site) {
        this.site = site;
    }

    /** Opens a site once for all test classes. JUnit closes it after the last. */
    static <S extends Site> S share(ExtensionContext context, Class<S> kind, Callable<S> opening) throws Exception {
        var store = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
        if (store.get(kind) == null) {
            store.put(kind, opening.call());
        }
        return store.get(kind, kind);
    }

    @BeforeEach
    final void makeFolder(TestInfo test) throws IOException {
        dir = own(Files.createTempDirectory(site.home(), "test"));
        Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwxr-xr-x"));
        testName = getClass().getSimpleName() + "."
                + test.getTestMethod().orElseThrow().getName();
    }

    /** An empty command on the launching host. */
    protected Command user() {
        return site.user().in(dir).env("TEST_FOLDER", dir);
    }

    /** jrun with the words of {@code line}, which is split at spaces, and then {@code more} as they are. */
    protected Command jrun(String line, Object... more) {
        return user().with("jrun").line(line).with(more);
    }

    /** jrun with these options, and a bash script as the program of every rank. */
    protected Command job(String options, String script) {
        // Under sshd, bash would read .bashrc again and undo what jrun has set.
        return jrun(options, "bash", "--norc", "-c", script);
    }

    /** Starts a job whose ranks run {@code setup} and then sleep, and waits until all {@code size} have done so. */
    protected Running idleJob(String options, int size, String setup) throws IOException {
        return job("-np " + size + " " + options, setup + "\necho ready; while :; do sleep 600 & wait; done")
                .start()
                .awaitOut("ready", size);
    }

    /** A bash script, for pipes, redirections and limits around jrun. */
    protected Command shell(String script) {
        return user().bash(script);
    }

    /** Writes a file that the user owns. The name may be relative to the working directory. */
    protected Path file(Object name, String text) throws IOException {
        return own(Files.writeString(dir.resolve(name.toString()), text));
    }

    protected Path folder(String name) throws IOException {
        return own(Files.createDirectory(dir.resolve(name)));
    }

    /** Writes an executable bash script. */
    protected Path script(String name, String body) throws IOException {
        return Files.setPosixFilePermissions(
                file(name, "#!/bin/bash\n" + body + "\n"), PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    protected String read(String name) throws IOException {
        return Files.readString(dir.resolve(name));
    }

    /** Builds {@code programs/NAME.c}. Run it with {@link Mpi#environment}. */
    protected Path build(Mpi library, String name) throws IOException {
        Prerequisites.require(library, testName);
        return library.build(site, name);
    }

    /** Lines of bash that wait until {@link #open} is called. */
    protected String gate(String name) {
        return "until [ -e " + dir.resolve(name) + " ]; do sleep 0.05; done";
    }

    protected void open(String gate) throws IOException {
        file(gate, "");
    }

    protected void requirePrograms(String... programs) {
        for (String program : programs) {
            Prerequisites.require(Prerequisites.isOnPath(program), testName, program + ", which ./test installs");
        }
    }

    /** The lines that ranks 0 to {@code size - 1} should print. */
    protected static List<String> eachRank(int size, IntFunction<String> line) {
        return IntStream.range(0, size).mapToObj(line).toList();
    }

    protected List<LiveProcess> ranks() {
        return site.ranks();
    }

    protected void assertRanksGoneWithin(double seconds) throws IOException {
        Await.within(seconds, () -> ranks().isEmpty());
        assertThat(ranks()).as("ranks left after %s s", seconds).isEmpty();
    }

    /** Waits for something that must come soon. */
    protected static void await(String what, Await.Condition condition) throws IOException {
        assertThat(Await.within(30, condition)).as(what).isTrue();
    }

    static void assertClean(Site site) throws IOException {
        assertThat(Leftovers.sweep(site)).as("left behind").isEmpty();
    }

    private Path own(Path path) throws IOException {
        for (String attribute : List.of("unix:uid", "unix:gid")) {
            Files.setAttribute(path, attribute, Files.getAttribute(site.home(), attribute));
        }
        return path;
    }
}
