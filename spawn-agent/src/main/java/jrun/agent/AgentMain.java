package jrun.agent;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import java.util.function.Function;
import jrun.agent.job.NodeAgent;
import jrun.agent.spawn.NodeLogin;
import jrun.agent.uplink.RelayHandler;
import jrun.agent.uplink.Uplink;
import jrun.linux.EventLoop;
import jrun.linux.ExitStatus;
import jrun.linux.Installation;
import jrun.linux.Limit;
import jrun.linux.Proc;
import jrun.protocol.FromAgent;
import jrun.protocol.wire.Ticket;

/** A spawn agent in a process of its own. What it prints on stderr goes into the coordinator's report of it. */
public final class AgentMain {
    private AgentMain() {}

    public static void main(String[] args) {
        run(coordinator -> message -> false);
    }

    /** Serves and exits. The relay handler is given a way to the coordinator that any thread may use. */
    public static void run(Function<Consumer<FromAgent>, RelayHandler> relayHandlers) {
        try {
            serve(relayHandlers);
        } catch (IOException | RuntimeException | Error failure) {
            die(failure);
        }
        // System.exit would set up logging first.
        Runtime.getRuntime().halt(0);
    }

    /** The watchdog ends the ranks. */
    public static void die(Throwable failure) {
        System.err.println(failure instanceof IOException ? failure.getMessage() : failure.toString());
        Runtime.getRuntime().halt(ExitStatus.CANNOT_LAUNCH);
    }

    private static void serve(Function<Consumer<FromAgent>, RelayHandler> relayHandlers) throws IOException {
        // The coordinator sends nothing more until the agent has spoken, so the buffer swallows nothing.
        String line = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine();
        if (line == null) {
            throw new IOException("the agent got no ticket on stdin; jrun starts it, and it is not run by hand");
        }
        if (!Ticket.buildOf(line).equals(Installation.build())) {
            throw new IOException("the agent there is build " + Installation.build() + ", and this jrun is build "
                    + Ticket.buildOf(line) + "; install the same build on every host");
        }
        var loop = new EventLoop();
        var login = new NodeLogin(Proc.environment(), Limit.OPEN_FILES.soft());
        var uplink = new Uplink(loop, Ticket.parse(line), login.environment());
        var agent = new NodeAgent(loop, login, uplink::send);
        RelayHandler relayHandler = relayHandlers.apply(message -> loop.execute(() -> uplink.send(message)));
        uplink.open(agent, relayHandler);
        loop.run();
        relayHandler.close();
        uplink.requireCheckedIn();
    }
}
