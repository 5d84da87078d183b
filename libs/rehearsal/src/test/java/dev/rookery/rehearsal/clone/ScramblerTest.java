package dev.rookery.rehearsal.clone;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScramblerTest {
    @Test
    void aPermutationLosesNoNumberAndEachKeyHasItsOwn() {
        for (int size : List.of(1, 2, 3, 63, 64, 65, 1000)) {
            assertThat(permuted(new Scrambler(), size))
                    .containsExactlyInAnyOrderElementsOf(
                            IntStream.range(0, size).boxed().toList());
        }
        assertThat(permuted(new Scrambler(), 1000)).isNotEqualTo(permuted(new Scrambler(), 1000));
    }

    private static List<Integer> permuted(Scrambler scrambler, int size) {
        return IntStream.range(0, size)
                .mapToObj(i -> scrambler
                        .permute(BigInteger.valueOf(i), BigInteger.valueOf(size))
                        .intValue())
                .toList();
    }
}
