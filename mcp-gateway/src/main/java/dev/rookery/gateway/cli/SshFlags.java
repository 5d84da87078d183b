package dev.rookery.gateway.cli;

import dev.rookery.access.UserPaths;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.SshOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that lead a connection through an SSH host. */
final class SshFlags {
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
}
