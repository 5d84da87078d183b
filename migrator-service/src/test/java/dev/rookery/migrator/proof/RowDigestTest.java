package dev.rookery.migrator.proof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RowDigestTest {
    private static final List<String> VALUES =
            Arrays.asList(null, "", "a", "b", "ab", "\0", "\0\0\0\0", "ÿÿÿÿ", "x".repeat(5000));

    /** The values are few, so that tables often differ only in where a value stands, or in how often a row does. */
    @Test
    void twoTablesHaveOneSumExactlyIfTheyHaveTheSameRows() {
        Random random = new Random(10);
        Map<Long, List<Integer>> seen = new HashMap<>();
        for (int i = 0; i < 20_000; i++) {
            List<Integer> rows = new ArrayList<>(random.ints(random.nextInt(4), 0, VALUES.size() * VALUES.size())
                    .boxed()
                    .toList());
            long sum = sum(rows, 1 + random.nextInt(6000));
            Collections.sort(rows);

            assertThat(sum(rows, Integer.MAX_VALUE)).isEqualTo(sum);
            assertThat(seen.computeIfAbsent(sum, first -> rows)).isEqualTo(rows);
        }
    }

    private static long sum(List<Integer> rows, int pieceBytes) {
        RowDigest digest = new RowDigest(Collections.nCopies(2, new TableSum.Value("", false)));
        for (int row : rows) {
            add(digest, 0, VALUES.get(row / VALUES.size()), pieceBytes);
            add(digest, 1, VALUES.get(row % VALUES.size()), pieceBytes);
            digest.endRow();
        }
        return digest.sum();
    }

    private static void add(RowDigest digest, int column, String value, int pieceBytes) {
        if (value == null) {
            digest.nullValue(column);
            return;
        }
        byte[] bytes = value.getBytes(ISO_8859_1);
        digest.startValue(column);
        for (int at = 0; at < bytes.length; at += Math.min(pieceBytes, bytes.length)) {
            digest.piece(column, bytes, at, Math.min(pieceBytes, bytes.length - at));
        }
        digest.endValue(column);
    }
}
