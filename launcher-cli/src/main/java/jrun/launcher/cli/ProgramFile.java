package jrun.launcher.cli;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import jrun.bootstrap.caller.CallerFiles;
import jrun.launcher.config.Option;
import jrun.launcher.config.Setting;
import jrun.model.text.Limits;
import jrun.model.text.ShellWords;
import jrun.model.text.UsageException;

/** A file with one program a line: mpiexec's {@code -configfile}, or mpirun_rsh's {@code -config}. */
final class ProgramFile {
    private ProgramFile() {}

    static void scan(CallerFiles files, Setting file, Scanner scanner) {
        String name = file.text();
        List<String> lines = files.read("program file", name, Limits.CONFIG_MEGABYTES)
                .lines()
                .toList();
        int next = 0;
        while (next < lines.size()) {
            String place = name + ":" + (next + 1);
            var line = new StringBuilder();
            boolean continues = true;
            while (continues && next < lines.size()) {
                String part = lines.get(next++).stripTrailing();
                continues = part.endsWith("\\") && !part.stripLeading().startsWith("#");
                line.append(part, 0, part.length() - (continues ? 1 : 0));
            }
            try {
                scanLine(line.toString(), file.option() == Option.CONFIG, scanner);
            } catch (UsageException e) {
                throw e.at(place);
            }
        }
        if (scanner.programs.isEmpty()) {
            throw new UsageException(name + " lists no program; write lines such as '-n 4 "
                    + (file.option() == Option.CONFIG ? ": " : "") + "./app'");
        }
    }

    private static void scanLine(String line, boolean colonAfterCount, Scanner scanner) {
        var words = new ArrayList<>(ShellWords.split(line));
        if (words.isEmpty()) {
            return;
        }
        int colon = line.indexOf(':');
        if (colonAfterCount) {
            words = new ArrayList<>(ShellWords.split(line.substring(0, Math.max(colon, 0))));
            if (words.size() != 2 || !List.of("-n", "-np").contains(words.getFirst())) {
                throw new UsageException(
                        "expected '-n COUNT : PROGRAM [ARG...]'; for lines with no colon use -configfile");
            }
            words.addAll(ShellWords.split(line.substring(colon + 1)));
        } else if (words.size() > 2
                && words.getFirst().startsWith("-n")
                && words.get(2).equals(":")) {
            throw new UsageException("this is a line for mpirun_rsh; use -config, or take the colon out");
        } else if (words.getLast().equals(":")) {
            words.removeLast(); // Hydra's files end each program with one.
        }
        int known = scanner.shared.size();
        scanner.scanPrograms(new ArrayDeque<>(words));
        for (Setting setting : scanner.shared.subList(known, scanner.shared.size())) {
            if (List.of(Option.CONFIG, Option.CONFIGFILE, Option.JOB_FILE).contains(setting.option())) {
                throw new UsageException(setting.place() + " works only on the command line");
            }
        }
    }
}
