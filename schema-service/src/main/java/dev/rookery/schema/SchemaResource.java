package dev.rookery.schema;

import static java.util.Objects.requireNonNull;

import dev.rookery.access.Home;
import dev.rookery.access.PathGuard;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import dev.rookery.contracts.msm.RehearsalTools;
import dev.rookery.contracts.msm.SchemaApi;
import dev.rookery.contracts.msm.SchemaApi.Noted;
import dev.rookery.contracts.msm.SchemaTools;
import dev.rookery.contracts.sandbox.SandboxApi;
import dev.rookery.rehearsal.server.Visit;
import dev.rookery.runtime.CurrentCall;
import dev.rookery.schema.deploy.Deployment;
import dev.rookery.schema.project.DeploymentScript;
import dev.rookery.schema.project.NewProject;
import dev.rookery.schema.project.Project;
import dev.rookery.schema.project.ProjectFiles;
import dev.rookery.schema.project.Release;
import dev.rookery.schema.script.Versions;
import dev.rookery.schema.trial.Trials;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The REST edge of schema projects. Calls that write files take turns under the home's lock, so that no edit is lost. */
@ApplicationScoped
@jakarta.ws.rs.Path(SchemaApi.PATH)
public class SchemaResource implements SchemaApi {
    private final Home home;
    private final ProjectFiles files;
    private final ProfileStore profiles;
    private final Trials trials;

    @Inject
    SchemaResource(Home home, PathGuard paths, ProfileStore profiles, ServiceClient services) {
        this.home = home;
        this.profiles = profiles;
        files = new ProjectFiles(paths::check);
        trials = new Trials(home, files, profiles, call -> services.of(SandboxApi.class, call));
    }

    @Override
    public String createProject(SchemaTools.CreateProject request) {
        return home.locked(() -> NewProject.create(request, files).toString());
    }

    @Override
    public ObjectNode getProjectInformation(SchemaTools.GetProjectInformation request) {
        Project project = open(request);
        List<Version> releases = project.releases();
        return project.settings()
                .toJson()
                .put("currentDevelopmentVersion", project.developmentVersion().toString())
                .put(
                        "lastReleasedVersion",
                        releases.isEmpty() ? null : releases.getLast().toString())
                .put("schemaDevelopmentFilePath", project.developmentFile().toString());
    }

    @Override
    public void setDevelopmentVersion(SchemaTools.SetDevelopmentVersion request) {
        Version version = Versions.parse(request.version());
        inTurn(() -> open(request).setDevelopmentVersion(version));
    }

    @Override
    public List<List<Integer>> getReleasedVersions(SchemaTools.GetReleasedVersions request) {
        return open(request).releases().stream().map(Version::numbers).toList();
    }

    @Override
    public @Nullable List<Integer> getLastReleasedVersion(SchemaTools.GetLastReleasedVersion request) {
        return last(open(request).releases());
    }

    @Override
    public List<List<Integer>> getDeploymentScriptVersions(SchemaTools.GetDeploymentScriptVersions request) {
        return open(request).deployable().stream().map(Version::numbers).toList();
    }

    @Override
    public @Nullable List<Integer> getLastDeploymentVersion(SchemaTools.GetLastDeploymentVersion request) {
        return last(open(request).deployable());
    }

    @Override
    public String getSection(SchemaTools.GetSection request) {
        return files.script(request.filePath()).require(request.sectionId()).body();
    }

    @Override
    public void setSection(SchemaTools.SetSection request) {
        Path file = request.filePath();
        inTurn(() -> files.write(Map.of(file, files.script(file).withBody(request.sectionId(), request.sqlContent()))));
    }

    @Override
    public Noted<List<String>> prepareRelease(SchemaTools.PrepareRelease request) {
        Version version = Versions.parse(request.version());
        Version next =
                request.nextVersion() == null ? Versions.nextPatch(version) : Versions.parse(request.nextVersion());
        return home.locked(() -> new Release(open(request), version)
                .prepare(next, request.allowToStayOnSameVersion(), request.overwriteExisting()));
    }

    @Override
    public Noted<String> generateDeploymentScript(SchemaTools.GenerateDeploymentScript request) {
        Version version = Versions.parse(request.version());
        return home.locked(() -> DeploymentScript.generate(open(request), version, request.overwriteExisting()));
    }

    @Override
    public Noted<String> deploySchema(SchemaTools.DeploySchema request) {
        Project project = open(request);
        Path named = request.backupDirectory() == null ? null : files.allowed(request.backupDirectory());
        if (named != null && !request.backup()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "backup_directory is given, but backup is not set.",
                    "Set backup too, or leave the folder out.");
        }
        Deployment.Options options = new Deployment.Options(
                request.version() == null ? null : Versions.parse(request.version()),
                request.backup() && named == null ? home.file("backups") : named,
                request.substitutions());
        return new Deployment(
                        project, Visit.endpoint(profiles, request.connectionId()), options, home, CurrentCall.get())
                .run();
    }

    @Override
    public RehearsalTools.Draft draftUpdateScript(RehearsalTools.DraftUpdateScript request) {
        return trials.draft(open(request), request, CurrentCall.get());
    }

    @Override
    public RehearsalTools.Verification verifyRelease(RehearsalTools.VerifyRelease request) {
        return trials.verify(open(request), request, CurrentCall.get());
    }

    @Override
    public RehearsalTools.Diff diffSchema(RehearsalTools.DiffSchema request) {
        return trials.diff(request, CurrentCall.get());
    }

    @Override
    public RehearsalTools.Rehearsal rehearse(RehearsalTools.Rehearse request) {
        return trials.rehearse(request, CurrentCall.get());
    }

    private Project open(SchemaTools.InProject request) {
        return Project.open(requireNonNull(request.schemaProjectPath()), files);
    }

    private void inTurn(Runnable change) {
        home.locked(() -> {
            change.run();
            return change;
        });
    }

    private static @Nullable List<Integer> last(List<Version> versions) {
        return versions.isEmpty() ? null : versions.getLast().numbers();
    }
}
