package jrun.bootstrap.shell;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jrun.linux.Child;
import jrun.linux.Fd;
import jrun.linux.FdStreams;
import jrun.linux.Signals;

/**
 * A local program, such as ssh or srun, with pipes for its streams. Unlike a child of ProcessBuilder it has no
 * controlling terminal, so it cannot prompt and Ctrl-C does not reach it.
 */
public record PipedProcess(Child child, OutputStream stdin, InputStream stdout, InputStream stderr) {
    public static PipedProcess start(
            String path, List<String> argv, Map<String, String> environment, String directory) {
        var pipes = new ArrayList<Fd.Pair>();
        try {
            for (int i = 0; i < 3; i++) {
                pipes.add(Fd.pipe());
            }
            int[] inherited = {
                pipes.get(0).read(), pipes.get(1).write(), pipes.get(2).write()
            };
            Child child = Child.start(path, argv, environment, directory, inherited);
            for (int fd : inherited) {
                Fd.close(fd);
            }
            return new PipedProcess(
                    child,
                    FdStreams.output(pipes.get(0).write()),
                    FdStreams.input(pipes.get(1).read()),
                    FdStreams.input(pipes.get(2).read()));
        } catch (RuntimeException failure) {
            for (Fd.Pair pipe : pipes) {
                Fd.close(pipe.read());
                Fd.close(pipe.write());
            }
            throw failure;
        }
    }

    public void close() {
        child.signal(Signals.KILL);
        child.reap();
        try {
            stdin.close();
            stdout.close();
            stderr.close();
        } catch (IOException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
