package jrun.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import jrun.launcher.config.Option;
import jrun.launcher.config.OtherLaunchers;
import jrun.launcher.config.Subcommand;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HelpTest {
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
        for (Option option : Option.values()) {
            for (String spelling : option.spellings) {
                assertThat(Option.named(Option.withoutDashes(spelling))).isEqualTo(option);
                assertThat(OtherLaunchers.adviceOnFlag(Option.withoutDashes(spelling)))
                        .isNull();
                assertThat(help).contains(spelling);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Subcommand.class)
    void eachSubcommandHasHelp(Subcommand subcommand) {
        var help = (Command.Print) user.types(subcommand.command().substring("jrun".length()) + " --help");

        assertThat(help.text()).startsWith("Usage: " + subcommand.command());
    }
}
