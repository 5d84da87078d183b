package dev.rookery.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * OpenSSH's sshd on loopback, which forwards to loopback and runs no command. It accepts the keys {@code ed25519}, {@code ecdsa},
 * {@code rsa} (PEM) and {@code locked} (with a passphrase), and not {@code stranger}. The caller closes it.
 */
public final class TestingSsh implements AutoCloseable {
    public static final String USER = System.getProperty("user.name");

    private final ServerProcess server = new ServerProcess(false);

    public TestingSsh() {
        shell("""
                ssh-keygen -q -N '' -t rsa -b 2048 -m PEM -f rsa
                for key in ecdsa host_ecdsa; do ssh-keygen -q -N '' -t ecdsa -f $key; done
                for key in ed25519 stranger unlocked host_ed25519; do ssh-keygen -q -N '' -t ed25519 -f $key; done
                cp unlocked locked; cp unlocked.pub locked.pub; ssh-keygen -q -p -a 1 -P '' -N passphrase -f locked
                cat ed25519.pub ecdsa.pub rsa.pub locked.pub >authorized_keys
                echo "[127.0.0.1]:%d $(cat host_ed25519.pub)" >known_hosts
                # Started by root, sshd needs the empty folder that its service would have made.
                [ "$(id -u)" != 0 ] || mkdir -p /run/sshd
                """.formatted(port()));
        server.serve(
                "Server listening on",
                TestPrograms.onPath("sshd"),
                "-De",
                "-f",
                server.write("sshd_config", """
                ListenAddress 127.0.0.1:%d
                HostKey %2$s/host_ecdsa
                HostKey %2$s/host_ed25519
                AuthorizedKeysFile %2$s/authorized_keys
                PidFile none
                StrictModes no
                AuthenticationMethods publickey
                MaxSessions 0
                PermitOpen 127.0.0.1:* localhost:*
                LogLevel DEBUG1
                """.formatted(port(), server.folder())));
    }

    public int port() {
        return server.port();
    }

    public Path file(String name) {
        return server.folder().resolve(name);
    }

    /** Runs shell commands among the key files. */
    public void shell(String script) {
        TestingRookery.Finished made = TestingRookery.finish(
                new ProcessBuilder("sh", "-e").directory(server.folder().toFile()), script);
        if (made.exitCode() != 0) {
            throw new IllegalStateException(made.err());
        }
    }

    /**
     * An SSH configuration in which every name leads here, and nothing of the user's own is read. {@code first} comes
     * before that, and {@code $} in it stands for the folder of the keys.
     */
    public Path config(String name, String first) {
        return server.write(
                name,
                (first + """

                Host *
                  HostName 127.0.0.1
                  Port %d
                  User %s
                  UserKnownHostsFile $/known_hosts
                  GlobalKnownHostsFile none
                  IdentityAgent none
                """.formatted(port(), USER))
                        .replace("$", server.folder().toString()));
    }

    /** The URI, which has a scheme, by way of this host. */
    public String tunnel(String uri) {
        return uri.replaceFirst("://", "+ssh://") + (uri.contains("?") ? "&" : "?")
                + "ssh-host=bastion&ssh-config-file=" + config("usual", "IdentityFile $/ed25519");
    }

    /** An agent, at the file {@code agent}, that holds these keys. */
    public RunningProgram agent(String keys) {
        RunningProgram agent = new RunningProgram(
                new ProcessBuilder("ssh-agent", "-D", "-a", file("agent").toString()));
        await().pollInterval(Duration.ofMillis(10)).until(() -> Files.exists(file("agent")));
        shell("for key in %s; do SSH_AUTH_SOCK=agent ssh-add -q - <$key; done".formatted(keys));
        return agent;
    }

    /** OpenSSH's own client, forwarding one loopback port to another. */
    public RunningProgram forward(int from, int to) {
        String config = config("client", "IdentityFile $/ed25519").toString();
        RunningProgram client = new RunningProgram(new ProcessBuilder(
                "ssh", "-vNF", config, "-L127.0.0.1:%d:127.0.0.1:%d".formatted(from, to), "bastion"));
        await().until(() -> client.log().contains("Local forwarding listening"));
        return client;
    }

    public long logins() {
        return linesWith("Accepted publickey");
    }

    public long forwardsTo(int port) {
        return linesWith("server_request_direct_tcpip: .*, target \\S+ port " + port + "\\b");
    }

    /** The processes that serve its clients now. */
    public List<ProcessHandle> sessions() {
        return server.children();
    }

    @Override
    public void close() {
        server.close();
    }

    private long linesWith(String pattern) {
        try {
            return Files.readString(file("server.log"), ISO_8859_1)
                    .lines()
                    .filter(line -> line.matches(".*" + pattern + ".*"))
                    .count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
