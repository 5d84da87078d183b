package dev.rookery.gateway.http;

import io.helidon.http.HeaderNames;
import io.helidon.http.Status;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What one tenant, or the token's holder, has under way. Each request holds a thread and its message until it ends,
 * also after its client has left, so without a cap one caller could take all that the others need. Thread-safe.
 */
final class Workload {
    private static final int MOST_MEBIBYTES = 128;

    private final int mostRequests;
    private final Semaphore requests;
    private final Semaphore mebibytes = new Semaphore(MOST_MEBIBYTES);

    Workload(int mostRequests) {
        this.mostRequests = mostRequests;
        requests = new Semaphore(mostRequests);
    }

    Share newShare() {
        return new Share();
    }

    /** One message's part, until its call has ended and its reply is written. */
    final class Share implements AutoCloseable {
        private final AtomicInteger holders = new AtomicInteger(1);
        private int heldRequests;
        private int heldMebibytes;

        void addRequest() {
            take(requests, mostRequests + " requests");
            heldRequests++;
        }

        void addMebibyte() {
            take(mebibytes, MOST_MEBIBYTES + " MiB of messages");
            heldMebibytes++;
        }

        /** For a second thread, which closes it too. */
        void retain() {
            holders.incrementAndGet();
        }

        @Override
        public void close() {
            if (holders.decrementAndGet() == 0) {
                requests.release(heldRequests);
                mebibytes.release(heldMebibytes);
            }
        }
    }

    private static void take(Semaphore room, String cap) {
        if (!room.tryAcquire()) {
            throw new HttpRefusal(
                            Status.TOO_MANY_REQUESTS_429,
                            "You have %s under way, so this one was not run. Wait for one to end, or cancel it."
                                    .formatted(cap))
                    .with(HeaderNames.RETRY_AFTER, "1");
        }
    }
}
