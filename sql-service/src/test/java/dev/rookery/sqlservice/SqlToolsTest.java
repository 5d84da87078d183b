package dev.rookery.sqlservice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingServices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The tools as an agent calls them, against the service host and against a process of its own. */
@ParameterizedClass(name = "separate process: {0}")
@ValueSource(booleans = {false, true})
class SqlToolsTest {
    private static TestingServices services;
    private static StdioClient agent;
    private static Path allowed;

    @TempDir
    static Path folders;

    @Parameter
    boolean separate;

    @BeforeParameterizedClassInvocation
    static void start(boolean separate) throws IOException {
        Path folder = folders.toRealPath().resolve(separate ? "a" : "b");
        allowed = Files.createDirectories(folder.resolve("allowed"));
        services = new TestingServices(folder);
        services.rookery().succeed("setup", "--addPaths=" + allowed);
        if (separate) {
            services.runSeparately("sql-service", SqlMain.class, Map.of());
        }
        agent = services.rookery().stdio();
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        agent.close();
        services.close();
    }

    @Test
    void checksWithTheErrorPlacedInItsInclude() throws IOException {
        Path part = Files.writeString(allowed.resolve("part.sql"), "\uFEFFSELECT 1;\r\nUNLOCK TABLES é;\r\n");

        assertThat(agent.call("sql.check", "sql", "SOURCE 'part.sql';", "source_dir", allowed)
                        .ok())
                .hasToString("""
                {"valid":false,"statements":2,"error_count":1,"unchecked":0,"errors":[{"start":{"line":2,"column":15,"file":"%s"},\
                "token":"é","message":"syntax error near 'é'","expected":["end of statement"]}],"notes":[]}""".formatted(part));
        assertThat(agent.call("sql.check", "sql", "SELECT a->'$' FROM \"t\"", "sql_mode", "ansi")
                        .ok()
                        .get("valid")
                        .asBoolean())
                .isTrue();
        assertThat(agent.call("sql.check", "sql", "SELECT a->'$'", "version_id", 101_119)
                        .text())
                .contains("needs MariaDB 13.1");
    }

    @Test
    void outlinesAndFormatsAFileWithoutWritingIt() throws IOException {
        String sql = "create table t (a int,\r\nb text default 'x');";
        Path file = Files.writeString(allowed.resolve("t.sql"), sql);

        JsonNode outline = agent.call("sql.outline", "file_path", file).ok();
        assertThat(outline.get("file").asString()).isEqualTo(file.toString());
        assertThat(outline.at("/schemas/0/tables/0/columns/1/default").asString())
                .isEqualTo("'x'");
        assertThat(agent.call("sql.format", "file_path", file, "indent", "tab")
                        .ok()
                        .get("sql")
                        .asString())
                .isEqualTo("CREATE TABLE t (\r\n\ta INT,\r\n\tb TEXT DEFAULT 'x'\r\n);");
        assertThat(file).hasContent(sql);
    }

    @Test
    void readsNothingOutsideTheAllowedPaths() throws IOException {
        Path outside = Files.writeString(allowed.resolveSibling("outside.sql"), "private words");
        Path link = Files.createSymbolicLink(allowed.resolve("link.sql"), outside);

        for (String tool : List.of("sql.check", "sql.outline", "sql.format")) {
            assertThat(agent.call(tool, "file_path", link).error())
                    .contains("allowed")
                    .doesNotContain("private words");
        }
        assertThat(agent.call("sql.check", "sql", "DO 1;\nSOURCE 'link.sql';", "source_dir", allowed)
                        .error())
                .contains("SOURCE 'link.sql' at line 2", "allowed");
    }

    @Test
    void refusesBadArguments() {
        assertThat(agent.call("sql.check").error()).contains("exactly one");
        assertThat(agent.call("sql.check", "sql", "", "delimiter", "").error()).contains("delimiter is empty");
        assertThat(agent.call("sql.outline", "file_path", allowed, "source_dir", allowed)
                        .error())
                .contains("source_dir");
        assertThat(agent.call("sql.format", "sql", "", "keyword_case", "title").error())
                .contains("upper or lower");
        assertThat(agent.call("sql.check", "sql", " ".repeat((10 << 20) + 1)).error())
                .contains("10 MiB");
    }

    @Test
    void survivesTheDeepestNestingOnTheServiceThread() {
        for (String call : List.of("(", "TRIM(", "1 + f(1, -")) {
            String sql = "CREATE VIEW v AS SELECT " + call.repeat(395) + "1" + ")".repeat(395) + " AS deep";

            assertThat(agent.call("sql.check", "sql", sql).ok().get("valid").asBoolean())
                    .isTrue();
            assertThat(agent.call("sql.outline", "sql", sql)
                            .ok()
                            .at("/statements/applied")
                            .asInt())
                    .isOne();
            assertThat(agent.call("sql.format", "sql", sql).ok().get("sql").asString())
                    .startsWith("CREATE VIEW v AS\n");
        }
    }
}
