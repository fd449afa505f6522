package jrun.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jrun.launcher.config.Option;
import jrun.launcher.config.OtherLaunchers;
import jrun.launcher.config.Subcommand;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ManualsTest {
    private User user;

    @BeforeEach
    void logIn(@TempDir Path home) {
        user = new User(home);
    }

    @Test
    void helpFitsTwoScreensAndItsExamplesParse() {
        List<String> lines = ((Command.Print) user.types("-h")).text().lines().toList();

        assertThat(lines).hasSizeLessThanOrEqualTo(48).allMatch(line -> line.length() <= 80);
        for (List<String> example : Help.EXAMPLES) {
            user.file("hosts", "a");
            assertThat(user.types(example.getFirst().substring("jrun".length())))
                    .isInstanceOf(Command.Run.class);
        }
    }

    @Test
    void everySpellingMeansOneOptionAndIsDescribed() {
        String help = Help.ofEverything();
        String page = ManPage.text().replace("\\-", "-");
        for (Option option : Option.values()) {
            for (String spelling : option.spellings) {
                assertThat(Option.named(Option.withoutDashes(spelling))).isEqualTo(option);
                assertThat(OtherLaunchers.adviceOnFlag(Option.withoutDashes(spelling)))
                        .isNull();
                assertThat(help).contains(spelling);
                assertThat(page).contains(spelling);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Subcommand.class)
    void eachSubcommandHasHelp(Subcommand subcommand) {
        var help = (Command.Print) user.types(subcommand.command().substring("jrun".length()) + " --help");

        assertThat(help.text()).startsWith("Usage: " + subcommand.command());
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
            """)
    void bashCompletes(String words, String expected) throws IOException, InterruptedException {
        Manuals.write(user.home.resolve("share"));
        String script = "PATH=bin; . share/bash-completion/completions/jrun; COMP_WORDS=(jrun \"$@\"); COMP_CWORD=$#;"
                + " _jrun; echo -n \"${COMPREPLY[*]}\"";
        var command = new ArrayList<>(List.of("bash", "-c", script, "bash"));
        command.addAll(List.of(words.split(" ")));

        Process bash = new ProcessBuilder(command)
                .directory(user.home.toFile())
                .redirectErrorStream(true)
                .start();

        assertThat(bash.getInputStream()).hasContent(expected);
        assertThat(bash.waitFor()).isZero();
    }
}
