package dev.rookery.sql.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import dev.rookery.testing.MariaDbClient;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Drookery.cases} raises the number of generated cases. */
class GeneratedScriptsTest {
    private static final int CASES = Integer.getInteger("rookery.cases", 1_000);
    private static final List<String> DELIMITERS = List.of(";", "$$", "//", ";;", "|", "@@@");
    private static final List<String> LOOKALIKES =
            List.of(";", "$$", "//", "|", "@@@", "-- ", "#", "/ * ", " ", "é", "a", "`", "DELIMITER ;");

    private final Random random = new Random(1);

    @Test
    void aScriptDoesWhatItDoesInTheMariaDbClient() {
        TestingServer server = TestingServer.shared(TestingServer.Vendor.MARIADB);
        String script = script(CASES);
        String start = "CREATE DATABASE %1$s; USE %1$s; CREATE TABLE t (n SERIAL, v BLOB) ENGINE = MyISAM;\n";

        MariaDbClient.run(server, start.formatted("split_by_client") + script);
        server.execute(
                split(Script.ofText(start.formatted("split_by_us") + script, null, path -> path), Dialect.MARIADB)
                        .stream()
                        .map(sql -> sql.startsWith("USE")
                                ? sql
                                : "EXECUTE IMMEDIATE X'" + HexFormat.of().formatHex(sql.getBytes(UTF_8)) + "'")
                        .toArray(String[]::new));

        assertThat(server.column("SELECT HEX(v) FROM split_by_us.t ORDER BY n"))
                .hasSize(CASES)
                .isEqualTo(server.column("SELECT HEX(v) FROM split_by_client.t ORDER BY n"));
    }

    @Test
    @Timeout(120)
    void aDamagedScriptIsSplitOrRefusedInWords(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("i.sql"), "a;\r\né;\n");
        Path file = folder.resolve("damaged.sql");
        int refused = 0;
        for (int i = 0; i < CASES; i++) {
            byte[] bytes = (script(2) + "\nSOURCE 'i.sql'[ln1:-2];\n" + script(1)).getBytes(UTF_8);
            for (int hits = 0; hits < 4; hits++) {
                bytes[random.nextInt(bytes.length)] =
                        random.nextBoolean() ? (byte) random.nextInt() : bytes[random.nextInt(bytes.length)];
            }
            Files.write(file, bytes);
            try {
                split(Script.ofFile(file, path -> path), Dialect.values()[i % Dialect.values().length]);
            } catch (RookeryException e) {
                assertThat(e.code()).isNotEqualTo(ErrorCode.INTERNAL);
                refused++;
            }
        }
        assertThat(refused).isBetween(1, CASES / 2);
    }

    @Test
    void aGoLineMayEndInAComment() {
        assertThat(split(Script.ofText("a\nGO -- first\nb\ngo x\n GO", null, path -> path), Dialect.SQLSERVER))
                .containsExactly("a", "b\ngo x");
    }

    private List<String> split(Script script, Dialect dialect) {
        List<String> statements = new ArrayList<>();
        try (ScriptReader reader = new ScriptReader(script, Syntax.of(dialect), 1 + random.nextInt(64))) {
            for (ScriptStatement next = reader.next(); next != null; next = reader.next()) {
                statements.add(new String(next.sql(), UTF_8));
            }
        }
        return statements;
    }

    private String script(int statements) {
        StringBuilder script = new StringBuilder();
        String delimiter = ";";
        for (int i = 0; i < statements; i++) {
            if (random.nextInt(5) == 0) {
                delimiter = pick(DELIMITERS);
                String quote = pick(List.of("", "", "'", "\"", "`"));
                script.append(pick(List.of("\nDELIMITER ", "\r\ndelimiter  ", "\n  Delimiter ")))
                        .append(quote + delimiter + quote)
                        .append(pick(List.of("\n", " \r\n", " ignored\n")));
            }
            script.append(gap() + "INSERT INTO t (v)" + gap() + "SELECT CONCAT(" + value() + "," + gap() + value())
                    .append(") AS `a;``$$\\`" + gap() + delimiter);
        }
        return script + "\nDELIMITER ;\n";
    }

    private String value() {
        return switch (random.nextInt(5)) {
            case 0 -> "'" + words("''", "\\'", "\\\\", "\"", "\n", "/*", "*/") + "'";
            case 1 -> "\"" + words("\"\"", "\\\"", "\\\\", "'", "\n", "/*", "*/") + "\"";
            case 2 -> "/*!40101 '" + words("\"") + "' */";
            case 3 -> "1--2";
            default -> "6/2*1";
        };
    }

    private String gap() {
        return switch (random.nextInt(8)) {
            case 0 -> " -- " + words("'", "\"", "/*") + "\n";
            case 1 -> " #" + words("'", "\"", "/*") + "\r\n";
            case 2 -> " /* " + words("'", "\"", "\n ") + " */ ";
            case 3 -> "\n";
            default -> " ";
        };
    }

    private String words(String... more) {
        List<String> parts = Stream.concat(LOOKALIKES.stream(), Stream.of(more)).toList();
        return Stream.generate(() -> pick(parts)).limit(random.nextInt(5)).collect(Collectors.joining());
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
