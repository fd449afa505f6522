package jrun.agent.spawn;

import java.util.Map;

/**
 * What logging in to this node gave the agent, and ranks build on.
 *
 * @param openFiles the soft descriptor limit, below which ranks are not put
 */
public record NodeLogin(Map<String, String> environment, long openFiles) {
    /** On the launching host the caller's own login is the one that counts, and it arrives with each job. */
    public static final NodeLogin NONE = new NodeLogin(Map.of(), 0);

    /** Whether the agent runs inside jrun, on the launching host. */
    public boolean isCallers() {
        return openFiles == 0;
    }
}
