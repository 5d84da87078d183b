package dev.rookery.rehearsal.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Secret;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.rehearsal.Rename;
import dev.rookery.rehearsal.Scripts;
import dev.rookery.testing.TestingServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaDiffTest {
    private static final TestingServer SERVER = TestingServer.shared(TestingServer.Vendor.MARIADB);

    private static Schema read(String name) {
        return Schema.read(Scripts.endpoint(SERVER), name, new Cancellation());
    }

    private static SchemaDiff diff(String from, String to) {
        Scripts.create(SERVER, "diff_a", from);
        Scripts.create(SERVER, "diff_b", to);
        return SchemaDiff.between(read("diff_a"), read("diff_b"), true);
    }

    private static SchemaDiff applied(String from, String to) {
        SchemaDiff diff = diff(from, to);
        assertThat(diff.differences()).isNotEmpty();
        Scripts.run(SERVER, "USE diff_a;\n" + diff.script());
        assertThat(SchemaDiff.between(read("diff_a"), read("diff_b"), true).differences())
                .isEmpty();
        return diff;
    }

    @Test
    void spellingCountersDefinersAndTheSchemasOwnNameDoNotDiffer() {
        SchemaDiff diff = diff("""
                CREATE TABLE t (a INT PRIMARY KEY AUTO_INCREMENT, b BOOL, c NUMERIC(5), KEY one (b), KEY two (c)); INSERT INTO t (a) VALUES (9);
                CREATE DEFINER = nobody@localhost VIEW v AS SELECT a FROM diff_a.t JOIN information_schema.ENGINES;
                CREATE PROCEDURE p() SELECT /* why */ a FROM diff_a.t;
                create trigger diff_a.g before insert on diff_a.t for each row SET @a = 1;
                CREATE EVENT e ON SCHEDULE EVERY 1 DAY STARTS '2030-01-01' DO SET @a = 1""", """
                CREATE TABLE `t` (`a` int(11) NOT NULL AUTO_INCREMENT, b tinyint(1) NULL, c decimal(5,0), KEY two (c), KEY one (b), PRIMARY KEY (a));
                CREATE VIEW v AS SELECT t.a FROM t, information_schema.ENGINES;
                CREATE PROCEDURE p() SELECT a\r\n  FROM t;
                CREATE TRIGGER `g` BEFORE INSERT ON `t` FOR EACH ROW SET @a = 1;
                CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO SET @a = 1""");
        assertThat(diff.differences()).isEmpty();
        assertThat(diff.script()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            INT | BIGINT | false
            INT UNSIGNED | INT | true
            INT | BIGINT UNSIGNED | true
            DECIMAL(5,2) | DECIMAL(6,3) | false
            DECIMAL(5,2) | DECIMAL(6,1) | true
            DOUBLE | FLOAT | true
            VARCHAR(9) | TEXT | false
            VARCHAR(9) | CHAR(9) | true
            VARCHAR(9) | VARCHAR(9) CHARSET latin1 | true
            VARCHAR(9) CHARSET latin1 | VARCHAR(9) | false
            BLOB | VARBINARY(9) | true
            ENUM('a') | ENUM('b','a') | false
            ENUM('a','b') | ENUM('a') | true
            DATETIME(3) | DATETIME | true
            INT | INT NOT NULL | true
            INT | INT AS (k + 1) | true
            INT AS (k + 1) STORED | INT | false
            CHAR(1) DEFAULT '😀' | CHAR(1) DEFAULT '😁' | false
            """)
    void aChangeThatMayLoseValuesIsFlagged(String from, String to, boolean loses) {
        SchemaDiff diff = applied("CREATE TABLE t (k INT, c " + from + ")", "CREATE TABLE t (k INT, c " + to + ")");
        assertThat(diff.differences()).singleElement().matches(difference -> (difference.dataLoss() != null) == loses);
        assertThat(diff.script().contains("-- DATA LOSS")).isEqualTo(loses);
        assertThat(diff.losesData()).isEqualTo(loses);
    }

    @Test
    void anEngineWithoutRowsOfItsOwnIsFlagged() {
        assertThat(diff("CREATE TABLE t (a INT) ENGINE = MyISAM", "CREATE TABLE t (a INT) ENGINE = MERGE")
                        .losesData())
                .isTrue();
    }

    @Test
    void aRenameIsOfferedAndNotAssumed() {
        SchemaDiff diff = diff(
                "CREATE TABLE t (id INT, mail TEXT); CREATE TABLE `old\nDROP` (a INT, b INT); INSERT INTO t VALUES (1, 'kept')",
                "CREATE TABLE t (id INT, email TEXT); CREATE TABLE renamed (a INT, b INT)");
        assertThat(diff.script())
                .contains("DROP COLUMN `mail`", "DROP TABLE `old\nDROP`")
                .doesNotContain("\nDROP`:");
        assertThat(diff.renames()).extracting(Rename::to).containsExactly("renamed", "email");

        diff.renames().forEach(rename -> Scripts.run(SERVER, "USE diff_a; " + rename.sql()));
        assertThat(SchemaDiff.between(read("diff_a"), read("diff_b"), true).differences())
                .isEmpty();
        assertThat(SERVER.value("SELECT email FROM diff_a.t")).isEqualTo("kept");
    }

    @Test
    void historyPeriodsPackagesAndAPositionSurvive() {
        String packages = """
                SET sql_mode = ORACLE;
                DELIMITER $$
                CREATE PACKAGE k AS FUNCTION f RETURN INT; %s END$$
                CREATE PACKAGE BODY k AS FUNCTION f RETURN INT AS BEGIN RETURN 1; END; FUNCTION g RETURN INT AS BEGIN RETURN 2; END; END$$
                """;
        applied("""
                CREATE TABLE h (a INT) WITH SYSTEM VERSIONING; INSERT INTO h VALUES (1); UPDATE h SET a = 2;
                CREATE TABLE plain (a INT, b DATE NOT NULL, e DATE NOT NULL); CREATE TABLE ends (a INT) WITH SYSTEM VERSIONING;
                CREATE SEQUENCE s NOCACHE; DO NEXTVAL(s), NEXTVAL(s); CREATE TABLE swap (a INT);
                """ + packages.formatted(""), """
                CREATE TABLE h (a BIGINT, b INT) WITH SYSTEM VERSIONING;
                CREATE TABLE plain (a INT, b DATE NOT NULL, e DATE NOT NULL, PERIOD FOR p (b, e)) WITH SYSTEM VERSIONING; CREATE TABLE ends (a INT);
                CREATE SEQUENCE s NOCACHE MAXVALUE 99; CREATE VIEW swap AS SELECT 1 AS a;
                """ + packages.formatted("FUNCTION g RETURN INT;"));
        assertThat(SERVER.column("SELECT a FROM diff_a.h FOR SYSTEM_TIME ALL ORDER BY a"))
                .containsExactly("1", "2");
        assertThat(SERVER.value("SELECT NEXTVAL(diff_a.s)")).isEqualTo("3");
    }

    @Test
    void aReplacedViewKeepsItsDefinerAndANewRangeMovesNoRow() {
        String table = "CREATE TABLE t (a INT) PARTITION BY RANGE (a) (PARTITION p0 VALUES LESS THAN (5)%s);";
        SchemaDiff diff = applied(
                table.formatted("") + "CREATE DEFINER = weak@localhost VIEW v AS SELECT 1 AS a",
                table.formatted(", PARTITION p1 VALUES LESS THAN (9)") + "CREATE VIEW v AS SELECT 2 AS a");
        assertThat(diff.script()).contains("ADD PARTITION").doesNotContain("PARTITION BY");
        assertThat(SERVER.value("SELECT DEFINER FROM information_schema.VIEWS WHERE TABLE_SCHEMA = 'diff_a'"))
                .isEqualTo("weak@localhost");
    }

    @Test
    void whatAnAccountCannotSeeIsNotTakenForAbsent() {
        String sql = "CREATE TABLE t (a INT); CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET @a = 1";
        diff(sql, sql);
        SERVER.execute(
                "CREATE OR REPLACE USER diff_reader IDENTIFIED BY 'pw'", "GRANT SELECT ON diff_b.t TO diff_reader");
        Endpoint reader =
                new Endpoint(ConnectionUri.parse("diff_reader@127.0.0.1:" + SERVER.port()), new Secret("pw"), true);

        SchemaDiff diff = SchemaDiff.between(read("diff_a"), Schema.read(reader, "diff_b", new Cancellation()), true);
        assertThat(diff.script()).isEmpty();
        assertThat(diff.notes())
                .anyMatch(note -> note.contains("cannot see the triggers"))
                .anyMatch(note -> note.contains("tables that it cannot see"));
    }
}
