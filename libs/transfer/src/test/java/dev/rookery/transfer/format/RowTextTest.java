package dev.rookery.transfer.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.Names;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class RowTextTest {
    private static final byte[] AWKWARD = "\0\b\t\n\r\032\\\",|~^ aN\u00e9".getBytes(UTF_8);

    @Provide
    Arbitrary<RowFormat> formats() {
        return Arbitraries.of(Stream.concat(
                        new TreeMap<>(RowFormat.PRESETS).values().stream(),
                        Stream.of(new RowFormat("|,", "", false, "^", "~\n")))
                .toList());
    }

    @Provide
    Arbitrary<List<byte[]>> values() {
        return Arbitraries.integers()
                .between(0, AWKWARD.length - 1)
                .map(i -> AWKWARD[i])
                .array(byte[].class)
                .ofMaxSize(40)
                .list()
                .ofMaxSize(30);
    }

    @Property(seed = "11", tries = 400)
    void theScannerFindsTheRowEndsAndBlanksThatTheEncoderWrote(
            @ForAll("formats") RowFormat format,
            @ForAll("values") List<byte[]> values,
            @ForAll @IntRange(min = 1, max = 20) int step) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        RowEncoder encoder = new RowEncoder(format, text::write);
        List<Integer> written = new ArrayList<>();
        for (byte[] value : values) {
            encoder.nullValue();
            encoder.endField();
            encoder.enclose(RowEncoder.Encoding.TEXT);
            encoder.piece(RowEncoder.Encoding.TEXT, value, 0, value.length);
            encoder.enclose(RowEncoder.Encoding.TEXT);
            encoder.endRow();
            encoder.finish();
            written.add(text.size());
        }

        byte[] bytes = text.toByteArray();
        List<byte[]> watched = new ArrayList<>();
        RowScanner scanner = new RowScanner(
                format,
                new boolean[] {false, true},
                (field, plain, length) -> watched.add(Arrays.copyOf(plain, length)));
        List<Integer> found = new ArrayList<>();
        for (int from = 0; from < bytes.length; from += step) {
            int to = Math.min(bytes.length, from + step);
            for (int end = scanner.nextRowEnd(bytes, from, to); end >= 0; end = scanner.nextRowEnd(bytes, end, to)) {
                found.add(end);
            }
        }
        assertThat(found).isEqualTo(written);
        assertThat(watched).allSatisfy(value -> assertThat(values).contains(value));
        assertThat(watched.stream().filter(value -> value.length == 0).count())
                .isEqualTo(values.stream().filter(value -> value.length == 0).count());
    }

    @Property(seed = "12", tries = 400)
    void escapingEightBytesAtATimeEqualsEscapingOneByOne(
            @ForAll("formats") RowFormat format, @ForAll @Size(max = 100) byte[] value) {
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        ByteArrayOutputStream singly = new ByteArrayOutputStream();
        RowEncoder fast = new RowEncoder(format, whole::write);
        RowEncoder slow = new RowEncoder(format, singly::write);
        fast.piece(RowEncoder.Encoding.TEXT, value, 0, value.length);
        IntStream.range(0, value.length).forEach(i -> slow.piece(RowEncoder.Encoding.TEXT, value, i, 1));
        fast.finish();
        slow.finish();
        assertThat(whole.toByteArray()).isEqualTo(singly.toByteArray());
    }

    @Property(seed = "13", tries = 300)
    void anAccountReadsBackAsItIsWritten(@ForAll String user, @ForAll String host) {
        assertThat(Account.parse(new Account(user, host).toString())).isEqualTo(new Account(user, host));
        assertThat(Names.split(Names.quote(user, host), '.', "`")).containsExactly(user, host);
    }

    @Test
    void basenamesAreEncodedCutAndKeptApart() {
        FileNames names = new FileNames();
        assertThat(names.basename("s", "a`b(")).isEqualTo("s@a%60b%28");
        assertThat(List.of(names.basename("s", "T"), names.basename("s", "t"))).containsExactly("s@T", "s@t~0");
        assertThat(names.basename("鴉".repeat(64), "鴉".repeat(64)).getBytes(UTF_8))
                .hasSizeLessThan(210);
    }
}
