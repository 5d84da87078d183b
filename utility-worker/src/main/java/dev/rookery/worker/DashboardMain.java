package dev.rookery.worker;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Home;
import dev.rookery.access.SettingsStore;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.net.InetSocketAddress;
import java.util.logging.Logger;

/** The dashboard as a process of its own, on a shared task store. It runs no jobs. */
public final class DashboardMain {
    private DashboardMain() {}

    public static void main(String[] arguments) {
        Home home = Home.fromEnvironment();
        SettingsStore settings = new SettingsStore(home);
        InetSocketAddress address = new InetSocketAddress(
                requireNonNullElse(System.getenv("SERVER_HOST"), "127.0.0.1"),
                Integer.parseInt(requireNonNullElse(System.getenv("SERVER_PORT"), "8000")));
        if (StoreDatabase.configured(settings).isEmpty()) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    "A dashboard of its own needs a shared task store.",
                    "Set " + StoreDatabase.VARIABLE + ", or run `rookery dashboard`.");
        }
        new Dashboard(StoreDatabase.open(home, settings), address, home.token(Dashboard.PASSWORD_FILE));
        Logger.getLogger(DashboardMain.class.getName()).info("Listening on port " + address.getPort());
    }
}
