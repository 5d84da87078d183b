package dev.rookery.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.MaskRules;
import dev.rookery.testing.TestingServer;
import dev.rookery.transfer.copy.Copier;
import dev.rookery.transfer.dump.Dumper;
import dev.rookery.transfer.exports.Exporter;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.imports.Importer;
import dev.rookery.transfer.imports.InputFile;
import dev.rookery.transfer.option.CopyOptions;
import dev.rookery.transfer.option.DumpOptions;
import dev.rookery.transfer.option.ExportOptions;
import dev.rookery.transfer.option.ImportOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Dumps, copies, loads, exports and imports on a connection with mask rules. */
class MaskedTransferTest extends FileTest {
    private final Endpoint masked = Run.endpoint(target, TestingServer.USER, false)
            .withMask(MaskRules.of(List.of("email", "photo", "phone"), false));

    @BeforeEach
    void plant() {
        table("(id INT PRIMARY KEY, city TEXT, email TEXT, photo BLOB, phone BIGINT)");
        sql(
                "INSERT INTO t VALUES (1, 'Oslo', 'alice@example.com', 'alice', 5551234), (2, 'Lima', NULL, '', NULL)",
                "CREATE TABLE towns (id INT PRIMARY KEY)",
                "INSERT INTO towns VALUES (1)",
                "CREATE VIEW v AS SELECT id, email AS who, HEX(email) AS code FROM t",
                "CREATE FUNCTION complain(v TEXT) RETURNS INT DETERMINISTIC BEGIN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = v; RETURN 1; END",
                "CREATE VIEW broken AS SELECT id FROM t WHERE complain(email)");
    }

    @Test
    void aDumpOrCopyTakesProtectedTablesOnlyWithoutRows() {
        assertFails(() -> dump(""), "`t`.`email`", "ddlOnly");
        assertFails(() -> dump("'ddlOnly': true, 'checksum': true"), "`t`.`email`");
        assertFails(() -> copy(masked, Run.endpoint(source, TestingServer.USER, false)), "`t`.`email`");
        assertFails(
                () -> dump("'excludeTables': ['%1$s.t'], 'where': {'%1$s.towns': '(SELECT MAX(email) FROM %1$s.t) > 1'}"
                        .formatted(schema)),
                "could spell a value out");
        assertThat(files()).isEmpty();
        assertThat(source.column("SHOW DATABASES")).doesNotContain(schema);

        assertThat(dump("'ddlOnly': true").rows()).isZero();
        dump = folder.resolve("other");
        assertThat(dump("'excludeTables': ['" + schema + ".t']").rows()).isOne();
    }

    @Test
    void sqlFromADumpOrAnOptionDoesNotRunThere() {
        dump("'ddlOnly': true");
        file("towns.csv", "2\n");

        assertFails(() -> run().load(new FolderStorage(dump), masked, ""), "could copy or rename");
        assertFails(() -> copy(Run.endpoint(source, TestingServer.USER, true), masked), "could copy or rename");
        assertFails(() -> importTowns("'sessionInitSql': ['DO 1']"), "sessionInitSql");
        assertFails(
                () -> importTowns("'decodeColumns': {'id': '(SELECT MAX(phone) FROM " + schema + ".t)'}"),
                "would copy");
        assertFails(() -> importTowns("'decodeColumns': {'id': '(SELECT MAX(who) FROM v)'}"), "`email` is protected");
        assertFails(() -> importInto("mysql", "proc", "'skipRows': 0"), "the server's own tables");
        importTowns("'decodeColumns': {'id': '(SELECT MIN(id) FROM t) + @id'}");
        sql("CREATE TRIGGER tell BEFORE INSERT ON towns FOR EACH ROW SET @x = complain((SELECT MAX(email) FROM t))");
        assertThatThrownBy(() -> importTowns("'skipRows': 0"))
                .hasMessageContainingAll("line 1", "error 1644", "is withheld")
                .hasMessageNotContaining("alice");
        assertThat(target.column("SELECT id FROM " + schema + ".towns")).containsExactly("1", "3");
    }

    @Test
    void anExportIsMasked() throws IOException {
        Run run = run();

        assertThat(export(run, "t", "")).containsExactly("1\tOslo\ta***@example.com\t***\t5***", "2\tLima\t\\N\t\t\\N");
        assertThat(run.warnings).singleElement().asString().contains("`email`", "`photo`", "`phone`");
        assertThat(export(run, "v", "'where': 'id = 1'")).containsExactly("1\ta***@example.com\t***");
        assertFails(() -> export(run, "t", "'where': 'phone > 5'"), "could spell a value out");
        sql(
                "CREATE TABLE ranked (phone INT PRIMARY KEY, n INT)",
                "INSERT INTO ranked SELECT seq, seq FROM seq_10_to_99");
        List<String> ranked = export(run, "ranked", "");
        assertThat(ranked).hasSize(90).isNotEqualTo(ranked.stream().sorted().toList());
        assertThatThrownBy(() -> export(run, "broken", ""))
                .hasMessageContaining("is withheld")
                .hasMessageNotContaining("alice")
                .hasNoCause();
    }

    private Totals dump(String options) {
        Selection all = Run.only(schema);
        return Dumper.dump(
                masked,
                all,
                new FolderStorage(dump),
                Run.read(options, reader -> DumpOptions.read(reader, all)),
                run().attempt());
    }

    private void copy(Endpoint from, Endpoint to) {
        Selection all = Run.only(schema);
        Copier.copy(from, all, to, Run.read("", reader -> CopyOptions.read(reader, all)), run().attempt());
    }

    private void importTowns(String option) {
        importInto(schema, "towns", option);
    }

    private void importInto(String home, String table, String option) {
        String options = "'schema': '%s', 'table': '%s', 'dialect': 'csv-unix', 'columns': ['id'], %s"
                .formatted(home, table, option);
        List<InputFile> files = List.of(new InputFile(new FolderStorage(folder), "towns.csv", "towns.csv"));
        new Importer(files, folder.resolve("progress"), Run.read(options, ImportOptions::read), run().attempt())
                .load(masked);
    }

    private List<String> export(Run run, String table, String option) throws IOException {
        String options = "'dialect': 'default', 'overwrite': true" + (option.isEmpty() ? "" : ", " + option);
        new Exporter(
                        new FolderStorage(folder),
                        "out.txt",
                        Run.read(options, reader -> ExportOptions.read(reader, "out.txt")),
                        run.attempt())
                .export(masked, List.of(schema, table));
        return Files.readAllLines(folder.resolve("out.txt"));
    }
}
