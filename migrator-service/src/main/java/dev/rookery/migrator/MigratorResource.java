package dev.rookery.migrator;

import dev.rookery.access.Home;
import dev.rookery.access.PathGuard;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.migrator.MigratorApi;
import dev.rookery.contracts.migrator.MigratorTools;
import dev.rookery.migrator.steps.Steps;
import dev.rookery.runtime.CurrentCall;
import dev.rookery.runtime.StepRunner;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.Path;

/** The REST edge of the {@link Migrator}. */
@ApplicationScoped
@Path(MigratorApi.PATH)
public class MigratorResource implements MigratorApi {
    private final Migrator migrator;
    private final Steps steps;
    private final StepRunner runner;

    @Inject
    MigratorResource(Home home, ProfileStore profiles, PathGuard paths, ServiceClient services, StepRunner runner) {
        migrator = new Migrator(home.file("migrator"), profiles, paths, services);
        steps = new Steps(profiles, paths);
        this.runner = runner;
    }

    @Override
    public Configured setConfig(MigratorTools.SetConfig request) {
        return migrator.configure(request);
    }

    @Override
    public Result plan(MigratorTools.Plan request) {
        return migrator.await(
                migrator.begin(true, request.mode(), request.out(), CurrentCall.get()),
                request.timeout(),
                CurrentCall.get());
    }

    @Override
    public Result run(MigratorTools.Run request) {
        return migrator.await(
                migrator.begin(false, request.mode(), request.out(), CurrentCall.get()),
                request.timeout(),
                CurrentCall.get());
    }

    @Override
    public Result resume(MigratorTools.Resume request) {
        return migrator.await(
                migrator.resume(request.mode(), request.out(), CurrentCall.get()),
                request.timeout(),
                CurrentCall.get());
    }

    @Override
    public News taskStep(Request request) {
        return runner.serve(request, steps::carryOut);
    }
}
