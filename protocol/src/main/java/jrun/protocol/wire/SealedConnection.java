package jrun.protocol.wire;

import java.nio.ByteBuffer;
import java.util.Arrays;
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
    public static final int MAX_FRAME = 1 << 30;

    /** What a stranger can make this end hold. */
    private static final int MAX_FIRST_FRAME = 4096;

    private static final int MAGIC = 0x6A72756E;
    private static final int NONCE_SIZE = 16;
    private static final int GREETING_SIZE = 8 + NONCE_SIZE;
    private static final int RESTING_BUFFER = 1 << 20;

    /** A message is in the clear only for a moment, so all of a thread's connections share one buffer for that. */
    private static final ThreadLocal<ByteBuffer> SPARE = ThreadLocal.withInitial(() -> ByteBuffer.allocate(256));

    private final Class<I> incoming;
    private final Class<O> outgoing;
    private final Consumer<byte[]> transmit;
    private final IntFunction<byte @Nullable []> secrets;
    private byte @Nullable [] ownGreeting;
    private int agent = -1;
    private @Nullable FrameCipher opener;
    private volatile @Nullable FrameCipher closer;
    private boolean proven;
    private ByteBuffer unread = ByteBuffer.allocate(256);

    private SealedConnection(
            Class<I> incoming, Class<O> outgoing, IntFunction<byte @Nullable []> secrets, Consumer<byte[]> transmit) {
        this.incoming = incoming;
        this.outgoing = outgoing;
        this.secrets = secrets;
        this.transmit = transmit;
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
        FrameCipher seal = closer;
        if (seal == null) {
            throw new IllegalStateException("the handshake is not over");
        }
        ByteBuffer plain = Codec.encode(outgoing, message, SPARE.get());
        byte[] frame = seal.close(plain);
        keep(plain);
        transmit.accept(frame);
    }

    /** Takes bytes cut anywhere, and passes on the messages that they complete. */
    @SuppressWarnings("ByteBufferBackingArray") // All of these buffers are whole arrays.
    public void received(ByteBuffer bytes, Consumer<I> consumer) {
        if (unread.remaining() < bytes.remaining()) {
            int needed = unread.position() + bytes.remaining();
            unread = ByteBuffer.allocate(needed + needed / 2).put(unread.flip());
        }
        unread.put(bytes).flip();
        if (opener == null) {
            shakeHands();
        }
        FrameCipher seal = opener;
        while (seal != null && unread.remaining() >= 4 && unread.remaining() - 4 >= nextFrameLength()) {
            int length = unread.getInt();
            ByteBuffer room =
                    SPARE.get().capacity() >= length ? SPARE.get() : keep(ByteBuffer.allocate(length + length / 8));
            ByteBuffer plain = seal.open(unread.array(), unread.position(), length, room.array());
            unread.position(unread.position() + length);
            proven = true;
            consumer.accept(Codec.decode(incoming, plain));
        }
        if (unread.position() == 0) {
            // Compacting here would copy a large frame once for every piece of it.
            unread.position(unread.limit()).limit(unread.capacity());
        } else if (!unread.hasRemaining() && unread.capacity() > RESTING_BUFFER) {
            unread = ByteBuffer.allocate(RESTING_BUFFER);
        } else {
            unread.compact();
        }
    }

    private static ByteBuffer keep(ByteBuffer buffer) {
        if (buffer.capacity() <= RESTING_BUFFER) {
            SPARE.set(buffer);
        }
        return buffer;
    }

    private int nextFrameLength() {
        int length = unread.getInt(unread.position());
        int limit = proven ? MAX_FRAME : MAX_FIRST_FRAME;
        if (length < FrameCipher.TAG_SIZE || length > limit) {
            throw new ProtocolException("a frame of " + length + " bytes, where the limit is " + limit);
        }
        return length;
    }

    private void shakeHands() {
        byte[] own = ownGreeting;
        if (own != null && unread.remaining() >= NONCE_SIZE) {
            deriveKeys(own, take(NONCE_SIZE));
        } else if (own == null && unread.remaining() >= GREETING_SIZE) {
            if (unread.getInt(0) != MAGIC) {
                throw new ProtocolException("not a jrun agent");
            }
            agent = unread.getInt(4);
            byte[] challenge = Entropy.bytes(NONCE_SIZE);
            deriveKeys(take(GREETING_SIZE), challenge);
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

    private byte[] take(int count) {
        unread.position(count);
        return Arrays.copyOf(unread.array(), count);
    }
}
