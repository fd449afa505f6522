package jrun.agent;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import jrun.agent.uplink.Uplink;
import jrun.linux.EventLoop;
import jrun.linux.Installation;
import jrun.linux.Limit;
import jrun.linux.Proc;
import jrun.protocol.wire.Ticket;

/** A spawn agent in a process of its own. What it prints on stderr goes into the coordinator's report of it. */
public final class AgentMain {
    private AgentMain() {}

    public static void main(String[] args) {
        int status = 0;
        try {
            serve();
        } catch (IOException | RuntimeException | Error failure) {
            System.err.println(failure instanceof IOException ? failure.getMessage() : failure.toString());
            status = Refusal.CANNOT_LAUNCH;
        }
        // System.exit would set up logging first.
        Runtime.getRuntime().halt(status);
    }

    private static void serve() throws IOException {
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
        uplink.open(agent);
        loop.run();
        uplink.requireCheckedIn();
    }
}
