package dev.rookery.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.ToolReply;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** One agent of the soak. It knows the answer to each call, and remembers what it was told had been written. */
final class SoakClient {
    static final int ITEMS = 20_000;

    private static final int SANDBOX_CLIENTS = 1;
    private static final int DUMP_CLIENTS = 3;
    private static final Duration TASK_IS_LOST = Duration.ofMinutes(4);

    private final int number;
    private final Agent agent;
    private final SoakLog log;
    private final Path files;
    private final Random random;
    private final List<Integer> written = new ArrayList<>();
    private final String connection;
    private int step;

    SoakClient(int number, Agent agent, SoakLog log, Path files) {
        this.number = number;
        this.agent = agent;
        this.log = log;
        this.files = files;
        random = new Random(number);
        connection = agent.call("db_connect", "uri", "db").ok().get("result").asString();
    }

    void run(BooleanSupplier going) {
        while (going.getAsBoolean()) {
            step++;
            int dice = random.nextInt(100);
            if (number < SANDBOX_CLIENTS && dice < 5) {
                useSandbox();
            } else if (number == SANDBOX_CLIENTS) {
                // Slow dumps, one after the other, so that each kill of the worker meets one.
                dump(Map.of("bytesPerChunk", "128k", "maxRate", "30k", "threads", 1));
            } else if (number > SANDBOX_CLIENTS && number < SANDBOX_CLIENTS + DUMP_CLIENTS && dice < 10) {
                dump(Map.of());
            } else if (dice < 80) {
                query();
            } else if (dice < 96) {
                write();
            } else if (dice < 98) {
                call(json -> json.get("error_count").asInt() == 1, "sql_check", "sql", "SELECT " + step + "; SELEC 2");
            } else {
                call(
                        json -> json.get("result").toString().equals("[[1,0,0]]"),
                        "msm_get_released_versions",
                        "schema_project_path",
                        files.resolve("app.msm.project"));
            }
            pause(random.nextInt(400));
        }
    }

    /** The steps whose script was reported as committed. */
    List<Integer> written() {
        return written;
    }

    private void query() {
        int id = 1 + random.nextInt(ITEMS - 100);
        String expected = HexFormat.of().withUpperCase().formatHex(("item " + id).getBytes(UTF_8));
        call(
                json -> json.at("/result_sets/0/rows").size() == 20
                        && json.at("/result_sets/0/rows/0/name").asString().equals(expected)
                        && json.at("/result_sets/0/rows/19/asker").asInt() == number,
                "db_execute_sql",
                "connection_id",
                connection,
                "sql",
                "SELECT name, ? AS asker FROM shop.items WHERE id >= ? ORDER BY id LIMIT 20",
                "params",
                List.of(number, id));
    }

    private void write() {
        String script =
                "START TRANSACTION; INSERT INTO books.debit VALUES (%1$d, %2$d); INSERT INTO books.credit VALUES (%1$d, %2$d); COMMIT"
                        .formatted(number, step);
        if (!call(json -> true, "db_execute_sql_script", "connection_id", connection, "sql_script", script)
                .isError()) {
            written.add(step);
        }
    }

    private void dump(Map<String, Object> options) {
        Path folder = files.resolve("dump-" + number + "-" + step);
        ToolReply started = call(
                json -> json.has("task_id"),
                "util_dump_schemas",
                "connection_id",
                connection,
                "schemas",
                List.of("shop"),
                "output_url",
                folder,
                "options",
                options);
        long begun = System.nanoTime();
        while (!started.isError()) {
            ToolReply state = call(
                    json -> true,
                    "util_get_task",
                    "task_id",
                    started.json().get("task_id").asString());
            if (state.json().path("code").asString("").equalsIgnoreCase("not_found")
                    || System.nanoTime() - begun > TASK_IS_LOST.toNanos()) {
                log.fault("A task was lost: " + state.text());
                return;
            }
            if (!state.isError() && !state.json().get("finished_at").isNull()) {
                log.task(state.json(), begun, state.json().at("/result/rows").asInt(0) == ITEMS);
                if (Files.exists(folder)) {
                    TestPrograms.deleteTree(folder);
                }
                return;
            }
            pause(300);
        }
    }

    /** Whatever became of the deployment, the sandbox must be removable. */
    private void useSandbox() {
        int port = TestPrograms.freePort();
        ToolReply deployed = call(json -> json.has("uri"), "sandbox_deploy", "port", port);
        if (!deployed.isError()) {
            ToolReply opened = call(
                    json -> true,
                    "db_connect",
                    "uri",
                    deployed.json().get("uri").asString());
            String id = opened.json().path("result").asString("");
            call(
                    json -> json.at("/result_sets/0/rows/0/p").asInt() == port,
                    "db_execute_sql",
                    "connection_id",
                    id,
                    "sql",
                    "SELECT @@port AS p");
            call(json -> true, "db_close", "connection_id", id);
        }
        for (int tries = 0; ; tries++) {
            ToolReply listed = call(json -> true, "sandbox_list_instances");
            if (!listed.isError() && !listed.text().contains(Integer.toString(port))) {
                return;
            }
            if (tries == 100) {
                log.fault("A sandbox cannot be removed: " + listed.text());
                return;
            }
            if (listed.isError()) {
                pause(1000);
            } else {
                call(json -> true, "sandbox_kill", "port", port);
                call(json -> true, "sandbox_delete", "port", port);
            }
        }
    }

    private ToolReply call(Predicate<JsonNode> isRight, String tool, Object... arguments) {
        long start = System.nanoTime();
        ToolReply reply = agent.call(tool, arguments);
        log.call(tool, start, reply, reply.isError() || isRight.test(reply.json()));
        return reply;
    }

    private static void pause(int millis) {
        LockSupport.parkNanos(Duration.ofMillis(millis).toNanos());
    }
}
