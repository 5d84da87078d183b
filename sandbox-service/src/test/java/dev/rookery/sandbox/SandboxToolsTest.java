package dev.rookery.sandbox;

import static dev.rookery.sandbox.Workbench.MARIADB;
import static dev.rookery.sandbox.Workbench.MYSQL;
import static dev.rookery.sandbox.Workbench.column;
import static dev.rookery.sandbox.Workbench.freePort;
import static dev.rookery.sandbox.Workbench.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.profile.ProfileChange;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.testing.RunningProgram;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServices;
import dev.rookery.testing.ToolReply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The tools as an agent calls them, against the service host and against a process of its own. */
@ParameterizedClass(name = "separate process: {0}")
@ValueSource(booleans = {false, true})
class SandboxToolsTest {
    private static final String PASSWORD = "it's \\ \"ünï\";\n-- 🐦";

    private static Workbench bench;
    private static StdioClient agent;

    @TempDir
    static Path folders;

    @Parameter
    boolean separate;

    private final int port = freePort();

    @BeforeParameterizedClassInvocation
    static void start(boolean separate) throws IOException {
        bench = new Workbench(folders.resolve(separate ? "a" : "b"));
        if (separate) {
            bench.runSeparately();
        }
        agent = bench.agent(MARIADB, MYSQL);
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        bench.close();
    }

    @AfterEach
    void endServers() {
        bench.services.sandboxServers().forEach(ProcessHandle::destroyForcibly);
    }

    @Test
    void anAgentDeploysLoadsSakilaRestartsAndDeletes() throws IOException {
        Path sakila = TestPrograms.sampleData("sakila");
        JsonNode deployed = agent.call("sandbox.deploy", "port", port).ok();
        String uri = deployed.get("uri").asString();
        assertThat(uri).isEqualTo("mariadb://root@127.0.0.1:" + port);
        assertThat(deployed.get("source").asString()).isEqualTo("path");

        String connection = agent.connect(uri);
        for (String name : List.of("sakila-schema.sql", "sakila-data.sql")) {
            Path script = Files.copy(sakila.resolve(name), bench.allowed.resolve(name));
            agent.call("db.execute_sql_script", "connection_id", connection, "file_path", script)
                    .ok();
        }
        String payments = "SELECT CONCAT(COUNT(*), ' ', SUM(amount)) FROM sakila.payment";
        String before = value(agent, connection, payments);
        assertThat(before).matches("160\\d\\d 674\\d\\d.*");
        assertThat(status(call("sandbox.stop"))).isEqualTo("stopped");
        assertThat(listed()).isEqualTo("stopped");
        assertThat(status(call("sandbox.start"))).isEqualTo("running");
        connection = agent.connect(uri);
        assertThat(value(agent, connection, payments)).isEqualTo(before);

        assertThat(call("sandbox.delete").error()).contains("is running");
        call("sandbox.stop").ok();
        assertThat(status(call("sandbox.delete"))).isEqualTo("deleted");
        bench.assertNothingLeft(bench.sandbox(port));
        assertThat(agent.call("db.execute_sql", "connection_id", connection, "sql", "SELECT 1")
                        .error())
                .contains("db_connect");
    }

    @ParameterizedTest
    @ValueSource(strings = {"MariaDB", "MySQL"})
    void aSandboxIsClosedToOthersAndSurvivesAKill(String vendor) throws Exception {
        Path logs = Files.createDirectory(bench.allowed.resolve(vendor + " \"logs\""));
        JsonNode deployed = call(
                        "sandbox.deploy",
                        "password",
                        PASSWORD,
                        "mariadbd_path",
                        vendor.equals("MySQL") ? MYSQL.getParent().getParent() : MARIADB,
                        "server_id",
                        4_294_967_295L,
                        "allow_root_from",
                        "192.0.2.%",
                        "ssl",
                        true,
                        "timeout",
                        200,
                        "mariadbd_options",
                        List.of(
                                "max-connections=77",
                                "sql_mode=\"ANSI_QUOTES,NO_BACKSLASH_ESCAPES\"",
                                "slow_query_log_file=" + logs.resolve("slow"),
                                "report_host=a#b \\n\"c'"))
                .ok();

        assertThat(deployed.get("vendor").asString()).isEqualTo(vendor);
        assertThat(ask("SELECT VERSION()").getFirst())
                .startsWith(deployed.get("version").asString());
        assertThat(
                        ask(
                                "SELECT CONCAT_WS('|', @@server_id, @@max_connections, @@bind_address, @@report_host, @@character_set_server, @@performance_schema + 0)"))
                .containsExactly("4294967295|77|127.0.0.1|a#b \\n\"c'|utf8mb4|1");
        assertThat(ask("SELECT Host FROM mysql.user WHERE User IN ('root', '') AND authentication_string <> ''"))
                .containsExactlyInAnyOrder("localhost", "127.0.0.1", "::1", "192.0.2.%");
        assertThat(ask("SELECT User FROM mysql.user WHERE authentication_string = '' AND User <> 'mariadb.sys'"))
                .isEmpty();
        assertThatThrownBy(() -> column(port, "", "SELECT 1")).hasMessageContaining("Access denied");
        assertThatThrownBy(() -> new Socket("127.0.0.2", port).close()).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> ask("SELECT 1 INTO OUTFILE '" + bench.allowed.resolve("out") + "'"))
                .hasMessageContaining("secure-file-priv");
        assertLogsGoOnlyTo(logs);
        Path folder = bench.sandbox(port);
        assertSocketNeedsAPassword();
        try (Connection tls = Workbench.login(
                "127.0.0.1:" + port, PASSWORD, "sslMode=verify-full&serverSslCert=" + folder.resolve("ca-cert.pem"))) {
            assertThat(tls.isValid(10)).isTrue();
        }
        assertThat(Stream.of(folder, folder.resolve("server-key.pem")).map(SandboxToolsTest::mode))
                .containsExactly("rwx------", "rw-------");
        assertThat(folder.resolve("first-start.sql")).doesNotExist();
        assertThat(deployed
                        + bench.services.log()
                        + agent.log()
                        + Files.readString(bench.home.resolve("connections.yaml")))
                .doesNotContain("ünï");

        ask("CREATE DATABASE kept");
        ask("CREATE DATABASE moved");
        ask("CREATE TABLE moved.t AS SELECT 42 AS n");
        ask("RENAME TABLE moved.t TO kept.t");
        assertThat(status(call("sandbox.kill"))).isEqualTo("stopped");
        assertThat(call("sandbox.kill").ok().get("message").asString()).contains("already stopped");
        assertThat(call("sandbox.vendor").ok().get("result").asString()).isEqualTo(vendor);
        assertThat(call("sandbox.version").ok().get("result")).isEqualTo(deployed.get("version"));
        assertThat(call("sandbox.start", "mariadbd_path", vendor.equals("MySQL") ? MARIADB : MYSQL)
                        .error())
                .contains("could damage");
        call("sandbox.start").ok();
        assertThat(value(agent, agent.connect(deployed.get("uri").asString()), "SELECT n FROM kept.t"))
                .isEqualTo("42");
        assertLogsGoOnlyTo(logs);
        call("sandbox.stop").ok();
        call("sandbox.delete").ok();
        bench.assertNothingLeft(folder);
    }

    @Test
    void eightDeploysAtOnceAllSucceedInANewFolder() {
        Path base = bench.allowed.resolve("eight \"ü\" $(x) a:b #" + "-long".repeat(20));
        List<Integer> ports =
                Stream.generate(Workbench::freePort).distinct().limit(8).toList();

        List<StdioClient.Pending> deploys = ports.stream()
                .map(each -> agent.start("sandbox.deploy", "port", each, "sandbox_dir", base, "timeout", 200))
                .toList();
        List<String> uris = deploys.stream()
                .map(deploy -> deploy.reply().ok().get("uri").asString())
                .toList();

        for (int i = 0; i < 8; i++) {
            assertThat(value(agent, agent.connect(uris.get(i)), "SELECT @@port"))
                    .isEqualTo(ports.get(i).toString());
            agent.call("sandbox.kill", "port", ports.get(i), "sandbox_dir", base)
                    .ok();
            agent.call("sandbox.delete", "port", ports.get(i), "sandbox_dir", base)
                    .ok();
        }
        assertThat(base.toFile().list()).singleElement().asString().startsWith("myboilerplate-mariadb-");
    }

    @Test
    void ofTwoDeploysOnOnePortOneWinsUnharmed() {
        List<ToolReply> replies = Stream.of(
                        agent.start("sandbox.deploy", "port", port), agent.start("sandbox.deploy", "port", port))
                .map(StdioClient.Pending::reply)
                .toList();

        assertThat(replies)
                .filteredOn(ToolReply::isError)
                .singleElement()
                .extracting(ToolReply::text)
                .asString()
                .contains("holds a sandbox");
        assertThat(value(agent, agent.connect("root@127.0.0.1:" + port), "SELECT 1"))
                .isEqualTo("1");
        call("sandbox.stop").ok();
        assertThat(call("sandbox.deploy", "sandbox_dir", bench.allowed).error()).contains("belongs to the sandbox in");
    }

    @Test
    void badInputFailsWithItsCauseAndLeavesNothing() throws IOException {
        Path elsewhere = Files.createDirectory(bench.allowed.resolveSibling("elsewhere"));
        try (ServerSocket taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            assertThat(call("sandbox.deploy").error()).contains("Port " + taken.getLocalPort(), "not free");
        }
        assertThat(call("sandbox.deploy", "sandbox_dir", elsewhere.resolve("a")).error())
                .contains("--addPaths=" + elsewhere);
        assertThat(call("sandbox.deploy", "mariadbd_path", "/bin/sh").error()).contains("not under an allowed path");
        assertThat(call("sandbox.deploy", "mariadbd_path", bench.allowed).error())
                .contains("no mariadbd or mysqld");
        assertThat(call("sandbox.deploy", "mariadbd_path", MARIADB, "server_version", "10")
                        .error())
                .contains("Give one");
        assertThat(call("sandbox.deploy", "server_version", "3.1").error()).contains("version 3.1", "On PATH: MariaDB");
        assertThat(call("sandbox.deploy", "allow_root_from", "a'@'b").error()).contains("not a host pattern");
        assertThat(withOption("general_log_file=" + elsewhere.resolve("log")).error())
                .contains("not under an allowed path");
        assertThat(withOption("skip-grant").error()).contains("cannot be set");
        assertThat(withOption("no_such_option=1").error())
                .contains("ended as it started", "unknown variable 'no_such_option=1'");
        assertThat(withOption("require_secure_transport=ON").error())
                .containsAnyOf("does not admit root", "ended as it started");
        assertThat(call("sandbox.start").error())
                .contains("no sandbox", bench.home.resolve("sandboxes").toString());

        assertThat(elsewhere).isEmptyDirectory();
        bench.assertNothingLeft(bench.sandbox(port));
    }

    @Test
    void aUsersOwnFilesAndProfilesAreLeftAlone() throws IOException {
        Path notes = Files.writeString(
                Files.createDirectory(bench.allowed.resolve("" + port)).resolve("notes"), "mine");
        assertThat(call("sandbox.deploy", "sandbox_dir", bench.allowed).error()).contains("not an empty folder");
        assertThat(call("sandbox.delete", "sandbox_dir", bench.allowed).error()).contains("no sandbox");
        assertThat(notes).hasContent("mine");

        ProfileStore profiles = new ProfileStore(new Home(bench.home));
        Profile own = profiles.put(
                new ProfileChange(ConnectionUri.parse("root@127.0.0.1:" + port), new Secret("x"), "own", null, null));
        assertThat(call("sandbox.deploy").error()).contains("`own`, which no sandbox made");
        assertThat(profiles.allowList().named("own")).contains(own);
    }

    @Test
    void aStalePidGetsNoOtherProcessSignalled() throws IOException {
        call("sandbox.deploy").ok();
        call("sandbox.kill").ok();
        Path folder = bench.sandbox(port);

        try (RunningProgram bystander = new RunningProgram(
                new ProcessBuilder("tail", "-f", folder.resolve("my.cnf").toString()))) {
            for (String tool : List.of("sandbox.stop", "sandbox.kill", "sandbox.start")) {
                Files.writeString(
                        folder.resolve(port + ".pid"), bystander.process().pid() + "\n");
                assertThat(listed()).isEqualTo("stopped");
                call(tool).ok();
            }
            assertThat(bystander.process().isAlive()).isTrue();
        }
    }

    @Test
    void aServerThatWillNotStopIsLeftToKill() throws Exception {
        call("sandbox.deploy", "password", PASSWORD).ok();
        assertThat(call("sandbox.start").error()).contains("already running");
        ask("ALTER USER root@localhost IDENTIFIED BY 'changed', root@'127.0.0.1' IDENTIFIED BY 'changed'");
        TestingServices.signal(
                "STOP",
                Long.parseLong(Files.readString(bench.sandbox(port).resolve(port + ".pid"))
                        .strip()));

        assertThat(call("sandbox.stop", "timeout", 1).error()).contains("sandbox_kill");
        assertThat(listed()).isEqualTo("running");
        call("sandbox.kill").ok();
        try (ServerSocket taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            assertThat(call("sandbox.start").error()).contains("Port " + taken.getLocalPort());
        }
        call("sandbox.start").ok();
        assertThat(column(port, "changed", "SELECT 1")).containsExactly("1");
    }

    @Test
    void optionsThatShapeTheDataOrWidenListeningTakeEffect() throws SQLException {
        JsonNode deployed = call(
                        "sandbox.deploy",
                        "password",
                        PASSWORD,
                        "mariadbd_options",
                        List.of("innodb-page-size=8k", "bind-address=127.0.0.1,127.0.0.2"))
                .ok();

        assertThat(deployed.get("message").asString()).contains("Warning");
        assertThat(ask("SELECT @@innodb_page_size")).containsExactly("8192");
    }

    @Test
    void aPasswordThatTheServerRejectsLeavesNoOpenServer() {
        ToolReply reply = call(
                "sandbox.deploy",
                "password",
                "weak",
                "mariadbd_options",
                List.of("plugin_load_add=simple_password_check"));

        assertThat(reply.error()).contains("does not admit root", "policy").doesNotContain("weak");
        bench.assertNothingLeft(bench.sandbox(port));
    }

    @Test
    void theRequestIdShowsInBothLogs() {
        agent.call("sandbox.list_available_versions").ok();

        Matcher logged = Pattern.compile("request (\\w+) to sandbox-service /sandbox/list-available-versions")
                .matcher(agent.log());
        assertThat(logged.find()).isTrue();
        await().until(() -> bench.services.log().contains("request " + logged.group(1)));
    }

    private void assertLogsGoOnlyTo(Path logs) throws IOException, SQLException {
        ask("SET GLOBAL slow_query_log = ON");
        assertThat(logs.resolve("slow")).exists();
        Path settings = bench.home.resolve("settings.json");
        String before = Files.readString(settings);
        Path stray = bench.home.resolveSibling("stray.log");
        for (Path log : List.of(settings, stray)) {
            assertThatThrownBy(() -> ask("SET GLOBAL general_log_file = '" + log + "', GLOBAL general_log = ON"))
                    .hasMessageContaining("Permission denied");
        }
        assertThat(settings).hasContent(before);
        assertThat(stray).doesNotExist();
    }

    private void assertSocketNeedsAPassword() throws SQLException {
        ProcessBuilder bySocket = new ProcessBuilder(
                "mariadb",
                "--no-defaults",
                "--skip-ssl",
                "-uroot",
                "-S",
                ask("SELECT @@socket").getFirst(),
                "-eDO 1");
        assertThat(TestingRookery.finish(bySocket, "").err()).contains("Access denied");
    }

    private ToolReply call(String tool, Object... arguments) {
        return agent.call(
                tool,
                Stream.concat(Stream.of("port", port), Stream.of(arguments)).toArray());
    }

    private ToolReply withOption(String option) {
        return call("sandbox.deploy", "mariadbd_options", List.of(option));
    }

    private List<String> ask(String sql) throws SQLException {
        return column(port, PASSWORD, sql);
    }

    private String listed() {
        return call("sandbox.list_instances").ok().at("/result/0/status").asString();
    }

    private static String status(ToolReply reply) {
        return reply.ok().get("status").asString();
    }

    private static String mode(Path path) {
        try {
            return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
