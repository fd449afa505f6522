package jrun.launcher.client;

import java.util.ArrayList;
import java.util.List;
import jrun.bootstrap.caller.CallerProcess;
import jrun.launcher.console.OwnConsole;
import jrun.linux.ExitStatus;
import jrun.linux.Installation;
import jrun.linux.Libc;
import jrun.linux.NativeBuffer;
import jrun.model.request.Caller;

/**
 * The entry point that bin/jrun picks when a pool's socket exists. If no pool takes the command, the process is
 * replaced by the full launcher.
 */
public final class ClientMain {
    private ClientMain() {}

    public static void main(String[] arguments) {
        var console = new OwnConsole(Runtime.getRuntime()::halt);
        int status = Client.offer(arguments.length, new byte[0], console);
        if (status == Client.DECLINED) {
            becomeLauncher(CallerProcess.of("self", arguments.length).caller());
            console.say("cannot run " + Installation.home() + "/libexec/jrun-launcher");
            status = ExitStatus.CANNOT_LAUNCH;
        }
        console.exit(status);
    }

    /** This JVM's class cache holds only the client, and a launch without its own takes twice as long. */
    private static void becomeLauncher(Caller caller) {
        var argv = new ArrayList<>(List.of(Installation.home() + "/libexec/jrun-launcher"));
        argv.addAll(caller.arguments());
        var variables = new ArrayList<String>();
        caller.environment().forEach((name, value) -> variables.add(name + "=" + value));
        try (var path = NativeBuffer.string(argv.getFirst());
                var words = NativeBuffer.strings(argv);
                var environment = NativeBuffer.strings(variables)) {
            Libc.call("execve", path.address(), words.address(), environment.address());
        }
    }
}
