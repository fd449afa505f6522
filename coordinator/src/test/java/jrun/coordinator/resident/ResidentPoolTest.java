package jrun.coordinator.resident;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import jrun.bootstrap.caller.CallerProcess;
import jrun.coordinator.control.ControlConnection;
import jrun.coordinator.control.SocketRegistry;
import jrun.coordinator.job.Coordinator;
import jrun.coordinator.streams.Console;
import jrun.linux.PrivateDirectory;
import jrun.linux.Proc;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A real pool's socket in this process, with commands that only count. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ResidentPoolTest implements CommandHandler {
    private final Semaphore closed = new Semaphore(0);
    private final AtomicInteger runs = new AtomicInteger();
    private final Path socket =
            PrivateDirectory.forSockets().path().resolve(SocketRegistry.POOL + Proc.pid() + ".sock");

    @Test
    void aCommandRunsOnlyOnceItsClientSaysGoAndAnIdlePoolLeavesNothing() throws Exception {
        var pool = new ResidentPool(this);
        try {
            try (ControlConnection impatient = ControlConnection.connect(socket)) {
                assertThat(offer(impatient)).isTrue();
            }
            closed.acquire();
            assertThat(runs).hasValue(0);

            try (ControlConnection client = ControlConnection.connect(socket)) {
                assertThat(offer(client)).isTrue();
                client.send(ControlConnection.GO);
                assertThat(client.receive()).isEqualTo(ControlConnection.MESSAGE);
                assertThat(client.text()).isEqualTo("jrun: ran\n");
                assertThat(client.receive()).isEqualTo(ControlConnection.EXIT);
                assertThat(client.bytes()).containsExactly(7);
            }
            assertThat(runs).hasValue(1);
            assertThat(PoolLog.of(Proc.pid())).content().contains("started");
        } finally {
            pool.claim(List.of(), Duration.ZERO);
            pool.liveUntilUnwanted();
        }
        assertThat(pool.enter()).isFalse();
        assertThat(socket).doesNotExist();
        assertThat(PoolLog.of(Proc.pid())).doesNotExist();
    }

    @Override
    public Accepted offer(ResidentPool pool, CallerProcess caller, ByteBuffer parsed) {
        return new Accepted() {
            @Override
            public int run(Console console) {
                runs.incrementAndGet();
                console.say("ran");
                return 7;
            }

            @Override
            public void close() {
                closed.release();
            }
        };
    }

    private static boolean offer(ControlConnection pool) throws IOException {
        byte[] hello = ByteBuffer.allocate(8).putInt(Proc.pid()).putInt(0).array();
        return pool.request(ControlConnection.COMMAND, ControlConnection.withBuild(hello), 30_000);
    }

    @Override
    public void answerStatus(ControlConnection client, Coordinator coordinator) {}

    @Override
    public int reportBug(Console console, Throwable bug) {
        return 125;
    }
}
