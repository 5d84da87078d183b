package dev.rookery.transfer;

import java.util.concurrent.atomic.AtomicLong;

/** One named step of a transfer, and how far it is. Thread-safe. */
public final class Stage {
    public enum Unit {
        STEPS,
        ROWS,
        BYTES
    }

    private final String name;
    private final Unit unit;
    private final long total;
    private final AtomicLong current = new AtomicLong();
    private final AtomicLong skipped = new AtomicLong();

    /** A total of 0 is unknown, and one in rows is the server's estimate. */
    public Stage(String name, Unit unit, long total) {
        this.name = name;
        this.unit = unit;
        this.total = total;
    }

    public String name() {
        return name;
    }

    public Unit unit() {
        return unit;
    }

    public long total() {
        return total;
    }

    public long current() {
        return current.get() + skipped.get();
    }

    /** What this attempt did itself, from which its speed follows. */
    public long worked() {
        return current.get();
    }

    public void advance(long amount) {
        current.addAndGet(amount);
    }

    /** Counts what an earlier attempt did. */
    public void skip(long amount) {
        skipped.addAndGet(amount);
    }
}
