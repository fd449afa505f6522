package jrun.launcher.cli;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import jrun.bootstrap.caller.CallerFiles;
import jrun.launcher.config.Option;
import jrun.launcher.config.Option.Scope;
import jrun.launcher.config.Segment;
import jrun.launcher.config.Setting;
import jrun.launcher.config.Setting.Source;
import jrun.launcher.config.Settings;
import jrun.launcher.config.Subcommand;
import jrun.model.text.Text;
import jrun.model.text.UsageException;

/** Splits a job's arguments into the settings of the whole job, and its programs with their own settings. */
final class Scanner {
    /** The place of a host that is typed without an option. */
    static final String POSITIONAL = "the command line";

    final List<Setting> shared = new ArrayList<>();
    final List<Segment> programs = new ArrayList<>();

    private final CallerFiles files;
    private final KnownNames knownNames;

    Scanner(CallerFiles files, KnownNames knownNames) {
        this.files = files;
        this.knownNames = knownNames;
    }

    /** Reads {@code [options] [HOST...] [VAR=value...] PROGRAM [ARG...] [: ...]}. The program may be absent. */
    void scanCommandLine(List<String> line) {
        var words = new ArrayDeque<>(line);
        List<Setting> settings = readUpToProgram(words, true);
        if (words.isEmpty()) {
            shared.addAll(settings);
            return;
        }
        addProgram(settings, words, true);
        if (words.poll() != null) {
            scanPrograms(words);
        }
    }

    /** Reads programs that are not the first on the command line. */
    void scanPrograms(Deque<String> words) {
        do {
            addProgram(readUpToProgram(words, false), words, false);
        } while (words.poll() != null);
    }

    private List<Setting> readUpToProgram(Deque<String> words, boolean mayNameHosts) {
        var settings = new ArrayList<Setting>();
        boolean expectHosts = mayNameHosts;
        while (!words.isEmpty()) {
            String word = words.element();
            if (word.equals("--")) {
                words.remove();
                break;
            } else if (OptionReader.isOption(word)) {
                settings.add(OptionReader.read(words, Subcommand.RUN));
            } else if (Text.isAssignment(word)) {
                settings.add(new Setting(Option.ENV, words.remove(), Source.COMMAND_LINE, "VAR=value"));
                expectHosts = false;
            } else if (expectHosts) {
                readHosts(words, settings);
                expectHosts = false;
            } else {
                break;
            }
        }
        return settings;
    }

    private void readHosts(Deque<String> words, List<Setting> settings) {
        var hostOrProgram = new HostOrProgram(files, knownNames, Settings.NONE.with(settings));
        List<String> segment = untilColon(words);
        List<String> hosts = segment.subList(0, hostOrProgram.countHosts(segment));
        if (!hosts.isEmpty()) {
            String source = hostOrProgram.sourceOf(hosts);
            hosts.forEach(_ -> settings.add(new Setting(Option.HOSTS, words.remove(), Source.COMMAND_LINE, source)));
        }
    }

    private void addProgram(List<Setting> settings, Deque<String> words, boolean isFirst) {
        List<String> command = untilColon(words);
        command.forEach(_ -> words.remove());
        if (command.isEmpty()) {
            throw new UsageException("a program is missing; a lone ':' separates two, as in -n 1 ./a : -n 4 ./b");
        }
        var own = new ArrayList<Setting>();
        for (Setting setting : settings) {
            Scope scope = setting.option().scope;
            if (scope == Scope.JOB || scope == Scope.TYPED || (isFirst && scope != Scope.PROGRAM)) {
                shared.add(setting);
            } else {
                own.add(new Setting(setting.option(), setting.text(), Source.COMMAND_LINE_PROGRAM, setting.place()));
            }
        }
        programs.add(new Segment(command, own));
    }

    private static List<String> untilColon(Deque<String> words) {
        var taken = new ArrayList<String>();
        for (String word : words) {
            if (word.equals(":")) {
                break;
            }
            taken.add(word);
        }
        return taken;
    }
}
