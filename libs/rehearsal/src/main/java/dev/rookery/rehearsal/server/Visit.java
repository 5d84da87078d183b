package dev.rookery.rehearsal.server;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.MaskRules;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Monitor;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.server.Crew;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;

/** A short piece of work on one server, in a session that a cancel ends at once. */
public final class Visit {
    private static final Monitor SILENT = new Monitor() {
        @Override
        public void message(MessageLevel level, String text) {}

        @Override
        public void begin(Stage stage) {}
    };

    private Visit() {}

    public static Endpoint endpoint(ProfileStore profiles, ConnectionRef connection) {
        return profiles.endpoint(profiles.allowList()
                .named(connection.name())
                .filter(profile -> profile.uri().kind() == DatabaseKind.MARIADB)
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.UNSUPPORTED,
                        "`%s` is not a MariaDB or MySQL connection.".formatted(connection.name()),
                        "Use one that db.list_connections shows.")));
    }

    /** The work sees the catalogue and its own values, never a row of the user's, so no mask applies. */
    public static <T> T to(Endpoint endpoint, Cancellation cancellation, Function<Crew, T> work) {
        Attempt attempt = new Attempt(Call.newId(), Path.of(""), SILENT, cancellation, Duration.ZERO, "");
        try (Crew crew = new Crew(endpoint.withMask(MaskRules.NONE), "v", attempt)) {
            crew.hire(1, session -> {});
            return work.apply(crew);
        } catch (RookeryException e) {
            cancellation.throwIfCancelled();
            throw e;
        }
    }
}
