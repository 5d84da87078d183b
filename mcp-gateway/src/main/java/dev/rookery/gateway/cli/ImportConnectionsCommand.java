package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.UserPaths;
import dev.rookery.access.imports.ImportSource;
import dev.rookery.access.profile.AllowList;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.profile.ProfileEditor;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.DatabaseKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Takes over another program's connections. It reads no secret, and replaces no profile.")
final class ImportConnectionsCommand extends ProfileCommand {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

    @Parameters(paramLabel = "<source>", description = "dbeaver, sequel-ace, workbench or yaml.")
    private String source = "";

    @Option(names = "--file", paramLabel = "FILE", description = "Default: where that program keeps it.")
    private @Nullable String file;

    @Option(names = "--all", description = "Takes every entry, without asking which.")
    private boolean all;

    @Option(names = "--nonInteractive", description = "Asks for no user or password.")
    private boolean nonInteractive;

    @Override
    void run(Home home) {
        ImportSource from = ImportSource.named(source);
        Path path = file == null ? from.usualFile() : UserPaths.absolute(file);
        AllowList found = from.read(path);
        found.skipped().forEach(entry -> skipped(entry.name(), entry.reason()));
        ProfileEditor editor = new ProfileEditor(home);
        List<Profile> fresh = new ArrayList<>();
        for (Profile entry : found.profiles()) {
            editor.clash(entry.name(), entry.uri())
                    .ifPresentOrElse(why -> skipped(entry.name(), why), () -> fresh.add(entry));
        }
        Usage.require(
                !fresh.isEmpty(),
                path + " has nothing new to import.",
                "`rookery connections list` shows what is stored.");

        Optional<Terminal> terminal = nonInteractive ? Optional.empty() : Terminal.attached();
        Setup setup = new Setup(home, out(), terminal);
        boolean passwordsMissing = false;
        for (Profile entry : all ? fresh : picked(fresh, terminal)) {
            ProfileEditor.Edit edit = ProfileEditor.Edit.of(entry);
            if (terminal.isPresent() && entry.uri().kind() != DatabaseKind.SQLITE) {
                setup.unlock();
                edit = withLogin(edit, terminal.get());
            }
            passwordsMissing |= edit.password() == null && Setup.needsPassword(edit.uri());
            setup.report(editor.add(edit));
        }
        if (passwordsMissing) {
            err().println(
                            "Give each its password, and its user if that is missing: rookery connections edit <name> --askPassword [--dbUser=NAME]");
        }
    }

    private List<Profile> picked(List<Profile> entries, Optional<Terminal> terminal) {
        for (int i = 0; i < entries.size(); i++) {
            err().printf("%3d  %s%n", i + 1, Setup.describe(entries.get(i)));
        }
        Usage.require(terminal.isPresent(), "Choosing among them needs a terminal.", "Add --all to take them all.");
        String answer = terminal.orElseThrow().ask("Which? Numbers such as 1,3-5, or all");
        if (answer.equalsIgnoreCase("all")) {
            return entries;
        }
        return Stream.of(answer.split("[,\\s]+"))
                .flatMap(part -> range(part, entries).stream())
                .distinct()
                .toList();
    }

    private static List<Profile> range(String part, List<Profile> entries) {
        Matcher range = RANGE.matcher(part);
        int first = range.matches() ? Integer.parseInt(range.group(1)) : 0;
        int last = first > 0 && range.group(2) != null ? Integer.parseInt(range.group(2)) : first;
        Usage.require(
                first >= 1 && first <= last && last <= entries.size(),
                "That is not a choice from 1 to " + entries.size() + ".",
                "Nothing was imported.");
        return entries.subList(first - 1, last);
    }

    /** DBeaver keeps the user with the password, so most of its entries come without one. */
    private static ProfileEditor.Edit withLogin(ProfileEditor.Edit edit, Terminal terminal) {
        ConnectionUri uri = edit.uri();
        if (uri.user().isEmpty() && uri.kind() != DatabaseKind.REDASH) {
            uri = uri.withUser(terminal.ask("User for " + edit.name() + " (Enter for none)"));
        }
        Secret password = terminal.password(uri);
        return edit.withLogin(uri, password.reveal().isEmpty() ? null : password);
    }

    private void skipped(String name, String reason) {
        err().printf("Skipped %s: %s%n", name.replaceAll("\\p{Cc}", " "), reason);
    }
}
