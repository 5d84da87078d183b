package dev.rookery.rehearsal.diff;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.rehearsal.server.Collations;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.SchemaObject;
import dev.rookery.transfer.sql.Tokens;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A table as its server shows it, in pieces that can be compared. */
final class TableShape {
    static final String CHARSET = "DEFAULT CHARSET";

    /** They say where the table is and how far it has counted, not what it is. */
    private static final Set<String> INCIDENTAL = Set.of("AUTO_INCREMENT", "DATA DIRECTORY", "INDEX DIRECTORY");

    private final String name;
    private final String collation;
    private final CreateTable create;
    private final Map<String, ColumnShape> columns = new LinkedHashMap<>();
    private final Map<String, Part> parts = new LinkedHashMap<>();
    private final Map<String, String> options = new LinkedHashMap<>();
    private final Tokens partitioning;

    TableShape(SchemaObject id, Tokens shown, Collations collations) {
        name = id.name();
        collation = collations.of(id);
        create = new CreateTable(new CreateTable(shown.replace(1, 5, "TABLE")).withoutAutoIncrement());
        for (CreateTable.Element element : create.elements()) {
            if (element.role() == CreateTable.Role.COLUMN) {
                ColumnShape column = new ColumnShape(element.tokens(), collations.of(id, element.name()));
                columns.put(column.key(), column);
            } else {
                Part part = Part.of(element);
                parts.put(part.key(), part);
            }
        }
        Tokens tokens = create.tokens();
        int start = tokens.after(tokens.find(0, TokenType.OPEN));
        int partitions = tokens.find(start, "PARTITION", "BY");
        partitioning = partitions < 0 ? Tokens.of("") : tokens.part(partitions, tokens.size());
        readOptions(tokens, start, partitions < 0 ? tokens.size() : partitions);
    }

    String name() {
        return name;
    }

    /** Even within a series, some releases show it beside the character set and some do not. */
    String collation() {
        return collation;
    }

    /** In order, by {@link ColumnShape#key}. */
    Map<String, ColumnShape> columns() {
        return columns;
    }

    /** By {@link Part#key}. */
    Map<String, Part> parts() {
        return parts;
    }

    List<Part> parts(Part.Kind kind) {
        return parts.values().stream().filter(part -> part.kind() == kind).toList();
    }

    List<String> parents() {
        return parts(Part.Kind.FOREIGN_KEY).stream().map(Part::parent).toList();
    }

    /** The value of each, by its name. */
    Map<String, String> options() {
        return options;
    }

    /** From PARTITION BY on; empty if there is none. */
    Tokens partitioning() {
        return partitioning;
    }

    boolean isVersioned() {
        return create.isVersioned();
    }

    Map<String, String> settingsToAlter() {
        return isVersioned() ? Map.of("system_versioning_alter_history", "KEEP") : Map.of();
    }

    String createWithout(List<Part> later, String schemaCollation) {
        Tokens tokens =
                create.without(later.stream().map(Part::element).toList()).tokens();
        int charset = tokens.find(0, "DEFAULT", "CHARSET");
        // Left to the schema, as its author most likely left it, so that the text fits a server with another default.
        boolean usual = charset > 0
                && tokens.is(charset + 4, "COLLATE")
                && tokens.name(charset + 6).equals(schemaCollation);
        return (usual ? tokens.replace(charset - 1, charset + 7, Spelling.text(tokens, charset - 1, charset)) : tokens)
                .toString();
    }

    private void readOptions(Tokens tokens, int from, int to) {
        int at = from;
        while (at < to) {
            if (tokens.is(at, "WITH", "SYSTEM", "VERSIONING")) {
                at += 3;
            } else if (tokens.is(at, "TABLESPACE") || tokens.is(at, "STORAGE")) {
                options.put(tokens.name(at), Spelling.text(tokens, at + 1, at + 2));
                at += 2;
            } else {
                int equal = tokens.find(at, TokenType.EQUAL);
                if (equal < 0 || equal >= to) {
                    throw new RookeryException(
                            ErrorCode.UNSUPPORTED,
                            "The table %s has options that Rookery cannot read: %s"
                                    .formatted(Names.quote(name), Spelling.text(tokens, at, to)),
                            "Compare that table by SHOW CREATE TABLE.");
                }
                String option = Spelling.text(tokens, at, equal);
                int end = tokens.after(equal + 1);
                end = option.equals(CHARSET) && tokens.is(end, "COLLATE") ? end + 3 : end;
                if (!INCIDENTAL.contains(option)) {
                    options.put(option, Spelling.text(tokens, equal + 1, end));
                }
                at = end;
            }
        }
    }
}
