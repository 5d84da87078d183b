package dev.rookery.db.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.contracts.ByteScan;
import dev.rookery.contracts.Json;
import dev.rookery.tools.PlainText;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LongTextTest {
    @Test
    void textIsUtf8ExactlyWhenTheJdkKeepsIt() {
        int[] edges = {
            0, 'a', 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2, 0xDF, 0xE0, 0xED, 0xEF, 0xF0, 0xF4,
            0xF5, 0xF8, 0xFF
        };
        Random random = new Random(2);
        for (int round = 0; round < 400_000; round++) {
            byte[] bytes = new byte[24];
            int at = random.nextInt(20);
            for (int i = random.nextInt(4); i >= 0; i--) {
                bytes[at + i] = (byte) edges[random.nextInt(edges.length)];
            }
            int from = random.nextInt(3);
            int to = 18 + random.nextInt(7);
            byte[] again = new String(bytes, from, to - from, UTF_8).getBytes(UTF_8);

            assertThat(ByteScan.isUtf8(bytes, from, to))
                    .as(() -> Arrays.toString(Arrays.copyOfRange(bytes, from, to)))
                    .isEqualTo(Arrays.equals(again, 0, again.length, bytes, from, to));
        }
    }

    @Test
    void anyTextReadsBackFromAReply() {
        Random random = new Random(1);
        for (int round = 0; round < 400; round++) {
            StringBuilder text = new StringBuilder();
            while (text.length() < (round % 10 == 0 ? 64_000 + 401 * round : 2 * round)) {
                text.append("x".repeat(random.nextInt(1 + round % 23)))
                        .appendCodePoint(random.nextInt(9) == 0 ? 0x1F600 : random.nextInt(0x120));
            }

            byte[] reply = Json.MAPPER.writeValueAsBytes(
                    List.of("before", PlainText.of(text.toString()).utf8().asString(), "after"));

            assertThat(Json.MAPPER.readValue(reply, String[].class))
                    .containsExactly("before", text.toString(), "after");
        }
    }
}
