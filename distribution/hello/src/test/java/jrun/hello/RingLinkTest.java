package jrun.hello;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class RingLinkTest {
    @Test
    @Timeout(30)
    void onlyATokenWithTheListenersTagIsTaken() throws Exception {
        var sender = new RingLink(true);
        var receiver = new RingLink(true);
        var received = new FutureTask<>(receiver::receive);
        Thread.ofPlatform().daemon().start(received);

        String wrongTag =
                "0" + receiver.endpoint().substring(receiver.endpoint().indexOf(','));
        assertThatThrownBy(() -> sender.send(wrongTag, 1))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("cannot reach the next rank");
        sender.send(receiver.endpoint(), 2);

        assertThat(received.get()).isEqualTo(2);
    }
}
