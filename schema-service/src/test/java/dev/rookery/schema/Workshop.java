package dev.rookery.schema;

import dev.rookery.contracts.Version;
import dev.rookery.contracts.msm.SchemaTools;
import dev.rookery.schema.project.DeploymentScript;
import dev.rookery.schema.project.Hop;
import dev.rookery.schema.project.NewProject;
import dev.rookery.schema.project.Project;
import dev.rookery.schema.project.ProjectFiles;
import dev.rookery.schema.project.Release;
import dev.rookery.schema.script.Versions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A developer's steps on one new project, in plain Java. */
final class Workshop {
    static final ProjectFiles FILES = new ProjectFiles(path -> path);

    final Path folder;

    Workshop(Path parent, String schema) {
        folder = NewProject.create(new SchemaTools.CreateProject(schema, parent, null, null, false, true, true), FILES);
    }

    Project project() {
        return Project.open(folder, FILES);
    }

    Workshop develop(String section, String sql) {
        return edit(project().developmentFile(), section, sql);
    }

    /** Edits the update script of the newest release. */
    Workshop update(String section, String sql) {
        return edit(lastUpdate(), section, sql);
    }

    Path lastUpdate() {
        List<Hop> hops = project().hopsTo(project().releases().getLast());
        return project().updateFile(hops.getLast());
    }

    Workshop edit(Path file, String section, String sql) {
        FILES.write(Map.of(file, FILES.script(file).withBody(section, sql)));
        return this;
    }

    /** Returns the warnings. */
    List<String> release(String version) {
        Version parsed = Versions.parse(version);
        return new Release(project(), parsed)
                .prepare(Versions.nextPatch(parsed), false, false)
                .warnings();
    }

    void releaseAgain() {
        Version last = project().releases().getLast();
        new Release(project(), last).prepare(Versions.nextPatch(last), false, true);
    }

    /** For the newest release. Returns the warnings. */
    List<String> generate() {
        return DeploymentScript.generate(project(), project().releases().getLast(), true)
                .warnings();
    }

    /** Releases and generates. */
    Workshop ship(String version, String... updateSectionsAndSql) {
        release(version);
        for (int i = 0; i < updateSectionsAndSql.length; i += 2) {
            update(updateSectionsAndSql[i], updateSectionsAndSql[i + 1]);
        }
        generate();
        return this;
    }

    Path script(String version) {
        return project().deploymentFile(Versions.parse(version));
    }

    /** Every file with its text. */
    Map<Path, String> image() {
        try (Stream<Path> files = Files.walk(folder)) {
            Map<Path, String> image = new TreeMap<>();
            files.filter(Files::isRegularFile).forEach(file -> image.put(file, read(file)));
            return image;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void rewrite(Path file, UnaryOperator<String> change) {
        FILES.write(Map.of(file, change.apply(read(file))));
    }
}
