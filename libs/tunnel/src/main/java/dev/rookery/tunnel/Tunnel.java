package dev.rookery.tunnel;

import dev.rookery.access.uri.Address;
import dev.rookery.access.uri.SshOptions;
import dev.rookery.contracts.Cancellation;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.logging.Logger;
import org.apache.sshd.client.channel.ClientChannel;
import org.jspecify.annotations.Nullable;

/** One SSH login, shared by all who need it: made on first use, made again after a drop, and ended by the last. */
final class Tunnel {
    private static final Logger LOG = Logger.getLogger(Tunnel.class.getName());
    private static final Map<SshOptions, Tunnel> SHARED = new HashMap<>();

    private final SshOptions options;
    private final ReentrantLock loggingIn = new ReentrantLock();
    private int users;
    private volatile @Nullable Login login;

    private Tunnel(SshOptions options) {
        this.options = options;
    }

    /** The caller releases it. */
    static Tunnel share(SshOptions options) {
        synchronized (SHARED) {
            Tunnel tunnel = SHARED.computeIfAbsent(options, Tunnel::new);
            tunnel.retain();
            return tunnel;
        }
    }

    void retain() {
        synchronized (SHARED) {
            users++;
        }
    }

    void release() {
        synchronized (SHARED) {
            if (--users > 0) {
                return;
            }
            SHARED.remove(options);
        }
        Login last = login;
        if (last != null) {
            last.close();
        }
    }

    ClientChannel channel(Address.Tcp destination, Duration timeout) {
        for (boolean again = false; ; again = true) {
            Login current = current(timeout);
            try {
                return current.channel(destination, timeout);
            } catch (IOException e) {
                // Others use the login too, so it is given up only if it is the login that is dead.
                if (again || current.answers(timeout)) {
                    throw SshFailure.of(
                            "%s cannot reach %s: %s".formatted(options.host(), destination, SshFailure.reason(e)),
                            "Check the database's address as that host sees it, and that its sshd allows TCP forwarding.");
                }
                current.close();
            }
        }
    }

    private Login current(Duration timeout) {
        try {
            loggingIn.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Cancellation.failure();
        }
        try {
            Login current = login;
            if (current == null || !current.isOpen()) {
                if (current != null) {
                    current.close();
                }
                current = Login.through(SshConfig.hops(options), timeout);
                login = current;
                LOG.info(() -> "Opened the SSH tunnel to " + options.host());
            }
            return current;
        } finally {
            loggingIn.unlock();
        }
    }
}
