package dev.rookery.gateway.doctor;

import dev.rookery.access.Home;
import dev.rookery.client.LocalHost;
import dev.rookery.client.Operation;
import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.migrator.MigratorApi;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.service.Wire;
import dev.rookery.contracts.util.UtilApi;
import dev.rookery.contracts.util.UtilTools;
import dev.rookery.gateway.Gateway;
import dev.rookery.gateway.service.MigratorSwitch;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks each service what it is, where a tool call would reach it. */
final class ServiceChecks {
    private final ServiceClient client;
    private final LocalHost host;
    private final MigratorSwitch migrator;
    private @Nullable RookeryException hostFailure;

    ServiceChecks(Home home) {
        client = new ServiceClient(home);
        host = new LocalHost(home);
        migrator = new MigratorSwitch(home);
    }

    List<Finding> run() {
        return Gateway.SERVICES.stream()
                .filter(contract -> contract != MigratorApi.class || migrator.isOn())
                .map(this::check)
                .toList();
    }

    private Finding check(Class<?> contract) {
        String name = Operation.serviceName(contract);
        try {
            Optional<URI> separate = client.configuredAddress(name);
            URI address = separate.orElseGet(this::startHost);
            Optional<Wire.Status> status = client.status(address);
            if (status.isEmpty() || !status.get().services().contains(name)) {
                return Finding.failed(
                        name,
                        status.isEmpty() ? "no answer at " + address : "what answers at " + address + " lacks it",
                        separate.isPresent()
                                ? "Start it with the same ROOKERY_HOME, or correct its ROOKERY_*_URL variable."
                                : "Run `rookery stop`, and see " + host.log() + ".");
            }
            if (contract == UtilApi.class) {
                // Opens the task store.
                client.of(UtilApi.class, Call.start()).listTasks(new UtilTools.ListTasks());
            }
            return Finding.ok(name, (separate.isPresent() ? "at " : "in the service host at ") + address);
        } catch (RookeryException e) {
            return Finding.failed(name, e);
        }
    }

    /** A host that did not start is not tried again for each service. */
    private URI startHost() {
        if (hostFailure != null) {
            throw hostFailure;
        }
        try {
            return host.ensureRunning(Call.start().cancellation());
        } catch (RookeryException e) {
            hostFailure = e;
            throw e;
        }
    }
}
