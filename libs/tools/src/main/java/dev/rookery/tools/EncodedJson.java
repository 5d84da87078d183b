package dev.rookery.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.util.TokenBuffer;

/** JSON that is already UTF-8. Jackson copies it into a byte stream as it is, so that rows are encoded only once. */
public final class EncodedJson extends JacksonSerializable.Base {
    private final byte[] bytes;
    private final int length;
    private final boolean asString;

    interface Value {
        void writeTo(OutputStream out) throws IOException;
    }

    public EncodedJson(byte[] bytes, int length) {
        this(bytes, length, false);
    }

    private EncodedJson(byte[] bytes, int length, boolean asString) {
        this.bytes = bytes;
        this.length = length;
        this.asString = asString;
    }

    /** The same bytes as the content of a JSON string. */
    public EncodedJson asString() {
        return new EncodedJson(bytes, length, true);
    }

    public InputStream stream() {
        return new ByteArrayInputStream(bytes, 0, length);
    }

    @Override
    public void serialize(JsonGenerator generator, SerializationContext context) {
        if (generator instanceof TokenBuffer) {
            // The SDK turns a result into a map on its way out; this stays one opaque value in it.
            generator.writeEmbeddedObject(this);
        } else if (asString) {
            LongString.write(bytes, 0, length, generator);
        } else {
            writePast(generator, out -> out.write(bytes, 0, length));
        }
    }

    /** Writes a value straight to the generator's stream. */
    static void writePast(JsonGenerator generator, Value value) {
        generator.writeRawValue("");
        generator.flush();
        try {
            value.writeTo((OutputStream) generator.streamWriteOutputTarget());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void serializeWithType(JsonGenerator generator, SerializationContext context, TypeSerializer types) {
        serialize(generator, context);
    }

    @Override
    public String toString() {
        return new String(bytes, 0, length, UTF_8);
    }
}
