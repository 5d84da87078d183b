package dev.rookery.gateway.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.UserPaths;
import dev.rookery.access.profile.AllowList;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.profile.ProfileEditor;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.profile.TeamFile;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.access.uri.RedashUri;
import dev.rookery.access.uri.TypedUri;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.db.ConnectionListing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Adds, edits, removes, lists, imports and exports connection profiles.",
        subcommands = {
            ConnectionsCommand.ListAll.class,
            ConnectionsCommand.Add.class,
            ConnectionsCommand.Edit.class,
            ConnectionsCommand.Remove.class,
            ImportConnectionsCommand.class,
            ConnectionsCommand.Export.class
        })
final class ConnectionsCommand {
    @Command(name = "list", description = "Lists the profiles. It shows no secret, and needs no master password.")
    static final class ListAll extends ProfileCommand {
        @Mixin
        private FormatFlag format;

        @Override
        void run(Home home) {
            List<ConnectionListing> all = new ProfileStore(home)
                    .allowList().profiles().stream().map(ConnectionListing::of).toList();
            format.print(
                    Json.MAPPER.valueToTree(all),
                    List.of("name", "env", "engine", "uri", "read_only", "masked", "tunnelled"),
                    out());
        }
    }

    @Command(name = "add", description = "Stores a new profile after a test login. Without arguments, it asks.")
    static final class Add extends ProfileCommand {
        @Parameters(index = "0", arity = "0..1", paramLabel = "<name>", description = "The profile's name.")
        private @Nullable String name;

        @Parameters(
                index = "1",
                arity = "0..1",
                paramLabel = "<uri>",
                description = "A connection URI, or Redash's address.")
        private @Nullable String uri;

        @Option(names = "--dataSource", paramLabel = "ID", description = "With Redash's address: the data source.")
        private @Nullable String dataSource;

        @Mixin
        private ProfileFlags flags;

        @Mixin
        private SshFlags ssh;

        @Mixin
        private PasswordFlags passwords;

        @Override
        void run(Home home) {
            Setup setup = new Setup(home, out(), passwords.terminal());
            if (uri == null) {
                Usage.require(passwords.terminal().isPresent(), "A name and a URI are needed.", "Give both.");
                Terminal terminal = passwords.terminal().orElseThrow();
                name = name == null ? terminal.ask("Name") : name;
                uri = terminal.ask("URI (user@host:port/schema, or sqlite:///file.db)");
            }
            Usage.requireProfileName(name);
            TypedUri typed =
                    dataSource == null ? TypedUri.parse(uri) : new TypedUri(RedashUri.of(uri, dataSource), null);
            ConnectionUri target = ssh.applyTo(typed.uri());
            ProfileEditor editor = new ProfileEditor(home);
            Optional<String> clash = editor.clash(requireNonNull(name), target);
            Usage.require(
                    clash.isEmpty(),
                    "Nothing was stored: " + clash.orElse(""),
                    "Change that one with `rookery connections edit`.");
            ProfileEditor.Edit edit =
                    flags.safeguards(Optional.empty(), target, out()::println).edit(name, target);
            Secret password = passwords.read(new TypedUri(target, typed.password()));
            setup.store(target, password, !flags.noVerify, () -> editor.add(edit.withLogin(target, password)));
        }
    }

    @Command(
            name = "edit",
            description = "Changes what its flags name, and keeps the rest. A new login is tested first.")
    static final class Edit extends ProfileCommand {
        @Parameters(paramLabel = "<name>", description = "The profile's name or URI.")
        private String profile = "";

        @Option(names = "--name", paramLabel = "NAME", description = "Renames it.")
        private @Nullable String name;

        @Option(names = "--uri", paramLabel = "URI", description = "Where it leads. A tunnel that it has stays.")
        private @Nullable String uri;

        @Option(names = "--dbUser", paramLabel = "NAME", description = "The user in its URI.")
        private @Nullable String dbUser;

        @Option(names = "--noSsh", description = "Removes its tunnel.")
        private boolean noSsh;

        @Option(names = "--askPassword", description = "Asks for a new password or API key.")
        private boolean askPassword;

        @Option(
                names = "--keepPassword",
                description = "Lets the stored password go to a new host, tunnel or TLS setting.")
        private boolean keepPassword;

        @Mixin
        private ProfileFlags flags;

        @Mixin
        private SshFlags ssh;

        @Mixin
        private PasswordFlags passwords;

        @Override
        void run(Home home) {
            ProfileStore profiles = new ProfileStore(home);
            Profile old = profiles.allowList().find(profile);
            Usage.requireProfileName(name);
            TypedUri typed = uri == null ? new TypedUri(old.uri(), null) : TypedUri.parse(uri);
            ConnectionUri target = target(old.uri(), typed.uri());
            ProfileEditor editor = new ProfileEditor(home);
            Optional<String> twin = target.equals(old.uri()) ? Optional.empty() : editor.clash(target);
            Usage.require(
                    twin.isEmpty(),
                    "Nothing was stored: " + twin.orElse(""),
                    "Change that one with `rookery connections edit`.");
            Setup setup = new Setup(home, out(), passwords.terminal());
            boolean newPassword = askPassword || passwords.anyGiven() || typed.password() != null;
            Usage.require(
                    !(newPassword && keepPassword),
                    "--keepPassword and a new password rule each other out.",
                    "Give one.");
            if (!newPassword && !keepPassword && passwordWouldMove(old, target, setup, profiles)) {
                Usage.require(
                        passwords.terminal().isPresent(),
                        "The stored password is for another host, tunnel or TLS setting, so it was not sent.",
                        "Give the password with --passwordStdin or --passwordEnv=NAME, or pass --keepPassword.");
                newPassword = true;
            }
            ProfileEditor.Edit edit = flags.safeguards(Optional.of(old), target, out()::println)
                    .edit(requireNonNullElse(name, old.name()), target)
                    .withLogin(target, newPassword ? passwords.readAnew(new TypedUri(target, typed.password())) : null);
            Usage.require(
                    !edit.equals(new ProfileEditor.Edit(old.name(), old.uri(), null, null, null, null)),
                    "No change was named.",
                    "See `rookery connections edit --help`.");
            if (edit.password() == null && (flags.noVerify || target.equals(old.uri()))) {
                setup.report(editor.change(old.name(), edit));
                return;
            }
            setup.unlock();
            Secret password = edit.password() != null ? edit.password() : profiles.password(old);
            setup.store(target, password, !flags.noVerify, () -> editor.change(old.name(), edit));
        }

        private static boolean passwordWouldMove(
                Profile old, ConnectionUri target, Setup setup, ProfileStore profiles) {
            if (old.sealedPassword() == null || target.kind() == DatabaseKind.SQLITE || target.sameWayAs(old.uri())) {
                return false;
            }
            setup.unlock();
            return !profiles.password(old).equals(Secret.EMPTY);
        }

        private ConnectionUri target(ConnectionUri old, ConnectionUri typed) {
            Usage.require(
                    dbUser == null || typed.kind() != DatabaseKind.SQLITE,
                    "SQLite has no users.",
                    "Leave --dbUser out.");
            ConnectionUri way = noSsh
                    ? typed.withoutTunnel()
                    : old.tunnelled() && !typed.tunnelled() ? typed.throughTunnel(old.sshOptions()) : typed;
            return ssh.applyTo(dbUser == null ? way : way.withUser(dbUser));
        }
    }

    @Command(name = "remove", description = "Removes profiles, with their secrets.")
    static final class Remove extends ProfileCommand {
        @Parameters(arity = "1..*", paramLabel = "<name>", description = "Names or URIs.")
        private List<String> names = new ArrayList<>();

        @Override
        void run(Home home) {
            names.forEach(new Setup(home, out())::deleteConnection);
        }
    }

    @Command(
            name = "export",
            description = "Writes profiles as a YAML file for a team, without passwords and API keys.")
    static final class Export extends ProfileCommand {
        @Parameters(paramLabel = "<name>", description = "Default: all but those of sandboxes.")
        private List<String> names = new ArrayList<>();

        @Option(names = "--file", paramLabel = "FILE", description = "A new file. Default: standard output.")
        private @Nullable String file;

        @Override
        void run(Home home) {
            AllowList list = new ProfileStore(home).allowList();
            List<Profile> chosen = names.isEmpty()
                    ? list.profiles().stream()
                            .filter(profile -> profile.sandbox() == null)
                            .toList()
                    : names.stream().map(list::find).distinct().toList();
            String yaml = TeamFile.write(home, chosen);
            if (file == null) {
                out().print(yaml);
                out().flush();
                return;
            }
            Path path = UserPaths.absolute(file);
            Usage.require(!Files.exists(path), path + " exists.", "Name a new file, or redirect standard output.");
            try {
                Files.writeString(path, yaml, StandardOpenOption.CREATE_NEW);
            } catch (IOException e) {
                throw RookeryException.io("write", path, e);
            }
            err().printf("Profiles written to %s: %d%n", path, chosen.size());
        }
    }
}
