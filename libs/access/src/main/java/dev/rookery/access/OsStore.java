package dev.rookery.access;

import com.github.javakeyring.Keyring;
import com.github.javakeyring.PasswordAccessException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A home's master password in the macOS Keychain, the Windows Credential Manager or the Secret Service. */
public final class OsStore {
    private static final String SERVICE = "rookery";
    /** A locked store shows a dialogue of its own, which nobody may be there to answer. */
    private static final Duration READ_LIMIT = Duration.ofSeconds(10);

    private static final Duration WRITE_LIMIT = Duration.ofSeconds(60);

    // The libraries log a stack trace where a machine simply has no store. Held, as loggers are weakly referenced.
    private static final Logger[] SILENCED = {
        Logger.getLogger("org.freedesktop"), Logger.getLogger("de.swiesend"), Logger.getLogger("com.github.javakeyring")
    };

    private final String account;

    private interface Request {
        @Nullable
        String send(Keyring store) throws PasswordAccessException;
    }

    public OsStore(Home home) {
        account = home.folder().normalize().toString();
    }

    /** Empty also where there is no store. */
    Optional<Secret> read() {
        return ask(store -> store.getPassword(SERVICE, account), READ_LIMIT).map(Secret::new);
    }

    /** Whether the store now holds it. */
    public boolean save(Secret password) {
        return ask(
                        store -> {
                            store.setPassword(SERVICE, account, password.reveal());
                            return store.getPassword(SERVICE, account);
                        },
                        WRITE_LIMIT)
                .filter(password::matches)
                .isPresent();
    }

    /** Whether there was one, and it is gone. */
    public boolean forget() {
        return ask(
                        store -> {
                            store.deletePassword(SERVICE, account);
                            return account;
                        },
                        WRITE_LIMIT)
                .isPresent();
    }

    @SuppressWarnings("try") // Its close declares any exception.
    private static Optional<String> ask(Request request, Duration limit) {
        for (Logger logger : SILENCED) {
            logger.setLevel(Level.OFF);
        }
        CompletableFuture<Optional<String>> answer = new CompletableFuture<>();
        Thread.ofPlatform().daemon().name("os-store").start(() -> {
            try (Keyring store = Keyring.create()) {
                answer.complete(Optional.ofNullable(request.send(store)));
            } catch (Exception | LinkageError noStoreOrEntry) {
                answer.complete(Optional.empty());
            }
        });
        return answer.completeOnTimeout(Optional.empty(), limit.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
