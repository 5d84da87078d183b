package dev.rookery.rehearsal.clone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.access.Secret;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.MaskRules;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.rehearsal.Data;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.rehearsal.Scripts;
import dev.rookery.testing.MariaDbClient;
import dev.rookery.testing.SchemaImage;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import dev.rookery.transfer.Monitor;
import dev.rookery.transfer.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ClonerTest {
    private static final Map<TestingServer.Vendor, TestingServer> TARGETS = new EnumMap<>(TestingServer.Vendor.class);
    private static final TestingServer MARIADB = TestingServer.shared(TestingServer.Vendor.MARIADB);
    private static final String NUMBERS =
            "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) ";

    private final List<String> messages = new CopyOnWriteArrayList<>();

    @AfterAll
    static void stop() {
        TARGETS.values().forEach(TestingServer::close);
    }

    private static TestingServer target(TestingServer source) {
        return TARGETS.computeIfAbsent(source.vendor(), vendor -> TestingServer.start(vendor, "--local-infile=1"));
    }

    private Cloner.Result copy(TestingServer source, Endpoint from, String schema, Data data, int rows) {
        Original original = Original.survey(from, List.of(schema), new Cancellation());
        original.schemas()
                .forEach(name ->
                        target(source).execute("SET foreign_key_checks = 0", "DROP DATABASE IF EXISTS " + name));
        Monitor monitor = new Monitor() {
            @Override
            public void message(MessageLevel level, String text) {
                messages.add(text);
            }

            @Override
            public void begin(Stage stage) {}
        };
        return new Cloner(from, original, data, rows)
                .into(Scripts.endpoint(target(source)), monitor, new Cancellation());
    }

    private static Endpoint masked(TestingServer server, String... rules) {
        return Scripts.endpoint(server).withMask(MaskRules.of(List.of(rules), false));
    }

    /** Counts, for each foreign key, the rows whose parent is missing. */
    private static void assertKeysWhole(TestingServer server, String schema) {
        List<String> checks = server.column("""
                SELECT CONCAT('SELECT COUNT(*) FROM ', TABLE_SCHEMA, '.', TABLE_NAME, ' c WHERE ', GROUP_CONCAT('c.', COLUMN_NAME, ' IS NOT NULL' SEPARATOR ' AND '),
                  ' AND NOT EXISTS (SELECT 1 FROM ', REFERENCED_TABLE_SCHEMA, '.', REFERENCED_TABLE_NAME, ' p WHERE ',
                  GROUP_CONCAT('p.', REFERENCED_COLUMN_NAME, ' = c.', COLUMN_NAME SEPARATOR ' AND '), ')')
                FROM information_schema.KEY_COLUMN_USAGE WHERE TABLE_SCHEMA = '%s' AND REFERENCED_TABLE_NAME IS NOT NULL
                GROUP BY TABLE_SCHEMA, TABLE_NAME, CONSTRAINT_NAME, REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME""".formatted(schema));
        assertThat(checks)
                .isNotEmpty()
                .allSatisfy(check -> assertThat(server.value(check)).as(check).isEqualTo("0"));
    }

    @Test
    void aMaskedCloneOfSakilaHoldsNoOriginalAddressAndKeepsItsKeys() throws IOException {
        Path sakila = TestPrograms.sampleData("sakila");
        MariaDbClient.run(MARIADB, Files.readAllBytes(sakila.resolve("sakila-schema.sql")));
        MariaDbClient.run(MARIADB, Files.readAllBytes(sakila.resolve("sakila-data.sql")));
        TestingServer clone = target(MARIADB);
        String emails = "SELECT LOWER(email) FROM sakila.customer UNION ALL SELECT LOWER(email) FROM sakila.staff";

        Cloner.Result result =
                copy(MARIADB, Scripts.endpoint(MARIADB).withMask(MaskRules.DEFAULT), "sakila", Data.ALL, 0);

        assertThat(result.standIns())
                .contains("sakila.customer.email", "sakila.staff.password", "sakila.store.address_id");
        assertThat(clone.column(emails))
                .hasSize(601)
                .doesNotHaveDuplicates()
                .allMatch(email -> email.endsWith("@example.invalid"));
        List<String> dump = MariaDbClient.command("mariadb-dump", clone);
        dump.addAll(List.of("--hex-blob", "sakila"));
        assertThat(TestingRookery.finish(new ProcessBuilder(dump), "").out().toLowerCase(Locale.ROOT))
                .contains("academy dinosaur")
                .doesNotContain("sakilacustomer.org", "sakilastaff.com", "47 mysakila drive");
        assertKeysWhole(clone, "sakila");
        String joined = "SELECT CONCAT(name, city) FROM sakila.customer_list ORDER BY ID";
        assertThat(clone.column(joined)).isEqualTo(MARIADB.column(joined));

        assertThat(copy(MARIADB, Scripts.endpoint(MARIADB), "sakila", Data.SAMPLE, 20)
                        .totals()
                        .rows())
                .isBetween(250L, 1000L);
        assertKeysWhole(clone, "sakila");
    }

    @ParameterizedTest
    @EnumSource(TestingServer.Vendor.class)
    void standInsFitEveryTypeStayUniqueAndJoin(TestingServer.Vendor vendor) {
        TestingServer source = TestingServer.shared(vendor);
        String own = vendor == TestingServer.Vendor.MARIADB
                ? "x_uuid UUID DEFAULT UUID(), x_v4 INET4 DEFAULT '10.0.0.1', x_v6 INET6 DEFAULT '::1',"
                : "";
        Scripts.create(source, "people", """
                CREATE TABLE person (id INT PRIMARY KEY, email VARCHAR(60) NOT NULL UNIQUE, x_code CHAR(2) UNIQUE, x_tiny TINYINT UNIQUE,
                  x_big BIGINT UNSIGNED UNIQUE, x_pay DECIMAL(4,1) UNIQUE, x_float FLOAT, x_flag BIGINT DEFAULT 0, x_born DATE UNIQUE, x_at TIMESTAMP(3) NULL, x_time TIME,
                  x_year YEAR, x_enum ENUM('a', 'b'), x_set SET('a', 'b'), x_bit BIT(9) UNIQUE, x_bin BINARY(3), x_blob MEDIUMBLOB, x_json JSON,
                  x_wide VARCHAR(40) CHARACTER SET utf16, x_prefix TEXT, x_none VARCHAR(9), x_point POINT, x_area MULTIPOLYGON, %s
                  profile VARCHAR(50), x_derived VARCHAR(50) AS (UPPER(profile)), UNIQUE (x_prefix(2)));
                INSERT INTO person (id, email, x_code, x_tiny, x_big, x_pay, x_float, x_born, x_at, x_time, x_year, x_enum, x_set, x_bit, x_bin, x_blob,
                  x_json, x_wide, x_prefix, x_none, x_point, x_area, profile) %s
                  SELECT i, CONCAT('josé', i, '@real.org'), HEX(i - 1), i - 129, 18446744073709551615 - i, i, i, '2000-01-01' + INTERVAL i DAY, NOW(), '10:00', 2000,
                    'a', 'a,b', i, 'abc', REPEAT('real', IF(i = 1, 50000, 1)), '{"a": "real"}', 'real', HEX(i - 1), IF(i = 1, '', NULL), POINT(1, 2),
                    ST_GeomFromText('MULTIPOLYGON(((0 0, 1 0, 0 1, 0 0)))'), 'real' FROM n;
                CREATE TABLE login (person INT, who VARCHAR(45), FOREIGN KEY (who) REFERENCES person (email));
                INSERT INTO login SELECT id, REPLACE(UPPER(email), 'É', 'e') FROM person;
                CREATE TABLE letter (person INT, email TEXT, sent VARCHAR(60) DEFAULT (LOWER(email))); INSERT INTO letter (person, email) SELECT id, email FROM person""".formatted(own, NUMBERS.formatted(256)));
        TestingServer clone = target(source);

        assertThat(copy(source, masked(source, "email", "x_*"), "people", Data.ALL, 0)
                        .standIns())
                .contains("people.login.who", "people.person.profile");

        assertThat(clone.value("""
                SELECT COUNT(*) FROM people.person p JOIN people.login ON who = p.email AND login.person = id
                  JOIN people.letter ON letter.email = p.email AND letter.person = id
                WHERE LOCATE('real', LOWER(CONCAT_WS('', p.email, who, sent, x_json, CONVERT(x_wide USING utf8mb4), x_derived))) = 0 AND LOCATE('real', x_blob) = 0
                  AND x_flag <> 0 AND JSON_VALID(x_json) AND x_enum <> '' AND ST_X(x_point) <> 1 AND ST_Area(x_area) > 0 AND x_none <=> IF(id = 1, '', NULL)""")).isEqualTo("256");
        for (String column : List.of(
                "x_code",
                "x_tiny",
                "x_big",
                "x_pay",
                "x_float",
                "x_born",
                "x_at",
                "x_time",
                "x_year",
                "x_bit + 0",
                "HEX(x_bin)",
                "x_prefix")) {
            String values = "SELECT " + column + " FROM people.person ORDER BY id";
            // One stand-in for a year, among 255, may be the year itself.
            assertThat(clone.column(values))
                    .as(column)
                    .doesNotContainNull()
                    .matches(found -> column.equals("x_year") || !found.equals(source.column(values)));
        }
        List<String> first = clone.column("SELECT email FROM people.person");
        copy(source, masked(source, "email"), "people", Data.SAMPLE, 10);
        assertThat(clone.column("SELECT email FROM people.person"))
                .hasSizeBetween(10, 20)
                .doesNotContainAnyElementsOf(first);
        assertKeysWhole(clone, "people");
    }

    @Test
    void aSampleWhoseKeysTheServerWouldHangUpOnIsRefused() {
        Scripts.create(
                MARIADB,
                "long_keys",
                "CREATE TABLE t (id VARBINARY(3000) PRIMARY KEY); INSERT INTO t SELECT RPAD(seq, 3000, 'x') FROM seq_1_to_200");
        MARIADB.execute("SET GLOBAL max_allowed_packet = 1048576");
        try {
            Endpoint from = Scripts.endpoint(MARIADB);

            assertThat(copy(MARIADB, from, "long_keys", Data.SAMPLE, 174)
                            .totals()
                            .rows())
                    .isEqualTo(174);
            assertThatThrownBy(() -> copy(MARIADB, from, "long_keys", Data.SAMPLE, 175))
                    .hasMessageContainingAll("`long_keys`.`t`", "max_allowed_packet", "sample_rows");
        } finally {
            MARIADB.execute("SET GLOBAL max_allowed_packet = DEFAULT");
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "rookery.large", matches = "true")
    void aSampleMayHaveAMillionKeys() {
        Scripts.create(MARIADB, "million", """
                CREATE TABLE parent (id INT PRIMARY KEY); INSERT INTO parent SELECT seq FROM seq_1_to_500001;
                CREATE TABLE child (id INT PRIMARY KEY REFERENCES parent (id)); INSERT INTO child SELECT id FROM parent""");
        Endpoint from = Scripts.endpoint(MARIADB);

        assertThat(copy(MARIADB, from, "million", Data.SAMPLE, 500_000).totals().rows())
                .isEqualTo(1_000_000);
        assertThatThrownBy(() -> copy(MARIADB, from, "million", Data.SAMPLE, 500_001))
                .hasMessageContaining("1,000,000 keys");
    }

    @Test
    void aReaderSamplesAcrossCyclesSchemasAndOddKeys() {
        MARIADB.execute("DROP DATABASE IF EXISTS tree");
        Scripts.create(
                MARIADB,
                "lookup",
                "CREATE TABLE kind (code VARCHAR(9) CHARSET latin1, size ENUM('s', 'm'), weight FLOAT, PRIMARY KEY (code, size, weight)); INSERT INTO kind SELECT CONCAT('é''', seq), 'm', seq / 7 FROM seq_1_to_200");
        Scripts.create(MARIADB, "tree", """
                CREATE TABLE node (id INT PRIMARY KEY, parent INT REFERENCES node (id), code VARCHAR(9) CHARSET latin1, size ENUM('s', 'm'), weight FLOAT,
                  FOREIGN KEY (code, size, weight) REFERENCES lookup.kind (code, size, weight));
                INSERT INTO node SELECT seq, NULL, CONCAT('é''', 201 - seq), 'm', (201 - seq) / 7 FROM seq_1_to_200;
                UPDATE node SET parent = (id + 49) % 200 + 1;
                CREATE TABLE visit (node INT, FOREIGN KEY (node) REFERENCES node (id)); INSERT INTO visit SELECT id FROM node;
                CREATE USER IF NOT EXISTS keeper@elsewhere; GRANT SELECT ON tree.* TO keeper@elsewhere;
                CREATE DEFINER = keeper@elsewhere VIEW nodes AS SELECT id FROM node;
                CREATE OR REPLACE USER tree_reader IDENTIFIED BY 'pw'; GRANT SELECT, SHOW VIEW ON tree.* TO tree_reader; GRANT SELECT ON lookup.* TO tree_reader""");
        Endpoint reader =
                new Endpoint(ConnectionUri.parse("tree_reader@127.0.0.1:" + MARIADB.port()), new Secret("pw"), true);
        TestingServer clone = target(MARIADB);

        copy(MARIADB, reader, "tree", Data.SAMPLE, 3);
        assertKeysWhole(clone, "tree");
        assertThat(clone.column("SELECT id FROM tree.nodes"))
                .contains("1", "2", "3", "51", "153")
                .hasSizeLessThanOrEqualTo(24);
        assertThat(clone.column("SELECT node FROM tree.visit")).hasSize(3);
        assertThat(messages)
                .anyMatch(text -> text.contains("`lookup`"))
                .anyMatch(text -> text.contains("cannot see triggers"));

        copy(MARIADB, reader, "tree", Data.ALL, 0);
        assertThat(SchemaImage.of(clone, "tree")).isEqualTo(SchemaImage.of(MARIADB, "tree"));
        assertThat(copy(MARIADB, reader, "tree", Data.NONE, 0).totals().rows()).isZero();
        assertThat(clone.column("SELECT id FROM tree.nodes")).isEmpty();
    }
}
