package dev.rookery.rehearsal.clone;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Secret;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.MaskRules;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.rehearsal.Data;
import dev.rookery.contracts.service.Call;
import dev.rookery.rehearsal.server.Visit;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Monitor;
import dev.rookery.transfer.Selection;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.copy.Copier;
import dev.rookery.transfer.dump.Oversight;
import dev.rookery.transfer.dump.Substitute;
import dev.rookery.transfer.option.CopyOptions;
import dev.rookery.transfer.option.OptionReader;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.ServerVersion;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.SchemaObject;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Fills a new sandbox from a server, with the copy engine. */
public final class Cloner {
    /** @param standIns the columns whose values were replaced */
    public record Result(Totals totals, List<String> standIns) {}

    private final Endpoint from;
    private final Original original;
    private final Data data;
    private final int sampleRows;

    public Cloner(Endpoint from, Original original, Data data, int sampleRows) {
        this.from = from;
        this.original = original;
        this.data = data;
        this.sampleRows = sampleRows;
    }

    /** A clone is never resumed: its stand-ins come from a key that ends with this call. */
    public Result into(Endpoint sandbox, Monitor monitor, Cancellation cancellation) {
        Path state;
        try {
            state = Files.createTempDirectory("rookery-clone");
        } catch (IOException e) {
            throw RookeryException.io("create", "a temporary folder", e);
        }
        try {
            return into(sandbox, new Attempt(Call.newId(), state, monitor, cancellation, Duration.ZERO, ""));
        } finally {
            Stream.of(requireNonNullElse(state.toFile().listFiles(), new File[0]))
                    .forEach(File::delete);
            state.toFile().delete();
        }
    }

    private Result into(Endpoint sandbox, Attempt attempt) {
        original.notes().forEach(attempt::warn);
        return Visit.to(sandbox, attempt.cancellation(), crew -> {
            Session root = crew.lead();
            ServerVersion theirs = ServerVersion.parse(original.server().version());
            boolean alike = isSameSeries(theirs, root.version());
            if (!alike) {
                attempt.warn("The original is %s and the clone %s, the nearest at hand. They may behave differently."
                        .formatted(theirs, root.version()));
            }
            original.definers().forEach(definer -> admit(root, definer));

            Disguise disguise = new Disguise(attempt);
            Selection selection = new Selection.Schemas(original.schemas());
            // The stand-ins take the place of the mask, which would refuse the copy.
            Totals totals = Copier.copy(
                    from.withMask(MaskRules.NONE), selection, sandbox, options(selection, alike), attempt, disguise);

            return new Result(totals, disguise.standIns.columns());
        });
    }

    public static boolean isSameSeries(ServerVersion one, ServerVersion other) {
        return one.mariaDb() == other.mariaDb() && one.major() == other.major() && one.minor() == other.minor();
    }

    /** Several sessions share a snapshot only by a lock that stops writers for a moment. One session needs none. */
    private boolean isParallel() {
        return data == Data.ALL
                && original.mayLock()
                && !from.readOnly()
                && from.mask().isEmpty();
    }

    private CopyOptions options(Selection selection, boolean sameSeries) {
        ObjectNode given = Json.MAPPER
                .createObjectNode()
                .put("ddlOnly", data == Data.NONE)
                .put("ignoreVersion", !sameSeries)
                .put("consistent", isParallel());
        if (data != Data.NONE && !isParallel()) {
            // The bounds of chunks would be stored, and may be protected values.
            given.put("threads", 1).put("chunking", false);
        }
        // A table's own folder is the original's, outside the sandbox.
        given.putArray("sessionInitSql").add("SET sql_mode = CONCAT(@@sql_mode, ',NO_DIR_IN_CREATE')");
        original.hidden().forEach(option -> given.put(option, false));
        return CopyOptions.read(new OptionReader(given), selection);
    }

    /** A view, routine or trigger runs only if its definer exists. Nobody can log in as one made here. */
    private static void admit(Session root, Account definer) {
        root.execute(
                definer.host() == null
                        ? "CREATE ROLE IF NOT EXISTS " + definer
                        : "CREATE USER IF NOT EXISTS %s IDENTIFIED BY %s"
                                .formatted(
                                        definer, Names.literal(Secret.random().reveal())));
        root.execute("GRANT ALL ON *.* TO " + definer);
    }

    /** Decides which rows and values travel, once the reading session has its snapshot. */
    private final class Disguise implements Oversight {
        private final Attempt attempt;
        private StandIns standIns = new StandIns();
        private Map<SchemaObject, String> conditions = Map.of();

        Disguise(Attempt attempt) {
            this.attempt = attempt;
        }

        @Override
        public void beforeRows(Session source, List<Table> tables) {
            if (data == Data.NONE || isParallel()) {
                return;
            }
            source.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
            source.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
            List<String> restless = tables.stream()
                    .filter(table -> !table.transactional() && table.holdsRows())
                    .map(table -> table.id().quoted())
                    .toList();
            if (!restless.isEmpty()) {
                attempt.note("These tables are not transactional, so each is read as it is then: "
                        + Names.list(restless) + ".");
            }
            if (data == Data.SAMPLE || !from.mask().isEmpty()) {
                Keys keys = new Keys(source, tables, attempt::warn);
                standIns.plan(source, tables, keys, from.mask());
                if (data == Data.SAMPLE) {
                    attempt.begin("Choosing the sample");
                    conditions =
                            new Sample(source, keys, standIns, attempt.cancellation()).conditions(tables, sampleRows);
                }
            }
        }

        @Override
        public Optional<String> condition(Table table) {
            return Optional.ofNullable(conditions.get(table.id()));
        }

        @Override
        public Optional<Substitute> substitute(Table table, Column column) {
            return standIns.of(new Place(table, column));
        }
    }
}
