package jrun.pmi.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.function.Consumer;
import jrun.pmi.node.Limits;
import jrun.pmi.node.NodeServer;
import jrun.pmi.node.PmiProtocolException;

/** One rank's connection. It cuts the bytes into PMI-1 lines or, once the rank has asked for those, PMI-2 messages. */
public final class Session {
    private static final int LENGTH_FIELD = 6;

    private final NodeServer server;
    private final int rank;
    private final Consumer<byte[]> replies;
    private final Pmi1Commands pmi1;
    private final StringBuilder input = new StringBuilder();
    private boolean speaksPmi2;
    private boolean broken;
    private int searched;
    private int waitingCommands;

    public Session(NodeServer server, int rank, Consumer<byte[]> replies) {
        this.server = server;
        this.rank = rank;
        this.replies = replies;
        pmi1 = new Pmi1Commands(this, server, rank);
    }

    public void received(byte[] bytes, int length) {
        if (broken) {
            return;
        }
        input.append(new String(bytes, 0, length, ISO_8859_1));
        try {
            int start = 0;
            while (!broken) {
                int next = speaksPmi2 ? takeMessage(start) : takeLine(start);
                if (next < 0) {
                    break;
                }
                start = next;
            }
            input.delete(0, start);
            searched = input.length();
        } catch (PmiProtocolException violation) {
            fail(String.valueOf(violation.getMessage()));
        }
    }

    /** Fails the job, and ignores whatever else the rank sends. */
    public void fail(String whatTheRankDid) {
        if (!broken) {
            broken = true;
            server.hub().failed(rank, whatTheRankDid);
        }
    }

    void switchToPmi2() {
        speaksPmi2 = true;
    }

    void replyLine(String line) {
        reply(line, line + "\n");
    }

    void replyMessage(String message) {
        String length = Integer.toString(message.length());
        reply(message, " ".repeat(LENGTH_FIELD - length.length()) + length + message);
    }

    /** Counts a command whose answer comes later, until the returned consumer is called. */
    <T> Consumer<T> later(Consumer<T> answer) {
        if (++waitingCommands > Limits.WAITING_COMMANDS) {
            throw new PmiProtocolException(
                    "has more than " + Limits.WAITING_COMMANDS + " PMI commands waiting for answers");
        }
        return value -> {
            waitingCommands--;
            answer.accept(value);
        };
    }

    private void reply(String text, String framed) {
        if (server.spec().settings().tracePmi()) {
            server.hub().trace(rank, "-> " + text);
        }
        replies.accept(framed.getBytes(ISO_8859_1));
    }

    /** Handles the line at {@code start} and gives the offset after it, or -1 if it is not all here. */
    private int takeLine(int start) {
        int end = input.indexOf("\n", Math.max(start, searched));
        checkLength((end < 0 ? input.length() : end) - start);
        if (end < 0) {
            return -1;
        }
        String line = input.substring(start, end);
        server.hub().trace(rank, line);
        pmi1.handle(line);
        return end + 1;
    }

    private int takeMessage(int start) {
        int body = start + LENGTH_FIELD;
        if (input.length() < body) {
            return -1;
        }
        // A client that starts again after a finalize opens with a PMI-1 line, as it did the first time.
        if (input.charAt(start) == 'c') {
            speaksPmi2 = false;
            searched = 0;
            return start;
        }
        int length = Fields.count("the length of a PMI-2 message", input.substring(start, body));
        checkLength(length);
        if (input.length() < body + length) {
            return -1;
        }
        String message = input.substring(body, body + length);
        server.hub().trace(rank, message);
        new Pmi2Command(this, server, rank, message).run();
        return body + length;
    }

    private static void checkLength(int length) {
        if (length > Limits.COMMAND_BYTES) {
            throw new PmiProtocolException(
                    "sent a PMI command longer than the limit of " + Limits.COMMAND_BYTES + " bytes");
        }
    }
}
