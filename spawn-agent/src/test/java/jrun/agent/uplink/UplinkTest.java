package jrun.agent.uplink;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jrun.agent.job.NodeAgent;
import jrun.agent.spawn.NodeLogin;
import jrun.linux.EventLoop;
import jrun.protocol.FromAgent;
import jrun.protocol.ToAgent;
import jrun.protocol.wire.SealedConnection;
import jrun.protocol.wire.Ticket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class UplinkTest {
    @Test
    void checksInAtTheAddressOfItsLoginAndLeavesWhenTheConnectionEnds() throws Exception {
        InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
        byte[] secret = new byte[32];
        try (var port = new ServerSocket(0, 1, loopback)) {
            var loop = new EventLoop();
            var uplink = new Uplink(
                    loop,
                    new Ticket("build", 7, secret, 30_000, port.getLocalPort(), List.of(loopback.getAddress())),
                    Map.of("SSH_CONNECTION", "127.0.0.1 1 127.0.0.1 22"),
                    3_600_000);
            uplink.open(new NodeAgent(loop, NodeLogin.NONE, uplink::send), _ -> false);

            Thread agent = Thread.ofPlatform().daemon().unstarted(loop::run);
            var heard = new ArrayList<FromAgent>();

            try (Socket socket = port.accept()) {
                var sent = new ByteArrayOutputStream();
                SealedConnection<FromAgent, ToAgent> coordinator =
                        SealedConnection.accept(_ -> secret, sent::writeBytes);
                agent.start();
                byte[] buffer = new byte[4096];
                while (heard.isEmpty()) {
                    coordinator.received(
                            ByteBuffer.wrap(buffer, 0, socket.getInputStream().read(buffer)), heard::add);
                    sent.writeTo(socket.getOutputStream());
                    sent.reset();
                }
                assertThat(coordinator.agent()).isEqualTo(7);
            }

            assertThat(heard).containsExactly(NodeAgent.checkIn());
            assertThat(agent.join(Duration.ofSeconds(20))).isTrue();
        }
    }
}
