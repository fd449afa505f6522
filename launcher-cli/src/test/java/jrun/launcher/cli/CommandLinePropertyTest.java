package jrun.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import jrun.launcher.config.Option;
import jrun.model.request.JobRequest.Program;
import jrun.model.text.ShellWords;
import jrun.model.text.UsageException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

class CommandLinePropertyTest {
    private User user;

    @BeforeProperty
    void logIn() throws IOException {
        user = new User(Files.createTempDirectory("jrun-user"));
        user.file("hosts", "a:2\nb\n");
    }

    @AfterProperty
    void removeHome() throws IOException {
        try (Stream<Path> paths = Files.walk(user.home)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }

    @Property(seed = "1", tries = 5000)
    void anyWordsGiveACommandOrAMessage(@ForAll("lines") List<String> words) {
        givesCommandOrMessage(words);
    }

    @Property(seed = "2", tries = 2000)
    void anyJobFileGivesACommandOrAMessage(@ForAll("yaml") List<String> pieces) {
        user.file("job.yaml", String.join("", pieces));
        givesCommandOrMessage(List.of("--job", "job.yaml", "./app"));
    }

    @Property(seed = "3")
    void whatFollowsTheProgramIsItsOwn(@ForAll("lines") List<String> arguments, @ForAll("word") String value) {
        var command = new ArrayList<>(List.of("./app"));
        arguments.stream().filter(word -> !word.equals(":")).forEach(command::add);
        var line = new ArrayList<>(List.of("-np", "2", "-env", "A", value, "B=" + value));
        line.addAll(command);

        Program program = ((Command.Run) user.types(line)).job().programs().getFirst();

        assertThat(program.command()).isEqualTo(command);
        assertThat(program.variables()).containsEntry("A", value).containsEntry("B", value);
    }

    @Property(seed = "4")
    void quotedWordsSplitBack(@ForAll("lines") List<String> words) {
        assertThat(ShellWords.split(ShellWords.join(words))).isEqualTo(words);
    }

    private void givesCommandOrMessage(List<String> words) {
        try {
            if (user.types(words) instanceof Command.Run run) {
                assertThat(run.job().slots())
                        .contains(run.job().ranks().getLast().slot());
                assertThat(Show.describe(run.job(), "", user.environment)).contains("Ranks: ");
            }
        } catch (UsageException e) {
            assertThat(e.getMessage()).isNotBlank();
        }
    }

    @Provide
    Arbitrary<List<String>> lines() {
        return word().list().ofMaxSize(7);
    }

    /** No lone dash: as a file's name it would read the test's own input. */
    @Provide
    Arbitrary<String> word() {
        return Arbitraries.oneOf(
                        Arbitraries.of(Option.class).flatMap(option -> Arbitraries.of(option.spellings)),
                        Arbitraries.of("1", "2", "hosts", "./app", "a.out", "n1", "n2", "a:2", "A=1", ":", "--", ""),
                        Arbitraries.of("up", "doctor", "status", "none", "core", "all", "localhost", "echo", "5m"),
                        Arbitraries.strings()
                                .withChars("a1-=:,[]@/.'\"\\# \n\uDCFFé")
                                .ofMaxLength(6))
                .filter(word -> !word.equals("-"));
    }

    @Provide
    Arbitrary<List<String>> yaml() {
        return Arbitraries.of(
                        "hosts: ",
                        "env: ",
                        "np: ",
                        "programs: ",
                        "command: ",
                        "name: ",
                        "envlist: ",
                        "\n",
                        "\n  ",
                        "\n- ",
                        "[",
                        "]",
                        "{",
                        "}",
                        ",",
                        "a",
                        "2",
                        "''",
                        "~",
                        "*a",
                        "&a ",
                        "!!binary ",
                        "? ",
                        "\t",
                        "\n---\n",
                        "\"\\0\"",
                        "\u0007",
                        "|")
                .list()
                .ofMaxSize(10);
    }
}
