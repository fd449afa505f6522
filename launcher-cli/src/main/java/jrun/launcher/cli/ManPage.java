package jrun.launcher.cli;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jrun.launcher.config.Defaults;
import jrun.launcher.config.Option;
import jrun.launcher.config.Subcommand;

/** jrun(1), in roff. */
final class ManPage {
    private static final String DESCRIPTION = """
            jrun starts an agent on each host over SSH, starts the ranks, serves PMI to them and carries their \
            input and output. It takes the command lines and hostfiles of mpirun_rsh, Hydra and Open MPI's mpirun. \
            Options end at the program, and long options take one dash or two. A lone colon starts the next program \
            of the same job.""";

    private static final String HOSTS = """
            Hosts come from the options, else from the allocation of Slurm, PBS, LSF or SGE, else from the resident \
            agents, else the job runs on this machine. A hostfile line is [USER@]HOST[:SLOTS][:ADAPTER[:PORT]], \
            optionally followed by slots=, max_slots=, user= and port=. HOST may hold ranges, as in node[01-16,20], \
            and # starts a comment. Lines expand to slots in order, and rank r takes slot r modulo their number.""";

    private final StringBuilder roff = new StringBuilder();

    private ManPage() {}

    static String text() {
        var page = new ManPage();
        page.roff.append(".TH JRUN 1 \"\" \"jrun " + Version.NUMBER + "\"\n.nh\n.ad l\n");
        page.section("NAME", "jrun - run MPI jobs and commands on many hosts");
        page.section("SYNOPSIS", "");
        for (Subcommand subcommand : Subcommand.values()) {
            page.item(Help.usage(subcommand), subcommand.summary);
        }
        page.section("DESCRIPTION", DESCRIPTION);
        page.section("HOSTS", HOSTS);
        page.options();
        page.reference();
        return page.roff.toString();
    }

    private void options() {
        section(
                "OPTIONS",
                "An option shown with a variable takes its default from that variable, or from its first name as a key"
                        + " in a configuration file. --no-NAME turns such a flag off again.");
        for (Option option : Option.values()) {
            if (Help.HEADINGS.containsKey(option)) {
                roff.append(".SS " + Help.HEADINGS.get(option) + "\n");
            }
            String commands = Stream.of(Subcommand.values())
                    .filter(option::appliesTo)
                    .map(Subcommand::command)
                    .collect(Collectors.joining(", "));
            item(
                    String.join(", ", option.spellings) + Help.valueLabel(option),
                    option.help + "." + (commands.equals("jrun") ? "" : " For " + commands + ".")
                            + (option.canHaveDefault() ? " [" + option.variable() + "]" : ""));
        }
    }

    private void reference() {
        section("ENVIRONMENT", "");
        item("JRUN_RANK, JRUN_SIZE, JRUN_LOCAL_RANK, JRUN_LOCAL_SIZE, JRUN_JOB_ID", "Set for every rank.");
        item("MPIEXEC_TIMEOUT, MV2_MPIRUN_TIMEOUT", "Defaults for --timeout and --connect-timeout.");
        section("FILES", "");
        item(Defaults.SYSTEM_FILE + ", ~/.config/jrun/config.yaml", "The site's defaults, and the user's.");
        section("EXIT STATUS", "That of the first rank to fail, 128+N for signal N, or the code given to MPI_Abort.");
        item("2", "The command line, a hostfile or the configuration cannot be used.");
        item("124", "A time limit passed.");
        item("125", "jrun could not launch the job, or lost a host.");
        item("126, 127", "The program cannot be run, or was not found.");
        section("EXAMPLES", "");
        for (List<String> example : Help.EXAMPLES) {
            item(example.getFirst(), example.getLast());
        }
    }

    private void section(String title, String text) {
        roff.append(".SH " + title + "\n" + (text.isEmpty() ? "" : escape(text) + "\n"));
    }

    private void item(String term, String text) {
        roff.append(".TP\n\\fB" + escape(term) + "\\fR\n" + escape(text) + "\n");
    }

    /** Keeps dashes, quotes and tildes as they must be typed. */
    private static String escape(String text) {
        return text.replace("\\", "\\e")
                .replace("-", "\\-")
                .replace("'", "\\(aq")
                .replace("~", "\\(ti");
    }
}
