package dev.rookery.migrator;

import static dev.rookery.migrator.Rig.MARIADB;
import static dev.rookery.migrator.Rig.MYSQL;
import static dev.rookery.migrator.Rig.MYSQL_57;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Home;
import dev.rookery.gateway.Gateway;
import dev.rookery.gateway.service.MigratorSwitch;
import dev.rookery.testing.ToolReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What is refused before anything is written. */
class RefusalsTest {
    private static final String TINY = "CREATE TABLE t (a INT);\nINSERT INTO t VALUES (1);\n";

    @Test
    void theToolsAreListedOnlyWhileTheMigratorIsOn(@TempDir Path folder) {
        Home home = new Home(folder);
        assertThat(listed(home)).isEmpty();
        new MigratorSwitch(home).turnOn();
        assertThat(listed(home)).hasSize(4);
        new MigratorSwitch(home).turnOff();
        assertThat(listed(home)).isEmpty();
    }

    @Test
    void theConfigurationIsStoredMergedAndNeverHoldsAPassword() throws IOException {
        JsonNode stored = configure(
                        Rig.env(MYSQL, " a , b", "TGT_SSH_HOST", "x", "SRC_PASS", "", "MIGRATE_APP_USERS", true), false)
                .ok();
        Path file = Path.of(stored.get("config_path").asString());
        assertThat(stored.get("ignored_keys").toString()).isEqualTo("[\"TGT_SSH_HOST\"]");
        assertThat(stored.at("/passwords_from/SRC_ADMIN_PASS").asString()).isEqualTo(MYSQL.uri());
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        configure(Map.of("COPY_THREADS", 3), true).ok();
        String before = Files.readString(file);
        assertThat(before).contains("COPY_THREADS: '3'", "MIGRATE_APP_USERS: '1'");

        Map<Map<String, Object>, String> refusals = Map.of(
                Map.of("SRC_ADMIN_PASS", "hunter2"), "SRC_ADMIN_PASS holds a password",
                Map.of("repl_pass", "hunter2", "SRC_PASSWORD", "hunter2"),
                        "SRC_PASSWORD holds a password, and passwords come only from the configured connections; repl_pass holds",
                Map.of("TGT_ADMIN_USER", "stranger"), "--addConnection=mariadb://stranger@127.0.0.1:" + MARIADB.port(),
                Map.of("SRC_ADMIN_USER", ""), "SRC_HOST needs SRC_ADMIN_USER",
                Map.of("SRC_DBS", List.of("a")), "SRC_DBS is a list",
                Map.of("SRC_DBS", "a,MySQL"), "MySQL is a system schema",
                Map.of("SRC_SSL_MODE", "VERIFY_CA"), "demands only PREFERRED",
                Map.of("INSTALL_TARGET_MARIADB", 1), "installs no server",
                Map.of("ACCEPT_FINDINGS", "lateral"), "not the feature of any finding",
                Map.of("VALIDATE", "some", "COPY_THREADS", 0), "from 1 to 64, not \"0\"; VALIDATE must be one of");
        refusals.forEach((env, reason) ->
                assertThat(configure(env, true).error()).contains(reason).doesNotContain("hunter2"));
        assertThat(file).hasContent(before);

        // As an editor may save it.
        Files.writeString(file, before.replace("\n", "\r\n") + "  TGT_PASS: hunter2\r\n", UTF_16);
        assertThat(Rig.agent().call("migrator_run", "mode", "one_step").error())
                .contains("TGT_PASS holds a password")
                .doesNotContain("hunter2");
        Files.writeString(file, "\uFEFFenv:\n  TGT_PASS: \"hunter2\n");
        assertThat(Rig.agent().call("migrator_run", "mode", "one_step").error())
                .contains("is not YAML at line")
                .doesNotContain("hunter2");
    }

    @Test
    void aFolderHoldsOneMigrationAndAPlanChangesNeitherServer() throws IOException {
        String schema = Rig.schema(MYSQL, TINY);
        String position = Rig.RELEASE.equals("8.0") ? "SHOW MASTER STATUS" : "SHOW BINARY LOG STATUS";
        List<String> sourceBefore = Rig.answer(MYSQL, "", position);
        Rig.configure(Rig.env(MYSQL, schema));
        JsonNode plan = Rig.succeeded(call("plan", "one_step", "mine").ok());
        Path out = Path.of(plan.get("out_dir").asString());
        assertThat(out.resolve("state.json")).doesNotExist();
        assertThat(Rig.schemas(MARIADB)).doesNotContain(schema);
        assertThat(call("resume", "one_step", "mine").error()).contains("nothing to resume");

        JsonNode run = Rig.succeeded(call("run", "one_step", "mine").ok());
        assertThat(Rig.answer(MYSQL, "", position)).doesNotContain("refused").isEqualTo(sourceBefore);
        assertThat(Rig.read(run, "report.md"))
                .contains("# Migration one_step: succeeded", "| " + schema + ".t | 1 | 1 |");
        String report = Rig.read(run, "report.json");
        assertThat(call("run", "one_step", "mine").error()).contains("migrator_resume");
        assertThat(call("plan", "one_step", out.toString()).error()).contains("state.json");
        assertThat(call("resume", "one_step", "mine").error()).contains("has succeeded");
        assertThat(Rig.read(run, "report.json")).isEqualTo(report);
        Stream.of("../outside", "config", ".", Rig.FILES.toString())
                .forEach(folder ->
                        assertThat(call("run", "one_step", folder).error()).contains("must be a folder inside"));

        Stream.of("apart", "apart/work", "apart/definitions/dump").forEach(folder -> {
            Rig.configure(Rig.env(MYSQL, schema, "STAGED_DUMP_DIR", folder));
            assertThat(call("run", "staged", "apart").error()).contains("a folder to itself");
        });

        JsonNode again = call("run", "one_step", "again").ok();
        assertThat(Rig.failedGates(again)).containsExactly("target_databases_absent");
        assertThat(call("resume", "two_step", "again").error()).contains("has the mode one_step");
        Rig.configure(Rig.env(MYSQL, schema, "STRIP_DEFINERS", true));
        assertThat(call("resume", "one_step", "again").error()).contains("not the one that this migration began with");
        Files.writeString(out.resolveSibling("again/state.json"), "{\"version\": 1, \"steps\": {}}");
        assertThat(call("resume", "one_step", "again").error()).contains("is damaged");
    }

    @Test
    void everyFailingGateIsReportedAtOnce() {
        String schema = Rig.schema(
                MYSQL_57,
                TINY
                        + "CREATE TABLE big (b LONGBLOB, j JSON) ENGINE MyISAM;\nINSERT INTO big VALUES (REPEAT('x', 2000000), NULL);\n");
        assertThat(Rig.failedGates(Rig.plan("one_step", Rig.env(MYSQL_57, schema, "TGT_PORT", MYSQL_57.port()))))
                .containsExactly("servers_differ", "mariadb_version_supported");
        assertThat(Rig.failedGates(Rig.plan("inplace", Rig.env(MYSQL, "absent", "STAGED_DISK_HEADROOM_FACTOR", 1))))
                .containsExactly("mysql_version_supported", "source_databases_exist");

        MYSQL_57.execute("CREATE USER reader IDENTIFIED BY 'x'", "GRANT SELECT ON " + schema + ".* TO reader");
        Rig.allow(MYSQL_57, "reader", "x");
        Rig.allow(MARIADB, "root", "wrong");
        assertThat(Rig.failedGates(Rig.plan(
                        "one_step", Rig.env(MYSQL_57, schema, "SRC_ADMIN_USER", "reader", "TGT_ADMIN_USER", "root"))))
                .containsExactly("admin_users_not_root", "source_privileges", "target_login");

        JsonNode replication = Rig.plan("binlog", Rig.env(MYSQL_57, schema, "REPL_USER", "reader"));
        assertThat(Rig.failedGates(replication)).containsExactly("binlog_source_compatibility", "replication_login");
        assertThat(replication.get("stderr").asString())
                .contains("8.0 or later", "log_bin is 'OFF'", "JSON columns", "without transactions");

        MARIADB.execute("SET GLOBAL max_allowed_packet = 1048576");
        try {
            assertThat(Rig.failedGates(
                            Rig.plan("staged", Rig.env(MYSQL_57, schema, "STAGED_DISK_HEADROOM_FACTOR", 999_999_999))))
                    .containsExactly("disk_headroom", "max_allowed_packet");
        } finally {
            MARIADB.execute("SET GLOBAL max_allowed_packet = DEFAULT");
        }
    }

    @Test
    void whatWouldStopReplicationOrKeepWritesFromItStopsThePlan() {
        MYSQL.execute(
                "CREATE USER modern_replica IDENTIFIED WITH caching_sha2_password BY 'x'",
                "GRANT REPLICATION SLAVE ON *.* TO modern_replica");
        Rig.allow(MYSQL, "modern_replica", "x");

        String schema = Rig.schema(MYSQL, TINY);

        MYSQL.execute(
                "SET GLOBAL collation_server = utf8mb4_0900_bin",
                "CREATE DATABASE unlogged",
                "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = " + MYSQL_57.port());
        MARIADB.execute("SET GLOBAL replicate_ignore_db = 'unlogged', GLOBAL replicate_wild_ignore_table = 'app%.t'");
        try {
            assertThat(Rig.failed(
                            Rig.plan("binlog", Rig.env(MYSQL, schema + ",unlogged", "REPL_USER", "modern_replica")), 2))
                    .contains("replication_login", "caching_sha2_password", "binlog_target_ready", "utf8mb4_0900_bin")
                    .contains("not log the writes to `unlogged`", "log_replica_updates")
                    .contains("skip the writes to `unlogged`", "skip the writes to `" + schema + "`")
                    .doesNotContain("not log the writes to `" + schema);
        } finally {
            MYSQL.execute("SET GLOBAL collation_server = utf8mb4_0900_ai_ci", "RESET REPLICA ALL");
            MARIADB.execute("SET GLOBAL replicate_ignore_db = '', GLOBAL replicate_wild_ignore_table = ''");
        }
    }

    private static ToolReply configure(Map<String, Object> env, boolean merge) {
        return Rig.agent().call("migrator_set_config", "mode", "one_step", "env", env, "merge", merge);
    }

    private static ToolReply call(String tool, String mode, String out) {
        return Rig.agent().call("migrator_" + tool, "mode", mode, "out", out);
    }

    private static List<String> listed(Home home) {
        try (Gateway gateway = new Gateway(home, Gateway.Options.DEFAULT)) {
            return gateway.registry().tools().stream()
                    .map(tool -> tool.name())
                    .filter(name -> name.startsWith("migrator"))
                    .toList();
        }
    }
}
