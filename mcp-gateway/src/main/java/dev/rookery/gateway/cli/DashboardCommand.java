package dev.rookery.gateway.cli;

import dev.rookery.contracts.util.UtilApi;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(description = "Starts the dashboard of tasks, and prints how to open it.")
final class DashboardCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Override
    public void run() {
        UtilApi.DashboardAddress address = TaskCommand.api().dashboard(new UtilApi.OpenDashboard());
        spec.commandLine()
                .getOut()
                .printf(
                        "Open:      %s%nUser:      %s%nPassword:  the content of %s%n",
                        address.url(), address.user(), address.passwordFile());
    }
}
