package jrun.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jrun.launcher.cli.Help;
import jrun.launcher.config.Option;
import jrun.launcher.config.Subcommand;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManualsTest {
    private static final String PAGE = "share/man/man1/jrun.1";

    @TempDir
    static Path home;

    @BeforeAll
    static void install() throws IOException {
        Manuals.write(Path.of("").toAbsolutePath(), "1.2.3", home.resolve("share"));
        Files.createDirectory(home.resolve("bin"));
        Files.createFile(home.resolve("shared notes"));
        for (String program : List.of("a.out", "bin/valgrind", "bin/wavesolver")) {
            Files.createFile(
                    home.resolve(program),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
    }

    @Test
    void thePageHasEverySpellingVariableAndExample() throws IOException {
        String page = Files.readString(home.resolve(PAGE))
                .replaceAll("\\\\f[BIP]|\\\\&", "")
                .replace("\\-", "-")
                .replace("\\*(Aq", "'");

        for (Option option : Option.values()) {
            assertThat(page).contains(option.spellings).contains(option.help, Help.valueLabel(option));
            assertThat(page.contains("[" + option.variable() + "]")).isEqualTo(option.canHaveDefault());
        }
        for (Subcommand subcommand : Subcommand.values()) {
            assertThat(page).contains(Help.usage(subcommand), subcommand.summary);
        }
        Help.EXAMPLES.forEach(example -> assertThat(page).contains(example));
        assertThat(page)
                .contains("jrun 1.2.3", "-x NAME[=VALUE]", "--keep[=TIME]", "/etc/jrun/config.yaml")
                .doesNotContain("++", "Unresolved");
    }

    @Test
    void groffHasNoWarningsAboutThePage() throws IOException {
        require("groff");

        assertThat(run(List.of("groff", "-t", "-man", "-Tutf8", "-wmac", "-z", PAGE)))
                .isEmpty();
    }

    /** The words are split as bash splits them, at = and : too. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --bind-to s                | socket
            -np 2 --hostf              | --hostfile
            -np 2 -f a.o               | a.out
            -H a : 4 -env A 1 --tag    | --tag-output
            A = 1 --timeout = 5 --tag  | --tag-output
            doc                        | doctor
            status --st                | --stacks
            -np 2 valg                 | valgrind
            ./app --tag                | ''
            ./app x : --tag            | --tag-output
            --wat                      | ''
            -wdir status --tag         | --tag-output
            -wdir sh                   | share
            -np a.o                    | ''
            --keep valg                | valgrind
            -env HOM                   | HOME
            ./app a.o                  | a.out
            """)
    void bashCompletes(String words, String expected) throws IOException {
        String script = "PATH=bin; . share/bash-completion/completions/jrun; COMP_WORDS=(jrun \"$@\"); COMP_CWORD=$#;"
                + " _jrun; echo -n \"${COMPREPLY[*]}\"";
        var command = new ArrayList<>(List.of("bash", "-c", script, "bash"));
        command.addAll(List.of(words.split(" ")));

        assertThat(run(command)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jrun --bind-to s               | ocket
            jrun docto                     | r
            jrun status --st               | acks
            jrun -np 2 -f shared           | \\ notes
            jrun -H a:4 -env A 1 B=2 --tag | -output
            jrun -np 2 waveso              | lver
            jrun -np 2 ./a.o               | ut
            jrun ./app a.o                 | ut
            jrun ./app --tag               | ''
            jrun ./app x : --tag           | -output
            """)
    void aTabCompletesAtThePromptOfBothShells(String line, String added) throws IOException {
        assertThat(pressTab("bash", line)).isEqualTo(line + added);
        assertThat(pressTab("zsh", line)).isEqualTo(line + added);
    }

    @Test
    void zshDescribesOptionsAndSubcommands() throws IOException {
        pressTab("zsh", "jrun status --");
        assertThat(home.resolve("screen")).content().contains(Option.STACKS.help);

        pressTab("zsh", "jrun do");
        assertThat(home.resolve("screen")).content().contains(Subcommand.DOWN.summary);
    }

    private static String pressTab(String shell, String line) throws IOException {
        require("zsh");
        Path script = Path.of("src/test/resources/jrun/distribution/press-tab").toAbsolutePath();
        return run(List.of("timeout", "60", "zsh", "-f", script.toString(), shell, line))
                .strip();
    }

    private static void require(String program) throws IOException {
        if (run(List.of("sh", "-c", "command -v " + program + " || true")).isEmpty()) {
            assertThat(System.getenv("CI")).as(program + " is missing").isNotEqualTo("true");
            System.out.println("Left out: a test of the manuals that needs " + program);
            abort();
        }
    }

    private static String run(List<String> command) throws IOException {
        var builder = new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(Map.of("HOME", home.toString(), "PATH", System.getenv("PATH"), "TERM", "vt100"));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
        return output;
    }
}
