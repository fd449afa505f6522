package jrun.launcher.status;

import java.io.IOException;
import jrun.launcher.caller.CallerProcess;
import jrun.launcher.caller.Console;
import jrun.launcher.request.Command;

/** The command. */
public final class Status {
    private Status() {}

    public static int run(Command.Status command, CallerProcess caller, Console console) throws IOException {
        throw new IOException("jrun status is not built yet");
    }
}
