package dev.rookery.bench;

import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.ToolReply;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Calls every tool as an agent would, on inputs of one size. A task is timed to its end. */
final class ToolTour {
    private static final int REPEATS = 9;

    /** The schema, the collections and the scripts all grow with {@code scale}. */
    record Size(int scale) {
        String name() {
            return "size" + scale;
        }

        int rows() {
            return 10_000 * scale;
        }

        int shown() {
            return 100 * scale;
        }

        String tables() {
            return IntStream.range(0, 10 * scale)
                    .mapToObj(i -> "CREATE TABLE t%d (id INT PRIMARY KEY, title VARCHAR(60), due DATE, KEY (due));\n"
                            .formatted(i))
                    .collect(Collectors.joining());
        }

        String script() {
            return IntStream.range(0, 1000 * scale)
                    .mapToObj(i -> "UPDATE t0 SET title = 'step %d' WHERE id = %<d AND due IS NULL;\n".formatted(i))
                    .collect(Collectors.joining());
        }

        void createOn(TestingServer server) {
            server.execute(("CREATE DATABASE %1$s;USE %1$s;%2$s CREATE TABLE trips (id INT PRIMARY KEY, KEY (rider))"
                            + " SELECT seq id, CRC32(seq) %% 999 rider, SHA1(seq) route, SQRT(seq) km FROM seq_1_to_%3$d;ANALYZE TABLE trips")
                    .formatted(name(), tables(), rows())
                    .split(";"));
        }
    }

    private final Agent agent;
    private final Size size;
    private final TestingServer target;
    private final Path files;
    private final String schema;
    private final Map<String, Samples> times = new LinkedHashMap<>();

    /** The home has the connections named as {@link Size#name}, {@code target} and those of {@link StoreRig}. */
    ToolTour(Agent agent, Size size, TestingServer target, Path files) {
        this.agent = agent;
        this.size = size;
        this.target = target;
        this.files = files;
        schema = size.name();
    }

    Map<String, Samples> run() {
        read("db_list_connections");
        String source = once("db_connect", "uri", schema).get("result").asString();
        String other = open("target");
        browse(source);
        readStores();
        analyse();
        move(source, other);
        release(source, other);
        useSandboxes(source);
        once("db_close", "connection_id", source);
        agent.call("db_close", "connection_id", other).ok();
        return times;
    }

    private void browse(String id) {
        for (String tool :
                List.of("db_ping", "db_list_schemas", "db_list_objects", "db_get_schema", "db_export_schema")) {
            read(tool, "connection_id", id);
        }
        read("db_get_object_details", "connection_id", id, "object_name", "trips");
        read("db_search_objects", "connection_id", id, "pattern", "*ide*", "schema_name", schema);
        read("db_get_table_sample", "connection_id", id, "object_name", "trips");
        for (String tool : List.of("db_query", "db_execute_sql")) {
            read(tool, "connection_id", id, "sql", "SELECT * FROM trips", "limit", size.shown());
        }
        read("db_explain", "connection_id", id, "sql", "SELECT rider, SUM(km) FROM trips GROUP BY rider");
        once("db_execute_sql_script", "connection_id", id, "sql_script", size.script());
        Map<String, String> side = Map.of("connection_id", id);
        once("db_diff_schema", "from", side, "to", side);
    }

    private void readStores() {
        String mongo = open("mongo");
        String redis = open("redis");
        String search = open("search");
        read("mongo_find_documents", "connection_id", mongo, "collection", schema, "limit", size.shown() / 10);
        read("mongo_count_documents", "connection_id", mongo, "collection", schema);
        read("mongo_distinct_values", "connection_id", mongo, "collection", schema, "field", "rider");
        read(
                "mongo_aggregate",
                "connection_id",
                mongo,
                "collection",
                schema,
                "pipeline",
                List.of(Map.of("$group", Map.of("_id", "$rider"))));
        read("redis_command", "connection_id", redis, "command", "LRANGE", "args", List.of(schema, "0", "-1"));
        read("search_query", "connection_id", search, "index", schema, "body", Map.of("size", size.shown() / 10));
        List.of(mongo, redis, search)
                .forEach(id -> agent.call("db_close", "connection_id", id).ok());
    }

    private void analyse() {
        for (String tool : List.of("sql_check", "sql_outline", "sql_format")) {
            read(tool, "sql", size.tables() + size.script());
        }
    }

    private void move(String source, String other) {
        List<String> schemas = List.of(schema);
        List<String> trips = List.of("trips");
        Map<String, Object> instance = Map.of("includeSchemas", schemas, "users", false);
        once(
                "util_dump_instance",
                "connection_id",
                source,
                "output_url",
                files.resolve("instance"),
                "options",
                instance);
        once("util_dump_schemas", "connection_id", source, "schemas", schemas, "output_url", files.resolve("schemas"));
        once(
                "util_dump_tables",
                "connection_id",
                source,
                "schema",
                schema,
                "tables",
                trips,
                "output_url",
                files.resolve("tables"));
        once("util_export_table", "connection_id", source, "table", "trips", "output_url", files.resolve("trips.csv"));
        once("util_load_dump", "connection_id", other, "url", files.resolve("schemas"));
        target.execute("TRUNCATE " + schema + ".trips");
        once(
                "util_import_table",
                "connection_id",
                other,
                "urls",
                files.resolve("trips.csv"),
                "options",
                Map.of("schema", schema));
        checkAndDrop();
        once("util_copy_instance", "connection_id", source, "target_connection_id", other, "options", instance);
        checkAndDrop();
        once("util_copy_schemas", "connection_id", source, "schemas", schemas, "target_connection_id", other);
        checkAndDrop();
        String task = once(
                        "util_copy_tables",
                        "connection_id",
                        source,
                        "schema",
                        schema,
                        "tables",
                        trips,
                        "target_connection_id",
                        other)
                .get("task_id")
                .asString();
        checkAndDrop();
        read("util_get_task", "task_id", task);
        read("util_cancel_task", "task_id", task);
        read("util_list_tasks");
    }

    private void checkAndDrop() {
        if (Integer.parseInt(target.value("SELECT COUNT(*) FROM " + schema + ".trips")) != size.rows()) {
            throw new IllegalStateException("Rows are missing");
        }
        target.execute("DROP DATABASE " + schema);
    }

    private void release(String source, String other) {
        String in = "schema_project_path";
        Path project = files.resolve("app.msm.project");
        Path script = project.resolve("development/app_next.sql");
        once("msm_create_project", "schema_name", "app", "target_path", files);
        once("msm_set_section_sql_content", "file_path", script, "section_id", "140", "sql_content", size.tables());
        read("msm_get_sql_content_from_section", "file_path", script, "section_id", "140");
        once("msm_set_development_version", "version", "1.0.0", in, project);
        once("msm_prepare_release", "version", "1.0.0", in, project);
        once(
                "msm_set_section_sql_content",
                "file_path",
                script,
                "section_id",
                "140",
                "sql_content",
                size.tables() + "CREATE TABLE extra (a INT);");
        once("msm_prepare_release", "version", "1.1.0", in, project);
        once("msm_draft_update_script", in, project, "connection_id", source);
        once("msm_verify_release", in, project, "connection_id", source);
        once("msm_generate_deployment_script", "version", "1.1.0", in, project);
        once("msm_deploy_schema", "connection_id", other, in, project);
        target.execute("DROP DATABASE app");
        for (String subject : List.of(
                "project_information",
                "released_versions",
                "last_released_version",
                "deployment_script_versions",
                "last_deployment_version")) {
            read("msm_get_" + subject, in, project);
        }
    }

    private void useSandboxes(String source) {
        once("db_rehearse", "connection_id", source, "sql_script", "ALTER TABLE trips MODIFY km FLOAT");
        int empty = TestPrograms.freePort();
        once("sandbox_deploy", "port", empty);
        once("sandbox_stop", "port", empty);
        once("sandbox_start", "port", empty);
        int clone = once("sandbox_clone", "connection_id", source).get("port").asInt();
        once("sandbox_snapshot", "port", clone, "name", "before");
        once("sandbox_restore", "port", clone, "name", "before");
        read("sandbox_vendor", "port", clone);
        read("sandbox_version", "port", clone);
        read("sandbox_list_instances");
        read("sandbox_list_available_versions");
        for (int port : List.of(empty, clone)) {
            once("sandbox_kill", "port", port);
            once("sandbox_delete", "port", port);
        }
    }

    private String open(String name) {
        return agent.call("db_connect", "uri", name).ok().get("result").asString();
    }

    private void read(String tool, Object... arguments) {
        for (int i = 0; i < REPEATS; i++) {
            once(tool, arguments);
        }
    }

    private JsonNode once(String tool, Object... arguments) {
        long start = System.nanoTime();
        ToolReply reply = agent.call(tool, arguments);
        if (reply.ok().has("task_id") && !reply.json().has("finished_at")) {
            JsonNode task = agent.follow(reply.json().get("task_id").asString());
            if (!task.get("status").asString().equals("completed")) {
                throw new IllegalStateException(task.toString());
            }
        }
        times.computeIfAbsent(tool, name -> new Samples()).add(System.nanoTime() - start);
        return reply.json();
    }
}
