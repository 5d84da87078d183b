package dev.rookery.transfer.server;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.transfer.format.ChecksumFile;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.SchemaObject;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The checksum of the dump format: the XOR of each row's SHA-256. It is worked out here from the server's bytes, since
 * the server's own CONCAT_WS gives NULL for a row above max_allowed_packet, which would drop out of the sum.
 */
public final class Checksum extends ValueReader {
    private final MessageDigest row = sha256();
    private final byte[] sum = new byte[32];
    /** For each column, its place among the nullable ones, or -1. */
    private final int[] flagAt;

    private final byte[] flags;
    private boolean started;
    private long count;

    private Checksum(ChecksumFile.Entry entry) {
        List<String> nullable = requireNonNullElse(entry.nullColumns(), List.of());
        flagAt = entry.columns().stream().mapToInt(nullable::indexOf).toArray();
        flags = new byte[nullable.size()];
    }

    /** The session's time zone is UTC meanwhile. */
    public static ChecksumFile.Sum of(
            Session session,
            SchemaObject table,
            ChecksumFile.Entry entry,
            String partition,
            @Nullable String boundary) {
        Checksum checksum = new Checksum(entry);
        session.execute("SET @rookery_zone = @@time_zone, time_zone = '+00:00'");
        session.read(
                "SELECT %s FROM %s%s WHERE %s"
                        .formatted(
                                entry.columns().stream()
                                        .map(name -> "CONVERT(" + Names.quote(name) + " USING binary)")
                                        .collect(Collectors.joining(",")),
                                table.quoted(),
                                partition.isEmpty() ? "" : " PARTITION (" + Names.quote(partition) + ")",
                                Stream.of("TRUE", boundary, entry.extraFilter())
                                        .filter(Objects::nonNull)
                                        .collect(Collectors.joining(") AND (", "(", ")"))),
                checksum);
        session.execute("SET time_zone = @rookery_zone");
        return new ChecksumFile.Sum(HexFormat.of().withUpperCase().formatHex(checksum.sum), checksum.count, boundary);
    }

    /** A short stand-in for some bytes. */
    public static String fingerprint(byte[] content) {
        return HexFormat.of().formatHex(sha256().digest(content), 0, 16);
    }

    @Override
    protected void nullValue(int column) {
        flag(column, '1');
    }

    @Override
    protected void startValue(int column) {
        separate();
        flag(column, '0');
    }

    @Override
    protected void piece(int column, byte[] bytes, int offset, int length) {
        row.update(bytes, offset, length);
    }

    @Override
    protected void endValue(int column) {}

    @Override
    protected void endRow() {
        if (flags.length > 0) {
            separate();
            row.update(flags);
        }
        byte[] hash = row.digest();
        for (int i = 0; i < sum.length; i++) {
            sum[i] ^= hash[i];
        }
        started = false;
        count++;
    }

    private void flag(int column, char value) {
        if (flagAt[column] >= 0) {
            flags[flagAt[column]] = (byte) value;
        }
    }

    private void separate() {
        if (started) {
            row.update((byte) '#');
        }
        started = true;
    }

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
