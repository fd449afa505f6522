package jrun.launcher.cli;

import static jrun.model.text.Text.quote;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jrun.bootstrap.caller.CallerFiles;
import jrun.launcher.config.Option;
import jrun.launcher.config.Settings;
import jrun.launcher.config.Spelling;
import jrun.launcher.config.Subcommand;
import jrun.model.text.ShellWords;
import jrun.model.text.Text;
import jrun.model.text.UsageException;

/**
 * Tells {@code node2 node3 ./app} from {@code nice time ./app}. mpirun_rsh counts words, and so mistakes programs for
 * hosts; this looks at what each word names.
 */
final class HostOrProgram {
    private static final int LONGEST_LINE = 1000;

    private final CallerFiles files;
    private final KnownNames knownNames;
    private final Settings options;

    /** Takes the options that stand before the words in question. */
    HostOrProgram(CallerFiles files, KnownNames knownNames, Settings options) {
        this.files = files;
        this.knownNames = knownNames;
        this.options = options;
    }

    /** How many of the words, from the first that is not an option to the end of the segment, are hosts. */
    int countHosts(List<String> words) {
        if (words.isEmpty() || words.getFirst().contains("/")) {
            return 0;
        }
        String first = words.getFirst();
        boolean hostsGiven = !options.all(Option.HOSTS, Option.HOSTFILE).isEmpty();
        int hosts = 0;
        if (!isProgram(first)) {
            refuseSubcommand(first, words.size() == 1);
            hosts = hostsBeforeUnknownProgram(words, hostsGiven ? 0 : options.number(Option.NP, 0));
        }
        if (!hostsGiven) {
            refuseProgramThatIsHost(words, hosts);
            return hosts;
        }
        if (hosts > 0 && isSurelyHost(first)) {
            throw new UsageException("hosts are given both with an option and as " + quote(first) + "; keep one");
        }
        return 0;
    }

    /** Says where hosts come from. A missing wrapper such as valgrind reads as a host, and its report must say so. */
    String sourceOf(List<String> hosts) {
        boolean isSure =
                isSurelyHost(hosts.getFirst()) || (hosts.size() > 1 && areSiblings(hosts.get(0), hosts.get(1)));
        return Scanner.POSITIONAL + (isSure ? "" : ", where " + hosts.getFirst() + " is not a program");
    }

    /** A cluster may well have a host named head, test or node. */
    private void refuseProgramThatIsHost(List<String> words, int program) {
        List<String> rest = words.subList(program, words.size());
        if (rest.size() < 2 || !isProgram(rest.getFirst())) {
            return;
        }
        String word = rest.getFirst();
        boolean hasSibling = (program > 0 && areSiblings(word, words.getFirst()))
                || (areSiblings(word, rest.get(1)) && !isProgram(rest.get(1)));
        int more = hasSibling || knownNames.contains(word) ? beforeNextProgram(rest) : 0;
        if (more > 0 && !isData(rest.get(more))) {
            throw readsBothWays(words, program + more, program, quote(word) + " names both a host and a program");
        }
    }

    /** The first word is no program here, so it is a host, or a program that only the nodes have, or a typo. */
    private int hostsBeforeUnknownProgram(List<String> words, int ranks) {
        String first = words.getFirst();
        int evident = 0;
        while (evident < words.size() && isEvidentHost(words.get(evident), first)) {
            evident++;
        }
        boolean isSure = isSurelyHost(first) || evident > 1;
        if (!isSure && Files.isRegularFile(inWorkingDirectory(first))) {
            return 0; // A script that lacks its execute bit, which the launch reports.
        }
        int hosts = beforeNextProgram(words);
        if (hosts > 0 && (isSure || !isData(words.get(hosts)))) {
            if (ranks > 0 && hosts > Math.max(ranks, evident)) {
                throw readsBothWays(
                        words,
                        hosts,
                        isSure ? Math.max(ranks, evident) : 0,
                        "more words could be hosts than -np has ranks");
            }
            return hosts;
        }
        boolean oneHostARank = ranks > 0
                && words.size() > ranks
                && countCouldBeHosts(words) >= ranks
                && !OptionReader.isOption(words.get(ranks))
                && !isData(words.get(ranks));
        if (isSure) {
            return oneHostARank ? Math.max(ranks, evident) : evident;
        }
        if (oneHostARank && !Text.isAssignment(words.getLast())) {
            throw readsBothWays(
                    words, ranks, 0, quote(first) + " is neither a program here nor a host that jrun knows");
        }
        return 0;
    }

    /** How many possible hosts lead up to variables and a word that is surely a program; 0 if there is none. */
    private int beforeNextProgram(List<String> words) {
        int most = countCouldBeHosts(words);
        int hosts = Math.min(1, most);
        while (hosts < most && !isProgram(words.get(hosts))) {
            hosts++;
        }
        int program = hosts;
        while (program < words.size() && Text.isAssignment(words.get(program))) {
            program++;
        }
        return program < words.size() && isProgram(words.get(program)) ? hosts : 0;
    }

    private static int countCouldBeHosts(List<String> words) {
        int count = 0;
        while (count < words.size() && KnownNames.couldBeHost(words.get(count))) {
            count++;
        }
        return count;
    }

    private boolean isEvidentHost(String word, String first) {
        return KnownNames.couldBeHost(word) && (isSurelyHost(word) || areSiblings(word, first)) && !isProgram(word);
    }

    /** A name that is known, an address, or a word with a user, a count or a range. */
    private boolean isSurelyHost(String word) {
        return KnownNames.couldBeHost(word)
                && (!Text.isName(word, "._-") || Text.number(word.replace(".", "")) >= 0 || knownNames.contains(word));
    }

    /** Like node2 and node3. */
    private static boolean areSiblings(String a, String b) {
        return withoutDigits(a).equals(withoutDigits(b));
    }

    private static String withoutDigits(String word) {
        var rest = new StringBuilder(word);
        for (int i = rest.length() - 1; i >= 0; i--) {
            if (Text.isDigit(rest.charAt(i))) {
                rest.deleteCharAt(i);
            }
        }
        return rest.toString();
    }

    /** Whether the word is a path, or names something to run on this machine. */
    boolean isProgram(String word) {
        if (word.contains("/") || word.equals("jrun-hello")) {
            return !OptionReader.isOption(word);
        }
        for (String directory : files.caller()
                .environment()
                .getOrDefault("PATH", "/usr/bin:/bin")
                .split(":", -1)) {
            if (!directory.isEmpty() && isExecutable(files.path(directory + "/" + word))) {
                return true;
            }
        }
        return isExecutable(inWorkingDirectory(word));
    }

    private Path inWorkingDirectory(String word) {
        String directory = options.text(Option.WDIR);
        return files.path(directory == null || word.startsWith("/") ? word : directory + "/" + word);
    }

    private boolean isData(String word) {
        Path path = inWorkingDirectory(word);
        return Files.exists(path) && !isExecutable(path);
    }

    private static boolean isExecutable(Path path) {
        return Files.isRegularFile(path) && Files.isExecutable(path);
    }

    private static void refuseSubcommand(String word, boolean isAlone) {
        if (Subcommand.named(word) != null) {
            throw new UsageException("a subcommand comes before its options: jrun " + word + " [options]");
        }
        if (word.equals("run") || word.equals("version")) {
            throw new UsageException(quote(word) + " is neither a subcommand nor a program here; "
                    + (word.equals("run") ? "leave it out" : "use --version"));
        }
        String meant = isAlone ? Spelling.nearest(word, List.of("status", "doctor"), 1) : null;
        if (meant != null) {
            throw new UsageException(quote(word) + " is not a program here; did you mean 'jrun " + meant + "'?");
        }
    }

    private static UsageException readsBothWays(List<String> words, int moreHosts, int fewerHosts, String why) {
        return new UsageException("this line reads two ways, as " + why + "; write one of"
                + spelledOut(words, moreHosts) + spelledOut(words, fewerHosts));
    }

    private static String spelledOut(List<String> words, int hosts) {
        var line = new ArrayList<>(
                hosts == 0 ? List.of("--") : List.of("-hosts", String.join(",", words.subList(0, hosts))));
        line.addAll(words.subList(hosts, words.size()));
        String text = ShellWords.join(line);
        return "\n  jrun [options] " + (text.length() > LONGEST_LINE ? text.substring(0, LONGEST_LINE) + "..." : text);
    }
}
