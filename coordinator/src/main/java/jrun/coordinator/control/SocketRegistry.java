package jrun.coordinator.control;

import java.io.IOException;
import java.net.ConnectException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jrun.linux.PrivateDirectory;
import jrun.linux.Proc;
import org.jspecify.annotations.Nullable;

/**
 * Finds the sockets of this user's coordinators on this host: pool-PID.sock for a resident pool, and job-PID.sock for a
 * plain launch.
 */
public final class SocketRegistry {
    public static final String POOL = "pool-";
    public static final String JOB = "job-";

    static final String SUFFIX = ".sock";

    private SocketRegistry() {}

    public static boolean anyPool() {
        return !list(POOL).isEmpty();
    }

    /** Removes the sockets that killed launches have left. */
    public static void removeDead() {
        for (Path socket : list(JOB)) {
            List<String> stat = Proc.stat(pidOf(socket));
            ControlConnection alive = stat.isEmpty() || stat.getFirst().equals("Z") ? connect(socket) : null;
            if (alive != null) {
                alive.close();
            }
        }
    }

    public static String pidOf(Path file) {
        String name = file.getFileName().toString();
        return name.substring(name.indexOf('-') + 1, name.indexOf('.'));
    }

    /** None if the directory is not ours alone, for then anyone could be listening in it. */
    public static List<Path> list(String prefix) {
        return list(prefix, SUFFIX);
    }

    public static List<Path> list(String prefix, String suffix) {
        var directory = PrivateDirectory.forSockets();
        var sockets = new ArrayList<Path>();
        String[] names = directory.path().toFile().list();
        if (names != null) {
            Arrays.sort(names);
            for (String name : names) {
                if (name.startsWith(prefix) && name.endsWith(suffix)) {
                    sockets.add(directory.path().resolve(name));
                }
            }
        }
        return sockets.isEmpty() || directory.isSafe() ? sockets : List.of();
    }

    /** Gives null if that fails, and removes a socket whose coordinator is dead. */
    public static @Nullable ControlConnection connect(Path socket) {
        try {
            return ControlConnection.connect(socket);
        } catch (ConnectException dead) {
            socket.toFile().delete();
        } catch (IOException gone) {
            // It has just been removed.
        }
        return null;
    }

    /** Puts one question to every coordinator, and gives the answers. An answer is null if it did not come in time. */
    public static List<@Nullable ByteBuffer> askAll(String prefix, byte type, byte[] question, long timeoutMillis) {
        var answers = new ArrayList<@Nullable ByteBuffer>();
        for (Path socket : list(prefix)) {
            try (ControlConnection coordinator = connect(socket)) {
                if (coordinator != null && coordinator.request(type, question, timeoutMillis)) {
                    answers.add(ByteBuffer.wrap(coordinator.bytes()));
                }
            } catch (ClosedChannelException tooSlow) {
                answers.add(null);
            } catch (IOException ending) {
                // It was on its way out.
            }
        }
        return answers;
    }
}
