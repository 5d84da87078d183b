package dev.rookery.db.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.contracts.Json;
import dev.rookery.tools.PlainText;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LongTextTest {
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
