package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.msm.SchemaApi;
import dev.rookery.contracts.msm.SchemaTools;
import dev.rookery.contracts.service.Call;
import dev.rookery.sql.document.SourceText;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The msm.* tools for a terminal or CI. Results go to standard output, and warnings to standard error. */
@Command(
        description = "Creates, releases and deploys versioned schema projects.",
        subcommands = {
            MsmCommand.Create.class, MsmCommand.Info.class, MsmCommand.Versions.class, MsmCommand.SetVersion.class,
            MsmCommand.GetSection.class, MsmCommand.SetSection.class, MsmCommand.Release.class,
                    MsmCommand.Generate.class,
            MsmCommand.Deploy.class
        })
final class MsmCommand {
    private MsmCommand() {}

    /** One call to the service. Ctrl-C cancels it, and the service undoes what it can. */
    abstract static class Step implements Runnable {
        @Spec
        private CommandSpec spec;

        abstract void run(SchemaApi api);

        @Override
        public void run() {
            StderrLog.showOnlyWarnings();
            Cancellation cancellation = new Cancellation();
            CompletableFuture<Boolean> ended = new CompletableFuture<>();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                cancellation.cancel();
                ended.join();
            }));
            try {
                run(new ServiceClient(Home.fromEnvironment())
                        .of(SchemaApi.class, Call.start(cancellation, progress -> {})));
            } catch (RookeryException e) {
                if (!cancellation.isCancelled()) {
                    throw e;
                }
                // Here, since the process ends with the hook.
                spec.commandLine().getErr().println(afterCancel(e));
            } finally {
                ended.complete(true);
            }
        }

        String afterCancel(RookeryException outcome) {
            return String.valueOf(outcome.getMessage());
        }

        void print(String text) {
            spec.commandLine().getOut().println(text);
        }

        void print(String text, List<String> warnings) {
            print(text);
            warnings.forEach(warning -> spec.commandLine().getErr().println("warning: " + warning));
        }
    }

    abstract static class ProjectStep extends Step {
        @Option(
                names = {"-p", "--project"},
                paramLabel = "<folder>",
                description = "The project. Default: the working folder.")
        @Nullable
        Path project;
    }

    abstract static class SectionStep extends Step {
        @Parameters(index = "0", paramLabel = "<file>", description = "A script of a project.")
        Path file = Path.of("");

        @Parameters(index = "1", paramLabel = "<section>", description = "Its number, such as 140.")
        String section = "";
    }

    @Command(name = "create", description = "Makes the folder <schema>.msm.project, and prints its path.")
    static final class Create extends Step {
        @Parameters(index = "0", paramLabel = "<schema>", description = "The schema's name.")
        private String schema = "";

        @Option(
                names = "--in",
                paramLabel = "<folder>",
                description = "Made if it is missing. Default: the working folder.")
        private Path parent = Path.of("");

        @Option(names = "--copyrightHolder", paramLabel = "<name>", description = "For the header of each script.")
        private @Nullable String holder;

        @Option(
                names = "--license",
                paramLabel = "<name>",
                description = "None, MIT, BSD, GPL-2.0, or a header's own text.")
        private @Nullable String license;

        @Option(names = "--allowSpecialChars", description = "Takes a name that needs quotes or has placeholders.")
        private boolean special;

        @Option(names = "--overwriteExisting", description = "Deletes a project of that name first.")
        private boolean overwrite;

        @Override
        void run(SchemaApi api) {
            print(api.createProject(new SchemaTools.CreateProject(
                    schema, parent.toAbsolutePath(), holder, license, overwrite, special, true)));
        }
    }

    @Command(name = "info", description = "Prints the settings and the current versions as JSON.")
    static final class Info extends ProjectStep {
        @Override
        void run(SchemaApi api) {
            print(api.getProjectInformation(new SchemaTools.GetProjectInformation(project))
                    .toPrettyString());
        }
    }

    @Command(name = "versions", description = "Lists the releases, oldest first.")
    static final class Versions extends ProjectStep {
        @Option(names = "--deployable", description = "Lists the versions that have a deployment script instead.")
        private boolean deployable;

        @Override
        void run(SchemaApi api) {
            List<List<Integer>> versions = deployable
                    ? api.getDeploymentScriptVersions(new SchemaTools.GetDeploymentScriptVersions(project))
                    : api.getReleasedVersions(new SchemaTools.GetReleasedVersions(project));
            versions.forEach(
                    numbers -> print(numbers.stream().map(Object::toString).collect(Collectors.joining("."))));
        }
    }

    @Command(name = "set-version", description = "Sets the version of the development script.")
    static final class SetVersion extends ProjectStep {
        @Parameters(paramLabel = "<version>", description = "Such as 1.2.0.")
        private String version = "";

        @Override
        void run(SchemaApi api) {
            api.setDevelopmentVersion(new SchemaTools.SetDevelopmentVersion(version, project));
        }
    }

    @Command(name = "get-section", description = "Prints a section's SQL.")
    static final class GetSection extends SectionStep {
        @Override
        void run(SchemaApi api) {
            print(api.getSection(new SchemaTools.GetSection(file.toAbsolutePath(), section)));
        }
    }

    @Command(name = "set-section", description = "Replaces a section's SQL.")
    static final class SetSection extends SectionStep {
        @Parameters(
                index = "2",
                paramLabel = "<content>",
                description = "A file with the new SQL, or - for standard input.")
        private Path content = Path.of("");

        private String sql = "";

        /** Ctrl-C must not wait for the input to end. */
        @Override
        public void run() {
            sql = content.toString().equals("-") ? SourceText.read(System.in, content) : SourceText.read(content);
            super.run();
        }

        @Override
        void run(SchemaApi api) {
            api.setSection(new SchemaTools.SetSection(file.toAbsolutePath(), section, sql));
        }
    }

    @Command(
            name = "release",
            description = "Takes a snapshot of the development script, and starts its update script.")
    static final class Release extends ProjectStep {
        @Parameters(paramLabel = "<version>", description = "Such as 1.2.0.")
        private String version = "";

        @Option(names = "--nextVersion", paramLabel = "<version>", description = "Default: the next patch.")
        private @Nullable String next;

        @Option(names = "--allowToStayOnSameVersion", description = "Lets the next version be this one.")
        private boolean mayStay;

        @Option(names = "--overwriteExisting", description = "Replaces the last release's snapshot.")
        private boolean overwrite;

        @Override
        void run(SchemaApi api) {
            SchemaApi.Noted<List<String>> written =
                    api.prepareRelease(new SchemaTools.PrepareRelease(version, next, project, mayStay, overwrite));
            print(String.join(System.lineSeparator(), written.result()), written.warnings());
        }
    }

    @Command(name = "generate", description = "Checks the releases up to one, and writes its deployment script.")
    static final class Generate extends ProjectStep {
        @Parameters(paramLabel = "<version>", description = "A release.")
        private String version = "";

        @Option(names = "--overwriteExisting", description = "Replaces the script if there is one.")
        private boolean overwrite;

        @Override
        void run(SchemaApi api) {
            SchemaApi.Noted<String> script =
                    api.generateDeploymentScript(new SchemaTools.GenerateDeploymentScript(version, project, overwrite));
            print(script.result(), script.warnings());
        }
    }

    @Command(name = "deploy", description = "Creates or upgrades the schema on a server.")
    static final class Deploy extends ProjectStep {
        @Parameters(index = "0", paramLabel = "<connection>", description = "A connection's name or URI.")
        private String connection = "";

        @Parameters(
                index = "1",
                arity = "0..1",
                paramLabel = "<version>",
                description = "Default: the highest with a script.")
        private @Nullable String version;

        @Option(names = "--backup", description = "Dumps the schema first, and restores it if the upgrade fails.")
        private boolean backup;

        @Option(names = "--backupDirectory", paramLabel = "<folder>", description = "Default: backups in the home.")
        private @Nullable Path backups;

        @Option(
                names = {"-s", "--substitute"},
                paramLabel = "<name=value>",
                description = "A placeholder's value.")
        private Map<String, String> values = new LinkedHashMap<>();

        @Override
        void run(SchemaApi api) {
            SchemaApi.Noted<String> outcome = api.deploySchema(new SchemaTools.DeploySchema(
                    TaskCommand.connection(connection),
                    version,
                    project,
                    backup,
                    backups == null ? null : backups.toAbsolutePath(),
                    Json.MAPPER.valueToTree(values)));
            print(outcome.result(), outcome.warnings());
        }

        @Override
        String afterCancel(RookeryException outcome) {
            return outcome.failure().equals(Cancellation.failure().failure())
                    ? "Cancelled. The service may still be undoing the deployment or restoring the backup; `rookery status` shows the call until it has."
                    : super.afterCancel(outcome);
        }
    }
}
