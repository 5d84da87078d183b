package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.client.LocalHost;
import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.msm.SchemaApi;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Returns once the host has gone. */
@Command(description = "Ends the service host. Sandboxes keep running.")
final class StopCommand implements Runnable {
    private static final String DEPLOYMENT = "/" + SchemaApi.PATH + "/" + SchemaApi.DEPLOY;

    @Option(names = "--force", description = "Also while a schema is being deployed.")
    private boolean force;

    @Spec
    private CommandSpec spec;

    @Override
    public void run() {
        Home home = Home.fromEnvironment();
        LocalHost local = new LocalHost(home);
        if (!force && isDeploying(local, new ServiceClient(home))) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "A schema is being deployed or restored, and a stop could leave it half done.",
                    "Wait until `rookery status` no longer shows the call, or add --force.");
        }
        spec.commandLine()
                .getOut()
                .println(local.stop()
                        .map(host -> "The service host, pid " + host.pid() + ", has ended.")
                        .orElse("No service host is running."));
    }

    /** A host that ends gives its calls only seconds to undo their work, and a restore may take much longer. */
    private static boolean isDeploying(LocalHost local, ServiceClient client) {
        return local.running().flatMap(host -> client.status(host.uri())).stream()
                .flatMap(status -> status.busyWith().stream())
                .anyMatch(work -> work.endsWith(DEPLOYMENT));
    }
}
