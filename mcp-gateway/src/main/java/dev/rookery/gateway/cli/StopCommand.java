package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.client.LocalHost;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Returns once the host has gone. */
@Command(description = "Ends the service host. Sandboxes keep running.")
final class StopCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Override
    public void run() {
        spec.commandLine()
                .getOut()
                .println(new LocalHost(Home.fromEnvironment())
                        .stop()
                        .map(host -> "The service host, pid " + host.pid() + ", has ended.")
                        .orElse("No service host is running."));
    }
}
