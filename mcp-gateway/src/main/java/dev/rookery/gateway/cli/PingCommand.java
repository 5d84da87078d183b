package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.profile.ProfileStore;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Logs in to a connection, and prints its engine, version and round-trip time.")
final class PingCommand extends ProfileCommand {
    @Parameters(arity = "0..1", paramLabel = "<connection>", description = CONNECTION)
    private @Nullable String connection;

    @Override
    void run(Home home) {
        Profile profile = new ProfileStore(home).allowList().find(connection);
        try (ToolSession session = new ToolSession(home, profile)) {
            JsonNode pong = session.call("db.ping", Map.of()).tree();
            out().printf(
                            "%s: %s %s, %s ms%n",
                            profile.name(),
                            pong.path("engine").asString(),
                            pong.path("version").asString(),
                            pong.path("milliseconds").asString());
        }
    }
}
