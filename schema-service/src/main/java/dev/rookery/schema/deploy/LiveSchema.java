package dev.rookery.schema.deploy;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import dev.rookery.schema.script.VersionView;
import dev.rookery.schema.script.Versions;
import dev.rookery.transfer.load.Target;
import dev.rookery.transfer.server.Catalog;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.Row;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A schema on a server, seen through one of a deployment's sessions. */
record LiveSchema(Session session, String name) {
    private static final int UNKNOWN_SCHEMA = 1049;

    /** @param version empty without a version view */
    record State(boolean exists, List<SchemaObject> objects, Optional<Version> version) {
        /** Whether it holds nothing but what a deployment makes for itself. */
        boolean isBlank() {
            return version.filter(found -> !found.equals(Versions.IN_PROGRESS)).isEmpty()
                    && objects.stream().allMatch(object -> object.name().startsWith("msm_"));
        }

        boolean isAt(Version wanted) {
            return version.equals(Optional.of(wanted));
        }
    }

    State read() {
        try {
            // The server's own word on whether this name, in this letter case, is taken.
            session.use(name);
        } catch (RookeryException e) {
            if (Errors.numberOf(e) == UNKNOWN_SCHEMA) {
                return new State(false, List.of(), Optional.empty());
            }
            throw e;
        }
        List<SchemaObject> objects = new Catalog(session)
                .objects(name).stream().map(Catalog.Entry::object).toList();
        return new State(true, objects, objects.contains(versionView()) ? Optional.of(version()) : Optional.empty());
    }

    SchemaObject versionView() {
        return new SchemaObject(ObjectKind.VIEW, name, VersionView.NAME);
    }

    void mark(Version version) {
        session.use(name);
        session.execute(VersionView.create(version));
    }

    void dropObjects(Predicate<SchemaObject> unwanted) {
        session.execute("SET foreign_key_checks = 0");
        // Backwards, so that events and triggers go before the tables that they write to.
        read().objects().reversed().stream().filter(unwanted).forEach(object -> Target.drop(session, object));
    }

    void drop() {
        session.execute("SET foreign_key_checks = 0");
        session.execute("DROP SCHEMA IF EXISTS " + this);
    }

    @Override
    public String toString() {
        return Names.quote(name);
    }

    /** What the version view shows. */
    Version version() {
        List<Row> rows = session.query("SELECT CONCAT_WS('.', `major`, `minor`, `patch`) FROM "
                + versionView().quoted() + " LIMIT 2");
        String text = rows.size() == 1 ? rows.getFirst().text(0) : "";
        try {
            return text.equals(Versions.IN_PROGRESS.toString()) ? Versions.IN_PROGRESS : Versions.parse(text);
        } catch (RookeryException e) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "The " + versionView() + " does not show one version.",
                    "Make it select three numbers.",
                    e);
        }
    }
}
