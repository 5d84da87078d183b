package dev.rookery.contracts.msm;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rookery.contracts.service.Service;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Versioned schema projects, their releases and deployments. A version in a result is its three numbers. */
@Service("schema-service")
@Path(SchemaApi.PATH)
public interface SchemaApi {
    String PATH = "msm";
    String DEPLOY = "deploy_schema";

    /** A result, and what its reader should look into. */
    record Noted<T>(
            T result,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {
        public Noted {
            warnings = requireNonNullElse(warnings, List.of());
        }
    }

    @POST
    @Path("create_project")
    String createProject(SchemaTools.CreateProject request);

    /** The keys are those of msm.project.json, which may hold some that Rookery does not know. */
    @POST
    @Path("get_project_information")
    ObjectNode getProjectInformation(SchemaTools.GetProjectInformation request);

    @POST
    @Path("set_development_version")
    void setDevelopmentVersion(SchemaTools.SetDevelopmentVersion request);

    @POST
    @Path("get_released_versions")
    List<List<Integer>> getReleasedVersions(SchemaTools.GetReleasedVersions request);

    @POST
    @Path("get_last_released_version")
    @Nullable
    List<Integer> getLastReleasedVersion(SchemaTools.GetLastReleasedVersion request);

    @POST
    @Path("get_deployment_script_versions")
    List<List<Integer>> getDeploymentScriptVersions(SchemaTools.GetDeploymentScriptVersions request);

    @POST
    @Path("get_last_deployment_version")
    @Nullable
    List<Integer> getLastDeploymentVersion(SchemaTools.GetLastDeploymentVersion request);

    @POST
    @Path("get_sql_content_from_section")
    String getSection(SchemaTools.GetSection request);

    @POST
    @Path("set_section_sql_content")
    void setSection(SchemaTools.SetSection request);

    @POST
    @Path("prepare_release")
    Noted<List<String>> prepareRelease(SchemaTools.PrepareRelease request);

    @POST
    @Path("generate_deployment_script")
    Noted<String> generateDeploymentScript(SchemaTools.GenerateDeploymentScript request);

    @POST
    @Path(DEPLOY)
    Noted<String> deploySchema(SchemaTools.DeploySchema request);

    @POST
    @Path("draft_update_script")
    RehearsalTools.Draft draftUpdateScript(RehearsalTools.DraftUpdateScript request);

    @POST
    @Path("verify_release")
    RehearsalTools.Verification verifyRelease(RehearsalTools.VerifyRelease request);

    @POST
    @Path("diff_schema")
    RehearsalTools.Diff diffSchema(RehearsalTools.DiffSchema request);

    @POST
    @Path("rehearse")
    RehearsalTools.Rehearsal rehearse(RehearsalTools.Rehearse request);
}
