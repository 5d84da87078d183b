package dev.rookery.migrator;

import static dev.rookery.migrator.Rig.MARIADB;
import static dev.rookery.migrator.Rig.MYSQL;
import static dev.rookery.migrator.Rig.MYSQL_57;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.testing.TestingServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What an account can do on the target, asked by logging in as it. */
class AccountsTest {
    private static final String TABLES = """
            CREATE TABLE open (id INT, `order` INT, secret INT);
            INSERT INTO open VALUES (1, 2, 3);
            CREATE TABLE vault (secret INT);
            INSERT INTO vault VALUES (3);
            CREATE TABLE closed (a INT);
            CREATE TABLE by_role (a INT);
            CREATE TABLE by_other_role (a INT);
            """;
    private static final List<String> ATTEMPTS = List.of(
            "SELECT id, `order` FROM open",
            "SELECT secret FROM open",
            "INSERT INTO closed VALUES (1)",
            "SELECT * FROM closed",
            "SELECT * FROM by_role",
            "SELECT * FROM by_other_role",
            "SELECT * FROM outer_view",
            "SELECT * FROM inner_view",
            "SELECT answer()",
            "DROP TABLE open");

    @Test
    void aPortablePasswordLogsInAndMayDoWhatItCouldAndNoMore() {
        for (TestingServer source : Rig.HAS_NATIVE_PASSWORDS ? Rig.sources() : List.of(MYSQL_57)) {
            String schema = Rig.schema(source, TABLES + """
                    CREATE USER $SCHEMA IDENTIFIED WITH mysql_native_password BY 'pw' WITH MAX_QUERIES_PER_HOUR 5000 PASSWORD EXPIRE INTERVAL 90 DAY;
                    CREATE USER $SCHEMA_owner IDENTIFIED BY 'x' ACCOUNT LOCK;
                    GRANT SELECT (id, `order`) ON open TO $SCHEMA;
                    GRANT INSERT ON closed TO $SCHEMA;
                    CREATE DEFINER = $SCHEMA_owner FUNCTION answer() RETURNS INT DETERMINISTIC RETURN 3;
                    GRANT SELECT ON vault TO $SCHEMA_owner;
                    GRANT EXECUTE ON FUNCTION answer TO $SCHEMA_owner, $SCHEMA;
                    CREATE DEFINER = $SCHEMA_owner VIEW inner_view AS SELECT secret, answer() AS a FROM vault;
                    GRANT SELECT ON inner_view TO $SCHEMA_owner;
                    CREATE DEFINER = $SCHEMA_owner VIEW outer_view AS SELECT * FROM inner_view;
                    GRANT SELECT ON outer_view TO $SCHEMA;
                    CREATE DEFINER = $SCHEMA_owner EVENT later ON SCHEDULE AT '2037-01-01' DO DELETE FROM closed;
                    CREATE USER $SCHEMA_all IDENTIFIED WITH mysql_native_password BY 'pw' REQUIRE SSL PASSWORD EXPIRE;
                    GRANT ALL ON $SCHEMA.* TO $SCHEMA_all;
                    CREATE USER $SCHEMA_empty, $SCHEMA_taken IDENTIFIED BY 'x';
                    GRANT PROCESS ON *.* TO $SCHEMA_taken;
                    """ + (source.equals(MYSQL_57) ? "" : """
                    CREATE ROLE $SCHEMA_a, $SCHEMA_b;
                    GRANT SELECT ON by_role TO $SCHEMA_a;
                    GRANT SELECT ON by_other_role TO $SCHEMA_b;
                    GRANT $SCHEMA_a, $SCHEMA_b TO $SCHEMA;
                    SET DEFAULT ROLE ALL TO $SCHEMA;
                    CREATE DEFINER = $SCHEMA PROCEDURE needs_role() SELECT COUNT(*) FROM by_role;
                    GRANT EXECUTE ON PROCEDURE needs_role TO $SCHEMA;
                    """));
            MARIADB.execute("CREATE USER " + schema + "_taken");

            JsonNode result = Rig.succeeded(Rig.run(
                    source.equals(MYSQL) ? "one_step" : "staged",
                    Rig.env(source, schema, "MIGRATE_APP_USERS", true, "ACCEPT_FINDINGS", "definers")));

            if (source.equals(MYSQL)) {
                assertThat(Rig.answer(source, schema, "CALL needs_role()")).containsExactly("0");
                assertThat(Rig.answer(MARIADB, schema, "CALL needs_role()")).containsExactly("refused");
                assertThat(Rig.findings(result).getFirst().toString())
                        .contains("RUNTIME_FAIL", "needs_role", "default roles");
            }
            Rig.findings(result).stream()
                    .filter(finding -> finding.get("feature").asString().equals("events"))
                    .forEach(event ->
                            MARIADB.execute(event.get("detail").asString().split("run: ", -1)[1]));
            assertThat(Rig.answer(
                            MARIADB,
                            schema,
                            "SELECT DEFINER, STATUS FROM information_schema.EVENTS WHERE EVENT_SCHEMA = DATABASE()"))
                    .containsExactly(schema + "_owner@%|ENABLED");

            for (String sql : ATTEMPTS) {
                assertThat(Rig.answer(MARIADB, schema, "pw", schema, sql))
                        .as(sql)
                        .isEqualTo(Rig.answer(source, schema, "pw", schema, sql));
            }
            assertThat(Rig.answer(MARIADB, schema, "pw", schema, "SELECT * FROM outer_view"))
                    .containsExactly("3|3");
            assertThat(Rig.answer(MARIADB, schema, "wrong", schema, "SELECT 1")).containsExactly("refused");
            assertThat(Rig.answer(MARIADB, schema + "_empty", "", "", "SELECT 1"))
                    .containsExactly("refused");
            assertThat(MARIADB.value(
                            "SELECT DEFINER FROM information_schema.VIEWS WHERE TABLE_NAME = 'outer_view' AND TABLE_SCHEMA = '"
                                    + schema + "'"))
                    .isEqualTo(schema + "_owner@%");
            assertThat(shown(schema)).contains("MAX_QUERIES_PER_HOUR 5000", "INTERVAL 90 DAY");
            assertThat(shown(schema + "_owner")).contains("ACCOUNT LOCK");
            assertThat(shown(schema + "_all"))
                    .contains("REQUIRE SSL", "PASSWORD EXPIRE")
                    .doesNotContain("ALL PRIVILEGES", "HISTORY");
            assertThat(shown(schema + "_taken")).doesNotContain("PROCESS");
            assertThat(result.at("/report/users/locked").toString())
                    .contains("ALTER USER '" + schema + "_empty'@'%' IDENTIFIED BY");
            assertThat(result.at("/report/users/skipped").toString()).contains(schema + "_taken");
            assertThat(result + Rig.read(result, "state.json") + Rig.read(result, "report.md") + Rig.SERVICES.log())
                    .doesNotContain(MARIADB.value("SELECT MID(PASSWORD('pw'), 2)"));
        }
    }

    @Test
    void whatMariaDbCannotSayIsWithheld() {
        MYSQL.execute("SET GLOBAL partial_revokes = ON");
        String schema = Rig.schema(MYSQL, TABLES + """
                CREATE USER $SCHEMA IDENTIFIED WITH caching_sha2_password BY 'pw' FAILED_LOGIN_ATTEMPTS 3 PASSWORD HISTORY 2;
                GRANT SELECT, INSERT ON *.* TO $SCHEMA;
                REVOKE SELECT ON $SCHEMA.* FROM $SCHEMA;
                GRANT BACKUP_ADMIN ON *.* TO $SCHEMA WITH GRANT OPTION;
                GRANT UPDATE ON $SCHEMA.* TO $SCHEMA;
                CREATE ROLE $SCHEMA_role;
                GRANT $SCHEMA_role TO $SCHEMA;
                CREATE ROLE twin@a, twin@b;
                """);
        try {
            MARIADB.execute("CREATE ROLE " + schema + "_role", "GRANT ALL ON *.* TO " + schema + "_role");
            JsonNode blocked = Rig.run("one_step", Rig.env(MYSQL, schema, "MIGRATE_APP_USERS", true));
            assertThat(Rig.failedGates(blocked)).containsExactly("role_names_distinct");
            MYSQL.execute("DROP ROLE twin@b");

            JsonNode users = Rig.succeeded(Rig.resume(blocked)).at("/report/users");

            assertThat(MARIADB.column("SHOW GRANTS FOR " + schema).stream()
                            .map(grant -> grant.replaceAll(" TO \\S+( IDENTIFIED BY PASSWORD \\S+)?", "")))
                    .containsExactly("GRANT INSERT ON *.*", "GRANT UPDATE ON `" + schema.replace("_", "\\_") + "`.*");
            assertThat(users.get("grants_dropped").toString())
                    .contains(
                            "SELECT ON *.*",
                            "BACKUP_ADMIN",
                            schema + "_role",
                            "FAILED_LOGIN_ATTEMPTS",
                            "PASSWORD HISTORY")
                    .doesNotContain("REUSE");
            assertThat(users.get("locked").toString()).contains("'" + schema + "'@'%'", "caching_sha2_password");
            assertThat(shown(schema)).contains("ACCOUNT LOCK");
        } finally {
            MYSQL.execute(
                    "DROP ROLE IF EXISTS twin@a, twin@b", "DROP USER " + schema, "SET GLOBAL partial_revokes = OFF");
        }
    }

    private static String shown(String user) {
        return MARIADB.column("SHOW CREATE USER " + user) + " " + MARIADB.column("SHOW GRANTS FOR " + user);
    }
}
