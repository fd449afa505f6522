package jrun.launcher.cli;

import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jrun.model.hosts.Host;
import jrun.model.request.Caller;
import jrun.model.request.JobRequest;
import jrun.model.text.ShellWords;
import jrun.model.text.UsageException;

/** Someone at a shell prompt, with a home directory, a PATH and a site file of their own. */
final class User {
    final Path home;
    final Map<String, String> environment = new HashMap<>();
    List<Host> pool = List.of();

    User(Path home) {
        this.home = home;
        environment.put("HOME", home.toString());
        environment.put("PATH", home + "/bin");
        for (String program : "hostname echo env nice time valgrind python3 head uname sh cat sort".split(" ")) {
            program("bin/" + program);
        }
        program("a.out");
    }

    void file(String name, String text) {
        try {
            Files.createDirectories(home.resolve(name).getParent());
            Files.writeString(home.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void program(String name) {
        file(name, "");
        try {
            Files.setPosixFilePermissions(home.resolve(name), PosixFilePermissions.fromString("rwx------"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Command types(List<String> words) {
        return new CommandLine(new Caller(words, environment, home.toString()), pool, home + "/site.yaml").parse();
    }

    Command types(String line) {
        return types(ShellWords.split(line));
    }

    Command.Run run(String line) {
        return (Command.Run) types(line);
    }

    JobRequest job(String line) {
        return run(line).job();
    }

    String placement(String line) {
        return placement(job(line));
    }

    /** Each rank's host, in rank order. */
    static String placement(JobRequest job) {
        return job.ranks().stream().map(rank -> rank.slot().host().name()).collect(Collectors.joining(" "));
    }

    String refusal(String line) {
        return assertThrows(UsageException.class, () -> types(line), line).getMessage();
    }
}
