package dev.rookery.gateway.tenant;

import static dev.rookery.testing.StdioClient.message;
import static dev.rookery.testing.StdioClient.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.DataKey;
import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.profile.ProfileChange;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.users.User;
import dev.rookery.access.users.UserStore;
import dev.rookery.client.Operation;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.tool.Tool;
import dev.rookery.gateway.Gateway;
import dev.rookery.testing.HttpGateway;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.ToolReply;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** One gateway in multi-tenant mode, on a real MariaDB. Each test has users of its own. */
class MultiTenantTest {
    private static final TestingServer SERVER = TestingServer.shared(TestingServer.Vendor.MARIADB);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final String SESSION = "Mcp-Session-Id";
    private static final String METADATA = "/.well-known/oauth-protected-resource/mcp";

    @TempDir
    static Path scratch;

    static Home home;
    static UserStore users;
    static TestingRookery rookery;
    static LocalIssuer issuer;
    static HttpGateway gateway;

    /** Whoever holds a token. */
    private record Client(String token) {
        HttpRequest.Builder request(String path) {
            HttpRequest.Builder request = HttpRequest.newBuilder(gateway.url().resolve(path));
            return token.isEmpty() ? request : request.header("Authorization", "Bearer " + token);
        }

        HttpRequest.Builder rpc(long id, String method, Map<String, Object> params, String... headers) {
            HttpRequest.Builder request = request("/mcp")
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(
                            Json.MAPPER.writeValueAsString(message(id, method, params))));
            return headers.length == 0 ? request : request.headers(headers);
        }

        HttpResponse<String> post(String method, Map<String, Object> params, String... headers) {
            return send(rpc(1, method, params, headers));
        }

        String openSession(Object... params) {
            return post("initialize", object(params))
                    .headers()
                    .firstValue(SESSION)
                    .orElseThrow();
        }

        int ping(String... headers) {
            return post("ping", Map.of(), headers).statusCode();
        }

        HttpResponse<String> invoke(String tool, Object... arguments) {
            return post("tools/call", object("name", tool, "arguments", object(arguments)));
        }

        ToolReply call(String tool, Object... arguments) {
            return ToolReply.of(json(invoke(tool, arguments)));
        }

        String connect(String name) {
            return call("db.connect", "uri", name).ok().get("result").asString();
        }

        String value(String id, String sql) {
            return call("db.query", "connection_id", id, "sql", sql, "output_format", "json")
                    .ok()
                    .at("/result_sets/0/rows/0")
                    .values()
                    .iterator()
                    .next()
                    .asString();
        }
    }

    private record Tenant(UUID id, Client client) {}

    @BeforeAll
    static void start() throws IOException {
        home = new Home(scratch.resolve("home"));
        users = new UserStore(home);
        rookery = TestingRookery.in(home.folder());
        issuer = new LocalIssuer();
        store(home, "single", SERVER.uri());
        new SettingsStore(home).allowPath(scratch);
        new SettingsStore(home).setMultiTenant(true);
        assertThat(rookery.run("start-server", "--port=0").err()).contains("nobody could sign in");
        rookery.succeed("setup-oauth", "--issuer=" + issuer.url(), "--publicUrl=" + LocalIssuer.AUDIENCE);
        gateway = rookery.http("--trustedProxies=127.0.0.1");
    }

    @AfterAll
    static void stop() {
        String log = gateway.log();
        gateway.close();
        issuer.close();
        assertThat(log).doesNotContain("rookery_", "eyJ", TestingServer.PASSWORD, "SEVERE");
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    /** Also from an event stream, as a slow answer comes. */
    private static JsonNode json(HttpResponse<String> response) {
        return Json.MAPPER.readTree(response.body().substring(response.body().indexOf('{')));
    }

    private static void store(Home owner, String name, String uri) {
        new ProfileStore(owner)
                .put(new ProfileChange(ConnectionUri.parse(uri), new Secret(TestingServer.PASSWORD), name, null, null));
    }

    /** With a database account of the same name, stored as the connection {@code mine}. */
    private static Tenant tenant(String name) {
        UUID id = users.add(List.of(name + "@example.com"), null, List.of(User.DB_SCOPE))
                .id();
        store(home.ofUser(id), "mine", account(name));
        return new Tenant(id, new Client(users.issueKey(id).text().reveal()));
    }

    private static String account(String name) {
        SERVER.execute("CREATE USER %s@'127.0.0.1' IDENTIFIED BY '%s'".formatted(name, TestingServer.PASSWORD));
        return name + "@127.0.0.1:" + SERVER.port();
    }

    private static List<String> sessionsOf(String account) {
        return SERVER.column(
                "SELECT IFNULL(info, '') FROM information_schema.processlist WHERE user = '" + account + "'");
    }

    @Test
    void oneTenantNeitherSeesNorUsesAnothersConnectionIdSessionOrPath() throws IOException {
        Path folder = Files.createDirectory(scratch.resolve("ann"));
        Path script = Files.writeString(folder.resolve("a.sql"), "SELECT 'from the file';");
        String added = rookery.succeed(
                "setup",
                "--addUser=ann@example.com",
                "--user=Ann@example.com",
                "--addConnection=" + account("ann"),
                "--connectionName=anns",
                "--password=" + TestingServer.PASSWORD,
                "--addPaths=" + folder);
        Client ann = new Client(added.replaceFirst("(?s).*(rookery_\\S+).*", "$1"));
        Client bob = tenant("bob").client();
        String annsId = ann.connect("anns");
        String bobsId = bob.connect("mine");
        String unknown = UUID.randomUUID().toString();

        assertThat(ann.value(annsId, "SELECT CURRENT_USER()")).startsWith("ann@");
        assertThat(bob.call("db.list_connections").ok().findValuesAsString("name"))
                .containsExactly("mine");
        for (String foreign : List.of("anns", "ann@127.0.0.1:" + SERVER.port(), "single", SERVER.uri())) {
            assertThat(bob.call("db.connect", "uri", foreign).error()).contains("not a configured connection");
        }
        for (String tool : List.of("db.list_schemas", "db.get_schema", "db.close")) {
            assertThat(bob.call(tool, "connection_id", annsId).error())
                    .isEqualTo(bob.call(tool, "connection_id", unknown).error());
        }

        ann.call("db.connect", "uri", annsId).error();
        ann.call("db.connect", "uri", ann.token()).error();
        assertThat(gateway.log()).doesNotContain(annsId);

        String session = ann.openSession();
        assertThat(bob.post("ping", Map.of(), SESSION, session))
                .returns(404, HttpResponse::statusCode)
                .returns(bob.post("ping", Map.of(), SESSION, unknown).body(), HttpResponse::body);
        assertThat(send(bob.request("/mcp").header(SESSION, session).DELETE()).statusCode())
                .isEqualTo(404);
        assertThat(ann.ping(SESSION, session, "X-Forwarded-For", "192.0.2.7")).isEqualTo(200);

        // Bob's client could answer a question about the folder, and still gets none.
        String asking = bob.openSession("capabilities", object("elicitation", Map.of()));
        for (Map<String, Object> way : List.of(
                object("file_path", script.toString()),
                object("sql_script", "SOURCE '" + script + "';"),
                object("sql_script", "SOURCE 'a.sql';", "source_dir", folder.toString()))) {
            way.put("connection_id", bobsId);
            assertThat(bob.post(
                                    "tools/call",
                                    object("name", "db.execute_sql_script", "arguments", way),
                                    SESSION,
                                    asking)
                            .body())
                    .contains("Ask the administrator")
                    .doesNotContain("from the file", "elicitation");
        }
        assertThat(ann.call("db.execute_sql_script", "connection_id", annsId, "file_path", script.toString())
                        .text())
                .contains("from the file");

        assertThat(rookery.succeed("audit", "--user=ann@example.com", "--tool=db_execute_sql_script")
                        .lines())
                .singleElement()
                .asString()
                .contains("ann@example.com  db.execute_sql_script  anns  ok", "rows=1", script + "  SELECT ?");
    }

    @Test
    void noToolThatAServiceAnswersIsOffered() {
        Client cy = tenant("cy").client();
        List<String> ofServices = Gateway.SERVICES.stream()
                .flatMap(contract -> Operation.of(contract).stream())
                .map(operation -> operation.requestType().getAnnotation(Tool.class))
                .filter(Objects::nonNull)
                .map(tool -> tool.name().replace('.', '_'))
                .toList();

        assertThat(json(cy.post("tools/list", Map.of())).at("/result/tools").values().stream()
                        .map(tool -> tool.get("name").asString()))
                .contains("db_query")
                .allMatch(name -> name.startsWith("db_"))
                .doesNotContainAnyElementsOf(ofServices);
        assertThat(ofServices)
                .isNotEmpty()
                .allMatch(name -> cy.invoke(name).body().contains("Unknown tool"));
        assertThat(rookery.run("start-server", "--transport=stdio").err()).contains("HTTP only");
    }

    @Test
    void revocationHoldsFromTheNextRequestAndStopsWhatRuns() {
        Tenant dee = tenant("dee");
        String id = dee.client().connect("mine");
        Client rotated = new Client(users.issueKey(dee.id()).text().reveal());
        assertThat(dee.client().ping()).isEqualTo(401);
        assertThat(rotated.value(id, "SELECT 1")).isEqualTo("1");

        users.setScopes(dee.id(), List.of());
        assertThat(rotated.post("tools/list", Map.of()))
                .returns(403, HttpResponse::statusCode)
                .matches(denied -> denied.headers()
                        .firstValue("WWW-Authenticate")
                        .orElseThrow()
                        .contains("error=\"insufficient_scope\""));
        users.setScopes(dee.id(), List.of(User.DB_SCOPE));

        CompletableFuture<HttpResponse<String>> running = CompletableFuture.supplyAsync(
                () -> rotated.invoke("db.execute_sql", "connection_id", id, "sql", "SELECT SLEEP(200)"));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> sessionsOf("dee").toString().contains("SLEEP"));
        users.setDisabled(dee.id(), true);
        assertThat(rotated.ping()).isEqualTo(401);
        assertThat(running.join().body()).contains("changed your access");
        await().atMost(Duration.ofMinutes(1)).until(() -> sessionsOf("dee").isEmpty());

        users.setDisabled(dee.id(), false);
        assertThat(rotated.call("db.list_schemas", "connection_id", id).error()).contains("unknown");
        rotated.connect("mine");
        users.remove(dee.id());
        assertThat(rotated.ping()).isEqualTo(401);
        assertThat(home.ofUser(dee.id()).ownFolder()).doesNotExist();
        await().atMost(Duration.ofMinutes(1)).until(() -> sessionsOf("dee").isEmpty());
    }

    @Test
    void aTenantAtTheCapOfRequestsHoldsUpNobodyElseAndCanStillCancel() {
        Client kim = tenant("kim").client();
        String id = kim.connect("mine");
        String session = kim.openSession();
        Map<String, Object> sleep =
                object("name", "db.execute_sql", "arguments", object("connection_id", id, "sql", "DO SLEEP(200)"));
        List<CompletableFuture<HttpResponse<Void>>> waiting = IntStream.range(0, 110)
                .mapToObj(n -> HTTP.sendAsync(
                        kim.rpc(n, "tools/call", sleep, SESSION, session).build(),
                        HttpResponse.BodyHandlers.discarding()))
                .toList();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> waiting.stream().filter(CompletableFuture::isDone).count() >= 10);

        assertThat(List.of(kim.ping(), tenant("lee").client().ping())).containsExactly(429, 200);
        send(kim.request("/mcp").header(SESSION, session).DELETE());
        assertThat(waiting).map(call -> call.join().statusCode()).containsOnly(200, 429);
        await().until(() -> kim.ping() == 200);
    }

    @Test
    void aTenantsConnectionsAndSessionsAreCappedApartFromTheOthers() {
        Client oz = tenant("oz").client();
        Client pat = tenant("pat").client();
        String pats = pat.openSession();
        List<String> ids = Stream.generate(() -> oz.connect("mine")).limit(16).toList();
        List<String> sessions = Stream.generate(oz::openSession).limit(1_001).toList();

        assertThat(oz.call("db.connect", "uri", "mine").error()).contains("cap of 16", "db_close");
        pat.connect("mine");
        assertThat(List.of(
                        oz.ping(SESSION, sessions.get(0)), oz.ping(SESSION, sessions.get(1)), pat.ping(SESSION, pats)))
                .containsExactly(404, 200, 200);
        ids.forEach(id -> oz.call("db.close", "connection_id", id).ok());
    }

    @Test
    void theOperatorsAccountAndSshKeysAreNotLent() {
        Tenant ned = tenant("ned");
        String server = "127.0.0.1:" + SERVER.port();
        store(home.ofUser(ned.id()), "nameless", "postgresql://" + server);
        store(home.ofUser(ned.id()), "keyless", "mariadb+ssh://ned@" + server + "?ssh-port=" + SERVER.port());

        assertThat(ned.client().call("db.connect", "uri", "nameless").error()).contains("names no database user");
        assertThat(ned.client().call("db.connect", "uri", "keyless").error()).contains("names no SSH key");
    }

    @Test
    void aLockedHomeStopsTheStart(@TempDir Path folder) {
        Home locked = new Home(folder);
        new SettingsStore(locked).setMultiTenant(true);
        new UserStore(locked).add(List.of("max@example.com"), null, List.of(User.DB_SCOPE));
        new DataKey(locked).protect(new Secret("the operator's"));

        assertThat(TestingRookery.in(folder)
                        .withVariable("ROOKERY_MASTER_PASSWORD", "another")
                        .run("start-server", "--port=0")
                        .err())
                .contains("master password");
    }

    @Test
    void theDefaultRoleOpensWhatOnlyItGrants() {
        Tenant eve = tenant("eve");
        SERVER.execute(
                "CREATE DATABASE by_role",
                "CREATE TABLE by_role.t AS SELECT 7 AS n",
                "CREATE ROLE `an analyst`",
                "GRANT SELECT ON by_role.* TO `an analyst`",
                "GRANT `an analyst` TO eve@'127.0.0.1'");
        store(home.ofUser(eve.id()), "shop", "eve@127.0.0.1:" + SERVER.port() + "/by_role");
        assertThat(eve.client().call("db.connect", "uri", "shop").error()).contains("Access denied");

        users.setDefaultRole(eve.id(), "an analyst");
        String id = eve.client().connect("shop");
        assertThat(eve.client().value(id, "SELECT n FROM t")).isEqualTo("7");

        users.setDefaultRole(eve.id(), "not granted");
        assertThat(eve.client().call("db.list_schemas", "connection_id", id).error())
                .contains("unknown");
        assertThat(eve.client().call("db.connect", "uri", "mine").error()).contains("default role `not granted`");
    }

    @Test
    void aClientFindsTheIssuerAndItsIdsAreItsOwn() {
        Tenant fay = tenant("fay");
        Client nobody = new Client("");
        assertThat(nobody.post("ping", Map.of()).headers().firstValue("WWW-Authenticate"))
                .contains("Bearer realm=\"rookery\", scope=\"mcp:db\", resource_metadata=\"https://rookery.example"
                        + METADATA + "\"");
        JsonNode metadata = json(send(nobody.request(METADATA)));
        assertThat(metadata.get("resource").asString()).isEqualTo(LocalIssuer.AUDIENCE);
        assertThat(metadata.at("/authorization_servers/0").asString()).isEqualTo(issuer.url());

        Client agent = new Client(issuer.token("f1", "email", "fay@example.com", "email_verified", true));
        Client ide = new Client(issuer.token("f1", "email", "fay@example.com", "email_verified", true, "azp", "ide"));
        String id = agent.connect("mine");
        assertThat(agent.value(id, "SELECT CURRENT_USER()")).startsWith("fay@");
        assertThat(List.of(ide, fay.client()))
                .allMatch(other ->
                        other.call("db.list_schemas", "connection_id", id).isError());

        rookery.succeed("setup-oauth", "--revokeTokens=fay@example.com");
        assertThat(List.of(agent.ping(), fay.client().ping())).containsExactly(401, 200);
    }

    @Test
    void tenBadTokensShutOutTheNamedUserAtThatAddressAlone() {
        Client gus = tenant("gus").client();
        Client guess = new Client(gus.token().substring(0, 41) + "A".repeat(43));
        String[] there = {"X-Forwarded-For", "192.0.2.9"};
        for (int i = 0; i < 10; i++) {
            assertThat(List.of(new Client("").ping(there), gus.ping(there), guess.ping(there)))
                    .containsExactly(401, 200, 401);
        }

        assertThat(gus.post("ping", Map.of(), there))
                .returns(429, HttpResponse::statusCode)
                .returns(List.of("60"), blocked -> blocked.headers().allValues("Retry-After"));
        assertThat(List.of(gus.ping(), tenant("hal").client().ping(there))).containsOnly(200);
        assertThat(gateway.log()).contains("192.0.2.9: 401 Unauthorized (gus@example.com: a wrong API key)");
    }

    @Test
    void aDamagedUserFileRefusesEverybodyUntilItIsMended() throws IOException {
        Client ida = tenant("ida").client();
        String id = ida.connect("mine");
        byte[] sound = Files.readAllBytes(home.file("users.json"));
        home.write("users.json", new byte[] {'{'});
        try {
            assertThat(ida.post("ping", Map.of()))
                    .returns(503, HttpResponse::statusCode)
                    .matches(refused -> !refused.body().contains(scratch.toString()));
        } finally {
            home.write("users.json", sound);
        }
        assertThat(ida.value(id, "SELECT 1")).isEqualTo("1");
    }

    @Test
    void metricsCountEachToolAndTakeATokenOfTheirOwn() {
        Client jo = tenant("jo").client();
        String id = jo.connect("mine");
        jo.call("db.explain", "connection_id", id, "sql", "SELECT 1").ok();
        jo.call("db.explain", "connection_id", id, "sql", "SELECT nothing").error();
        Client scraper = new Client(home.token("metrics.token").reveal());

        assertThat(send(scraper.request("/metrics")).body())
                .contains(
                        "rookery_tool_calls_total{outcome=\"ok\",tool=\"db.explain\"} 1",
                        "rookery_tool_calls_total{outcome=\"statement_failed\",tool=\"db.explain\"} 1",
                        "rookery_tool_duration_seconds_count{tool=\"db.explain\"} 2",
                        "rookery_tool_rows_total{tool=\"db.explain\"} 1",
                        "rookery_open_connections ")
                .doesNotContain("example.com", "mine");
        assertThat(List.of(
                        send(jo.request("/metrics")).statusCode(),
                        scraper.ping(),
                        new Client(home.token("http.token").reveal()).ping()))
                .containsOnly(401);
    }
}
