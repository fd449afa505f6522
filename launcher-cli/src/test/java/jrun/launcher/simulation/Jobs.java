package jrun.launcher.simulation;

import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.CommandLine;
import jrun.model.lifecycle.Job;
import jrun.model.lifecycle.JobSpecFactory;
import jrun.model.request.Caller;
import jrun.protocol.CallerAttributes;

/** Makes jobs from command lines. */
public final class Jobs {
    private Jobs() {}

    public static Command.Run parse(String line) {
        return (Command.Run) CommandLine.parse(new Caller(List.of(line.split(" ")), Map.of(), "/"), List.of());
    }

    public static Job of(Command.Run run, IntSupplier numbers) {
        return new Job(
                "id",
                "secret",
                new JobSpecFactory(run.job(), Map.of(), CallerAttributes.NONE, false, List.of()),
                numbers);
    }
}
