package dev.rookery.sandbox;

import dev.rookery.access.Home;
import dev.rookery.access.PathGuard;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.sandbox.SandboxApi;
import dev.rookery.contracts.sandbox.SandboxApi.Deployed;
import dev.rookery.contracts.sandbox.SandboxApi.Listed;
import dev.rookery.contracts.sandbox.SandboxTools;
import dev.rookery.contracts.util.TaskSteps;
import dev.rookery.contracts.util.TaskSteps.News;
import dev.rookery.contracts.util.UtilApi;
import dev.rookery.engines.Outcome;
import dev.rookery.runtime.CurrentCall;
import dev.rookery.runtime.StepRunner;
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
    private final Clones clones;
    private final ServiceClient services;
    private final StepRunner steps;

    @Inject
    SandboxResource(
            Home home,
            SettingsStore settings,
            PathGuard guard,
            ProfileStore profiles,
            ServiceClient services,
            StepRunner steps) {
        this.services = services;
        this.steps = steps;
        sandboxes = new Sandboxes(home, settings, guard, profiles, Network.fromEnvironment());
        clones = new Clones(sandboxes, profiles);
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

    @Override
    public Cloning cloneSchemas(SandboxTools.Clone request) {
        return clones.start(request, services.of(UtilApi.class, CurrentCall.get()), CurrentCall.get());
    }

    @Override
    public News taskStep(TaskSteps.Request request) {
        return steps.serve(request, clones::step);
    }

    @Override
    public Restorable snapshot(SandboxTools.Snapshot request) {
        return sandboxes.snapshot(request, CurrentCall.get());
    }

    @Override
    public Restorable restore(SandboxTools.Restore request) {
        return sandboxes.restore(request, CurrentCall.get());
    }

    @Override
    public Deployed lend(SandboxApi.Lend request) {
        return clones.lend(request, CurrentCall.get());
    }

    @Override
    public void discard(SandboxApi.Discard request) {
        clones.discard(request.id());
    }
}
