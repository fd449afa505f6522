package jrun.coordinator.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import jrun.bootstrap.Logins;
import jrun.coordinator.loop.Loop;
import jrun.launcher.simulation.Jobs;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.model.request.BootstrapOptions;
import org.junit.jupiter.api.Test;

/** What the driver adds to the state machine: users that act while they are being told something. */
class PoolTest {
    private final BlockingQueue<String> log = new LinkedBlockingQueue<>();
    private final Loop loop = new Loop(bug -> log.add(bug.getMessage()));
    private final BootstrapOptions access = Jobs.parse("-H n1 /app").access();
    private final Pool pool = FakeLogins.pool(loop, access, (host, toPool) -> message -> {});

    @Test
    void aUserThatLeavesHearsNothingThatWasStillQueued() throws InterruptedException {
        acquire(user("first", _ -> {}), "n1", "n2");
        assertNext("first has n1", "first has n2");
        acquire(user("second", pool::leave), "n1", "n2");
        acquire(user("third", _ -> {}), "n1");
        assertNext("second has n1", "third has n1");
    }

    @Test
    void aUserThatThrowsDoesNotKeepAnotherWaiting() throws InterruptedException {
        PoolListener faulty = user("first", _ -> {
            throw new IllegalStateException("bug");
        });
        loop.execute(() -> {
            acquire(faulty, "n1");
            acquire(user("second", _ -> {}), "n1");
        });
        assertNext("first has n1", "bug", "second has n1");
    }

    private void acquire(PoolListener user, String... names) {
        var logins = new Logins(access, access.connectTimeout(), Map.of(), "/");
        loop.execute(() -> pool.acquire(List.of(names).stream().map(Host::named).toList(), logins, user));
    }

    private void assertNext(String... lines) throws InterruptedException {
        for (String line : lines) {
            assertThat(log.poll(20, TimeUnit.SECONDS)).isEqualTo(line);
        }
    }

    private PoolListener user(String name, Consumer<PoolListener> onReady) {
        return new PoolListener() {
            @Override
            public void ready(Host host, Agent agent) {
                log.add(name + " has " + host.name());
                onReady.accept(this);
            }

            @Override
            public void failed(Host host, LoginFailure failure) {
                log.add(name + " lacks " + host.name());
            }
        };
    }
}
