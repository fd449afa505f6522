package jrun.bootstrap.install;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import jrun.bootstrap.shell.RemoteShell;
import jrun.linux.OsText;
import jrun.model.hosts.LoginFailure;
import jrun.model.hosts.LoginFailure.Cause;
import org.jspecify.annotations.Nullable;

/**
 * Copies jrun to a node on which the login found no agent, over that login's stdin. The node prints {@code absent} and
 * is sent receive.sh. If that script finds no earlier copy, it prints {@code wanted} and is sent the archive. When it
 * prints {@code ready}, the agent's role and ticket are sent again.
 */
public final class AgentInstaller {
    /** Starts each of the node's lines, to tell them from what a login shell prints. */
    public static final String PREFIX = "jrun-copy ";

    private static final int CHUNK = 32 << 10;

    private final RemoteShell shell;
    private final String agentInput;
    private final Runnable onProgress;
    private @Nullable Thread sender;
    private volatile @Nullable LoginFailure failure;
    private volatile boolean underWay;
    private volatile boolean packing;
    private volatile int sent;

    public AgentInstaller(RemoteShell shell, String agentInput, Runnable onProgress) {
        this.shell = shell;
        this.agentInput = agentInput;
        this.onProgress = onProgress;
    }

    /** Takes one of the node's lines, less the prefix. */
    public void heard(String line) {
        String[] words = line.split(" ", 2);
        String rest = words.length == 2 ? words[1] : "";
        switch (words[0]) {
            case "absent" -> sendScript();
            case "wanted" -> {
                underWay = true;
                packing = true;
                // On its own thread, as a write can outlast the connection.
                sender = Thread.ofPlatform().daemon().name("copy").start(this::sendArchive);
            }
            case "ready" -> {
                if (underWay) {
                    onProgress.run();
                }
                underWay = false;
                send(OsText.encode(agentInput));
            }
            case "foreign" ->
                failure = new LoginFailure(Cause.OTHER_ARCHITECTURE, "it is for " + platform() + ", not " + rest);
            case "failed" -> failure = new LoginFailure(Cause.COPY_FAILED, rest);
            default -> {}
        }
    }

    public boolean isUnderWay() {
        return underWay;
    }

    /** Whether it is the launching host that the node is waiting for. */
    public boolean isPacking() {
        return packing;
    }

    /** Why the login has ended or is overdue, if the copy is the reason. */
    public @Nullable LoginFailure failure(String printed) {
        return failure == null && underWay
                ? new LoginFailure(Cause.COPY_FAILED, ("it stopped after " + (sent >> 20) + " MB\n" + printed).strip())
                : failure;
    }

    /** Call it when the shell has been aborted, and before it is closed. */
    public void stop() throws InterruptedException {
        if (sender != null) {
            sender.interrupt();
            // One that is still packing will see the interrupt before it writes.
            if (!packing) {
                sender.join();
            }
        }
    }

    private void sendScript() {
        try (InputStream resource = Objects.requireNonNull(AgentInstaller.class.getResourceAsStream("receive.sh"))) {
            InstallArchive archive = InstallArchive.own();
            byte[] script = OsText.encode(
                    "name=" + archive.name() + " files=" + archive.files() + " kilobytes=" + archive.kilobytes()
                            + " platform='" + platform() + "'\n" + OsText.decode(resource.readAllBytes()));
            send(OsText.encode(script.length + "\n"));
            send(script);
        } catch (IOException | UncheckedIOException unreadable) {
            giveUp(unreadable);
        }
    }

    private void sendArchive() {
        byte[] archive;
        try {
            archive = InstallArchive.own().archive();
        } catch (IOException | InterruptedException unpacked) {
            giveUp(unpacked);
            return;
        } finally {
            onProgress.run();
            packing = false;
        }
        boolean open = !Thread.currentThread().isInterrupted() && send(OsText.encode(archive.length + "\n"));
        for (int done = 0; open && done < archive.length; done += CHUNK) {
            open = send(archive, done, Math.min(CHUNK, archive.length - done));
            sent = done;
            onProgress.run();
        }
    }

    private void giveUp(Exception why) {
        failure = new LoginFailure(Cause.COPY_FAILED, "the launching host cannot pack it: " + why.getMessage());
        shell.abort();
    }

    private boolean send(byte[] bytes) {
        return send(bytes, 0, bytes.length);
    }

    private boolean send(byte[] bytes, int offset, int length) {
        try {
            OutputStream stdin = shell.stdin();
            stdin.write(bytes, offset, length);
            stdin.flush();
            return true;
        } catch (IOException ended) {
            // The login's reader finds out why.
            return false;
        }
    }

    /** As {@code uname -sm} prints it. */
    private static String platform() {
        return "Linux " + System.getProperty("os.arch").replace("amd64", "x86_64");
    }
}
