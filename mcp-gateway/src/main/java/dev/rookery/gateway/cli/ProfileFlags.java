package dev.rookery.gateway.cli;

import dev.rookery.access.Secret;
import dev.rookery.access.UserPaths;
import dev.rookery.access.profile.Environment;
import dev.rookery.access.profile.ProfileChange;
import dev.rookery.access.profile.ProfileEditor;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.SshOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The settings of a profile that {@code connections add} and {@code connections edit} share. */
final class ProfileFlags {
    @Option(names = "--env", paramLabel = "ENV", description = "development, staging or production.")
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

    @Option(
            names = "--sshHost",
            paramLabel = "HOST",
            description = "Reaches the database through this SSH host or alias.")
    private @Nullable String sshHost;

    @Option(names = "--sshPort", paramLabel = "PORT", description = "Default: as ~/.ssh/config says, or 22.")
    private @Nullable String sshPort;

    @Option(names = "--sshUser", paramLabel = "NAME", description = "Default: as ~/.ssh/config says, or your own.")
    private @Nullable String sshUser;

    @Option(names = "--sshKey", paramLabel = "FILE", description = "Default: the agent and the usual key files.")
    private @Nullable String sshKey;

    @Option(names = "--noVerify", description = "Skips the test login.")
    boolean noVerify;

    ConnectionUri applyTo(ConnectionUri uri) {
        Map<String, String> ssh = new HashMap<>();
        Optional.ofNullable(sshHost).ifPresent(value -> ssh.put(SshOptions.HOST, value));
        Optional.ofNullable(sshPort).ifPresent(value -> ssh.put(SshOptions.PORT, value));
        Optional.ofNullable(sshUser).ifPresent(value -> ssh.put(SshOptions.USER, value));
        Optional.ofNullable(sshKey)
                .map(file ->
                        file.startsWith("~/") ? file : UserPaths.absolute(file).toString())
                .ifPresent(value -> ssh.put(SshOptions.IDENTITY_FILE, value));
        Usage.require(ssh.isEmpty() || sshHost != null || uri.tunnelled(), "The SSH flags need --sshHost.", "Add it.");
        return ssh.isEmpty() ? uri : uri.throughTunnel(ssh);
    }

    /** What the flags change, but for the URI and the password. {@code stored} is the URI that the profile has so far. */
    ProfileEditor.Edit edit(String name, ConnectionUri stored, Setup setup) {
        ProfileChange change = setup.masked(new ProfileChange(stored, Secret.EMPTY, name, env, readOnly), masks);
        return new ProfileEditor.Edit(name, stored, null, change.env(), readOnly, change.mask());
    }
}
