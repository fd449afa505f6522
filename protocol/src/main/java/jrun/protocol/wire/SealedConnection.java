package jrun.protocol.wire;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import jrun.linux.Entropy;
import jrun.protocol.FromAgent;
import jrun.protocol.ToAgent;
import org.jspecify.annotations.Nullable;

/**
 * One end of the connection between coordinator and agent, over any stream of bytes. It does no I/O itself.
 *
 * <pre>
 * agent                                    coordinator
 *   "jrun", agent number, 16 random bytes  ->
 *                                          &lt;-  16 random bytes, then Welcome
 *   CheckIn                                ->
 * </pre>
 *
 * Welcome, CheckIn and all that follows are sealed frames. Each end proves the secret by sealing its first one.
 * Sending and receiving may each be done by one thread at a time.
 */
public final class SealedConnection<I, O> {

    /** What a stranger can make this end hold. */
    private static final int MAX_FIRST_FRAME = 4096;

    private static final int MAGIC = 0x6A72756E;
    private static final int NONCE_SIZE = 16;
    private static final int GREETING_SIZE = 8 + NONCE_SIZE;

    /** A message is in the clear only for a moment, so all of a thread's connections share one buffer for that. */
    private static final ThreadLocal<ByteBuffer> SPARE = ThreadLocal.withInitial(() -> ByteBuffer.allocate(256));

    private final Class<I> incoming;
    private final Class<O> outgoing;
    private final Consumer<byte[]> transmit;
    private final IntFunction<byte @Nullable []> secrets;
    private final Framer framer = new Framer(ByteBuffer.allocate(Integer.BYTES));

    /** What the peer sends before its first frame. */
    private ByteBuffer opening = ByteBuffer.allocate(GREETING_SIZE);

    private byte @Nullable [] ownGreeting;
    private int agent = -1;
    private @Nullable FrameCipher opener;
    private volatile @Nullable FrameCipher closer;

    private SealedConnection(
            Class<I> incoming, Class<O> outgoing, IntFunction<byte @Nullable []> secrets, Consumer<byte[]> transmit) {
        this.incoming = incoming;
        this.outgoing = outgoing;
        this.secrets = secrets;
        this.transmit = transmit;
        framer.limit(MAX_FIRST_FRAME);
    }

    /** The agent's end. It may send once it has received Welcome. */
    public static SealedConnection<ToAgent, FromAgent> dial(int agent, byte[] secret, Consumer<byte[]> transmit) {
        var connection = new SealedConnection<>(ToAgent.class, FromAgent.class, number -> secret, transmit);
        byte[] greeting = ByteBuffer.allocate(GREETING_SIZE)
                .putInt(MAGIC)
                .putInt(agent)
                .put(Entropy.bytes(NONCE_SIZE))
                .array();
        connection.agent = agent;
        connection.ownGreeting = greeting;
        connection.opening = ByteBuffer.allocate(NONCE_SIZE);
        transmit.accept(greeting);
        return connection;
    }

    /** The coordinator's end. {@code secrets} gives the secret of an agent that is expected, and null for any other. */
    public static SealedConnection<FromAgent, ToAgent> accept(
            IntFunction<byte @Nullable []> secrets, Consumer<byte[]> transmit) {
        return new SealedConnection<>(FromAgent.class, ToAgent.class, secrets, transmit);
    }

    /** The agent's number, which is proven once a message has been received. */
    public int agent() {
        return agent;
    }

    public void send(O message) {
        FrameCipher cipher = closer;
        if (cipher == null) {
            throw new IllegalStateException("the handshake is not over");
        }
        ByteBuffer plain = Codec.encode(outgoing, message, SPARE.get());
        byte[] frame = cipher.close(plain);
        keep(plain);
        transmit.accept(frame);
    }

    /** Takes bytes cut anywhere, and passes on the messages that they complete. */
    public void received(ByteBuffer bytes, Consumer<I> consumer) {
        if (opener == null) {
            Framer.move(bytes, opening);
            if (opening.hasRemaining()) {
                return;
            }
            shakeHands();
        }
        framer.feed(bytes, frame -> consumer.accept(open(frame)));
    }

    @SuppressWarnings("ByteBufferBackingArray") // All of these buffers are whole arrays.
    private I open(ByteBuffer frame) {
        int length = frame.limit();
        ByteBuffer room =
                SPARE.get().capacity() >= length ? SPARE.get() : keep(ByteBuffer.allocate(length + length / 8));
        ByteBuffer plain = Objects.requireNonNull(opener).open(frame.array(), length, room.array());
        framer.limit(Framer.MAX_BODY);
        return Codec.decode(incoming, plain);
    }

    private static ByteBuffer keep(ByteBuffer buffer) {
        if (buffer.capacity() <= Framer.LARGEST_KEPT) {
            SPARE.set(buffer);
        }
        return buffer;
    }

    @SuppressWarnings("ByteBufferBackingArray")
    private void shakeHands() {
        if (ownGreeting != null) {
            deriveKeys(ownGreeting, opening.array());
        } else if (opening.getInt(0) != MAGIC) {
            throw new ProtocolException("not a jrun agent");
        } else {
            agent = opening.getInt(4);
            byte[] challenge = Entropy.bytes(NONCE_SIZE);
            deriveKeys(opening.array(), challenge);
            transmit.accept(challenge);
            send(outgoing.cast(new ToAgent.Welcome()));
        }
    }

    private void deriveKeys(byte[] greeting, byte[] challenge) {
        byte[] secret = secrets.apply(agent);
        if (secret == null) {
            throw new ProtocolException("an agent that is not expected");
        }
        boolean isAgent = ownGreeting != null;
        opener = new FrameCipher(secret, greeting, challenge, !isAgent);
        closer = new FrameCipher(secret, greeting, challenge, isAgent);
    }
}
