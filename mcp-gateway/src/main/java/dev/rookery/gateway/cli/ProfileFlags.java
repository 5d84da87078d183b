package dev.rookery.gateway.cli;

import dev.rookery.access.profile.Environment;
import dev.rookery.access.profile.MaskRules;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.uri.ConnectionUri;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The settings of a profile that {@code setup}, {@code connections add} and {@code connections edit} share. */
final class ProfileFlags {
    @Option(
            names = "--env",
            paramLabel = "ENV",
            description = "development (for a new one, the default), staging or production.")
    private @Nullable Environment env;

    @Option(
            names = "--readOnly",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "true|false",
            description = "Refuses writes. Default: true, but for MariaDB and MySQL outside production.")
    private @Nullable Boolean readOnly;

    @Mixin
    private MaskFlags masks;

    @Option(names = "--noVerify", description = "Skips the test login.")
    boolean noVerify;

    boolean anyGiven() {
        return env != null || readOnly != null || masks.anyGiven() || noVerify;
    }

    Safeguards safeguards(Optional<Profile> stored, ConnectionUri uri, Consumer<String> warn) {
        MaskRules mask = masks.rules(stored.map(Profile::mask).orElse(MaskRules.NONE), warn);
        return new Safeguards(env, readOnly, mask).over(stored, uri);
    }
}
