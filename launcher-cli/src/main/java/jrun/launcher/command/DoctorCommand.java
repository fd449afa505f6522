package jrun.launcher.command;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import jrun.bootstrap.caller.CallerProcess;
import jrun.coordinator.job.Coordinator;
import jrun.coordinator.streams.Console;
import jrun.diagnostics.doctor.DoctorJson;
import jrun.diagnostics.doctor.DoctorReport;
import jrun.diagnostics.doctor.Finding;
import jrun.diagnostics.format.Colours;
import jrun.diagnostics.format.Format;
import jrun.launcher.cli.Command;

/** {@code jrun doctor}. */
public final class DoctorCommand {
    private static final int UNHEALTHY = 1;
    private static final int LEVEL_WIDTH = 6;
    private static final int CHECK_WIDTH = 11;

    private DoctorCommand() {}

    public static int run(Command.Doctor command, Coordinator coordinator, CallerProcess caller, Console console)
            throws IOException {
        DoctorReport report = DoctorReport.of(
                command.hosts(),
                command.access(),
                command.program(),
                coordinator,
                caller,
                command.access().verbose() ? console::say : _ -> {});
        List<Finding> shown = report.findings().stream()
                .filter(finding -> !command.quiet() || finding.level() == Finding.Level.FAILURE)
                .toList();
        if (command.json()) {
            console.print(DoctorJson.of(report, shown).toLine());
        } else {
            Colours colours = Colours.ofStdout(caller);
            console.print(shown.stream().map(finding -> row(finding, colours)).collect(Collectors.joining())
                    + (command.quiet() ? "" : "\n" + summary(report)));
        }
        console.sync();
        return report.count(Finding.Level.FAILURE) > 0 ? UNHEALTHY : 0;
    }

    private static String row(Finding finding, Colours colours) {
        String level =
                switch (finding.level()) {
                    case OK -> colours.green("ok") + "    ";
                    case NOTE -> colours.bold("note") + "  ";
                    case WARNING -> colours.yellow("warn") + "  ";
                    case FAILURE -> colours.red("FAIL") + "  ";
                };
        return level + finding.check()
                + " ".repeat(CHECK_WIDTH - finding.check().length())
                + finding.inWords().replace("\n", "\n" + " ".repeat(LEVEL_WIDTH + CHECK_WIDTH)) + "\n";
    }

    private static String summary(DoctorReport report) {
        long failures = report.count(Finding.Level.FAILURE);
        return Format.count(report.hosts().size(), "host") + ": "
                + (failures == 0 ? "nothing" : Format.count(failures, "finding")) + " that would break a job, "
                + Format.count(report.count(Finding.Level.WARNING), "warning") + ", "
                + Format.count(report.count(Finding.Level.NOTE), "note") + "\n";
    }
}
