package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.users.UserStore;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that works with the home's profiles, or with one tenant's. */
abstract class ProfileCommand implements Runnable {
    static final String CONNECTION = "A profile's name or URI. Optional when there is only one.";

    @Option(names = "--user", paramLabel = "ID", description = "In multi-tenant mode: whose profiles.")
    private @Nullable String user;

    @Spec
    private CommandSpec spec;

    abstract void run(Home home);

    @Override
    public final void run() {
        StderrLog.showOnlyWarnings();
        Home home = Home.fromEnvironment();
        boolean tenants = new SettingsStore(home).get().multiTenant();
        Usage.require(
                user != null || !tenants,
                "In multi-tenant mode connections belong to a user.",
                "Name one with --user.");
        Usage.require(
                user == null || tenants,
                "--user is for multi-tenant mode, which is off.",
                "A database's user goes into the URI.");
        run(
                user == null
                        ? home
                        : home.ofUser(new UserStore(home).get().named(user).id()));
        if (out().checkError()) {
            throw new RookeryException(
                    ErrorCode.IO_FAILED,
                    "Standard output did not take all that was written.",
                    "Check the disk or the pipe.");
        }
    }

    final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    final PrintWriter err() {
        return spec.commandLine().getErr();
    }
}
