package jrun.agent.spawn;

import java.util.Map;
import jrun.linux.ExitStatus;
import jrun.linux.FileAccess;
import jrun.linux.Installation;
import jrun.protocol.JobSpec;

/** Finds a job's programs on this node, before any rank starts anywhere. */
public final class Programs {
    private Programs() {}

    /** Looks in PATH, then in the working directory, then among jrun's own programs. */
    public static ResolvedProgram resolve(JobSpec.Program program, NodeLogin login, boolean loginWins) {
        Map<String, String> environment = program.over(login.environment(), loginWins);
        String directory = program.directory();
        if (!FileAccess.isDirectory(directory)) {
            String trouble = FileAccess.exists(directory) ? " cannot be entered" : " does not exist";
            throw new LaunchException(
                    ExitStatus.CANNOT_LAUNCH,
                    "the working directory " + directory + trouble
                            + "\nUse a directory that every host has: -wdir DIR");
        }
        String name = program.command().getFirst();
        String path = FileAccess.findProgram(name, environment, directory);
        if (!name.contains("/")) {
            for (String folder : new String[] {directory, Installation.home() + "/bin"}) {
                if (path == null || !FileAccess.isProgram(path)) {
                    String candidate = folder + "/" + name;
                    path = FileAccess.isProgram(candidate) || (path == null && FileAccess.exists(candidate))
                            ? candidate
                            : path;
                }
            }
        }
        if (path == null || name.isEmpty()) {
            String where = name.contains("/") ? "" : " in PATH or in " + directory;
            throw new LaunchException(
                    ExitStatus.NOT_FOUND,
                    "the program " + name + " was not found" + where
                            + "\nInstall it there, or keep it on a shared file system.");
        }
        if (!FileAccess.isProgram(path)) {
            throw new LaunchException(
                    ExitStatus.NOT_EXECUTABLE,
                    FileAccess.isDirectory(path)
                            ? "the program " + name + " is a directory, and not executable"
                            : "the program " + name + " is not executable (" + path + ")"
                                    + "\nTry chmod +x, and check that its file system is not mounted noexec.");
        }
        return new ResolvedProgram(path, program.command(), directory, environment);
    }
}
