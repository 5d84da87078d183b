package dev.rookery.transfer.load;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.option.LoadOptions;
import dev.rookery.transfer.server.Catalog;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares a dump with what the target holds: what is in the way, and whether the progress file tells the truth. */
final class Clashes {
    private final Session session;
    private final Progress progress;
    private final Set<String> schemas;
    private final Map<SchemaObject, Catalog.Entry> present = new HashMap<>();
    private final Set<SchemaObject> objects = new LinkedHashSet<>();
    private final Set<Account> accounts = new LinkedHashSet<>();

    Clashes(Session session, DumpContents dump, List<Account> wantedAccounts, LoadOptions options, Progress progress) {
        this.session = session;
        this.progress = progress;
        Catalog catalog = new Catalog(session);
        boolean folds = !session.value("SELECT @@lower_case_table_names").equals("0");
        List<String> all = catalog.schemas();
        schemas = dump.schemas().stream()
                .map(DumpContents.Schema::name)
                .filter(name -> all.stream().anyMatch(folds ? name::equalsIgnoreCase : name::equals))
                .collect(Collectors.toSet());
        schemas.forEach(schema -> catalog.objects(schema)
                .forEach(entry -> present.put(entry.object().slot(), entry)));
        for (SchemaObject object : dump.definedObjects()) {
            Progress.Step step = Progress.Step.creating(object);
            // An event may have run and dropped itself.
            if (progress.isDone(step) && !exists(object) && object.kind() != ObjectKind.EVENT) {
                throw progress.stale("says that the " + object + " was created, and the target has none");
            }
            if (options.loadDdl() && exists(object) && !progress.isStarted(step)) {
                objects.add(object);
            }
        }
        Set<Account> known = wantedAccounts.isEmpty() ? Set.of() : Set.copyOf(catalog.accounts());
        for (Account account : wantedAccounts) {
            if (known.contains(account) && !progress.isStarted(Progress.Step.creating(account))) {
                accounts.add(account);
            }
        }
    }

    boolean exists(SchemaObject object) {
        return present.containsKey(object.slot());
    }

    boolean hasSchema(String schema) {
        return schemas.contains(schema);
    }

    /** Whether the target's own object stands where the dump's would. */
    boolean isKept(SchemaObject object) {
        return objects.contains(object);
    }

    boolean isKept(Account account) {
        return accounts.contains(account);
    }

    /** The triggers that are there now, by table. */
    Map<SchemaObject, List<SchemaObject>> triggers() {
        return present.values().stream()
                .filter(entry -> !entry.table().isEmpty())
                .collect(Collectors.groupingBy(
                        entry -> new SchemaObject(
                                ObjectKind.TABLE, entry.object().schema(), entry.table()),
                        Collectors.mapping(Catalog.Entry::object, Collectors.toList())));
    }

    void check(LoadOptions.Existing policy, Attempt attempt) {
        List<String> all = Stream.concat(
                        objects.stream().map(SchemaObject::toString),
                        accounts.stream().map(account -> "account " + account))
                .toList();
        if (all.isEmpty()) {
            return;
        }
        switch (policy) {
            case REFUSE ->
                throw new RookeryException(
                        ErrorCode.CONFLICT,
                        "The target already has %s. Nothing was changed.".formatted(Names.list(all)),
                        "Set dropExistingObjects to replace them or ignoreExistingObjects to keep them, or leave them out with an exclude option"
                                + (accounts.isEmpty() ? "." : " such as excludeUsers."));
            case KEEP -> attempt.note("Keeping the target's own " + Names.list(all) + ".");
            case DROP -> attempt.note("Replacing the target's " + Names.list(all) + ".");
        }
    }

    void dropAll() {
        for (SchemaObject object : objects) {
            Target.drop(session, requireNonNull(present.remove(object.slot())).object());
            // Rows that an earlier run put into the target's own table went with it.
            progress.start(Progress.Step.creating(object));
        }
        present.values()
                .removeIf(entry -> objects.contains(
                        new SchemaObject(ObjectKind.TABLE, entry.object().schema(), entry.table())));
        accounts.forEach(account -> Target.drop(session, account));
        objects.clear();
        accounts.clear();
    }

    void drop(SchemaObject object) {
        Target.drop(session, object);
        present.remove(object.slot());
    }
}
