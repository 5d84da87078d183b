package dev.rookery.bench;

import static dev.rookery.testing.TestingServer.PASSWORD;
import static dev.rookery.testing.TestingServer.USER;

import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingRookery;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** msm.deploy_schema beside the mariadb client on the same script, and the other tools on a large project. */
final class MsmBench implements Section {
    private static final int RUNS = 5;

    @Override
    public void run(Path scratch) throws Exception {
        Path files = Files.createDirectory(scratch.resolve("files"));
        try (Database database = Database.start(Database.Engine.MARIADB)) {
            TestingRookery rookery = Contender.setUp(database, scratch.resolve("home"), false);
            rookery.succeed("setup", "--addPaths=" + files);
            try (StdioClient agent = rookery.stdio()) {
                Project small = new Project(agent, files, "small", 10, 4);
                Project large = new Project(agent, files, "large", 500, 30);
                Report.header(List.of("Deployment", "Rookery", "mariadb < script", "Client ÷ Rookery"));
                race(database, small);
                race(database, large);
                System.out.println();
                latencies(large);
            } finally {
                rookery.succeed("stop");
            }
        }
    }

    private static void race(Database database, Project project) throws Exception {
        String connection = project.agent.connect(database.uri(USER));
        for (boolean upgrade : List.of(false, true)) {
            Samples ours = new Samples();
            Samples theirs = new Samples();
            for (int run = 0; run < 2 * RUNS; run++) {
                if (upgrade) {
                    client(database, project.script(1));
                }
                if (run % 2 == 0) {
                    ours.time(() -> project.call("deploy_schema", "connection_id", connection));
                } else {
                    theirs.time(() -> client(database, project.script(project.releases)));
                }
                if (database.number("SELECT major FROM " + project.name + ".msm_schema_version") != project.releases) {
                    throw new IllegalStateException("The deployment did not reach the last release");
                }
                database.execute("DROP SCHEMA " + project.name);
            }
            Report.row(List.of(
                    "%s %d tables, views and functions"
                            .formatted(
                                    upgrade ? "Upgrade through " + project.releases + " releases," : "Create",
                                    project.tables),
                    Report.millis(ours.medianMillis()),
                    Report.millis(theirs.medianMillis()),
                    Report.ratio(theirs.medianMillis(), ours.medianMillis())));
        }
    }

    private static void client(Database database, Path script) throws Exception {
        ProcessBuilder client =
                new ProcessBuilder("mariadb", "--no-defaults", "-h127.0.0.1", "-P" + database.port(), "-u" + USER);
        client.environment().put("MYSQL_PWD", PASSWORD);
        if (client.redirectInput(script.toFile())
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start()
                        .waitFor()
                != 0) {
            throw new IllegalStateException("The client failed");
        }
    }

    private static void latencies(Project project) throws Exception {
        String version = project.releases + ".0.0";
        String tables = project.tables(project.releases);
        Report.header(List.of(
                "Tool, on %d releases of %,d KB".formatted(project.releases, Files.size(project.development) / 1000),
                "Time"));
        time("get_released_versions", () -> project.call("get_released_versions"));
        time("get_project_information", () -> project.call("get_project_information"));
        time(
                "get_sql_content_from_section",
                () -> project.agent
                        .call("msm.get_sql_content_from_section", "file_path", project.development, "section_id", "140")
                        .ok());
        time("set_section_sql_content", () -> project.edit(project.development, "140", tables));
        time("prepare_release", () -> project.call("prepare_release", "version", version, "overwrite_existing", true));
        time(
                "generate_deployment_script",
                () -> project.call("generate_deployment_script", "version", version, "overwrite_existing", true));
    }

    private static void time(String tool, Samples.Work work) throws Exception {
        Report.row(List.of(tool, Report.millis(Samples.of(3 * RUNS, work).medianMillis())));
    }

    /** Release n.0.0 adds a column to table n. */
    private static final class Project {
        private final StdioClient agent;
        private final String name;
        private final int tables;
        private final int releases;
        private final Path folder;
        private final Path development;

        Project(StdioClient agent, Path parent, String name, int tables, int releases) {
            this.agent = agent;
            this.name = name;
            this.tables = tables;
            this.releases = releases;
            folder = Path.of(agent.call("msm.create_project", "schema_name", name, "target_path", parent)
                    .ok()
                    .get("result")
                    .asString());
            development = folder.resolve("development/" + name + "_next.sql");
            edit(
                    development,
                    "150",
                    IntStream.range(0, tables)
                            .mapToObj(table -> """
                    CREATE OR REPLACE VIEW v%1$d AS SELECT id, name, amount FROM t%1$d WHERE amount > 0;
                    DROP FUNCTION IF EXISTS f%1$d;
                    CREATE FUNCTION f%1$d() RETURNS INT READS SQL DATA RETURN (SELECT COUNT(*) FROM t%1$d);
                    """.formatted(table))
                            .collect(Collectors.joining()));
            for (int release = 1; release <= releases; release++) {
                edit(development, "140", tables(release));
                JsonNode written =
                        call("prepare_release", "version", release + ".0.0").get("result");
                if (release > 1) {
                    edit(Path.of(written.get(1).asString()), "240", "ALTER TABLE t" + release + " ADD extra INT;");
                }
            }
            call("generate_deployment_script", "version", "1.0.0");
            call("generate_deployment_script", "version", releases + ".0.0");
        }

        String tables(int release) {
            return IntStream.range(0, tables)
                    .mapToObj(table -> """
                    CREATE TABLE t%d (
                        id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
                        name VARCHAR(200) NOT NULL COMMENT 'What people call it',
                        amount DECIMAL(12, 2) NOT NULL DEFAULT 0,
                        created DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP%s,
                        KEY (name));
                    """.formatted(table, table > 1 && table <= release ? ", extra INT" : ""))
                    .collect(Collectors.joining());
        }

        Path script(int release) {
            return folder.resolve("releases/deployment/%s_deployment_%d.0.0.sql".formatted(name, release));
        }

        JsonNode call(String tool, Object... arguments) {
            return agent.call(
                            "msm." + tool,
                            Stream.concat(Stream.of("schema_project_path", folder), Stream.of(arguments))
                                    .toArray())
                    .ok();
        }

        void edit(Path file, String section, String sql) {
            agent.call("msm.set_section_sql_content", "file_path", file, "section_id", section, "sql_content", sql)
                    .ok();
        }
    }
}
