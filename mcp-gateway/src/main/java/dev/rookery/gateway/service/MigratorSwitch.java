package dev.rookery.gateway.service;

import dev.rookery.access.Home;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.nio.file.Files;

/** Whether a home's gateways list the migrator.* tools. */
public record MigratorSwitch(Home home) {
    private static final String FILE = "migrator.installed";
    private static final String DEPLOYED = "ROOKERY_MIGRATOR_SERVICE_URL";

    /** Also where the service runs as a process of its own. */
    public boolean isOn() {
        return Files.exists(home.file(FILE))
                || !System.getenv().getOrDefault(DEPLOYED, "").isBlank();
    }

    public void turnOn() {
        home.write(FILE, new byte[0]);
    }

    public void turnOff() {
        try {
            Files.deleteIfExists(home.file(FILE));
        } catch (IOException e) {
            throw RookeryException.io("remove", home.file(FILE), e);
        }
    }
}
