package dev.rookery.tunnel;

import dev.rookery.access.Credentials;
import dev.rookery.access.Secret;
import dev.rookery.access.Unlocked;
import dev.rookery.access.UserPaths;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.sshd.client.auth.pubkey.KeyAgentIdentity;
import org.apache.sshd.client.auth.pubkey.KeyPairIdentity;
import org.apache.sshd.client.auth.pubkey.PublicKeyIdentity;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.jspecify.annotations.Nullable;

/**
 * The keys to offer one host, in order: the named files, then the agent's; or the agent's, then the default files. A
 * server hangs up after about six, so the likeliest come first. A key with a passphrase works only through the agent.
 */
final class LoginKeys implements AutoCloseable {
    private static final List<String> DEFAULT_FILES = List.of("id_ed25519", "id_ecdsa", "id_rsa");

    private final Hop hop;
    private final ClientSession session;
    private final List<PublicKeyIdentity> offered = new ArrayList<>();
    private final List<PublicKeyIdentity> ofAgent = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private @Nullable Agent agent;
    private boolean agentMayHoldIt;

    LoginKeys(Hop hop, ClientSession session, Duration timeout) {
        this.hop = hop;
        this.session = session;
        if (hop.identityFiles().isEmpty()) {
            askAgent(timeout);
            offered.addAll(hop.identitiesOnly() ? List.of() : ofAgent);
            DEFAULT_FILES.stream()
                    .map(name -> UserPaths.absolute("~/.ssh/" + name))
                    .filter(Files::exists)
                    .forEach(file -> addFile(file, timeout));
        } else {
            hop.identityFiles().forEach(file -> addFile(file, timeout));
        }
        if (!hop.identitiesOnly() || agentMayHoldIt) {
            askAgent(timeout);
            offered.addAll(ofAgent);
        }
    }

    List<PublicKeyIdentity> offered() {
        return offered.stream().distinct().toList();
    }

    /** Without an agent it counts as locked: a caller that has one may still come. */
    RookeryException refused(String detail) {
        int count = offered().size();
        return new RookeryException(
                agent == null && (count == 0 || !notes.isEmpty() || !hop.identitiesOnly())
                        ? ErrorCode.LOCKED
                        : ErrorCode.CONNECTION_FAILED,
                SshFailure.PREFIX
                        + (count == 0
                                ? "there is no key with which to log in as " + hop
                                : "the login as %s was refused (keys offered: %d)%s".formatted(hop, count, detail))
                        + (notes.isEmpty() ? "" : "; " + String.join("; ", notes)),
                "Rookery asks for no SSH password or passphrase. Name a key that the host accepts, or load it with `ssh-add` and give Rookery "
                        + Credentials.SSH_AGENT + ".");
    }

    @Override
    public void close() {
        if (agent != null) {
            Forwarder.closeQuietly(agent);
        }
    }

    private void addFile(Path file, Duration timeout) {
        AtomicBoolean hasPassphrase = new AtomicBoolean();
        Optional<KeyPair> pair = privateKey(file, hasPassphrase);
        if (pair.isPresent()) {
            publicKey(Path.of(file + "-cert.pub"))
                    .ifPresent(signed -> offer(new KeyPair(signed, pair.get().getPrivate())));
            offer(pair.get());
            return;
        }
        askAgent(timeout);
        // The file may be just the public half, which picks one of the agent's keys.
        Optional<PublicKey> half = publicKey(Path.of(file + ".pub")).or(() -> publicKey(file));
        List<PublicKeyIdentity> held = ofAgent.stream()
                .filter(key -> half.isPresent()
                        && KeyUtils.compareKeys(key.getKeyIdentity().getPublic(), half.get()))
                .toList();
        offered.addAll(held);
        agentMayHoldIt |= hasPassphrase.get() && half.isEmpty();
        if (held.isEmpty()) {
            notes.add(file
                    + (hasPassphrase.get()
                            ? " has a passphrase"
                            : Files.exists(file) ? " is not a private key in OpenSSH or PEM form" : " does not exist"));
        }
    }

    private void offer(KeyPair pair) {
        offered.add(new KeyPairIdentity(session, session, pair));
    }

    private void askAgent(Duration timeout) {
        List<String> sockets = hop.agent() == null
                ? Unlocked.values(Credentials.SSH_AGENT).stream()
                        .map(Secret::reveal)
                        .toList()
                : Stream.of(hop.agent())
                        .filter(named -> !named.equalsIgnoreCase("none"))
                        .toList();
        for (String socket : sockets) {
            if (agent == null) {
                agent = connect(socket, timeout);
            }
        }
    }

    private @Nullable Agent connect(String socket, Duration timeout) {
        try {
            Agent opened = new Agent(UserPaths.absolute(socket));
            // An agent that waits for a confirmation must not hold the login up for good.
            CompletableFuture.delayedExecutor(2 * timeout.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(() -> Forwarder.closeQuietly(opened));
            for (Map.Entry<PublicKey, String> key : opened.getIdentities()) {
                ofAgent.add(new KeyAgentIdentity(opened, key.getKey(), key.getValue()));
            }
            return opened;
        } catch (IOException gone) {
            return null;
        }
    }

    private Optional<KeyPair> privateKey(Path file, AtomicBoolean hasPassphrase) {
        try (InputStream content = Files.newInputStream(file)) {
            return Optional.ofNullable(SecurityUtils.loadKeyPairIdentities(
                            session, NamedResource.ofName(file.toString()), content, (context, name, attempt) -> {
                                hasPassphrase.set(true);
                                throw new IOException("no passphrase is asked for");
                            }))
                    .map(pairs -> pairs.iterator().next());
        } catch (IOException | GeneralSecurityException | RuntimeException unusable) {
            return Optional.empty();
        }
    }

    private static Optional<PublicKey> publicKey(Path file) {
        try {
            return Optional.ofNullable(
                    PublicKeyEntry.parsePublicKeyEntry(Files.readString(file).strip())
                            .resolvePublicKey(null, Map.of(), PublicKeyEntryResolver.IGNORING));
        } catch (IOException | GeneralSecurityException | RuntimeException unusable) {
            return Optional.empty();
        }
    }
}
