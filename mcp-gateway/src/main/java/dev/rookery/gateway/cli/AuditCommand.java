package dev.rookery.gateway.cli;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Home;
import dev.rookery.access.users.User;
import dev.rookery.access.users.UserStore;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.gateway.audit.AuditEntry;
import dev.rookery.gateway.audit.AuditReader;
import dev.rookery.gateway.audit.FinishedCall;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(description = "Shows the audit log: who called which tool on which connection.")
final class AuditCommand implements Runnable {
    // A caller chooses names and statements, and must not get to move the cursor or fake a line.
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]+");

    @Spec
    private CommandSpec spec;

    @Option(
            names = "--since",
            paramLabel = "WHEN",
            description = "An age such as 30m, 2h or 7d, or a date or time in UTC.")
    private @Nullable String since;

    @Option(names = "--user", paramLabel = "ID", description = "Only this user's calls.")
    private @Nullable String user;

    @Option(names = "--tool", paramLabel = "NAME", description = "Only this tool, or this group.")
    private @Nullable String tool;

    @Option(names = "--connection", paramLabel = "NAME", description = "Only this connection, by name or URI.")
    private @Nullable String connection;

    @Option(names = "--failed", description = "Only calls that failed.")
    private boolean failed;

    @Option(names = "--limit", paramLabel = "N", description = "The newest N; 0 for all. Default: 50.")
    private int limit = 50;

    @Option(names = "--json", description = "Prints the lines as they are stored.")
    private boolean json;

    @Override
    public void run() {
        Usage.require(limit >= 0, "--limit must be 0 or more.", "Correct it.");
        Home home = Home.fromEnvironment();
        AuditReader reader = new AuditReader(home);
        PrintWriter out = spec.commandLine().getOut();
        AtomicLong shown = new AtomicLong();
        reader.read(wanted(home), limit, found -> {
            shown.incrementAndGet();
            out.append(json ? found.json() : describe(found.entry())).append('\n');
        });
        out.flush();
        PrintWriter err = spec.commandLine().getErr();
        if (shown.get() == 0) {
            err.println("No logged call matches.");
        } else if (shown.get() == limit) {
            err.println("These are the newest " + limit + "; --limit=0 shows all.");
        }
        if (reader.unreadable() > 0) {
            err.println("Skipped lines that are damaged or of another version: " + reader.unreadable());
        }
    }

    private Predicate<AuditEntry> wanted(Home home) {
        Instant from = since == null ? Instant.MIN : instant(since.strip().toUpperCase(Locale.ROOT));
        Predicate<AuditEntry> wanted = entry ->
                !entry.time().isBefore(from) && !(failed && entry.outcome().equals(FinishedCall.OK));
        if (user != null) {
            String name = user.strip();
            String id = idOf(home, name);
            wanted = wanted.and(entry -> name.equalsIgnoreCase(entry.user()) || id.equalsIgnoreCase(entry.userId()));
        }
        if (tool != null) {
            String dotted = tool.strip().toLowerCase(Locale.ROOT).replaceFirst("[._-]", ".");
            wanted = wanted.and(
                    entry -> entry.tool().equals(dotted) || entry.tool().startsWith(dotted + "."));
        }
        if (connection != null) {
            String name = connection.strip();
            wanted = wanted.and(entry -> Stream.of(entry.connection(), entry.uri(), entry.otherConnection())
                    .anyMatch(name::equals));
        }
        return wanted;
    }

    /** Any identity finds a present user's calls. A removed user's are found by what was logged. */
    private static String idOf(Home home, String name) {
        try {
            User known = new UserStore(home).get().named(name);
            return known.id().toString();
        } catch (RookeryException unknown) {
            return name;
        }
    }

    private static Instant instant(String typed) {
        try {
            if (typed.matches("\\d{1,6}[SMHD]")) {
                return Instant.now().minus(Duration.parse((typed.endsWith("D") ? "P" : "PT") + typed));
            }
            String time = typed.replace(' ', 'T');
            if (!time.contains("T")) {
                return LocalDate.parse(time).atStartOfDay().toInstant(ZoneOffset.UTC);
            }
            return time.matches(".*T.*[Z+-].*")
                    ? OffsetDateTime.parse(time).toInstant()
                    : LocalDateTime.parse(time).toInstant(ZoneOffset.UTC);
        } catch (DateTimeParseException e) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "--since is neither an age nor a time.",
                    "Give one such as 30m, 2h, 7d, 2027-01-31 or 2027-01-31T08:00.",
                    e);
        }
    }

    private static String describe(AuditEntry entry) {
        String line = Stream.of(
                        entry.time().truncatedTo(ChronoUnit.SECONDS).toString(),
                        requireNonNullElse(entry.user(), entry.via()),
                        entry.tool(),
                        entry.connection(),
                        entry.otherConnection(),
                        entry.outcome(),
                        entry.ms() + " ms",
                        entry.rows() == null ? null : "rows=" + entry.rows(),
                        entry.affectedRows() == null ? null : "affected=" + entry.affectedRows(),
                        entry.schema(),
                        entry.object(),
                        entry.file(),
                        entry.statement())
                .filter(Objects::nonNull)
                .collect(Collectors.joining("  "));
        return UNPRINTABLE.matcher(line).replaceAll(" ");
    }
}
