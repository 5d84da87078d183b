package dev.rookery.sandbox;

import dev.rookery.access.Secret;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.processes.Deadline;
import dev.rookery.processes.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Makes the data folder of a new sandbox, by copying one that is initialised once per server build. No account in it
 * can log in without a password, so a sandbox stays closed even if its first start goes wrong. Thread-safe.
 */
final class DataFolders {
    /** A server's identity and its memory of what it had cached. */
    private static final Set<String> NOT_COPIED = Set.of("auto.cnf", "ib_buffer_pool");

    private final Turns<Path> templates = new Turns<>();

    /** @param layoutArguments options that a data folder keeps for life. With any, the template does not fit. */
    void create(
            Instance instance,
            ServerBinary server,
            List<String> layoutArguments,
            Deadline deadline,
            Cancellation cancellation)
            throws IOException {
        if (!layoutArguments.isEmpty()) {
            initialise(instance.data(), server, layoutArguments, deadline, cancellation);
            return;
        }
        Path template = instance.path()
                .resolveSibling("myboilerplate-" + server.vendor().key() + "-" + server.build());
        templates.take(template, cancellation, () -> {
            try {
                if (!Files.isDirectory(template)) {
                    initialise(template, server, List.of(), deadline, cancellation);
                }
                return template;
            } catch (IOException e) {
                throw RookeryException.io("initialise", template, e);
            }
        });
        copy(template, instance.data());
        // Without one, MySQL logs an error that would pass for the cause of a failed start.
        Files.createFile(instance.data().resolve("ib_buffer_pool"));
    }

    private static void initialise(
            Path target,
            ServerBinary server,
            List<String> layoutArguments,
            Deadline deadline,
            Cancellation cancellation)
            throws IOException {
        Folders.publish(target, draft -> {
            Path data = draft.resolve("data");
            List<String> command = new ArrayList<>(initialiser(server, data));
            command.addAll(layoutArguments);
            ProcessBuilder process = Processes.plain(command, draft);
            // A starting server deletes the temporary tables that it finds, also those of others. It would
            // split the draft's path at a colon.
            process.environment().put("TMPDIR", ".");
            Helper.run(process, deadline, cancellation);
            Folders.restrict(data, "rwx------");
            return data;
        });
    }

    /** The redo log is kept tiny here. A server enlarges it at start faster than it could be copied. */
    private static List<String> initialiser(ServerBinary server, Path data) {
        if (server.vendor() == Vendor.MYSQL) {
            List<String> command = new ArrayList<>(List.of(
                    server.path().toString(),
                    "--no-defaults",
                    "--initialize",
                    "--basedir=" + server.basedir(),
                    "--datadir=" + data,
                    "--skip-log-bin",
                    "--innodb-flush-log-at-trx-commit=0",
                    "--loose-innodb-redo-log-capacity=8M"));
            command.addAll(ServerBinary.userArguments());
            return command;
        }
        String installer = ServerBinary.findIn(server.basedir(), List.of("mariadb-install-db", "mysql_install_db"))
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.NOT_FOUND,
                        "The installation in " + server.basedir() + " has no mariadb-install-db.",
                        "Install the whole server package, or choose another server."))
                .toString();
        if (Processes.WINDOWS) {
            return List.of(
                    installer,
                    "--datadir=" + data,
                    "--password=" + Secret.random().reveal());
        }
        return List.of(
                installer,
                "--no-defaults",
                "--basedir=" + server.basedir(),
                "--datadir=" + data,
                "--auth-root-authentication-method=socket",
                "--auth-root-socket-user=root",
                "--skip-test-db",
                "--skip-name-resolve",
                "--innodb-log-file-size=4M");
    }

    private static void copy(Path from, Path to) throws IOException {
        Files.createDirectory(to);
        for (Path child : Folders.children(from)) {
            String name = child.getFileName().toString();
            if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)) {
                copy(child, to.resolve(name));
            } else if (!NOT_COPIED.contains(name) && !name.endsWith(".err") && !name.endsWith(".log")) {
                Files.copy(child, to.resolve(name), LinkOption.NOFOLLOW_LINKS);
            }
        }
    }
}
