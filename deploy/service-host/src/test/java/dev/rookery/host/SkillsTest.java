package dev.rookery.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.gateway.skills.Skill;
import dev.rookery.sql.check.Checker;
import dev.rookery.sql.document.ScriptSettings;
import dev.rookery.sql.document.SourceText;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** What the skills say is so. */
class SkillsTest {
    private static final Pattern CALL = Pattern.compile("`([a-z]+\\.[a-z_]+)\\(([^)]*)\\)`");
    private static final Pattern BLOCK = Pattern.compile("(?s)```sql\n(.*?)```");
    /** A statement, and the claim in the comment after it. */
    private static final Pattern STATEMENT = Pattern.compile("(?s)\\G(.*?);(?: -- ([^\n]*))?\n");

    private static final String NEWER_SERVER = "-- MariaDB 11.7 or later\n";
    private static final String REFUSED = "refused: ";

    /** Against the tool reference, which another test holds to the declarations. */
    @ParameterizedTest
    @EnumSource
    void everyToolAndArgumentThatASkillNamesExists(Skill skill) throws IOException {
        List<String> sections =
                List.of(Files.readString(Checkout.ROOT.resolve("docs/tools.md")).split("\n## "));
        assertThat(sections).anyMatch(section -> section.startsWith(skill.neededTool() + "\n"));
        for (MatchResult call : CALL.matcher(skill.file()).results().toList()) {
            String section = sections.stream()
                    .filter(text -> text.startsWith(call.group(1) + "\n"))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("There is no tool " + call.group(1)));
            for (String argument :
                    call.group(2).isEmpty() ? new String[0] : call.group(2).split(", ")) {
                assertThat(section).contains("| `" + argument + "` |");
            }
        }
        assertThat(CALL.matcher(skill.file()).replaceAll(""))
                .as("a tool is named as a call, so that it is checked")
                .doesNotContainPattern("(?<![.\\w])(db|sql|util|sandbox|msm|migrator)\\.[a-z_]+");
    }

    /** A claim is "gives X", which may go on "; MySQL gives Y"; "refused"; or "MySQL only". Else the statement runs. */
    @ParameterizedTest
    @EnumSource
    void itsSqlDoesWhatTheCommentsSay(Skill skill) throws SQLException {
        List<MatchResult> statements = blocks(skill)
                .filter(block -> !block.startsWith(NEWER_SERVER))
                .flatMap(block -> {
                    List<MatchResult> found = STATEMENT.matcher(block).results().toList();
                    assertThat(found.getLast().end()).as(block).isEqualTo(block.length());
                    return found.stream();
                })
                .toList();
        SoftAssertions claims = new SoftAssertions();
        try (Connection mariadb = inNewSchema(TestingServer.Vendor.MARIADB, skill);
                Connection mysql = inNewSchema(TestingServer.Vendor.MYSQL, skill)) {
            for (MatchResult statement : statements) {
                String sql = statement.group(1);
                String claim = statement.group(2) == null ? "" : statement.group(2);
                var onMariaDb = claims.assertThat(outcome(mariadb, sql)).as(sql);
                var onMySql = claims.assertThat(outcome(mysql, sql)).as("MySQL: " + sql);
                switch (claim) {
                    case "" -> onMariaDb.doesNotStartWith(REFUSED);
                    case "refused" -> onMariaDb.startsWith(REFUSED).doesNotContain("SQL syntax");
                    case "MySQL only" -> {
                        onMariaDb.startsWith(REFUSED);
                        onMySql.doesNotStartWith(REFUSED);
                    }
                    default -> {
                        String[] results = claim.split("; MySQL ");
                        onMariaDb.isEqualTo(results[0]);
                        if (results.length > 1) {
                            onMySql.isEqualTo(results[1]);
                        }
                    }
                }
            }
        }
        claims.assertAll();
    }

    /** No such server is packaged for the tests, so Rookery's own parser judges. */
    @Test
    void sqlForANewerServerParsesForThatVersion() {
        List<String> newer = Stream.of(Skill.values())
                .flatMap(SkillsTest::blocks)
                .filter(block -> block.startsWith(NEWER_SERVER))
                .toList();
        assertThat(newer).isNotEmpty().allSatisfy(sql -> {
            assertThat(errors(sql, 110_701)).isZero();
            assertThat(errors(sql, 101_100)).isPositive();
        });
    }

    @Test
    void theGatewayServesWhatThePluginCarriesInBothEras(@TempDir Path home) throws IOException {
        Path plugin = Checkout.ROOT.resolve("deploy/plugins/sql/skills");
        try (StdioClient client = TestingRookery.in(home).spawn("--functionGroups=db,sql")) {
            assertThat(client.initialize(Map.of()).get("capabilities").propertyNames())
                    .contains("prompts", "resources");
            for (Map<String, ?> meta : List.of(Map.<String, Object>of(), Agent.stateless())) {
                JsonNode resources = result(client, "resources/list", Map.of("_meta", meta));
                assertThat(resources.findValuesAsString("name"))
                        .containsAll(List.of(plugin.toFile().list()))
                        .doesNotContain("move-data");
                assertThat(result(client, "prompts/list", Map.of("_meta", meta)).get("prompts"))
                        .hasSameSizeAs(plugin.toFile().list());
                for (JsonNode resource : resources.get("resources")) {
                    String name = resource.get("name").asString();
                    String copy = Files.readString(plugin.resolve(name + "/SKILL.md"));
                    JsonNode read = result(client, "resources/read", Map.of("_meta", meta, "uri", resource.get("uri")));
                    JsonNode prompt = result(client, "prompts/get", Map.of("_meta", meta, "name", name));
                    assertThat(read.at("/contents/0/text").asString()).isEqualTo(copy);
                    assertThat(copy)
                            .isEqualTo(
                                    "---\nname: %s\ndescription: %s\n---\n\n%s\n",
                                    name,
                                    prompt.get("description").asString(),
                                    prompt.at("/messages/0/content/text").asString());
                }
                JsonNode unknown = client.request("prompts/get", Map.of("_meta", meta, "name", "move-data"))
                        .await();
                assertThat(unknown.at("/error/code").asInt()).isEqualTo(-32_602);
            }
        }
    }

    @Test
    void everySkillFileIsServedAndHasAHeaderThatYamlReads() {
        assertThat(Checkout.ROOT.resolve("deploy/plugins/dev/skills").toFile().list())
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(Skill.values()).map(Skill::label).toList());
        for (Skill skill : Skill.values()) {
            assertThat(skill.file()).startsWith("---\nname: " + skill.label() + "\n");
            assertThat(Skill.Text.of(skill.file()).description())
                    .hasSizeBetween(20, 1024)
                    .doesNotContain(": ", " #", "\n");
        }
    }

    private static JsonNode result(StdioClient client, String method, Map<String, ?> params) {
        JsonNode response = client.request(method, params).await();
        assertThat(response.has("result")).as("%s", response).isTrue();
        return response.get("result");
    }

    private static int errors(String sql, int version) {
        return Checker.check(SourceText.of(sql), ScriptSettings.of("", ";", version), 1)
                .errorCount();
    }

    private static Stream<String> blocks(Skill skill) {
        return BLOCK.matcher(skill.file()).results().map(block -> block.group(1));
    }

    private static Connection inNewSchema(TestingServer.Vendor vendor, Skill skill) throws SQLException {
        Connection connection = TestingServer.shared(vendor).connect();
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE SCHEMA " + skill.name());
            statement.execute("USE " + skill.name());
            // The driver sets these otherwise than the server's own client.
            statement.execute("SET sql_mode = @@global.sql_mode");
            statement.execute("SET NAMES utf8mb4");
        }
        return connection;
    }

    private static String outcome(Connection connection, String sql) {
        try (Statement statement = connection.createStatement()) {
            StringJoiner firstColumn = new StringJoiner(", ", "gives ", "");
            if (statement.execute(sql)) {
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    firstColumn.add(rows.getString(1));
                }
            }
            return firstColumn.toString();
        } catch (SQLException e) {
            return REFUSED + e.getMessage();
        }
    }
}
