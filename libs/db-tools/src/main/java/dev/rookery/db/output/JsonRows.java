package dev.rookery.db.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rookery.contracts.ByteScan;
import dev.rookery.engines.Column;
import dev.rookery.engines.ExactInteger;
import dev.rookery.tools.LongString;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.SerializableString;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.json.JsonFactory;

/** Writes rows as a JSON array of objects, straight from the database's bytes. */
final class JsonRows extends RowSetWriter {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .build();

    private final List<String> labels;
    private final SerializableString[] keys;
    private final Bytes buffer = new Bytes();
    private final JsonGenerator json = FACTORY.createGenerator(ObjectWriteContext.empty(), buffer);
    private int column;
    private int keptBytes;
    private int bytesBeforeRow;

    JsonRows(List<Column> columns, ResultEncoder.Options options, ReplyCaps caps) {
        super(columns, options, caps);
        labels = distinctLabels(columns);
        keys = new SerializableString[labels.size()];
        Arrays.setAll(keys, i -> new SerializedString(labels.get(i)));
        json.writeStartArray();
        keptBytes = size();
    }

    /** A repeated label gets the first free suffix, from left to right. */
    static List<String> distinctLabels(List<Column> columns) {
        Set<String> taken = new LinkedHashSet<>();
        for (Column column : columns) {
            String label = column.label();
            for (int suffix = 2; !taken.add(label); suffix++) {
                label = column.label() + "_" + suffix;
            }
        }
        return List.copyOf(taken);
    }

    @Override
    public void nullValue() {
        key().writeNull();
    }

    @Override
    public void bool(boolean value) {
        key().writeBoolean(value);
    }

    @Override
    public void integer(long value) {
        if (ExactInteger.isSafe(value)) {
            key().writeNumber(value);
        } else {
            key().writeString(Long.toString(value));
        }
    }

    @Override
    public void unsigned(long bits) {
        if (bits >= 0) {
            integer(bits);
        } else {
            key().writeString(Long.toUnsignedString(bits));
        }
    }

    @Override
    public void real(float value) {
        key().writeNumber(value);
    }

    @Override
    public void real(double value) {
        key().writeNumber(value);
    }

    @Override
    public void realDigits(byte[] ascii) {
        key().writeNumber(new String(ascii, ISO_8859_1));
    }

    @Override
    public void text(byte[] bytes, int offset, int length) {
        if (!fits(length)) {
            nullValue();
        } else if (ByteScan.isUtf8(bytes, offset, offset + length)) {
            LongString.write(bytes, offset, length, key());
        } else {
            key().writeString(repaired(bytes, offset, length));
        }
    }

    @Override
    public void binary(byte[] bytes, int offset, int length) {
        key().writeString(fits(2L * length) ? HexFormat.of().formatHex(bytes, offset, offset + length) : "");
    }

    @Override
    public void hexDigits(byte[] ascii, int offset, int length) {
        key().writeRawUTF8String(ascii, offset, fits(length) ? length : 0);
    }

    @Override
    void openRow() {
        column = 0;
        json.writeStartObject();
    }

    @Override
    long closeRow() {
        json.writeEndObject();
        bytesBeforeRow = keptBytes;
        keptBytes = size();
        return keptBytes;
    }

    @Override
    void dropRow() {
        keptBytes = bytesBeforeRow;
    }

    @Override
    long keptBytes() {
        return keptBytes;
    }

    @Override
    RowSet rowSet(
            @Nullable List<RowSet.ColumnMetadata> metadata,
            @Nullable Boolean hasMorePages,
            @Nullable Boolean truncated,
            @Nullable String note) {
        json.close();
        buffer.cutAt(keptBytes);
        buffer.write(']');
        return new RowSet(
                labels,
                buffer.finish(),
                null,
                null,
                metadata,
                maskedColumns(() -> labels),
                hasMorePages,
                truncated,
                note,
                rowCount());
    }

    private JsonGenerator key() {
        return json.writeName(keys[column++]);
    }

    private int size() {
        return buffer.size() + json.streamWriteOutputBuffered();
    }
}
