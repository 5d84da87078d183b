package dev.rookery.contracts.migrator;

import dev.rookery.contracts.service.Service;
import dev.rookery.contracts.util.TaskSteps;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Migrations from MySQL to MariaDB. A gateway lists these tools only once they are turned on. */
@Service("migrator-service")
@Path(MigratorApi.PATH)
public interface MigratorApi extends TaskSteps {
    String PATH = "migrator";

    /**
     * @param connections the URI of the configured connection for each user key
     * @param passwordsFrom the same, by the password key that it stands in for
     */
    record Configured(
            String configPath,
            String mode,
            List<String> keys,
            String examplePath,
            Map<String, String> connections,
            Map<String, String> passwordsFrom,
            List<String> ignoredKeys) {}

    /**
     * @param status completed, failed, cancelled, running or waiting
     * @param exitCode 0; 2 for a gate or finding; 3 for a failed step; null while there is more to do
     * @param report report.json, with its long lists cut short
     */
    record Result(
            String command,
            String mode,
            String outDir,
            String installDir,
            String taskId,
            String status,
            boolean succeeded,
            @Nullable Integer exitCode,
            Map<String, String> passwordsFrom,
            String stdout,
            String stderr,
            JsonNode report) {}

    @POST
    @Path("set_config")
    Configured setConfig(MigratorTools.SetConfig request);

    @POST
    @Path("plan")
    Result plan(MigratorTools.Plan request);

    @POST
    @Path("run")
    Result run(MigratorTools.Run request);

    @POST
    @Path("resume")
    Result resume(MigratorTools.Resume request);
}
