package dev.rookery.transfer.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of one of the transfer's own small queries, as the server sent it. */
public final class Row {
    private final List<byte @Nullable []> values;

    Row(List<byte @Nullable []> values) {
        this.values = values;
    }

    public boolean isNull(int column) {
        return values.get(column) == null;
    }

    /** Empty for NULL. */
    public byte[] bytes(int column) {
        byte[] value = values.get(column);
        return value == null ? new byte[0] : value;
    }

    /** Empty for NULL. */
    public String text(int column) {
        return new String(bytes(column), UTF_8);
    }

    /** 0 for NULL. */
    public long number(int column) {
        return isNull(column) ? 0 : Long.parseLong(text(column));
    }
}
