package dev.rookery.engines.mariadb;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Cuts one connection from any thread, without blocking. */
public final class Severance {
    private @Nullable Closeable socket;
    private @Nullable Thread user;
    private boolean severed;

    /** A span of work on one thread. */
    public interface Use extends AutoCloseable {
        @Override
        void close();
    }

    public synchronized void sever() {
        severed = true;
        close();
        // The driver keeps a Unix socket to itself, but it is a channel, which an interrupt closes.
        if (socket == null && user != null) {
            user.interrupt();
        }
    }

    public synchronized boolean isSevered() {
        return severed;
    }

    /** Marks the calling thread as the one that waits on the connection. */
    public synchronized Use use() {
        user = Thread.currentThread();
        if (severed) {
            sever();
        }
        return this::release;
    }

    synchronized void own(Closeable opened) {
        socket = opened;
        if (severed) {
            close();
        }
    }

    synchronized void close() {
        try {
            if (socket != null) {
                socket.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized void release() {
        user = null;
        if (severed) {
            // Clears the interrupt that sever() may have left.
            Thread.interrupted();
        }
    }
}
