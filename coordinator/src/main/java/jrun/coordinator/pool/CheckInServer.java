package jrun.coordinator.pool;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import jrun.bootstrap.ThisMachine;
import jrun.model.hosts.Agent;
import jrun.model.hosts.LoginFailure;
import jrun.model.request.BootstrapOptions;
import jrun.protocol.wire.Liveness;

/**
 * The TCP port on which agents check in. Anyone can connect to it, so connections that have not proven a secret
 * (strangers) are limited in number and closed after a few seconds.
 */
final class CheckInServer {
    private static final int MAX_STRANGERS = 256;
    private static final int STRANGER_SECONDS = 10;

    private final AgentLauncher launcher;
    private final long lostMillis;
    private final List<InetAddress> addresses;
    private final LinkedHashSet<Channel> strangers = new LinkedHashSet<>();
    private final Map<InetAddress, Set<Liveness>> agentsByAddress = new HashMap<>();
    private final MultiThreadIoEventLoopGroup group;
    private final int port;

    CheckInServer(AgentLauncher launcher, BootstrapOptions access) throws LoginFailure {
        this.launcher = launcher;
        lostMillis = access.lostTimeout().toMillis();
        addresses = ThisMachine.addresses(access.iface());
        group = new MultiThreadIoEventLoopGroup(
                1, Thread.ofPlatform().daemon().name("check-in").factory(), NioIoHandler.newFactory());
        port = listen(access);
    }

    int port() {
        return port;
    }

    List<byte[]> addresses() {
        return addresses.stream().map(InetAddress::getAddress).toList();
    }

    /** A JVM waits 300 ms at exit for a thread that is still in a system call, as Netty's would be. */
    void close() {
        try {
            group.shutdownGracefully(0, 0, TimeUnit.SECONDS);
            group.awaitTermination(1, TimeUnit.SECONDS);
        } catch (InterruptedException unexpected) {
            Thread.currentThread().interrupt();
        }
    }

    private int listen(BootstrapOptions access) throws LoginFailure {
        ServerBootstrap bootstrap = new ServerBootstrap()
                .group(group)
                .channelFactory(NioServerSocketChannel::new)
                .childOption(ChannelOption.RECVBUF_ALLOCATOR, new OneReadBuffer())
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        channel.pipeline().addLast(new Connection(channel));
                    }
                });
        InetAddress pinned = access.iface() == null ? null : addresses.getFirst();
        String trouble = "";
        for (int candidate = access.firstPort();
                candidate <= Math.max(access.firstPort(), access.lastPort());
                candidate++) {
            ChannelFuture bound =
                    bootstrap.bind(new InetSocketAddress(pinned, candidate)).awaitUninterruptibly();
            if (bound.isSuccess()) {
                return ((InetSocketAddress) bound.channel().localAddress()).getPort();
            }
            trouble = "port " + candidate + ": " + bound.cause().getMessage();
        }
        close();
        throw new LoginFailure(LoginFailure.Cause.NO_PORT, trouble);
    }

    /** What is read is copied at once, so every read on the one thread can use the same memory. */
    private static final class OneReadBuffer extends DefaultMaxMessagesRecvByteBufAllocator {
        private static final int SIZE = 256 << 10;

        private final ByteBuf buffer =
                Unpooled.unreleasableBuffer(Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(SIZE)));

        @Override
        @SuppressWarnings("deprecation")
        public Handle newHandle() {
            return new MaxMessageHandle() {
                @Override
                public int guess() {
                    return SIZE;
                }

                @Override
                public ByteBuf allocate(ByteBufAllocator unused) {
                    return buffer.clear();
                }
            };
        }
    }

    /** A failed write or close shows as the channel going inactive. */
    private final class Connection extends SimpleChannelInboundHandler<ByteBuf> {
        private final SealedLink link;
        private final InetAddress peer;
        private final Liveness liveness;

        Connection(SocketChannel channel) {
            super(ByteBuf.class);
            peer = channel.remoteAddress().getAddress();
            liveness = new Liveness(
                    lostMillis,
                    channel.localAddress().getPort(),
                    channel.remoteAddress().getPort(),
                    true);
            // An agent that hears nothing opens an empty connection, to show that its host can still reach us.
            agentsByAddress.getOrDefault(peer, Set.of()).forEach(Liveness::probeSucceeded);
            var carrier = new SealedLink.Carrier(
                    new Agent.Route.Tcp(),
                    channel.eventLoop(),
                    bytes -> channel.writeAndFlush(Unpooled.wrappedBuffer(bytes)),
                    channel::close);
            link = launcher.link(carrier, liveness);
            strangers.add(channel);
            if (strangers.size() > MAX_STRANGERS) {
                strangers.removeFirst().close();
            }
            channel.eventLoop().schedule(() -> dismiss(channel), STRANGER_SECONDS, TimeUnit.SECONDS);
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
            link.received(bytes.nioBuffer());
            if (link.isProven() && strangers.remove(context.channel())) {
                agentsByAddress.computeIfAbsent(peer, _ -> new HashSet<>()).add(liveness);
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            strangers.remove(context.channel());
            agentsByAddress.computeIfPresent(
                    peer, (_, agents) -> agents.remove(liveness) && agents.isEmpty() ? null : agents);
            link.ended("its agent died, or closed the connection");
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            context.close();
        }

        private void dismiss(Channel channel) {
            if (strangers.remove(channel)) {
                channel.close();
            }
        }
    }
}
