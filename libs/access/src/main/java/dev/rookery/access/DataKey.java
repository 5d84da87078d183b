package dev.rookery.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The key under which a home's secrets are encrypted. It lies in a file, bare or wrapped under a master password. That
 * comes from the environment or an unlock call, else from the OS credential store. Nothing here prompts. Thread-safe.
 */
public final class DataKey {
    static final String FILE = "secret.key";
    private static final int KEY_BYTES = 32;
    private static final String SUPPLY = "Set " + Credentials.MASTER_PASSWORD
            + " for Rookery, or run `rookery unlock` at a terminal, which saves it in the OS credential store.";

    private record Attempt(String wrapped, Secret password) {}

    // A derivation takes 64 MiB and some tenths of a second, so each is made once in a process, and one at a time.
    private static final ReentrantLock DERIVING = new ReentrantLock();
    private static final Map<Attempt, Optional<byte[]>> ATTEMPTS = new HashMap<>();
    private static final Set<String> ASKED_STORE_FOR = ConcurrentHashMap.newKeySet();

    private final Home home;

    public DataKey(Home home) {
        this.home = home;
    }

    public boolean hasMasterPassword() {
        return exists() && text().startsWith(WrappedKey.PREFIX);
    }

    /** @throws RookeryException {@link ErrorCode#LOCKED} while the master password is missing or wrong */
    public void requireUnlocked() {
        if (hasMasterPassword()) {
            bytes();
        }
    }

    /** Keeps the password for this process, if it is the right one. */
    public boolean unlock(Secret password) {
        boolean right = attempt(intact(text()), password).isPresent();
        if (right) {
            remember(password);
        }
        return right;
    }

    /** The master password to hand to a service, untested. The OS credential store is asked once at most. */
    public Optional<Secret> masterPassword() {
        if (!hasMasterPassword()) {
            return Optional.empty();
        }
        if (Unlocked.values(Credentials.MASTER_PASSWORD).isEmpty() && ASKED_STORE_FOR.add(text())) {
            new OsStore(home).read().ifPresent(DataKey::remember);
        }
        return Unlocked.values(Credentials.MASTER_PASSWORD).stream().findFirst();
    }

    /** Sets or changes the master password. The key, and so every stored secret, stays the same. */
    public void protect(Secret password) {
        home.locked(() -> {
            try {
                byte[] wrapped = (WrappedKey.wrap(bytes(), password) + "\n").getBytes(UTF_8);
                // One may hold the bare key.
                home.deleteDrafts(FILE);
                home.write(FILE, wrapped);
                return FILE;
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        });
        remember(password);
    }

    /**
     * A kill would leave a draft with the bare key beside the wrapped one. So the file is overwritten instead, by one
     * write within one sector, with blanks up to its old length.
     */
    public void unprotect() {
        home.locked(() -> {
            String bare = Base64.getUrlEncoder().withoutPadding().encodeToString(bytes()) + "\n";
            try (RandomAccessFile file = new RandomAccessFile(home.file(FILE).toFile(), "rwd")) {
                file.write((bare + " ".repeat((int) Math.max(0, file.length() - bare.length()))).getBytes(UTF_8));
                file.setLength(bare.length());
                return FILE;
            } catch (IOException e) {
                throw RookeryException.io("write", home.file(FILE), e);
            }
        });
    }

    boolean exists() {
        return Files.exists(home.file(FILE));
    }

    /** Makes the key on first use. */
    byte[] bytes() {
        String text = text();
        if (text.startsWith(WrappedKey.PREFIX)) {
            return unwrapped(intact(text));
        }
        try {
            byte[] key = Base64.getUrlDecoder().decode(text);
            if (key.length == KEY_BYTES) {
                return key;
            }
        } catch (IllegalArgumentException notBase64) {
            throw damaged();
        }
        throw damaged();
    }

    private byte[] unwrapped(String wrapped) {
        List<Secret> known = Unlocked.values(Credentials.MASTER_PASSWORD);
        for (Secret password : known) {
            Optional<byte[]> key = attempt(wrapped, password);
            if (key.isPresent()) {
                return key.get();
            }
        }
        if (Unlocked.of("").get(Credentials.MASTER_PASSWORD).isPresent()) {
            throw new RookeryException(
                    ErrorCode.LOCKED,
                    "The master password in " + Credentials.MASTER_PASSWORD + " is wrong.",
                    "Correct it, or unset it to use the OS credential store.");
        }
        Optional<Secret> stored = new OsStore(home).read();
        if (stored.filter(this::unlock).isPresent()) {
            return attempt(wrapped, stored.orElseThrow()).orElseThrow(this::damaged);
        }
        throw new RookeryException(
                ErrorCode.LOCKED,
                stored.isPresent()
                        ? "The master password in the OS credential store is wrong."
                        : known.isEmpty()
                                ? "The stored secrets are locked by a master password."
                                : "The master password is wrong.",
                SUPPLY);
    }

    private static Optional<byte[]> attempt(String wrapped, Secret password) {
        DERIVING.lock();
        try {
            return ATTEMPTS.computeIfAbsent(
                    new Attempt(wrapped, password), first -> WrappedKey.unwrap(wrapped, password));
        } finally {
            DERIVING.unlock();
        }
    }

    private static void remember(Secret password) {
        Unlocked.add(new Credentials("", Map.of(Credentials.MASTER_PASSWORD, password)));
    }

    private String text() {
        return home.token(FILE).reveal();
    }

    private String intact(String wrapped) {
        if (!WrappedKey.isIntact(wrapped)) {
            throw damaged();
        }
        return wrapped;
    }

    private RookeryException damaged() {
        return new RookeryException(
                ErrorCode.BAD_CONFIGURATION,
                home.file(FILE) + " is damaged, or a newer Rookery wrote it.",
                "Restore it, or delete it and store each password again.");
    }
}
