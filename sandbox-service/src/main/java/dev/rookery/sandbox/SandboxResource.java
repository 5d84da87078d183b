package dev.rookery.sandbox;

import dev.rookery.access.Home;
import dev.rookery.access.PathGuard;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.contracts.sandbox.SandboxApi;
import dev.rookery.contracts.sandbox.SandboxTools;
import dev.rookery.engines.Outcome;
import dev.rookery.runtime.CurrentCall;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The REST edge of {@link Sandboxes}. */
@ApplicationScoped
@Path(SandboxApi.PATH)
public class SandboxResource implements SandboxApi {
    private final Sandboxes sandboxes;

    @Inject
    SandboxResource(Home home, SettingsStore settings, PathGuard guard, ProfileStore profiles) {
        sandboxes = new Sandboxes(home, settings, guard, profiles, Network.fromEnvironment());
    }

    @Override
    public Deployed deploy(SandboxTools.Deploy request) {
        return sandboxes.deploy(request, CurrentCall.get());
    }

    @Override
    public Outcome start(SandboxTools.Start request) {
        return sandboxes.start(request, CurrentCall.get());
    }

    @Override
    public Outcome stop(SandboxTools.Stop request) {
        return sandboxes.stop(request, CurrentCall.get());
    }

    @Override
    public Outcome kill(SandboxTools.Kill request) {
        return sandboxes.kill(request, CurrentCall.get());
    }

    @Override
    public Outcome delete(SandboxTools.Delete request) {
        return sandboxes.delete(request, CurrentCall.get());
    }

    @Override
    public @Nullable String vendor(SandboxTools.Vendor request) {
        return sandboxes.vendor(request, CurrentCall.get()).orElse(null);
    }

    @Override
    public @Nullable String version(SandboxTools.Version request) {
        return sandboxes.version(request, CurrentCall.get()).orElse(null);
    }

    @Override
    public List<Listed> listInstances(SandboxTools.ListInstances request) {
        return sandboxes.list(request);
    }

    @Override
    public List<String> listAvailableVersions(SandboxTools.ListAvailableVersions request) {
        return sandboxes.availableVersions(request);
    }
}
