package dev.rookery.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The fuzzer's promises, on seeded scripts spliced from the sample statements. */
class SqlFuzzTargetTest {
    private static final List<String> NOISE = List.of(
            "/* c */",
            "-- c\n",
            "\r",
            "\n\n",
            "(",
            ")",
            ",",
            ";",
            "'",
            "`",
            "é",
            "\\G",
            "/*!50000",
            "*/",
            "\nDELIMITER $$\n",
            "$$",
            "\nSOURCE 'a';\n",
            "\uFEFF",
            "\0");

    @Property(seed = "1", tries = 3000)
    void splicedScriptsKeepEveryPromise(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<String> lines = new ArrayList<>(Files.readAllLines(Path.of("src/test/resources/rest-statements.sql")));
        lines.addAll(List.of(
                Files.readString(Path.of("src/test/resources/unformatted.sql")).split("(?<=;)\n(?=[a-z])")));
        List<String> words = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            words.addAll(List.of((lines.get(random.nextInt(lines.size())) + "\n").split(" ")));
        }
        for (int edits = random.nextInt(6); edits > 0; edits--) {
            int at = random.nextInt(words.size());
            switch (random.nextInt(3)) {
                case 0 -> words.remove(at);
                case 1 -> words.add(at, words.get(random.nextInt(words.size())));
                default -> words.add(at, NOISE.get(random.nextInt(NOISE.size())));
            }
        }
        byte[] script = String.join(" ", words).getBytes(UTF_8);

        assertThatCode(() -> SqlFuzzTarget.fuzzerTestOneInput(script))
                .as(new String(script, UTF_8))
                .doesNotThrowAnyException();
    }
}
