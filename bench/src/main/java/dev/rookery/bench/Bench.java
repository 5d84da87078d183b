package dev.rookery.bench;

import static java.util.Objects.requireNonNull;

import dev.rookery.testing.TestPrograms;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the sections named on the command line, or all of them. */
public final class Bench {
    private Bench() {}

    /** A section is registered here and nowhere else. */
    private static Map<String, Section> sections() {
        Map<String, Section> sections = new LinkedHashMap<>();
        for (Database.Engine engine : Database.Engine.values()) {
            sections.put("queries-" + engine.scheme(), new QueryBench(engine));
            sections.put("shapes-" + engine.scheme(), new ShapeBench(engine));
            sections.put("masking-" + engine.scheme(), new MaskingBench(engine));
            sections.put("schema-" + engine.scheme(), new SchemaBench(engine));
            sections.put("scripts-" + engine.scheme(), new ScriptBench(engine));
        }
        sections.put("tunnel", new TunnelBench());
        sections.put("audit", new AuditBench());
        sections.put("sql", new SqlBench());
        sections.put("msm", new MsmBench());
        sections.put("sandboxes", new SandboxBench());
        sections.put("rehearsal", new RehearsalBench());
        sections.put("sandbox-sizes", new SandboxSizeBench());
        sections.putAll(TransferBench.sections());
        sections.putAll(FileBench.sections());
        sections.put("migration", new MigrationBench(DataSet.shop(1), Integer.getInteger("rookery.runs", 3)));
        sections.put("migration-many-tables", new MigrationBench(DataSet.smallTables(), 1));
        sections.put("tools", new ToolBench());
        sections.put("soak", new Soak());
        return sections;
    }

    public static void main(String[] names) throws Exception {
        Map<String, Section> sections = sections();
        if (!sections.keySet().containsAll(List.of(names))) {
            System.err.println("The sections are: " + String.join(", ", sections.keySet()));
            System.exit(2);
        }
        // An interrupted run must not leave its servers behind.
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroy)));
        System.out.printf(
                "%d cores, JDK %s%n",
                Runtime.getRuntime().availableProcessors(), Runtime.version().feature());
        for (String name : names.length == 0 ? sections.keySet() : List.of(names)) {
            System.out.printf("%n## %s%n%n", name);
            Path scratch = Files.createTempDirectory("rookery-bench");
            try {
                requireNonNull(sections.get(name)).run(scratch);
            } finally {
                TestPrograms.deleteTree(scratch);
            }
        }
        System.exit(0);
    }
}
