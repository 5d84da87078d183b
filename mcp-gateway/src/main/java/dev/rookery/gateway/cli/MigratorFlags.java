package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.gateway.service.MigratorSwitch;
import java.io.PrintWriter;
import picocli.CommandLine.Option;

/** The flags of {@code setup} that turn the migrator.* tools on and off. */
final class MigratorFlags {
    @Option(
            names = "--installMigrator",
            description = "Lists the migrator.* tools, which move MySQL to MariaDB. Nothing is downloaded.")
    private boolean install;

    @Option(names = "--removeMigrator", description = "Stops listing them. Their configuration and reports are kept.")
    private boolean remove;

    boolean anyGiven() {
        return install || remove;
    }

    /** @param forUser the other flags are about one user of a multi-tenant gateway */
    void check(boolean forUser) {
        Usage.require(!install || !remove, "--installMigrator cannot go with --removeMigrator.", "Give one of them.");
        Usage.require(
                !anyGiven() || !forUser,
                "The migrator is never offered to a user of a multi-tenant gateway.",
                "Leave out --user.");
    }

    void apply(Home home, PrintWriter out) {
        if (install) {
            new MigratorSwitch(home).turnOn();
            out.println("The migrator is on. A gateway lists its tools from its next start.");
        } else if (remove) {
            new MigratorSwitch(home).turnOff();
            out.println("The migrator is off from each gateway's next start. " + home.file("migrator") + " is kept.");
        }
    }
}
