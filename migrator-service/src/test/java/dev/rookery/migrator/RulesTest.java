package dev.rookery.migrator;

import static dev.rookery.migrator.Rig.MARIADB;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import tools.jackson.databind.JsonNode;

/** Each case of rules.sql, from each source. The two servers judge: they must answer the case's statements alike. */
class RulesTest {
    private record Case(
            String object, String feature, String verdict, String release, String script, List<String> probes) {
        static Case of(String text) {
            List<String> lines = text.lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .toList();
            String[] head = lines.getFirst().split(" ", 4);
            return new Case(
                    head[0],
                    head[1],
                    head[2],
                    head[3],
                    lines.stream()
                            .skip(1)
                            .filter(line -> !line.startsWith("?"))
                            .collect(Collectors.joining("\n", "", "\n")),
                    lines.stream()
                            .filter(line -> line.startsWith("?"))
                            .map(line -> line.substring(2))
                            .toList());
        }

        boolean blocks() {
            return verdict.endsWith("_FAIL");
        }

        String finding() {
            return object + " " + feature + " " + verdict;
        }
    }

    @TestFactory
    Stream<DynamicTest> rewrittenObjectsBehaveAsOnTheSource() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (TestingServer source : Rig.sources()) {
            List<Case> cases = cases(source, false);
            String schema = Rig.schema(source, script(cases));
            List<String> found = findings(Rig.succeeded(Rig.run("one_step", Rig.env(source, schema))));
            assertThat(MARIADB.column(
                            "SELECT STATUS FROM information_schema.EVENTS WHERE EVENT_SCHEMA = '" + schema + "'"))
                    .containsExactly("DISABLED", "DISABLED");
            cases.forEach(rule -> tests.add(dynamicTest(release(source) + " " + rule.finding(), () -> {
                assertThat(found).contains(rule.finding());
                for (String probe : rule.probes()) {
                    List<String> expected = Rig.answer(source, schema, probe);
                    assertThat(Rig.answer(MARIADB, schema, probe)).as(probe).isEqualTo(expected);
                    if (!probe.startsWith("INSERT") && !probe.contains("FORCE INDEX")) {
                        assertThat(expected).as(probe).doesNotContain("refused");
                    }
                }
            })));
        }
        return tests.stream();
    }

    @TestFactory
    Stream<DynamicTest> whatCannotBeRewrittenStopsThePlanUntilItIsAccepted() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (TestingServer source : Rig.sources()) {
            List<Case> cases = cases(source, true);
            String schema =
                    Rig.schema(source, "CREATE TABLE kept (a INT);\nINSERT INTO kept VALUES (1);\n" + script(cases));
            JsonNode plan = Rig.plan("one_step", Rig.env(source, schema));
            assertThat(Rig.failed(plan, 2)).contains("ACCEPT_FINDINGS", schema + ".any_in_view");
            assertThat(Rig.read(plan, "report.md")).contains("blocked", "## Cannot be created", "any_in_view");
            Rig.failed(Rig.run("one_step", Rig.env(source, schema)), 2);
            assertThat(Rig.schemas(MARIADB)).doesNotContain(schema);

            String accepted = cases.stream().map(Case::feature).distinct().collect(Collectors.joining(", "));
            JsonNode run = Rig.succeeded(Rig.run("one_step", Rig.env(source, schema, "ACCEPT_FINDINGS", accepted)));
            assertThat(run.at("/report/message").asString())
                    .contains(
                            "every table that was copied",
                            "and checksum",
                            "leaves out",
                            "table " + schema + ".computed_key");
            List<String> arrived = MARIADB.column("""
                    SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = '%1$s'
                    UNION SELECT ROUTINE_NAME FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = '%1$s'
                    UNION SELECT TRIGGER_NAME FROM information_schema.TRIGGERS WHERE TRIGGER_SCHEMA = '%1$s'""".formatted(schema));
            List<String> found = findings(plan);
            cases.forEach(rule -> tests.add(dynamicTest(release(source) + " " + rule.finding(), () -> {
                assertThat(found).contains(rule.finding());
                assertThat(arrived.contains(rule.object()))
                        .isEqualTo(rule.verdict().equals("RUNTIME_FAIL"));
            })));
        }
        return tests.stream();
    }

    private static List<Case> cases(TestingServer source, boolean blocking) throws IOException {
        try (InputStream file = requireNonNull(RulesTest.class.getResourceAsStream("/rules.sql"))) {
            return Stream.of(new String(file.readAllBytes(), UTF_8).split("\n== "))
                    .skip(1)
                    .map(Case::of)
                    .filter(rule -> rule.blocks() == blocking)
                    .filter(rule -> rule.release().equals("only " + release(source))
                            || rule.release().compareTo(release(source)) <= 0)
                    .toList();
        }
    }

    private static String release(TestingServer source) {
        return source.equals(Rig.MYSQL) ? Rig.RELEASE : "5.7";
    }

    private static String script(List<Case> cases) {
        return cases.stream().map(Case::script).collect(Collectors.joining());
    }

    private static List<String> findings(JsonNode result) {
        return Rig.findings(result).stream()
                .map(finding -> Stream.of("object_name", "feature", "class")
                        .map(key -> finding.get(key).asString())
                        .collect(Collectors.joining(" ")))
                .toList();
    }
}
