package dev.rookery.transfer.dump;

import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.server.ValueReader;
import java.util.List;
import java.util.Optional;

/** Lets the caller of a dump or copy see each value and change each definition, as a migration must. Thread-safe. */
public interface Oversight {
    Oversight NONE = new Oversight() {};

    /** Runs once the tables are known, on a reading session that has the snapshot, before all that follows. */
    default void beforeRows(Session source, List<Table> tables) {}

    /** Which rows of the table are taken, unless the option where says so. */
    default Optional<String> condition(Table table) {
        return Optional.empty();
    }

    default Optional<Substitute> substitute(Table table, Column column) {
        return Optional.empty();
    }

    /** Whether text in this character set is to travel as utf8mb4, where it would as its stored bytes. */
    default boolean converts(String charset) {
        return false;
    }

    /** Gets the values of {@link TableScan#expressions}. It is asked for anew each time that the piece is read. */
    default Optional<ValueReader> watch(Source.Piece piece) {
        return Optional.empty();
    }

    /** The files that a copy loads in place of the source's own. Nothing has been written to the target yet. */
    default Storage translate(Storage definitions, Session source) {
        return definitions;
    }

    /** Runs when all rows have been read, while the readers still have their snapshot. */
    default void afterRows(Source source, Crew readers, List<Source.Piece> pieces) {}
}
