package dev.rookery.transfer.format;

/** Takes rows as text, in pieces of any size. One thread uses it. */
public interface DataSink {
    /** The bytes are only lent. */
    void write(byte[] bytes, int offset, int length);

    /** What has been written ends with a whole row. A writer that knows says so now and then, with the rows since. */
    default void atRowEnd(long newRows) {}
}
