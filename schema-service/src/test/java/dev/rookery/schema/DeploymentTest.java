package dev.rookery.schema;

import static dev.rookery.schema.Workshop.read;
import static dev.rookery.schema.Workshop.rewrite;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.MaskRules;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.service.Progress;
import dev.rookery.schema.deploy.Deployment;
import dev.rookery.schema.script.Versions;
import dev.rookery.testing.MariaDbClient;
import dev.rookery.testing.SchemaImage;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingServer.Vendor;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Deployments in plain Java, judged by real servers. */
@ParameterizedClass
@EnumSource(Vendor.class)
class DeploymentTest {
    private final TestingServer server;
    private final Cancellation cancellation = new Cancellation();
    private String user = TestingServer.USER;
    private MaskRules mask = MaskRules.NONE;
    private Consumer<Progress> progress = step -> {};

    @TempDir
    Path folder;

    DeploymentTest(Vendor vendor) {
        server = TestingServer.shared(vendor);
    }

    @BeforeEach
    void allowLoading() {
        server.execute("SET GLOBAL local_infile = ON");
    }

    private String deploy(Workshop project, String version) {
        return deploy(project, new Deployment.Options(Versions.parse(version), null, null));
    }

    private String deployWithBackup(Workshop project) {
        return deploy(project, new Deployment.Options(null, folder.resolve("backups"), null));
    }

    private String deploy(Workshop project, Deployment.Options options) {
        Endpoint endpoint = new Endpoint(
                ConnectionUri.parse(server.uri().replace(TestingServer.USER, user)),
                new Secret(TestingServer.PASSWORD),
                false,
                mask);
        return new Deployment(
                        project.project(),
                        endpoint,
                        options,
                        new Home(folder.resolve("home")),
                        Call.start(cancellation, progress))
                .run()
                .result();
    }

    private String version(String schema) {
        return server.value("SELECT CONCAT_WS('.', major, minor, patch) FROM " + schema + ".msm_schema_version");
    }

    /** Definitions, rows, roles and their grants. */
    private Map<String, String> image(String schema) {
        Map<String, String> image = SchemaImage.of(server, schema);
        for (String role : server.column("SELECT User FROM mysql.user WHERE User LIKE '" + schema + "\\_%'")) {
            image.put(
                    role,
                    server.column("SHOW GRANTS FOR " + role).stream()
                            .sorted()
                            .toList()
                            .toString());
        }
        return image;
    }

    private void fill(String schema, String release) {
        server.execute(
                "USE " + schema,
                release.equals("1.0.0")
                        ? "INSERT INTO customer VALUES (1, 'Zoë'), (2, 'Al')"
                        : "INSERT INTO customer VALUES (1, 'Zoë', 'Z'), (2, 'Al', 'A')",
                "INSERT INTO orders VALUES (1, 1, 7 * %1$d), (2, 2, -3 * %1$d)"
                        .formatted(Shop.RELEASES.indexOf(release) < 2 ? 1 : 100));
    }

    private void wipe(String schema) {
        server.execute(
                "DROP SCHEMA " + schema, "DROP ROLE IF EXISTS %1$s_reader, %1$s_clerk, %1$s_old".formatted(schema));
    }

    /** At 1.0.0 on the server, with a row, and with this update waiting as 1.1.0. */
    private Workshop small(String schema, String update) {
        Workshop project = new Workshop(folder, schema)
                .develop("140", "CREATE TABLE t (a INT PRIMARY KEY);\nINSERT INTO t VALUES (1);")
                .ship("1.0.0");
        deploy(project, "1.0.0");
        return project.develop("140", "CREATE TABLE t (a INT PRIMARY KEY, b INT);")
                .ship("1.1.0", "240", update);
    }

    @Test
    void everyOlderReleaseUpgradesToWhatAFreshInstallGivesAndKeepsItsRows() {
        Workshop shop = Shop.withFourReleases(folder, "shop");
        assertThat(shop.generate()).isEmpty();
        assertThat(deploy(shop, "2.0.0")).isEqualTo("The schema `shop` was created at version 2.0.0.");
        assertThat(server.column("SELECT code FROM shop.status")).containsExactly("open", "paid");
        fill("shop", "2.0.0");
        Map<String, String> fresh = image("shop");
        assertThat(fresh)
                .containsKeys("shop_reader", "shop_clerk", "FUNCTION order_count", "VIEW spending")
                .doesNotContainKey("VIEW names");

        for (String old : Shop.RELEASES.subList(0, 3)) {
            wipe("shop");
            deploy(shop, old);
            fill("shop", old);
            assertThat(deploy(shop, "2.0.0"))
                    .isEqualTo("The schema `shop` was upgraded from version " + old + " to 2.0.0.");
            assertThat(image("shop")).as("from " + old).isEqualTo(fresh);
        }
        assertThat(deploy(shop, "2.0.0")).endsWith("no changes.");

        wipe("shop");
        MariaDbClient.run(server, read(shop.script("1.0.0")));
        fill("shop", "1.0.0");
        MariaDbClient.run(server, read(shop.script("2.0.0")).repeat(2));
        assertThat(image("shop")).as("by the plain client").isEqualTo(fresh);
    }

    @Test
    void aFailedUpgradeWithABackupLeavesTheOldVersionAndAllItsRows() {
        Workshop shop = Shop.withFourReleases(folder, "saved");
        deploy(shop, "1.1.0");
        fill("saved", "1.1.0");
        Map<String, String> before = image("saved");
        shop.update(
                        "240",
                        "DELETE FROM customer;\nCREATE TABLE extra (a INT);\nALTER SCHEMA saved COLLATE latin1_bin;\nALTER TABLE status ADD b INT;")
                .generate();

        assertThatThrownBy(() -> deployWithBackup(shop))
                .hasMessageContainingAll(
                        "CALL `msm_create_or_update`()",
                        "in section 240 of the update from 1.10.0 to 2.0.0",
                        "1146",
                        "restored to 1.1.0");

        assertThat(image("saved")).isEqualTo(before);
        assertThat(folder.resolve("backups")).isEmptyDirectory();
        shop.update("240", "CREATE TABLE status (code CHAR(4) PRIMARY KEY);").generate();
        assertThat(deployWithBackup(shop)).contains("upgraded from version 1.1.0");
        assertThat(folder.resolve("backups")).isEmptyDirectory();
    }

    @Test
    void nothingIsDeployedIfTheBackupCouldNotBeLoadedBack() {
        Workshop project = small("unsaved", "ALTER TABLE t ADD b INT;");
        server.execute(
                "SET GLOBAL local_infile = OFF",
                "CREATE VIEW unsaved.v AS SELECT 1",
                "CREATE USER modest IDENTIFIED BY '" + TestingServer.PASSWORD + "'",
                "GRANT ALL ON unsaved.* TO modest");

        assertThatThrownBy(() -> deployWithBackup(project))
                .hasMessageContainingAll("Nothing was deployed", "local_infile");
        user = "modest";
        assertThatThrownBy(() -> deployWithBackup(project))
                .hasMessageContainingAll("Nothing was deployed", "tester@% as a definer");

        assertThat(version("unsaved")).isEqualTo("1.0.0");
        assertThat(folder.resolve("backups")).isEmptyDirectory();

        server.execute("SET GLOBAL local_infile = ON", "DROP VIEW unsaved.v");
        project.update("240", "DROP TABLE t; DROP TABLE t;").generate();
        assertThatThrownBy(() -> deployWithBackup(project)).hasMessageContaining("restored to 1.0.0");
        assertThat(server.column("SELECT a FROM unsaved.t")).containsExactly("1");
    }

    @Test
    void aFailedUpgradeWithoutABackupIsExplainedAndItsRepairWorks() {
        Workshop project = small("stuck", "ALTER TABLE t ADD b INT; ALTER TABLE t ADD b INT;");
        assertThatThrownBy(() -> deploy(project, "1.1.0")).hasMessageContainingAll("1060", "left as it is, at 0.0.0");
        project.update("240", "ALTER TABLE t ADD b INT;").generate();

        assertThatThrownBy(() -> MariaDbClient.run(server, read(project.script("1.1.0"))))
                .hasMessageContaining("32101");
        assertThatThrownBy(() -> deploy(project, "1.1.0"))
                .hasMessageContainingAll("half-deployed", "upgrade from 1.0.0 to 1.1.0")
                .satisfies(e -> server.execute(
                        "USE stuck",
                        "ALTER TABLE t DROP b",
                        String.valueOf(e.getMessage()).replaceFirst(".*(CREATE OR .*);.*", "$1")));
        assertThat(deploy(project, "1.1.0")).contains("upgraded from version 1.0.0");
    }

    @Test
    void theRepairOfAFailureAfterTheTableStepRunsNoBackfillTwice() {
        Workshop project = small("late", "ALTER TABLE t ADD b INT; UPDATE t SET a = a * 100;")
                .develop("150", "CREATE OR REPLACE VIEW v AS SELECT c FROM t;")
                .ship("1.2.0");
        assertThatThrownBy(() -> deploy(project, "1.2.0")).hasMessageContaining("already those of 1.2.0");

        assertThatThrownBy(() -> deploy(project, "1.2.0"))
                .satisfies(e -> server.execute(
                        "USE late", String.valueOf(e.getMessage()).replaceFirst(".*(CREATE OR .*);.*", "$1")));
        deploy(
                project.develop("150", "CREATE OR REPLACE VIEW v AS SELECT a FROM t;")
                        .ship("1.2.1"),
                "1.2.1");
        assertThat(server.column("SELECT a FROM late.v")).containsExactly("100");
    }

    @Test
    void aFailureThatComesBeforeAnyChangeOrInACreationLeavesNoTrace() {
        Workshop project = small("typo", "ALTER TABLE t ADD;");
        Map<String, String> before = image("typo");
        assertThatThrownBy(() -> deploy(project, "1.1.0"))
                .hasMessageContainingAll("1064", "as it was before, at 1.0.0");
        assertThat(image("typo")).isEqualTo(before);

        Workshop broken = new Workshop(folder, "broken")
                .develop("140", "CREATE TABLE t (a INT);")
                .develop("150", "CREATE VIEW v AS SELECT b FROM t;")
                .ship("1.0.0");
        assertThatThrownBy(() -> deploy(broken, "1.0.0")).hasMessageContainingAll("(CREATE VIEW v AS", "was dropped");
        server.execute("CREATE SCHEMA broken");
        assertThatThrownBy(() -> deploy(broken, "1.0.0")).hasMessageContaining("as it was before, empty");
        assertThat(server.column("SHOW TABLES FROM broken")).isEmpty();
    }

    @Test
    void aNewerUnknownOrUnmanagedSchemaIsRefusedByTheToolAndByTheScript() {
        Workshop project = small("odd", "ALTER TABLE t ADD b INT;");
        deploy(project, "1.1.0");
        refused(project, "1.0.0", "no downgrade", "32102");
        List<String> heedless = MariaDbClient.command("mariadb", server);
        heedless.add("--force");
        assertThat(TestingRookery.finish(new ProcessBuilder(heedless), read(project.script("1.0.0")))
                        .err())
                .contains("32102");
        assertThat(version("odd")).isEqualTo("1.1.0");

        server.execute("CREATE OR REPLACE VIEW odd.msm_schema_version (major, minor, patch) AS SELECT 1, 0, 5");
        refused(project, "1.1.0", "1.0.5, which is not a release", "32102");
        assertThat(version("odd")).isEqualTo("1.0.5");
        server.execute("DROP VIEW odd.msm_schema_version");
        refused(project, "1.1.0", "not managed", "32100");
    }

    private void refused(Workshop project, String version, String message, String errorNumber) {
        Map<String, String> before = image("odd");
        assertThatThrownBy(() -> deploy(project, version)).hasMessageContaining(message);
        assertThat(image("odd")).isEqualTo(before);
        assertThatThrownBy(() -> MariaDbClient.run(server, read(project.script(version))))
                .hasMessageContaining(errorNumber);
    }

    @Test
    void aSecondDeploymentIsKeptOutAndACancelledOneIsRestored() throws SQLException {
        Workshop project = small("busy", "DELETE FROM t; DO GET_LOCK('busy runs', 0); DO GET_LOCK('busy waits', 600);");
        try (Connection gate = server.connect();
                Statement statement = gate.createStatement()) {
            statement.execute("DO GET_LOCK('busy waits', 0)");
            CompletableFuture<String> first = CompletableFuture.supplyAsync(() -> deployWithBackup(project));
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> first.isDone()
                            || server.value("SELECT IS_FREE_LOCK('busy runs')").equals("0"));
            assertThat(server.value("SELECT IS_FREE_LOCK(CONCAT('MSM_METADATA_LOCK_', MD5('busy')))"))
                    .isEqualTo("0");

            assertThatThrownBy(() -> deploy(project, "1.1.0"))
                    .hasMessageContaining("Another deployment of `busy` is running");
            cancellation.cancel();
            assertThatThrownBy(first::join).hasMessageContainingAll("cancelled", "restored to 1.0.0");
        }
        assertThat(server.column("SELECT a FROM busy.t")).containsExactly("1");
    }

    @Test
    void aCancelDuringTheRestoreDoesNotCutItShort() {
        Workshop project = small("resolute", "DROP TABLE t; DROP TABLE t;");
        AtomicBoolean failed = new AtomicBoolean();
        progress = step -> {
            if (failed.getAndSet(failed.get() || "Cleaning up".equals(step.message()))) {
                cancellation.cancel();
            }
        };

        assertThatThrownBy(() -> deployWithBackup(project)).hasMessageContainingAll("1051", "restored to 1.0.0");

        assertThat(cancellation.isCancelled()).isTrue();
        assertThat(server.column("SELECT a FROM resolute.t")).containsExactly("1");
    }

    @Test
    void anotherToolsScriptIsDeployedOnlyIfItHoldsTheUpdate() {
        String update =
                "ALTER TABLE t ADD b INT; CREATE TABLE u (a INT PRIMARY KEY); INSERT IGNORE INTO u VALUES (1), (1), (2);";
        Workshop project = small("foreign_", update);
        rewrite(
                project.script("1.1.0"),
                text -> text.replaceFirst("-- MSM-INPUTS.*", "").replace("UNIQUE_CHECKS=1", "UNIQUE_CHECKS=0"));
        String whole = read(project.script("1.1.0"));

        rewrite(project.script("1.1.0"), text -> whole.replace("CREATE SCHEMA", "DROP SCHEMA foreign_; CREATE SCHEMA"));
        assertThatThrownBy(() -> deploy(project, "1.1.0")).hasMessageContaining("drops the schema");
        rewrite(project.script("1.1.0"), text -> whole.replace(update, "-- nothing"));
        assertThatThrownBy(() -> deploy(project, "1.1.0")).hasMessageContaining("lacks the update from 1.0.0 to 1.1.0");
        project.update("240", "");
        assertThatThrownBy(() -> deploy(project, "1.1.0")).hasMessageContainingAll("changed: `t`", "is empty");
        assertThat(version("foreign_")).isEqualTo("1.0.0");

        rewrite(project.update("240", update).script("1.1.0"), text -> whole);
        deploy(project, "1.1.0");
        assertThat(server.column("SELECT a FROM foreign_.u")).containsExactly("1", "2");
    }

    @Test
    void aSchemaThatAFailedUpgradeEmptiedIsNotTakenForANewOne() {
        Workshop project = small("emptied", "DROP TABLE t; DROP TABLE t;");
        assertThatThrownBy(() -> deploy(project, "1.1.0")).hasMessageContaining("at 0.0.0");

        assertThatThrownBy(() -> deploy(project, "1.1.0")).hasMessageContaining("half-deployed");
    }

    @Test
    void aSchemaThatTheScriptRefusesIsNeverDropped() {
        // The helper section stands in for a client that fills the schema after its state was read.
        Workshop project = new Workshop(folder, "raced")
                .develop("130", "CREATE TABLE theirs (a INT);")
                .ship("1.0.0");

        assertThatThrownBy(() -> deploy(project, "1.0.0")).hasMessageContainingAll("32100", "left as it is");
        assertThat(server.column("SHOW TABLES FROM raced")).containsExactly("theirs");

        server.execute("DROP SCHEMA raced");
        project.develop("140", "no SQL;").ship("1.1.0", "240", "DO 1;");
        assertThatThrownBy(() -> deploy(project, "1.1.0")).hasMessageContainingAll("1064", "left as it is");
        assertThat(server.column("SHOW TABLES FROM raced")).containsExactly("theirs");
    }

    @Test
    void aMaskedConnectionTakesNoDeployment() {
        Workshop project = small("masked", "ALTER TABLE t ADD b INT; UPDATE t SET b = a;");
        mask = MaskRules.of(List.of("t.a"), false);

        assertThatThrownBy(() -> deploy(project, "1.1.0")).hasMessageContaining("is masked");
        assertThat(version("masked")).isEqualTo("1.0.0");
    }

    @Test
    void aScriptThatWasCutShortIsNoSuccess() {
        Workshop project = small("cut", "ALTER TABLE t ADD b INT;");
        rewrite(project.script("1.1.0"), text -> text.substring(0, text.indexOf("SET @msm_stamp")));

        assertThatThrownBy(() -> deploy(project, "1.1.0")).hasMessageContaining("did not set the version to 1.1.0");
    }

    @Test
    void namesMayNeedQuotesOrHavePlaceholders() {
        deployNamed("it's `50%` é", null);
        deployNamed("app/*<msm:TENANT>*/", "{\"TENANT\": \"_7\"}");

        assertThat(server.column("SELECT a FROM `it's ``50%`` é`.t UNION ALL SELECT a FROM app_7.t"))
                .containsExactly("1", "1");
    }

    private void deployNamed(String name, @Nullable String values) {
        Workshop project = new Workshop(folder, name)
                .develop("140", "CREATE TABLE t AS SELECT 1 AS a;")
                .ship("1.0.0");
        deploy(project, new Deployment.Options(null, null, values == null ? null : Json.MAPPER.readTree(values)));
        project.ship("1.1.0", "240", "DELETE FROM t; DELETE FROM nowhere;");
        assertThatThrownBy(() -> deploy(
                        project,
                        new Deployment.Options(null, folder, values == null ? null : Json.MAPPER.readTree(values))))
                .hasMessageContaining("restored to 1.0.0");
    }
}
