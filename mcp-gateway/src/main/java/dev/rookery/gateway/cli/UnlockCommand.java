package dev.rookery.gateway.cli;

import dev.rookery.access.DataKey;
import dev.rookery.access.Home;
import dev.rookery.client.LocalHost;
import dev.rookery.contracts.util.UtilTools;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(description = "Asks for the master password if it is not at hand, and saves it in the OS credential store.")
final class UnlockCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Override
    public void run() {
        Home home = Home.fromEnvironment();
        MasterPassword.of(home).unlock();
        if (new LocalHost(home).running().isPresent()) {
            // Any call hands the credentials over, on which waiting tasks go on.
            TaskCommand.api().listTasks(new UtilTools.ListTasks());
        }
        spec.commandLine()
                .getOut()
                .println(new DataKey(home).hasMasterPassword() ? "Unlocked" : "This home has no master password");
    }
}
