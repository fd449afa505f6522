package jrun.distribution;

import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jrun.launcher.cli.Help;
import jrun.launcher.config.Option;
import jrun.launcher.config.Subcommand;
import jrun.launcher.config.Value;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The table of options as picocli's generators want it; nothing is parsed with it. The top command has every option,
 * for the manual page. Each subcommand, the untyped {@code run} too, has those that completion offers there.
 */
final class CommandModel {
    private CommandModel() {}

    static CommandLine create() {
        CommandSpec jrun = CommandSpec.create().name("jrun");
        jrun.parser().separator(" ");
        jrun.usageMessage()
                .width(1000) // man wraps the lines.
                .sortOptions(false)
                .customSynopsis(Stream.of(Subcommand.values())
                        .map(subcommand -> item(Help.usage(subcommand), subcommand.summary))
                        .toArray(String[]::new))
                .footerHeading("Examples")
                .footer(Help.EXAMPLES.stream()
                        .map(example -> item(example.getFirst(), example.getLast()))
                        .toArray(String[]::new));
        Help.sections().forEach((heading, options) -> {
            ArgGroupSpec.Builder group = ArgGroupSpec.builder().heading(heading).validate(false);
            options.forEach(option -> group.addArg(described(option)));
            jrun.addArgGroup(group.build());
        });
        for (Subcommand subcommand : Subcommand.values()) {
            CommandSpec spec = CommandSpec.create();
            Help.options(subcommand).forEach(option -> spec.addOption(completed(option)));
            jrun.addSubcommand(subcommand.word(), spec);
        }
        return new CommandLine(jrun);
    }

    private static OptionSpec described(Option option) {
        String commands = Stream.of(Subcommand.values())
                .filter(option::appliesTo)
                .map(Subcommand::command)
                .collect(Collectors.joining(", "));
        // picocli has one separator for all options, and an optional value needs = in place of the space.
        // It also puts a comma between a lone one-letter name and its value; AsciiDoc's {empty} lengthens the name.
        String suffix = (option.value == Value.OPTIONAL_TIME ? Help.valueLabel(option) : "")
                + (option.key().length() == 1 ? "{empty}" : "");
        return builder(option, option.spellings.stream().map(name -> name + suffix))
                .description(literal(option.help + "." + (commands.equals("jrun") ? "" : " For " + commands + ".")
                        + (option.canHaveDefault() ? " [" + option.variable() + "]" : "")))
                .build();
    }

    /** A long name is offered with one dash and with two. */
    private static OptionSpec completed(Option option) {
        Stream<String> names = option.spellings.stream()
                .map(Option::withoutDashes)
                .flatMap(name -> name.length() == 1 ? Stream.of("-" + name) : Stream.of("-" + name, "--" + name));
        List<String> choices = option.value.choices();
        return builder(option, names)
                .completionCandidates(choices.isEmpty() ? null : choices)
                .build();
    }

    /** The type tells picocli whether a value follows, and whether to offer files or hosts for it. */
    private static OptionSpec.Builder builder(Option option, Stream<String> names) {
        return OptionSpec.builder(names.toArray(String[]::new))
                .paramLabel(option.value.label)
                .type(
                        switch (option.value) {
                            case FLAG, OPTIONAL_TIME -> boolean.class;
                            case FILE -> Path.class;
                            case HOSTS -> InetAddress.class;
                            default -> String.class;
                        });
    }

    private static String item(String term, String text) {
        return "*" + literal(term) + "*:: " + literal(text);
    }

    /** Keeps AsciiDoc from reading markup into the text, and from curling its quotes. */
    private static String literal(String text) {
        return "++" + text + "++";
    }
}
