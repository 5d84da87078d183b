package dev.rookery.tunnel;

import static java.util.Objects.requireNonNull;

import dev.rookery.access.uri.Address;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.sshd.client.channel.ClientChannel;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.net.SshdSocketAddress;
import org.jspecify.annotations.Nullable;

/** An SSH session with one host, over the logins to the jump hosts before it. */
final class Login {
    private static final SshdSocketAddress ANY_LOCAL_PORT = new SshdSocketAddress(Forwarder.HOST, 0);

    private final Hop hop;
    private final @Nullable Login jump;
    private volatile @Nullable ClientSession session;

    private Login(Hop hop, @Nullable Login jump) {
        this.hop = hop;
        this.jump = jump;
    }

    /** {@code timeout} holds for each step with each host. */
    static Login through(List<Hop> hops, Duration timeout) {
        Login last = null;
        for (Hop hop : hops) {
            last = new Login(hop, last);
            try {
                last.open(timeout);
            } catch (RuntimeException e) {
                last.close();
                throw e;
            }
        }
        return requireNonNull(last);
    }

    boolean isOpen() {
        return session().isOpen();
    }

    ClientChannel channel(Address.Tcp destination, Duration timeout) throws IOException {
        ClientChannel channel;
        try {
            channel = session()
                    .createDirectTcpipChannel(
                            ANY_LOCAL_PORT, new SshdSocketAddress(destination.host(), destination.port()));
        } catch (IllegalStateException closing) {
            throw new IOException("the SSH session has ended", closing);
        }
        try {
            channel.open().verify(timeout);
            return channel;
        } catch (IOException e) {
            channel.close(true);
            throw e;
        }
    }

    /** Whether the host is still there. A link that a router has dropped looks open until someone asks. */
    boolean answers(Duration timeout) {
        CompletableFuture<Boolean> answered = new CompletableFuture<>();
        Buffer question = session().createBuffer(SshConstants.SSH_MSG_GLOBAL_REQUEST);
        question.putString(Handshake.KEEP_ALIVE);
        question.putBoolean(true);
        try {
            session().request(question, Handshake.KEEP_ALIVE, null).addListener(reply -> answered.complete(isOpen()));
        } catch (IOException | IllegalStateException e) {
            return false;
        }
        return answered.completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Never blocks. */
    void close() {
        ClientSession own = session;
        if (own != null) {
            own.close(true);
        }
        if (jump != null) {
            jump.close();
        }
    }

    private void open(Duration timeout) {
        Handshake handshake = new Handshake(hop);
        try {
            InetSocketAddress address = jump == null
                    ? InetSocketAddress.createUnresolved(hop.host(), hop.port())
                    : jump.entranceTo(hop, timeout);
            session = handshake.connect(address, timeout);
            handshake.authenticate(session(), timeout);
        } catch (IOException e) {
            throw handshake
                    .objection()
                    .orElseGet(() -> SshFailure.of(
                            "cannot connect to %s: %s".formatted(hop, SshFailure.reason(e)),
                            "Check the SSH host and port; `ssh` must get there with the same settings."));
        }
    }

    private InetSocketAddress entranceTo(Hop next, Duration timeout) throws IOException {
        // A forwarded port says nothing when the way on is shut.
        channel(new Address.Tcp(next.host(), next.port()), timeout).close(false);
        return session()
                .startLocalPortForwarding(ANY_LOCAL_PORT, new SshdSocketAddress(next.host(), next.port()))
                .toInetSocketAddress();
    }

    private ClientSession session() {
        return requireNonNull(session);
    }
}
