package dev.rookery.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.testing.SchemaImage;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingServer.Vendor;
import dev.rookery.transfer.format.FolderStorage;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of whole transfers share: two MariaDB servers, and a folder for a dump. */
abstract class TransferTest {
    final TestingServer source = Run.source(Vendor.MARIADB);
    final TestingServer target = Run.target(Vendor.MARIADB);

    @TempDir
    Path folder;

    Path dump;

    @BeforeEach
    void nameTheDump() {
        dump = folder.resolve("dump");
    }

    Run run() {
        return new Run(folder);
    }

    /** Makes a schema on the source and dumps it. */
    String dumped(String script, String options) {
        String schema = Run.schema(source, script);
        run().dump(source, Run.only(schema), dump, options);
        return schema;
    }

    void assertSame(String schema) {
        assertSame(source, schema, target, schema);
    }

    static void assertSame(TestingServer from, String original, TestingServer to, String copy) {
        Map<String, String> expected = SchemaImage.of(from, original);
        Map<String, String> actual = SchemaImage.of(to, copy);
        assertThat(actual.keySet()).isEqualTo(expected.keySet());
        expected.forEach((fact, value) -> assertThat(actual.get(fact)).as(fact).isEqualTo(value));
    }

    Set<String> files() {
        return new FolderStorage(dump).list();
    }
}
