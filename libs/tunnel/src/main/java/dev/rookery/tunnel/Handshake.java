package dev.rookery.tunnel;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.PublicKey;
import java.time.Duration;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.auth.pubkey.PublicKeyIdentity;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKey;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKeyFactory;
import org.apache.sshd.client.config.hosts.HostConfigEntry;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.AttributeRepository;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.future.CancelOption;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;
import org.apache.sshd.common.signature.SignatureFactoriesManager;
import org.apache.sshd.core.CoreModuleProperties;
import org.jspecify.annotations.Nullable;

/** One attempt to log in to one host. The process has one SSH client, which asks each session's handshake what to do. */
final class Handshake {
    static final String KEEP_ALIVE = "keepalive@openssh.com";
    private static final Duration KEEP_ALIVE_EVERY = Duration.ofSeconds(60);
    private static final int KEEP_ALIVES_MISSED = 3;
    private static final AttributeRepository.AttributeKey<Handshake> OF_SESSION =
            new AttributeRepository.AttributeKey<>();
    // Its warnings repeat, with stack traces, what the failures here say. Held, as loggers are weakly referenced.
    private static final Logger LIBRARY_LOG = Logger.getLogger("org.apache.sshd");
    private static final SshClient CLIENT = startClient();

    private final Hop hop;
    private final KnownHosts known;
    private volatile List<PublicKeyIdentity> offered = List.of();
    private volatile @Nullable RookeryException objection;
    private volatile boolean trusted;

    Handshake(Hop hop) {
        this.hop = hop;
        known = new KnownHosts(hop);
    }

    ClientSession connect(InetSocketAddress address, Duration timeout) throws IOException {
        return CLIENT.connect(
                        new HostConfigEntry("", address.getHostString(), address.getPort(), hop.user()),
                        AttributeRepository.ofKeyValuePair(OF_SESSION, this),
                        null)
                .verify(timeout, CancelOption.CANCEL_ON_TIMEOUT, CancelOption.CANCEL_ON_INTERRUPT)
                .getSession();
    }

    void authenticate(ClientSession session, Duration timeout) throws IOException {
        try (LoginKeys keys = new LoginKeys(hop, session, timeout)) {
            offered = keys.offered();
            try {
                session.auth().verify(timeout);
            } catch (SshException e) {
                if (!trusted || e.getCause() instanceof TimeoutException) {
                    throw e;
                }
                boolean plain = e.getDisconnectCode() == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE;
                throw keys.refused(plain ? "" : ": " + SshFailure.reason(e));
            }
        }
    }

    /** Why the host's key was refused, if it was. */
    Optional<RookeryException> objection() {
        return Optional.ofNullable(objection);
    }

    private boolean verify(PublicKey hostKey) {
        objection = known.objection(hostKey).orElse(null);
        trusted = objection == null;
        return trusted;
    }

    private static Handshake of(ClientSession session) {
        return requireNonNull(session.getConnectionContext().getAttribute(OF_SESSION));
    }

    private static SshClient startClient() {
        LIBRARY_LOG.setLevel(Level.SEVERE);
        SshClient client = SshClient.setUpDefaultClient();
        client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
        client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
        client.setUserAuthFactories(List.of(new OfferedKeysOnly()));
        client.setServerKeyVerifier((session, address, key) -> of(session).verify(key));
        client.addSessionListener(new SessionListener() {
            @Override
            public void sessionCreated(Session session) {
                KnownHosts known = of((ClientSession) session).known;
                session.setSignatureFactories(client.getSignatureFactories().stream()
                        .sorted(Comparator.comparing(algorithm -> known.rank(algorithm.getName())))
                        .toList());
            }
        });
        // The library's ChaCha20 is plain Java, and takes six times as long.
        client.setCipherFactories(client.getCipherFactories().stream()
                .sorted(Comparator.comparing(cipher -> !cipher.getName().contains("-gcm")))
                .toList());
        CoreModuleProperties.HEARTBEAT_REQUEST.set(client, KEEP_ALIVE);
        CoreModuleProperties.HEARTBEAT_INTERVAL.set(client, KEEP_ALIVE_EVERY);
        CoreModuleProperties.HEARTBEAT_NO_REPLY_MAX.set(client, KEEP_ALIVES_MISSED);
        CoreModuleProperties.IDLE_TIMEOUT.set(client, Duration.ZERO);
        // A server may stop reading a load for long, as when it waits for a lock.
        CoreModuleProperties.WAIT_FOR_SPACE_TIMEOUT.set(client, Duration.ofDays(20));
        CoreModuleProperties.TCP_NODELAY.set(client, true);
        CoreModuleProperties.NIO2_READ_BUFFER_SIZE.set(client, 256 * 1024);
        client.start();
        return client;
    }

    /** The only way of logging in, so that nothing can ask for input. */
    private static final class OfferedKeysOnly extends UserAuthPublicKeyFactory {
        @Override
        public UserAuthPublicKey createUserAuth(ClientSession connecting) {
            return new UserAuthPublicKey() {
                @Override
                protected Iterator<PublicKeyIdentity> createPublicKeyIterator(
                        ClientSession session, SignatureFactoriesManager signatures) {
                    return of(session).offered.iterator();
                }
            };
        }
    }
}
