package dev.rookery.contracts.sandbox;

import com.fasterxml.jackson.annotation.JsonValue;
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
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Throwaway MariaDB and MySQL servers. */
@Service("sandbox-service")
@Path(SandboxApi.PATH)
public interface SandboxApi {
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
}
