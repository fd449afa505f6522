package jrun.agent.pmi;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jrun.linux.Child;
import jrun.linux.EventLoop;
import jrun.linux.ExitStatus;
import jrun.linux.Fd;
import jrun.linux.FdReader;
import jrun.linux.Installation;
import jrun.linux.Libc;
import jrun.linux.NativeBuffer;
import jrun.linux.OsText;
import jrun.linux.Pidfd;
import jrun.linux.Signals;
import jrun.linux.Sockets;
import jrun.linux.SystemCallException;
import jrun.pmi.node.PmiProtocolException;
import jrun.pmi.pmix.PmixServer;

/** The agent's handle on a {@link PmixMain}. */
final class PmixProcess implements FdReader.Sink {
    private static final int EXIT_MILLIS = 1000;
    private static final int KEPT_OUTPUT = 600;
    private static final short POLLIN = 1;

    private final EventLoop loop;
    private final Child child;
    private final PmixChannel channel;
    private final int outputFd;
    private final FdReader outputReader;
    private String output = "";

    /** {@code onLost} hears how the process ended, if it does so unasked. */
    PmixProcess(
            EventLoop loop,
            Map<String, String> environment,
            String directory,
            Consumer<PmixMessage> onMessage,
            Consumer<String> onLost) {
        this.loop = loop;
        String script = Installation.home() + "/libexec/jrun-pmix";
        Fd.Pair link = Fd.socketPair();
        Fd.Pair pipe = Fd.pipe();
        try {
            child = Child.start(
                    script, List.of(script), environment, directory, link.write(), pipe.write(), pipe.write());
        } catch (SystemCallException failure) {
            Fd.close(link.read());
            Fd.close(pipe.read());
            throw failure;
        } finally {
            Fd.close(link.write());
            Fd.close(pipe.write());
        }
        outputFd = pipe.read();
        Fd.makeNonBlocking(outputFd);
        Fd.makeNonBlocking(link.read());
        outputReader = new FdReader(loop, outputFd, this);
        channel = new PmixChannel(loop, link.read(), onMessage, () -> onLost.accept(describeEnd()));
    }

    /** Of a rank's variables, the host gets those that decide how libpmix loads and behaves. */
    static Map<String, String> environment(Map<String, String> ofRank, String directory) {
        var environment = new HashMap<String, String>();
        ofRank.forEach((name, value) -> {
            if (name.equals("LD_LIBRARY_PATH")
                    || name.equals("PMIX_INSTALL_PREFIX")
                    || name.startsWith("PMIX_MCA_")
                    || name.startsWith("HWLOC_")) {
                environment.put(name, value);
            }
        });
        environment.put("PATH", "/usr/bin:/bin");
        // Without it libpmix asks the password database, and crashes where that lacks the user.
        environment.put("HOME", ofRank.getOrDefault("HOME", directory));
        // See ListenerSwap.
        environment.put("EVENT_NOEPOLL", "1");
        environment.put("PMIX_MCA_gds", "hash");
        environment.put("PMIX_MCA_psec", "native");
        // Fences within one node would otherwise never be seen.
        environment.put("PMIX_MCA_pmix_server_fence_localonly_opt", "0");
        return environment;
    }

    /** As {@link Sockets#connect}. The directory's own path may be too long for a socket's address. */
    int connect() {
        return Sockets.connect("/proc/" + child.pid() + "/cwd/" + PmixServer.SOCKET);
    }

    PmixChannel channel() {
        return channel;
    }

    /** Waits the few milliseconds in which libpmix removes its files. */
    void close() {
        channel.close();
        awaitEnd();
        child.reap();
        outputReader.stop();
        loop.close(outputFd);
    }

    @Override
    public void received(byte[] bytes, int length) {
        output += OsText.decode(bytes, 0, Math.min(length, Math.max(0, KEPT_OUTPUT - output.length())));
    }

    @Override
    public void ended() {
        // The channel tells of the end.
    }

    private String describeEnd() {
        ExitStatus status = awaitEnd();
        outputReader.drain();
        return (status.signal() != 0 ? "died of signal " + status.signal() : "exited with " + status.code())
                + (output.isBlank()
                        ? ""
                        : ": " + PmiProtocolException.printable(output.strip().replace('\n', ' ')));
    }

    private ExitStatus awaitEnd() {
        int pidfd = Pidfd.open(child.pid());
        if (pidfd >= 0) {
            try (var watched = new NativeBuffer(8)) {
                watched.bytes().putInt(pidfd).putShort(POLLIN);
                Libc.call("poll", watched.address(), 1, EXIT_MILLIS);
            }
            Fd.close(pidfd);
        }
        child.signal(Signals.KILL);
        return child.await();
    }
}
