package dev.rookery.tunnel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.sshd.client.config.hosts.KnownHostEntry;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.OpenSshCertificate;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;
import org.apache.sshd.common.util.SelectorUtils;

/** The keys that known_hosts lists for one host. No setting of the SSH configuration turns the check off. */
final class KnownHosts {
    private static final String AUTHORITY = "cert-authority";
    private static final String REVOKED = "revoked";

    /** @param marker empty for a plain host key */
    private record Listed(String marker, PublicKey key, Path file) {}

    private final Hop hop;
    private final String name;
    private final List<Listed> listed = new ArrayList<>();

    KnownHosts(Hop hop) {
        this.hop = hop;
        String host = requireNonNullElse(hop.hostKeyAlias(), hop.host());
        int port = hop.hostKeyAlias() == null ? hop.port() : Hop.DEFAULT_PORT;
        name = port == Hop.DEFAULT_PORT ? host : "[" + host + "]:" + port;
        for (Path file : hop.knownHosts()) {
            for (KnownHostEntry entry : entries(file)) {
                // A revocation is usually written for "*", which the library matches on port 22 only.
                if (entry.isHostMatch(host, port) || REVOKED.equals(entry.getMarker())) {
                    keyOf(entry)
                            .ifPresent(key ->
                                    listed.add(new Listed(requireNonNullElse(entry.getMarker(), ""), key, file)));
                }
            }
        }
    }

    /** Lower is asked for first. A host has keys of several types, and must show one that is listed. */
    int rank(String algorithm) {
        if (algorithm.contains("-cert-")) {
            return has(AUTHORITY, any -> true) ? 1 : 3;
        }
        String type = KeyUtils.getCanonicalKeyType(algorithm);
        return has("", key -> KeyUtils.getKeyType(key).equals(type)) ? 0 : 2;
    }

    /** Why the host must not be trusted with this key; empty if it may. */
    Optional<RookeryException> objection(PublicKey shown) {
        PublicKey own = shown instanceof OpenSshCertificate certificate ? certificate.getCertPubKey() : shown;
        PublicKey signer = shown instanceof OpenSshCertificate certificate ? certificate.getCaPubKey() : shown;
        String fingerprint = KeyUtils.getKeyType(own) + " " + KeyUtils.getFingerPrint(own);
        if (has(REVOKED, key -> KeyUtils.compareKeys(key, own) || KeyUtils.compareKeys(key, signer))) {
            return Optional.of(SshFailure.of(
                    "the host key of %s is revoked (%s)".formatted(name, fingerprint),
                    "Ask the host's administrator."));
        }
        if (has("", key -> KeyUtils.compareKeys(key, own))
                || (isCertifiedForThisHost(shown) && has(AUTHORITY, key -> KeyUtils.compareKeys(key, signer)))) {
            return Optional.empty();
        }
        Optional<Listed> other =
                listed.stream().filter(entry -> entry.marker().isEmpty()).findFirst();
        if (other.isPresent()) {
            return Optional.of(SshFailure.of(
                    "the host key of %s has changed to %s, so someone may be posing as that host"
                            .formatted(name, fingerprint),
                    "If its administrator confirms the change, remove the old one with `ssh-keygen -f %s -R '%s'`."
                            .formatted(other.get().file(), name)));
        }
        Optional<Path> file = hop.knownHosts().stream().findFirst();
        String problem = SshFailure.PREFIX + "the host key of %s is unknown (%s)".formatted(name, fingerprint);
        return Optional.of(
                file.filter(path -> !Files.exists(path) || Files.isRegularFile(path))
                                .isPresent()
                        ? new RookeryException(
                                ErrorCode.CONNECTION_FAILED,
                                problem,
                                "The user can accept it at a terminal, with `rookery ping`, `rookery connections add` or `ssh`.",
                                new NewHostKey(name, fingerprint, own, file.orElseThrow()))
                        : new RookeryException(
                                ErrorCode.CONNECTION_FAILED, problem, "Give it a UserKnownHostsFile that is a file."));
    }

    /** The library checks a certificate against the address that it dialled, which behind a jump host is 127.0.0.1. */
    private boolean isCertifiedForThisHost(PublicKey shown) {
        String host = requireNonNullElse(hop.hostKeyAlias(), hop.host());
        return shown instanceof OpenSshCertificate certificate
                && certificate.getPrincipals().stream().anyMatch(named -> SelectorUtils.match(named, host, false));
    }

    private boolean has(String marker, Predicate<PublicKey> test) {
        return listed.stream().anyMatch(entry -> entry.marker().equals(marker) && test.test(entry.key()));
    }

    private static List<KnownHostEntry> entries(Path file) {
        try {
            return Files.isRegularFile(file)
                    ? KnownHostEntry.readKnownHostEntries(
                            new StringReader(new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "")), true)
                    : List.of();
        } catch (IOException e) {
            throw SshFailure.of(file + " cannot be read", "Check its permissions.");
        }
    }

    private static Optional<PublicKey> keyOf(KnownHostEntry entry) {
        try {
            return Optional.ofNullable(entry.getKeyEntry().resolvePublicKey(null, PublicKeyEntryResolver.IGNORING));
        } catch (IOException | GeneralSecurityException | RuntimeException damaged) {
            return Optional.empty();
        }
    }
}
