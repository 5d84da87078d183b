package dev.rookery.transfer.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.transfer.format.RowEncoder;
import dev.rookery.transfer.format.RowEncoder.Encoding;
import dev.rookery.transfer.format.RowFormat;
import java.io.ByteArrayOutputStream;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class BlobDecoderTest {
    @Property(seed = "14", tries = 300)
    void decodedRowsAreThoseThatTheEncoderWritesFromTheBytes(
            @ForAll @Size(max = 6) List<byte[]> values, @ForAll @IntRange(min = 1, max = 30) int step) {
        byte[] encoded = rows(values, Encoding.BASE64);
        ByteArrayOutputStream decoded = new ByteArrayOutputStream();
        BlobDecoder decoder = new BlobDecoder(List.of(false, true, true), decoded::write);
        for (int from = 0; from < encoded.length; from += step) {
            decoder.write(encoded, from, Math.min(step, encoded.length - from));
        }
        assertThat(decoded.toByteArray()).isEqualTo(rows(values, Encoding.TEXT));
    }

    @Test
    void lineBreaksAreSkippedAndAnythingElseIsRefused() {
        ByteArrayOutputStream decoded = new ByteArrayOutputStream();
        BlobDecoder decoder = new BlobDecoder(List.of(true), decoded::write);
        byte[] text = "cm9v\\na2Vy\\\neQ==\nno*good\n".getBytes(UTF_8);
        decoder.write(text, 0, 17);
        assertThat(decoded.toString(UTF_8)).isEqualTo("rookery\n");
        assertThatThrownBy(() -> decoder.write(text, 17, text.length - 17)).hasMessageContaining("not Base64");
    }

    private static byte[] rows(List<byte[]> values, Encoding second) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        RowEncoder encoder = new RowEncoder(RowFormat.DEFAULT, text::write);
        for (byte[] value : values) {
            encoder.piece(Encoding.TEXT, value, 0, value.length);
            encoder.endField();
            encoder.piece(second, value, 0, value.length);
            encoder.endField();
            encoder.nullValue();
            encoder.endRow();
        }
        encoder.finish();
        return text.toByteArray();
    }
}
