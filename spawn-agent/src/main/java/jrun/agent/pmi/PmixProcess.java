package jrun.agent.pmi;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import jrun.linux.Child;
import jrun.linux.EventLoop;
import jrun.linux.ExitStatus;
import jrun.linux.Fd;
import jrun.linux.FdReader;
import jrun.linux.Installation;
import jrun.linux.OsText;
import jrun.linux.Signals;
import jrun.linux.Sockets;
import jrun.linux.SystemCallException;
import jrun.pmi.node.PmiProtocolException;
import jrun.pmi.pmix.PmixServer;
import org.jspecify.annotations.Nullable;

/** The agent's handle on a {@link PmixMain}. */
final class PmixProcess implements FdReader.Sink {
    private static final int EXIT_MILLIS = 1000;
    private static final int KEPT_OUTPUT = 600;

    private final EventLoop loop;
    private final Child child;
    private final PmixChannel channel;
    private final int outputFd;
    private final FdReader outputReader;
    private String output = "";
    private @Nullable Runnable onClosed;
    private EventLoop.@Nullable Timer killer;
    private boolean exited;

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
        channel = new PmixChannel(loop, link.read(), onMessage, this::killIfSlow);
        child.watch(loop, () -> exited(onLost));
    }

    /** Of a rank's variables, the server gets those that decide how libpmix loads and behaves. */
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

    /** {@code closed} runs after the few milliseconds in which libpmix removes its files. */
    void close(Runnable closed) {
        channel.close();
        onClosed = closed;
        if (exited) {
            closed.run();
        } else {
            killIfSlow();
        }
    }

    @Override
    public void received(byte[] bytes, int length) {
        output += OsText.decode(bytes, 0, Math.min(length, Math.max(0, KEPT_OUTPUT - output.length())));
    }

    @Override
    public void ended() {
        // The channel tells of the end.
    }

    private void killIfSlow() {
        if (killer == null && !exited) {
            killer = loop.after(EXIT_MILLIS, () -> child.signal(Signals.KILL));
        }
    }

    private void exited(Consumer<String> onLost) {
        exited = true;
        if (killer != null) {
            killer.cancel();
        }
        outputReader.drain();
        outputReader.stop();
        loop.close(outputFd);
        if (onClosed != null) {
            onClosed.run();
        } else {
            channel.drain();
            onLost.accept(describe(Objects.requireNonNull(child.poll())));
        }
    }

    private String describe(ExitStatus status) {
        return (status.signal() != 0 ? "died of signal " + status.signal() : "exited with " + status.code())
                + (output.isBlank()
                        ? ""
                        : ": " + PmiProtocolException.printable(output.strip().replace('\n', ' ')));
    }
}
