package dev.rookery.worker;

import static dev.rookery.worker.Workbench.SOURCE;
import static dev.rookery.worker.Workbench.TARGET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.testing.TestingRookery;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The util.* tools and their commands, as an agent and a person use them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class UtilToolsTest {
    private Workbench bench;

    @BeforeAll
    void open(@TempDir Path folder) throws IOException {
        bench = new Workbench(folder);
    }

    @AfterAll
    void close() {
        bench.close();
    }

    @Test
    void aDumpLoadsBackAndBothTasksTellTheirStory() {
        String schema = Workbench.shop();
        String folder = bench.files.resolve("story").toString();
        JsonNode dump = bench.awaitEnd(
                bench.start(
                        "dump_schemas",
                        "source",
                        "schemas",
                        List.of(schema),
                        "output_url",
                        "file://" + folder,
                        "options",
                        Map.of(
                                "checksum",
                                true,
                                "excludeTables",
                                List.of(schema + ".typo"),
                                "skipUpgradeChecks",
                                true)),
                "completed");
        JsonNode load = bench.awaitEnd(
                bench.start("load_dump", "target", "url", folder, "options", "{\"checksum\": true}"), "completed");

        Workbench.assertSame(schema);
        assertThat(dump.propertyNames())
                .containsExactly(
                        "task_id",
                        "kind",
                        "title",
                        "connection_id",
                        "status",
                        "cancel_requested",
                        "created_at",
                        "started_at",
                        "finished_at",
                        "stages",
                        "stage",
                        "progress",
                        "messages",
                        "messages_dropped",
                        "next_since",
                        "result",
                        "error");
        assertThat(dump.get("title").asString()).isEqualTo("Dump " + schema + " to file://" + folder);
        assertThat(dump.get("stages").findValuesAsString("name"))
                .containsExactly(
                        "Initializing",
                        "Gathering information",
                        "Writing schema metadata",
                        "Writing DDL",
                        "Writing table metadata",
                        "Dumping data",
                        "Computing checksum");
        assertThat(dump.get("messages").findValuesAsString("level")).containsExactly("note", "warning", "info");
        assertThat(dump.at("/result/warnings").asInt()).isEqualTo(1);
        assertThat(load.get("stages").findValuesAsString("name"))
                .containsSubsequence(
                        "Opening dump", "Loading data", "Building indexes", "Verifying checksum information");
        assertThat(load.at("/result/url").asString()).isEqualTo(folder);
        assertThat(List.of(dump, load)).allMatch(task -> task.at("/result/rows").asInt() == Workbench.SHOP_ROWS);
        assertThat(bench.agent()
                        .call("util_get_task", "task_id", dump.get("task_id").asString(), "since", 2)
                        .ok()
                        .get("messages")
                        .findValuesAsString("seq"))
                .containsExactly("3");
        assertThat(bench.agent().call("util_list_tasks").text())
                .containsSubsequence(
                        dump.get("task_id").asString(), load.get("task_id").asString())
                .doesNotContain("messages");
    }

    @Test
    void eachScopeCanBeDumpedAndCopied() {
        String schema = Workbench.shop();
        String target = bench.connect("target");
        Map<String, Object> onlyIt = Map.of("includeSchemas", List.of(schema), "users", false);
        JsonNode tables = bench.awaitEnd(
                bench.start(
                        "copy_tables",
                        "source",
                        "schema",
                        schema,
                        "tables",
                        List.of("keyless"),
                        "target_connection_id",
                        target),
                "completed");
        assertThat(TARGET.column("SHOW TABLES FROM " + schema)).containsExactly("keyless");
        assertThat(tables.at("/result/target_connection_id").asString()).isEqualTo(target);

        JsonNode clash = bench.awaitEnd(
                bench.start("copy_schemas", "source", "schemas", List.of(schema), "target_connection_id", target),
                "failed");
        assertThat(clash.get("error").asString())
                .contains("already has table", "keyless")
                .isEqualTo(clash.get("messages").findValuesAsString("text").getLast());
        assertThat(clash.get("stages").findValuesAsString("status").getLast()).isEqualTo("failed");

        TARGET.execute("DROP DATABASE " + schema);
        bench.awaitEnd(
                bench.start("copy_instance", "source", "target_connection_id", target, "options", onlyIt), "completed");
        Workbench.assertSame(schema);

        bench.awaitEnd(
                bench.start(
                        "dump_instance",
                        "source",
                        "output_url",
                        bench.files.resolve("instance").toString(),
                        "options",
                        onlyIt),
                "completed");
        bench.awaitEnd(
                bench.start(
                        "dump_tables",
                        "source",
                        "schema",
                        schema,
                        "tables",
                        List.of(),
                        "output_url",
                        bench.files.resolve("tables").toString(),
                        "options",
                        Map.of("all", true)),
                "completed");
        assertThat(bench.files.resolve("instance/" + schema + ".sql")).content().contains("FUNCTION");
        assertThat(bench.files.resolve("tables/" + schema + ".sql")).content().doesNotContain("FUNCTION");
    }

    @Test
    void aBadCallFailsAndLeavesNoTask(@TempDir Path elsewhere) {
        String inside = bench.files.resolve("never").toString();
        String before = bench.agent().call("util_list_tasks").text();

        assertThat(bench.agent()
                        .call("util_dump_instance", "connection_id", "nobody", "output_url", inside)
                        .error())
                .contains("connection");
        assertThat(bench.call("dump_instance", "source", "output_url", elsewhere.toString())
                        .error())
                .contains("not under an allowed path");
        assertThat(bench.call("dump_instance", "source", "output_url", "https://127.0.0.1/p/token/")
                        .error())
                .contains("not an allowed host")
                .doesNotContain("token");
        assertThat(bench.call(
                                "dump_instance",
                                "source",
                                "output_url",
                                inside,
                                "options",
                                Map.of("thread", 2, "ddlOnly", "no"))
                        .error())
                .contains("Invalid options: ddlOnly, thread", "threads");
        assertThat(bench.call("dump_schemas", "source", "schemas", List.of(), "output_url", inside)
                        .error())
                .contains("`schemas` is empty");
        assertThat(bench.call(
                                "load_dump",
                                "target",
                                "url",
                                inside,
                                "options",
                                Map.of("progressFile", elsewhere + "/p.json"))
                        .error())
                .contains("not under an allowed path");
        assertThat(bench.call("load_dump", "source", "url", inside).error()).contains("is read-only");
        assertThat(bench.call("copy_instance", "target", "target_connection_id", bench.connect("source"))
                        .error())
                .contains("is read-only");
        assertThat(bench.agent().call("util_get_task", "task_id", "x").error())
                .contains("There is no task with the id 'x'");

        assertThat(bench.agent().call("util_list_tasks").text()).isEqualTo(before);
    }

    @Test
    void tasksOutliveTheirGatewayAndAFifthIsRefused() {
        String schema = Workbench.shop();
        List<String> ids = IntStream.range(0, 4)
                .mapToObj(i -> bench.startSlowDump(schema, "slow" + i))
                .toList();
        assertThat(bench.call(
                                "dump_instance",
                                "source",
                                "output_url",
                                bench.files.resolve("fifth").toString())
                        .error())
                .contains("Already 4 tasks are running");
        bench.endAgent();

        JsonNode running = bench.awaitRows(ids.getFirst());
        assertThat(running.get("progress").propertyNames())
                .containsExactly(
                        "current", "total", "percent", "throughput", "eta_seconds", "items", "total_is_approximate");
        JsonNode changed = bench.agent()
                .call(
                        "util_get_task",
                        "task_id",
                        ids.getFirst(),
                        "since",
                        running.get("next_since").asLong(),
                        "wait_ms",
                        30_000)
                .ok();
        assertThat(changed.get("progress")).isNotEqualTo(running.get("progress"));
        assertThat(bench.services.rookery().succeed("status")).contains("4 running tasks");

        ids.forEach(id -> assertThat(bench.agent()
                        .call("util_cancel_task", "task_id", id)
                        .ok()
                        .get("cancel_requested")
                        .asBoolean())
                .isTrue());
        ids.forEach(id -> bench.awaitEnd(id, "cancelled"));
        assertThat(bench.files.resolve("slow0/@.done.json")).doesNotExist();
        SOURCE.execute("SET lock_wait_timeout = 20", "DROP DATABASE " + schema);
    }

    @Test
    void aPersonDumpsLoadsAndCopiesAtATerminal() {
        String schema = Workbench.shop();
        TestingRookery rookery = bench.services.rookery();
        String folder = bench.files.resolve("by hand").toString();

        assertThat(rookery.succeed(
                        "dump", "source", folder, "--schemas=" + schema, "-o", "compression=gzip", "-o", "checksum"))
                .contains("completed. 24,400 rows");
        rookery.succeed("load", "target", folder, "-o", "excludeTables=%1$s.keyless,%1$s.v".formatted(schema));
        rookery.succeed("copy", "source", "target", "--schemas=" + schema, "--tables=keyless,v");
        Workbench.assertSame(schema);

        TestingRookery.Finished again = rookery.run("dump", "source", folder);
        assertThat(again.exitCode()).isEqualTo(1);
        assertThat(again.err()).contains("error: " + folder + " is not empty");

        String id = rookery.succeed(
                        "dump", "source", folder + "2", "--schemas=" + schema, "-o", "maxRate=10k", "--detach")
                .strip();
        assertThat(rookery.succeed("tasks")).contains(id, "completed  Copy tables of " + schema);
        assertThat(rookery.run("tasks", id, "--cancel").err()).contains("Cancelled.");
    }

    @Test
    void theToolsLeaveRoomInTheListing() {
        JsonNode tools = bench.agent().request("tools/list", Map.of()).await().at("/result/tools");
        List<JsonNode> ours = tools.valueStream()
                .filter(tool -> tool.get("name").asString().startsWith("util_"))
                .toList();
        assertThat(ours).hasSize(12);
        assertThat(ours.toString().length()).isLessThan(9_000);
    }
}
