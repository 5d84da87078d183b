package dev.rookery.tunnel;

import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.PublicKey;
import java.util.Optional;
import org.apache.sshd.common.config.keys.PublicKeyEntry;

/** The cause of a failure at a host that known_hosts does not list. Only a person at a terminal may accept the key. */
public final class NewHostKey extends Exception {
    private final String host;
    private final String fingerprint;
    private final String line;
    private final Path file;

    NewHostKey(String host, String fingerprint, PublicKey key, Path file) {
        super("unknown host key");
        this.host = host;
        this.fingerprint = fingerprint;
        this.file = file;
        line = host + " " + PublicKeyEntry.toString(key) + "\n";
    }

    public static Optional<NewHostKey> behind(RookeryException failure) {
        return failure.getCause() instanceof NewHostKey key ? Optional.of(key) : Optional.empty();
    }

    public String host() {
        return host;
    }

    public String fingerprint() {
        return fingerprint;
    }

    /** Adds it to known_hosts, and returns that file. */
    public Path accept() {
        try {
            Files.createDirectories(file.getParent());
            byte[] before = Files.exists(file) ? Files.readAllBytes(file) : new byte[0];
            boolean lineIsOpen = before.length > 0 && before[before.length - 1] != '\n';
            return Files.writeString(
                    file, (lineIsOpen ? "\n" : "") + line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw RookeryException.io("write", file, e);
        }
    }
}
