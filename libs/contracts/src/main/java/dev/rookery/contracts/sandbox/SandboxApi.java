package dev.rookery.contracts.sandbox;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.rookery.contracts.rehearsal.Likeness;
import dev.rookery.contracts.sandbox.SandboxTools.Delete;
import dev.rookery.contracts.sandbox.SandboxTools.Deploy;
import dev.rookery.contracts.sandbox.SandboxTools.Kill;
import dev.rookery.contracts.sandbox.SandboxTools.ListAvailableVersions;
import dev.rookery.contracts.sandbox.SandboxTools.ListInstances;
import dev.rookery.contracts.sandbox.SandboxTools.Start;
import dev.rookery.contracts.sandbox.SandboxTools.Stop;
import dev.rookery.contracts.sandbox.SandboxTools.Vendor;
import dev.rookery.contracts.sandbox.SandboxTools.Version;
import dev.rookery.contracts.service.Service;
import dev.rookery.contracts.util.TaskStatus;
import dev.rookery.contracts.util.TaskSteps;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Throwaway MariaDB and MySQL servers. */
@Service("sandbox-service")
@Path(SandboxApi.PATH)
public interface SandboxApi extends TaskSteps {
    String PATH = "sandbox";

    enum Status {
        RUNNING,
        STOPPED,
        DELETED;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Where a server's binary came from. */
    enum Source {
        PATH,
        INSTALLED,
        DOWNLOADED;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    record Deployed(
            int port,
            Status status,
            String message,
            String uri,
            String vendor,
            String version,
            Source source,
            String sandboxDir,
            String mariadbdPath,
            boolean ssl) {}

    record Outcome(int port, Status status, String message) {}

    record Listed(int port, @Nullable String version, Status status) {}

    record Cloning(String taskId, TaskStatus status, int port) {}

    /** @param snapshots all that the sandbox has */
    record Restorable(int port, Status status, String message, List<String> snapshots) {}

    /**
     * @param id names the sandbox to {@link Discard}
     * @param like null for the server on PATH
     * @param bytes the room that its data will need
     */
    record Lend(String id, @Nullable Likeness like, long bytes) {}

    record Discard(String id) {}

    @POST
    @Path("deploy")
    Deployed deploy(Deploy request);

    @POST
    @Path("start")
    Outcome start(Start request);

    @POST
    @Path("stop")
    Outcome stop(Stop request);

    @POST
    @Path("kill")
    Outcome kill(Kill request);

    @POST
    @Path("delete")
    Outcome delete(Delete request);

    @POST
    @Path("vendor")
    @Nullable
    String vendor(Vendor request);

    @POST
    @Path("version")
    @Nullable
    String version(Version request);

    @POST
    @Path("list-instances")
    List<Listed> listInstances(ListInstances request);

    @POST
    @Path("list-available-versions")
    List<String> listAvailableVersions(ListAvailableVersions request);

    @POST
    @Path("clone")
    Cloning cloneSchemas(SandboxTools.Clone request);

    @POST
    @Path("snapshot")
    Restorable snapshot(SandboxTools.Snapshot request);

    @POST
    @Path("restore")
    Restorable restore(SandboxTools.Restore request);

    /** Deploys a sandbox for the length of another service's call. It never downloads a server. */
    @POST
    @Path("lend")
    Deployed lend(Lend request);

    /** Removes a lent sandbox, if it is there. */
    @POST
    @Path("discard")
    void discard(Discard request);
}
