package dev.rookery.rehearsal.clone;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What ties the columns of some tables together. It comes from SHOW CREATE, as the catalogue hides some from a reader. */
final class Keys {
    record Link(List<Column> columns, Table parent, List<Column> parentColumns) {}

    private final Map<SchemaObject, List<Link>> links = new HashMap<>();
    private final Map<Place, Integer> uniqueWithin = new HashMap<>();
    private final Map<Place, List<Place>> derived = new HashMap<>();

    Keys(Session session, List<Table> tables, Consumer<String> warnings) {
        Map<SchemaObject, Table> byId = tables.stream().collect(Collectors.toMap(Table::id, table -> table));
        for (Table table : tables) {
            CreateTable create = new CreateTable(
                    Tokens.of(session.query("SHOW CREATE TABLE " + table.id().quoted())
                            .getFirst()
                            .bytes(1)));
            for (CreateTable.Element key : create.elements(CreateTable.Role.FOREIGN_KEY)) {
                int name = key.tokens().find(0, "REFERENCES") + 1;
                SchemaObject id = new SchemaObject(
                        ObjectKind.TABLE,
                        key.tokens().type(name + 1) == TokenType.DOT
                                ? key.tokens().name(name)
                                : table.id().schema(),
                        key.referencedTable());
                Table parent = byId.get(id);
                if (parent == null) {
                    warnings.accept("A foreign key of %s refers to %s, which is not cloned."
                            .formatted(table.id().quoted(), id.quoted()));
                } else {
                    links.computeIfAbsent(table.id(), child -> new ArrayList<>())
                            .add(new Link(
                                    columns(table, key.columns()), parent, columns(parent, key.referencedColumns())));
                }
            }
            create.elements(CreateTable.Role.COLUMN).forEach(column -> noteInputs(table, column));
            Stream.of(CreateTable.Role.PRIMARY_KEY, CreateTable.Role.UNIQUE_KEY)
                    .flatMap(role -> create.elements(role).stream())
                    .forEach(key -> noteUnique(table, key.tokens()));
        }
    }

    List<Link> linksOf(Table child) {
        return links.getOrDefault(child.id(), List.of());
    }

    /** How many leading characters of the column a unique key looks at; empty if it is in none. */
    Optional<Integer> uniqueWithin(Place place) {
        return Optional.ofNullable(uniqueWithin.get(place));
    }

    /** The columns that are generated from this one, or take their default from it. */
    List<Place> derivedFrom(Place place) {
        return derived.getOrDefault(place, List.of());
    }

    private void noteInputs(Table table, CreateTable.Element column) {
        Tokens tokens = column.tokens();
        int check = tokens.find(1, "CHECK");
        for (int i = 1; i < (check < 0 ? tokens.size() : check); i++) {
            if (tokens.type(i) == TokenType.QUOTED_NAME) {
                table.column(tokens.name(i))
                        .ifPresent(input -> derived.computeIfAbsent(new Place(table, input), place -> new ArrayList<>())
                                .add(new Place(
                                        table,
                                        columns(table, List.of(column.name())).getFirst())));
            }
        }
    }

    private void noteUnique(Table table, Tokens key) {
        for (int i = key.find(0, TokenType.OPEN); i < key.size(); i++) {
            int length = key.type(i + 1) == TokenType.OPEN && key.type(i + 2) == TokenType.INTEGER
                    ? Integer.parseInt(key.name(i + 2))
                    : Integer.MAX_VALUE;
            if (key.type(i) == TokenType.QUOTED_NAME) {
                table.column(key.name(i))
                        .ifPresent(column -> uniqueWithin.merge(new Place(table, column), length, Math::min));
            }
        }
    }

    private static List<Column> columns(Table table, List<String> names) {
        return names.stream()
                .map(name -> table.column(name)
                        .orElseThrow(() -> new RookeryException(
                                ErrorCode.CONFLICT,
                                "A foreign key uses %s.%s, which the account cannot see."
                                        .formatted(table.id().quoted(), Names.quote(name)),
                                "Grant it SELECT on the whole table.")))
                .toList();
    }
}
