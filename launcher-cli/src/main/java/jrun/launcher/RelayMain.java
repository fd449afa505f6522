package jrun.launcher;

import java.util.function.Consumer;
import jrun.agent.AgentMain;
import jrun.agent.uplink.RelayHandler;
import jrun.coordinator.loop.Loop;
import jrun.coordinator.pool.Relay;
import jrun.linux.Proc;
import jrun.protocol.FromAgent;
import jrun.protocol.ToAgent;

/** A spawn agent that also starts other agents, and relays for them. */
public final class RelayMain implements RelayHandler {
    private final Relay relay;

    private RelayMain(Consumer<FromAgent> coordinator) {
        relay = new Relay(new Loop(AgentMain::die), Proc.environment(), coordinator);
    }

    public static void main(String[] arguments) {
        AgentMain.run(RelayMain::new);
    }

    @Override
    public boolean takes(ToAgent message) {
        return relay.takes(message);
    }

    @Override
    public void close() {
        relay.close();
    }
}
