package jrun.launcher.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.launcher.config.Option;
import jrun.launcher.config.Subcommand;
import jrun.launcher.config.Value;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Help.Column;
import picocli.CommandLine.Help.TextTable;

/** The text of {@code --help}, from the table of options. The manual page is built from the public parts. */
public final class Help {
    /** Each stands before the option that starts its part of the table. */
    private static final Map<Option, String> HEADINGS = Map.of(
            Option.NP, "Ranks and hosts",
            Option.ENV, "Programs and environment",
            Option.LABEL, "Input and output",
            Option.TIMEOUT, "Ending",
            Option.LAUNCHER, "Reaching the hosts",
            Option.PMI, "MPI libraries",
            Option.VERBOSE, "Finding out what happens",
            Option.WATCH, "Status and doctor",
            Option.HELP, "Help");

    /** Each command, then what it does. */
    public static final List<List<String>> EXAMPLES = List.of(
            List.of("jrun -np 4 jrun-hello", "test jrun on this machine"),
            List.of("jrun -np 16 -hostfile hosts ./app", "16 ranks on the file's hosts"),
            List.of("jrun -np 2 node2 node3 DEBUG=1 ./app", "name hosts, set a variable"),
            List.of("jrun -n 1 ./master : -n 8 ./worker", "two programs in one job"),
            List.of("jrun -H 'node[1-8]' --fold uname -r", "compare the hosts' answers"));

    private static final int WIDTH = 80;
    private static final int NAME_WIDTH = 31;

    private Help() {}

    static String of(Subcommand subcommand) {
        if (subcommand != Subcommand.RUN) {
            return "Usage: " + usage(subcommand) + "\n" + subcommand.summary + "\n\n"
                    + rows(options(subcommand), false);
        }
        List<Option> common = options(subcommand);
        common.removeIf(option -> option.rare || option.compareTo(Option.HELP) >= 0);
        return "Usage: " + usage(subcommand) + "\n       jrun up | down | status | doctor [--help]\n\n"
                + rows(common, false) + "\n" + examples()
                + "Long options take one dash or two. See also --help-all, --version and man jrun.\n";
    }

    static String ofEverything() {
        var text = new StringBuilder();
        for (Subcommand subcommand : Subcommand.values()) {
            text.append(usage(subcommand) + "\n    " + subcommand.summary + "\n");
        }
        sections().forEach((heading, options) -> text.append("\n" + heading + "\n" + rows(options, true)));
        return text + "\n" + examples();
    }

    /** Every option under its heading, in the table's order. */
    public static Map<String, List<Option>> sections() {
        var sections = new LinkedHashMap<String, List<Option>>();
        String heading = "";
        for (Option option : Option.values()) {
            heading = HEADINGS.getOrDefault(option, heading);
            sections.computeIfAbsent(heading, _ -> new ArrayList<>()).add(option);
        }
        return sections;
    }

    public static String usage(Subcommand subcommand) {
        return (subcommand.command() + " " + subcommand.arguments).strip();
    }

    public static List<Option> options(Subcommand subcommand) {
        var options = new ArrayList<>(List.of(Option.values()));
        options.removeIf(option -> !option.appliesTo(subcommand));
        return options;
    }

    /** What follows the option's name. */
    public static String valueLabel(Option option) {
        if (option.value == Value.OPTIONAL_TIME) {
            return "[=" + option.value.label + "]";
        }
        return option.value == Value.FLAG ? "" : " " + option.value.label;
    }

    private static String rows(List<Option> options, boolean allSpellings) {
        TextTable table = TextTable.forColumns(
                picocli.CommandLine.Help.defaultColorScheme(Ansi.OFF),
                new Column(NAME_WIDTH, 2, Column.Overflow.SPAN),
                new Column(WIDTH - NAME_WIDTH, 1, Column.Overflow.WRAP));
        for (Option option : options) {
            var names = new ArrayList<>(option.spellings);
            names.removeIf(name -> !allSpellings && name.length() > 2 && !name.equals(option.spelling()));
            table.addRowValues(String.join(", ", names) + valueLabel(option), option.help);
        }
        return table.toString();
    }

    private static String examples() {
        var text = new StringBuilder("Examples:\n");
        for (List<String> example : EXAMPLES) {
            text.append("  %-40s # %s\n".formatted(example.getFirst(), example.getLast()));
        }
        return text.toString();
    }
}
