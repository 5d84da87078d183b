package dev.rookery.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.contracts.RookeryException;
import dev.rookery.testing.TestingServer;
import dev.rookery.transfer.exports.Exporter;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.imports.Importer;
import dev.rookery.transfer.imports.InputFile;
import dev.rookery.transfer.option.ExportOptions;
import dev.rookery.transfer.option.ImportOptions;
import dev.rookery.transfer.option.OptionReader;
import dev.rookery.transfer.sql.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import tools.jackson.databind.node.ObjectNode;

/** What the tests of export and import share. Each test has a schema of its own on the target. */
abstract class FileTest extends TransferTest {
    private static final AtomicInteger SCHEMAS = new AtomicInteger();

    TestingServer server = target;
    String schema = "";

    /** Makes the table {@code t} in a new schema. */
    void table(String definition) {
        schema = "files" + SCHEMAS.incrementAndGet();
        server.execute("CREATE DATABASE " + schema, "CREATE TABLE " + schema + ".t " + definition);
    }

    void sql(String... statements) {
        server.execute(
                Stream.concat(Stream.of("USE " + schema), Stream.of(statements)).toArray(String[]::new));
    }

    /** Each row of {@code t} as its values between bars. */
    List<String> rows(String... columns) {
        return server.column("SELECT CONCAT_WS('|', %s) FROM %s.t ORDER BY %s"
                .formatted(
                        String.join(
                                ",",
                                Stream.of(columns)
                                        .map("IFNULL(CAST(%s AS CHAR), '∅')"::formatted)
                                        .toList()),
                        schema,
                        columns[0]));
    }

    long count() {
        return Long.parseLong(server.value("SELECT COUNT(*) FROM " + schema + ".t"));
    }

    String file(String name, String content) {
        return file(name, content.getBytes(UTF_8));
    }

    String file(String name, byte[] content) {
        try {
            Files.write(folder.resolve(name), content);
            return name;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Summary export(Run run, TestingServer from, String home, String table, String file, String options) {
        return new Exporter(
                        new FolderStorage(folder),
                        file,
                        Run.read(options, reader -> ExportOptions.read(reader, file)),
                        run.attempt())
                .export(Run.endpoint(from, TestingServer.USER, true), Exporter.tableName(Names.quote(home, table)));
    }

    Summary load(String file, String options) {
        return load(run(), options, file);
    }

    Summary load(Run run, String options, String... files) {
        ObjectNode given = (ObjectNode) Run.options(options).given();
        return load(run, given.put("schema", schema).put("table", "t"), files);
    }

    Summary load(Run run, ObjectNode options, String... files) {
        OptionReader reader = new OptionReader(options);
        ImportOptions read = ImportOptions.read(reader);
        reader.finish();
        List<InputFile> inputs = Stream.of(files)
                .map(name -> new InputFile(new FolderStorage(folder), name, name))
                .toList();
        return new Importer(inputs, folder.resolve("progress"), read, run.attempt())
                .load(Run.endpoint(server, TestingServer.USER, false));
    }

    static void assertFails(ThrowingCallable work, String... parts) {
        assertThatThrownBy(work).isInstanceOf(RookeryException.class).hasMessageContainingAll(parts);
    }
}
