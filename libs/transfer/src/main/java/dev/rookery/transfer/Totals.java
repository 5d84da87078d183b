package dev.rookery.transfer;

/** An amount of data; bytes are uncompressed. */
public record Totals(long rows, long bytes) {
    public static final Totals NONE = new Totals(0, 0);

    public Totals plus(Totals other) {
        return new Totals(rows + other.rows, bytes + other.bytes);
    }
}
