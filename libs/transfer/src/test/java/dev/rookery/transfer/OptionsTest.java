package dev.rookery.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.testing.SchemaImage;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingServer.Vendor;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.option.CopyOptions;
import dev.rookery.transfer.option.DumpOptions;
import dev.rookery.transfer.option.LoadOptions;
import dev.rookery.transfer.option.OptionReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest extends TransferTest {
    @Test
    void allBadOptionsAreNamedTogether() {
        OptionReader reader = Run.options("""
                'threads': 0, 'bytesPerChunk': '1k', 'ddlOnly': true, 'dataOnly': true, 'thread': 2, 'users': true, 'ocimds': true, 'compatibility': [],
                'compression': 'zip', 'includeTables': ['t'], 'where': {'s.t': '1) OR (1'}, 'fieldsEscapedBy': '', 'showProgress': true, 'checksum': 'yes'""");
        DumpOptions.read(reader, Run.only("s"));
        assertThatThrownBy(reader::finish)
                .hasMessageStartingWith(
                        "Invalid options: dataOnly, where, includeTables, threads, bytesPerChunk, compression, dialect, checksum, thread, users, ocimds, showProgress.")
                .hasMessageContaining("HeatWave");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'host': 'x'",
                "'compression': 'none'",
                "'progressFile': ''",
                "'dataOnly': true, 'dropExistingObjects': true",
                "'includeSchemas': ['a'], 'excludeSchemas': ['`a`']",
                "'where': {'s.t': 'a -- b'}",
                "'where': {'s.t': 'LOAD_FILE(1) IS NULL'}"
            })
    void aCopyRefuses(String options) {
        OptionReader reader = Run.options(options);
        CopyOptions.read(reader, new Selection.Instance());
        assertThatThrownBy(reader::finish).hasMessageStartingWith("Invalid options");
    }

    @Test
    void theManualHasEveryOption() throws IOException {
        OptionReader reader = Run.options("");
        DumpOptions.read(reader, new Selection.Instance());
        LoadOptions.read(reader);
        assertThat(Files.readString(TestPrograms.projectRoot().resolve("docs/transfer.md")))
                .contains(reader.known().stream().map(name -> "`" + name + "`").toList());
    }

    @Test
    void filtersChooseObjectsAndRows() {
        String s = Run.schema(source, "values.sql");
        Run dumping = run();
        dumping.dump(source, new Selection.Instance(), dump, """
                'users': false, 'includeSchemas': ['S'], 'includeTables': ['S.parts', 'S.computed', '`S`.`computed.triggers`', 'S.hen', 'S.typo'],
                'excludeRoutines': ['S.TWICE'], 'events': false, 'excludeTriggers': ['S.computed.second'],
                'where': {'S.parts': 'id > 3 OR id = 1'}, 'partitions': {'S.parts': ['late']}, 'checksum': true""".replaceAll("\\bS\\b", s));
        run().load(
                        dump,
                        target,
                        "'excludeTables': ['S.hen'], 'includeRoutines': ['S.slash'], 'checksum': true"
                                .replaceAll("\\bS\\b", s));

        assertThat(dumping.warnings).singleElement().asString().contains("typo", "matches nothing");
        assertThat(SchemaImage.of(target, s).keySet())
                .filteredOn(fact -> Character.isUpperCase(fact.charAt(0)))
                .containsExactly("FUNCTION slash", "TABLE computed", "TABLE computed.triggers", "TABLE parts");
        assertThat(target.column("SHOW TRIGGERS FROM " + s)).containsExactly("first");
        assertThat(target.column("SELECT id FROM " + s + ".parts ORDER BY id")).containsExactly("4", "5");
    }

    @Test
    void aKeylessTableCanGetAnInvisibleKeyAndTimesCanStayLocal() {
        String schema = dumped(
                "SET time_zone = '+00:00'; CREATE TABLE t (at TIMESTAMP NULL); INSERT INTO t VALUES ('2020-01-01'), ('2020-01-01')",
                "'tzUtc': false");
        run().load(dump, target, "'createInvisiblePKs': true");
        assertThat(target.column("SELECT CONCAT(my_row_id, ' ', at) FROM " + schema + ".t"))
                .containsExactly(
                        "1 " + source.value("SELECT at FROM " + schema + ".t"),
                        "2 " + source.value("SELECT at FROM " + schema + ".t"));
    }

    @ParameterizedTest
    @EnumSource
    void accountsComeWithTheirRolesPasswordsAndGrants(Vendor vendor) {
        TestingServer from = Run.source(vendor);
        TestingServer to = Run.target(vendor);
        String schema = Run.schema(from, """
                CREATE TABLE t (a INT, b INT); CREATE PROCEDURE p() DO 1; CREATE ROLE clerk, viewer, unrelated; CREATE USER 'o''neil@home'@'10.%%' IDENTIFIED BY 'pw' WITH MAX_USER_CONNECTIONS 3;
                GRANT SELECT ON t TO viewer; GRANT viewer TO clerk; GRANT clerk TO 'o''neil@home'@'10.%%'; GRANT UPDATE (a, b), DELETE ON t TO 'o''neil@home'@'10.%%';
                GRANT EXECUTE ON PROCEDURE p TO clerk; SET DEFAULT ROLE clerk %s 'o''neil@home'@'10.%%'""".formatted(vendor == Vendor.MARIADB ? "FOR" : "TO"));
        String chosen = "'includeSchemas': ['" + schema + "'], 'includeUsers': ['`o\\u0027neil@home`']";
        run().copy(from, new Selection.Instance(), to, chosen);

        for (String question : List.of(
                "SHOW CREATE USER 'o''neil@home'@'10.%'",
                "SHOW GRANTS FOR 'o''neil@home'@'10.%'", "SHOW GRANTS FOR clerk", "SHOW GRANTS FOR viewer")) {
            assertThat(to.column(question)).isEqualTo(from.column(question));
        }
        assertThat(to.column("SELECT User FROM mysql.user")).doesNotContain("unrelated");

        run().dump(from, new Selection.Instance(), dump, chosen);
        String withoutTable = "'loadUsers': true, 'progressFile': '', 'excludeTables': ['" + schema + ".t']";
        assertThatThrownBy(() -> run().load(dump, to, withoutTable))
                .hasMessageContainingAll("account 'o\\'neil@home'@'10.%'", "clerk", "excludeUsers");
        to.execute("DROP TABLE " + schema + ".t");
        String replacing = withoutTable + ", 'dropExistingObjects': true";
        assertThatThrownBy(() -> run().load(dump, to, replacing)).hasMessageContaining("handleGrantErrors");
        Run lenient = run();
        lenient.load(dump, to, replacing + ", 'handleGrantErrors': 'ignore'");
        assertThat(lenient.warnings).anyMatch(warning -> warning.contains("Left out: GRANT UPDATE"));
        assertThat(to.column("SHOW GRANTS FOR 'o''neil@home'@'10.%'")).anyMatch(grant -> grant.contains("clerk"));
        run().load(dump, to, replacing + ", 'handleGrantErrors': 'drop_account'");
        assertThat(to.column("SELECT User FROM mysql.user")).doesNotContain("o'neil@home");
    }

    @Test
    void theLoadingUserKeepsAllItsAccounts() {
        source.execute("CREATE USER tester@elsewhere IDENTIFIED BY 'old'");
        target.execute("CREATE USER tester@elsewhere IDENTIFIED BY 'new'");
        String before = target.value("SHOW CREATE USER tester@elsewhere");
        run().copy(
                        source,
                        new Selection.Instance(),
                        target,
                        "'includeSchemas': ['" + Run.schema(source)
                                + "'], 'includeUsers': ['tester'], 'excludeUsers': ['clerk', 'viewer', 'unrelated'], 'dropExistingObjects': true");
        assertThat(target.value("SHOW CREATE USER tester@elsewhere")).isEqualTo(before);
    }

    @Test
    void mySqlLearnsTheDumpsGtidsToo() throws IOException {
        TestingServer to = Run.target(Vendor.MYSQL);
        String gtids = "3e11fa47-71ca-11e1-9e33-c80aa9429562:1-5";
        run().dump(Run.source(Vendor.MYSQL), Run.only(Run.schema(Run.source(Vendor.MYSQL))), dump, "");
        Path manifest = dump.resolve(FileNames.MANIFEST);
        Files.writeString(
                manifest,
                Files.readString(manifest).replace("\"gtidExecuted\" : \"\"", "\"gtidExecuted\" : \"" + gtids + "\""));

        run().load(dump, to, "'updateGtidSet': 'replace'");
        assertThat(to.value("SELECT @@global.gtid_purged")).isEqualTo(gtids);
        assertThatThrownBy(() -> run().load(dump, to, "'updateGtidSet': 'append', 'resetProgress': true"))
                .hasMessageContaining("overlap");
    }

    @Test
    void aReplicaLearnsWhereTheDumpWasTaken() {
        try (TestingServer logged =
                TestingServer.start(Vendor.MARIADB, "--log-bin=log", "--server-id=7", "--gtid-domain-id=4")) {
            String schema = Run.schema(logged, "CREATE TABLE t (a INT); INSERT INTO t VALUES (1)");
            String position = logged.value("SELECT @@gtid_current_pos");
            run().dump(logged, Run.only(schema), dump, "");
            target.execute("SET GLOBAL gtid_slave_pos = '9-9-9'");
            assertThatThrownBy(() -> run().load(dump, target, "'updateGtidSet': 'replace'"))
                    .hasMessageContaining("do not cover");

            Run load = run();
            load.load(dump, target, "'updateGtidSet': 'append', 'showMetadata': true");
            assertThat(target.value("SELECT @@gtid_slave_pos")).isEqualTo(position + ",9-9-9");
            assertThat(load.notes).anyMatch(note -> note.contains("log.00000") && note.contains(position));

            run().load(dump, logged, "'schema': 'unlogged', 'skipBinlog': true");
            assertThat(logged.value("SELECT CONCAT(a, @@gtid_current_pos) FROM unlogged.t"))
                    .isEqualTo("1" + position);
        }
    }
}
