package dev.rookery.engines.mariadb.wire;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.mariadb.jdbc.client.ReadableByteBuf;

/** Receives result sets as the server sent them. */
public interface RawResults {
    void startResultSet(List<ColumnDefinition> columns, boolean binaryProtocol);

    /** False skips the row without holding it in memory. A row of 16 MiB or more reports 16 MiB. */
    boolean wantsRow(int packetBytes);

    /** The packet is only lent. */
    void row(ReadableByteBuf packet);

    /** Takes a row of 16 MiB or more as a stream, so that it is never in memory whole. */
    interface Streamed extends RawResults {
        /** The stream is only lent. */
        void largeRow(InputStream row) throws IOException;
    }
}
