package dev.rookery.db.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Settings;
import dev.rookery.contracts.Json;
import dev.rookery.engines.Column;
import dev.rookery.engines.RowSink;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import tools.jackson.databind.JsonNode;

class ResultEncoderTest {
    private static RowSet encode(OutputFormat format, int byteCap, List<Consumer<RowSink>> values) {
        ReplyCaps caps = ReplyCaps.of(new Settings.Limits(1_000, byteCap, 1, 1, 1, 1), false);
        ResultEncoder encoder = new ResultEncoder(new ResultEncoder.Options(format, false, null, false), caps);
        RowSink sink = encoder.startResultSet(List.of(new Column("v", Column.Type.STRING, Set.of())));
        for (Consumer<RowSink> value : values) {
            if (sink.startRow(0)) {
                value.accept(sink);
                sink.endRow();
            }
        }
        return encoder.finish().getFirst();
    }

    private static List<Consumer<RowSink>> texts(List<String> values) {
        return values.stream()
                .map(text -> ("[" + text + "]").getBytes(UTF_8))
                .<Consumer<RowSink>>map(bytes -> sink -> sink.text(bytes, 1, bytes.length - 2))
                .toList();
    }

    private static List<JsonNode> values(RowSet set) {
        return Json.MAPPER
                .readTree(Json.MAPPER.writeValueAsBytes(set))
                .get("rows")
                .findValues("v");
    }

    @Provide
    Arbitrary<List<String>> words() {
        return Arbitraries.of("a", "\"", "\\", "\n", "\0", "|", ",", "é", "日", "😀", "\u2028", "x".repeat(3_000))
                .list()
                .ofMaxSize(8)
                .map(parts -> String.join("", parts))
                .list()
                .ofMaxSize(12);
    }

    @Property(seed = "2", tries = 300)
    void theRowsThatFitAreKeptExactlyAndACutSaysSo(
            @ForAll("words") List<String> words, @ForAll @IntRange(min = 1, max = 30_000) int cap) {
        RowSet set = encode(OutputFormat.JSON, cap, texts(words));

        List<String> kept = values(set).stream().map(JsonNode::asString).toList();
        assertThat(kept).isEqualTo(words.subList(0, kept.size()));
        assertThat(set.truncated() != null).isEqualTo(kept.size() < words.size());
        assertThat(set.rows().toString().getBytes(UTF_8).length).isLessThanOrEqualTo(cap + 1);
    }

    @Property(seed = "3", tries = 300)
    void aTextFormatKeepsToTheCapAndToOneLinePerRow(
            @ForAll("words") List<String> words, @ForAll @IntRange(min = 40, max = 30_000) int cap) {
        for (OutputFormat format : List.of(OutputFormat.TABLE, OutputFormat.MARKDOWN)) {
            RowSet set = encode(format, cap, texts(words));

            assertThat(set.table().toString().getBytes(UTF_8).length).isLessThanOrEqualTo(cap);
            assertThat(set.table().toString().lines().filter(line -> line.startsWith("|") && !line.startsWith("|---")))
                    .hasSize(1 + set.rowCount());
            assertThat(set.truncated() != null).isEqualTo(set.rowCount() < words.size());
        }
    }

    @Property(seed = "6", tries = 1_000)
    void aMarkdownCellEscapesEachMarkWhereverItStands(
            @ForAll
                    @Chars({'|', '\\', '<', 'b', '/', '\r', '\n', '\t', '1', '2', '{', '}', ']', 'é'})
                    @StringLength(max = 40)
                    String text) {
        byte[] amid = ("<|" + text + "b|").getBytes(UTF_8);

        RowSet set = encode(OutputFormat.MARKDOWN, 1_000, List.of(sink -> sink.text(amid, 2, amid.length - 4)));

        assertThat(set.table())
                .hasToString(
                        "|v|\n|---|\n|%s|\n",
                        text.replaceAll("[|\\\\]|<(?=[b/])", "\\\\$0").replaceAll("\r\n?|\n", "<br>"));
    }

    @Property(seed = "4", tries = 500)
    void numbersReadBackAsThemselves(@ForAll long bits) {
        double real = Double.longBitsToDouble(bits * 0x9E3779B97F4A7C15L);
        float single = Float.intBitsToFloat(Long.hashCode(bits * 0x9E3779B97F4A7C15L));

        List<JsonNode> read = values(encode(
                OutputFormat.JSON,
                1_000,
                List.of(
                        sink -> sink.integer(bits),
                        sink -> sink.unsigned(bits),
                        sink -> sink.real(real),
                        sink -> sink.real(single))));

        assertThat(encode(OutputFormat.CSV, 1_000, List.of(sink -> sink.integer(bits)))
                        .table())
                .hasToString("v\r\n" + bits + "\r\n");
        assertThat(read.get(0).asString()).isEqualTo(Long.toString(bits));
        assertThat(read.get(0).isString())
                .isEqualTo(BigInteger.valueOf(bits).abs().bitLength() > 53);
        assertThat(read.get(1).asString()).isEqualTo(Long.toUnsignedString(bits));
        // The reader here has no negative zero, which adding zero takes out.
        assertThat(Double.valueOf(read.get(2).asString())).isEqualTo(Double.valueOf(real + 0));
        assertThat(Float.valueOf(read.get(3).asString())).isEqualTo(Float.valueOf(single + 0));
    }

    @Property(seed = "5", tries = 300)
    void anyBytesGiveValidJsonAndDamageIsNoted(@ForAll @Size(max = 6) byte[] odd, @ForAll @IntRange(max = 20) int at) {
        byte[] bytes = "a".repeat(26).getBytes(UTF_8);
        System.arraycopy(odd, 0, bytes, at, odd.length);

        RowSet set = encode(OutputFormat.JSON, 1_000, List.of(sink -> sink.text(bytes, 0, bytes.length)));

        assertThat(set.note() == null)
                .isEqualTo(Arrays.equals(values(set).getFirst().asString().getBytes(UTF_8), bytes));
    }
}
