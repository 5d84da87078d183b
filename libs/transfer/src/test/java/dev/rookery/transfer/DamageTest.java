package dev.rookery.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Whatever is wrong with a dump's metadata or a progress file, a load says so or works, and never crashes. */
class DamageTest extends TransferTest {
    private static final int TRIES = Integer.getInteger("rookery.damages", 120);
    private static final List<JsonNode> WRONG = Stream.of(
                    "null",
                    "-1",
                    "0",
                    "1e40",
                    "true",
                    "\"\"",
                    "\"x`'../\\u0000\"",
                    "[]",
                    "[null]",
                    "[\"x\"]",
                    "{}",
                    "{\"x\":null}")
            .map(Json.MAPPER::readTree)
            .toList();

    @Test
    void damagedMetadataIsRefusedWithAReason() throws IOException {
        String schema = dumped("""
                CREATE TABLE t (id INT PRIMARY KEY, b BLOB) PARTITION BY HASH (id) PARTITIONS 2;
                CREATE TABLE h (a INT) WITH SYSTEM VERSIONING; CREATE VIEW v AS SELECT id FROM t;
                CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW DO 1; CREATE FUNCTION f() RETURNS INT RETURN 1;
                INSERT INTO t VALUES (1, 'a'), (2, 'b'); INSERT INTO h VALUES (1)""", "'checksum': true");
        run().load(dump, target, "");
        List<String> names =
                files().stream().filter(name -> name.endsWith(".json")).sorted().toList();
        Random random = new Random(2027);
        TreeSet<String> crashes = new TreeSet<>();
        int refused = 0;
        for (int i = 0; i < TRIES; i++) {
            String name = names.get(random.nextInt(names.size()));
            Path file = dump.resolve(name);
            String intact = Files.readString(file);
            boolean isProgress = name.startsWith("load-progress");
            Files.writeString(file, damaged(isProgress ? intact.lines().toList() : List.of(intact), random));
            try {
                run().load(
                                dump,
                                target,
                                isProgress ? "" : "'progressFile': '', 'dropExistingObjects': true, 'checksum': true");
            } catch (RookeryException e) {
                refused++;
            } catch (RuntimeException e) {
                Throwable cause = e.getCause() == null ? e : e.getCause();
                crashes.add(name.replace(schema, "") + ": " + cause + " at "
                        + Stream.of(cause.getStackTrace())
                                .filter(frame -> frame.getClassName().startsWith("dev.rookery"))
                                .findFirst());
            }
            Files.writeString(file, intact);
        }
        assertThat(crashes).isEmpty();
        assertThat(refused).isPositive();
    }

    private static String damaged(List<String> documents, Random random) {
        List<JsonNode> trees = documents.stream().map(Json.MAPPER::readTree).toList();
        List<Consumer<JsonNode>> places = new ArrayList<>();
        trees.forEach(tree -> collect(tree, places));
        places.get(random.nextInt(places.size()))
                .accept(random.nextInt(4) == 0 ? null : WRONG.get(random.nextInt(WRONG.size())));
        return String.join("\n", trees.stream().map(JsonNode::toString).toList()) + "\n";
    }

    /** A place takes its new value, or null to go. */
    private static void collect(JsonNode node, List<Consumer<JsonNode>> places) {
        if (node instanceof ObjectNode object) {
            object.propertyNames()
                    .forEach(name -> places.add(value -> {
                        object.remove(name);
                        if (value != null) {
                            object.set(name, value);
                        }
                    }));
        } else if (node instanceof ArrayNode array && !array.isEmpty()) {
            places.add(value -> {
                array.remove(0);
                if (value != null) {
                    array.insert(0, value);
                }
            });
        }
        node.forEach(child -> collect(child, places));
    }
}
