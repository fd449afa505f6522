package jrun.distribution;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jrun.launcher.config.Option;
import jrun.launcher.config.Subcommand;
import jrun.model.text.ShellWords;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Fills in the completion scripts: picocli's functions, and the tables that the glue around them reads. */
final class Completions {
    private Completions() {}

    static String bash(CommandLine jrun, String template) {
        return template.replace("@PICOCLI@", AutoComplete.bash("jrun", jrun))
                .replace("@KINDS@", table("[-%s]=%s", option -> option.value.name()))
                .replace("@SUBCOMMANDS@", subcommands(Subcommand::word));
    }

    static String zsh(String bash, String template) {
        return template.replace("@HELP@", table("-%s %s", option -> option.help))
                .replace("@SUBCOMMANDS@", subcommands(subcommand -> subcommand.word() + ":" + subcommand.summary))
                .replace("@BASH@", bash);
    }

    /** A row for each spelling. */
    private static String table(String row, Function<Option, String> value) {
        return Stream.of(Option.values())
                .flatMap(option -> option.spellings.stream()
                        .map(name -> row.formatted(
                                Option.withoutDashes(name), ShellWords.join(List.of(value.apply(option))))))
                .collect(Collectors.joining("\n    "));
    }

    private static String subcommands(Function<Subcommand, String> text) {
        return ShellWords.join(Stream.of(Subcommand.values())
                .filter(subcommand -> subcommand != Subcommand.RUN)
                .map(text)
                .toList());
    }
}
