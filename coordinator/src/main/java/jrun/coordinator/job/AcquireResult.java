package jrun.coordinator.job;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import jrun.bootstrap.Logins;
import jrun.coordinator.pool.Agents;
import jrun.coordinator.pool.PoolListener;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;

/** Which of some hosts have an agent, and why the others have none. */
public record AcquireResult(Map<Host, Agent> agents, Map<Host, LoginFailure> failures) {
    static AcquireResult take(Agents pool, Collection<Host> hosts, Logins logins) {
        Set<Host> distinct = new LinkedHashSet<>(hosts);
        var result = new AcquireResult(new LinkedHashMap<>(), new LinkedHashMap<>());
        var complete = new CompletableFuture<AcquireResult>();
        PoolListener listener = new PoolListener() {
            @Override
            public void ready(Host host, Agent agent) {
                result.agents.put(host, agent);
                count();
            }

            @Override
            public void failed(Host host, LoginFailure failure) {
                result.failures.put(host, failure);
                count();
            }

            private void count() {
                if (result.agents.size() + result.failures.size() == distinct.size()) {
                    pool.leave(this);
                    complete.complete(result);
                }
            }
        };
        pool.loop().execute(() -> pool.acquire(distinct, logins, listener));
        return complete.join();
    }
}
