package jrun.launcher.doctor;

import java.io.IOException;
import jrun.launcher.caller.CallerProcess;
import jrun.launcher.caller.Console;
import jrun.launcher.request.Command;
import jrun.launcher.run.Coordinator;

/** The command. */
public final class Doctor {
    private Doctor() {}

    public static int run(Command.Doctor command, Coordinator coordinator, CallerProcess caller, Console console) throws IOException {
        throw new IOException("jrun doctor is not built yet");
    }
}
