package dev.rookery.rehearsal.diff;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.server.ServerVersion;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What turns one table into another of the same name. All but its foreign keys is one ALTER, so it is rebuilt once. */
final class TableChange {
    private static final Set<String> FORGETFUL_ENGINES = Set.of("MEMORY", "BLACKHOLE");
    private static final Map<String, String> UNSET = Map.ofEntries(
            Map.entry("COMMENT", "''"),
            Map.entry("CONNECTION", "''"),
            Map.entry("COMPRESSION", "''"),
            Map.entry("ENCRYPTION", "'N'"),
            Map.entry("KEY_BLOCK_SIZE", "0"),
            Map.entry("MAX_ROWS", "0"),
            Map.entry("MIN_ROWS", "0"),
            Map.entry("AVG_ROW_LENGTH", "0"),
            Map.entry("CHECKSUM", "0"),
            Map.entry("DELAY_KEY_WRITE", "0"),
            Map.entry("UNION", "()"),
            Map.entry("INSERT_METHOD", "NO"),
            Map.entry("TABLESPACE", "innodb_file_per_table"));

    private final TableShape from;
    private final TableShape to;
    private final ServerVersion server;
    private final ColumnChanges columns;
    private final List<Part> dropped = new ArrayList<>();
    private final List<Part> added = new ArrayList<>();
    private final List<String> options = new ArrayList<>();
    private final List<String> losses = new ArrayList<>();
    private final boolean repartitioned;

    TableChange(TableShape from, TableShape to, ServerVersion server, Findings findings) {
        this.from = from;
        this.to = to;
        this.server = server;
        columns = new ColumnChanges(from, to, findings);
        losses.addAll(columns.losses());
        compareParts(findings);
        compareOptions(findings);
        repartitioned = !Spelling.same(from.partitioning(), to.partitioning());
        if (repartitioned) {
            findings.part(
                    "partitioning",
                    null,
                    to.name(),
                    textOrNull(from.partitioning()),
                    textOrNull(to.partitioning()),
                    null);
        }
    }

    String name() {
        return to.name();
    }

    /** Those that the table has before and after. */
    List<Part> keptForeignKeys() {
        return from.parts(Part.Kind.FOREIGN_KEY).stream()
                .filter(key -> !dropped.contains(key))
                .toList();
    }

    /** Whether a server would refuse the ALTER while a foreign key uses these columns of the table. */
    boolean disturbs(List<String> keyColumns) {
        return !Collections.disjoint(columns.touched(), keyColumns)
                || dropped.stream()
                        .anyMatch(part -> part.kind() == Part.Kind.INDEX && startsWith(part.columns(), keyColumns));
    }

    void remake(Part part) {
        dropped.add(part);
        added.add(requireNonNull(to.parts().get(part.key())));
    }

    /**
     * A server silently drops an index that it once made for a foreign key as soon as another can serve. It does not
     * tell which those are, so one that is wanted and looks like one is made again, as the table's own.
     */
    void keepImpliedIndexes() {
        List<List<String>> coming = added.stream()
                .filter(part -> part.kind() == Part.Kind.INDEX || part.kind() == Part.Kind.FOREIGN_KEY)
                .map(Part::columns)
                .toList();
        for (Part index : from.parts(Part.Kind.INDEX)) {
            boolean looksImplied = index.element().role() == CreateTable.Role.KEY
                    && (Spelling.fold(index.name()).contains("fk")
                            || from.parts(Part.Kind.FOREIGN_KEY).stream()
                                    .anyMatch(key -> key.columns().equals(index.columns())));
            if (looksImplied
                    && !dropped.contains(index)
                    && coming.stream().anyMatch(other -> startsWith(other, index.columns()))) {
                remake(index);
            }
        }
    }

    /** These names are unique in the whole schema, so they are freed before any table takes one. */
    Optional<Step> dropConstraints() {
        return alter(
                dropped.stream()
                        .filter(this::goesFirst)
                        .map(part -> part.dropClause(server))
                        .toList(),
                "",
                List.of());
    }

    List<Step> alterations() {
        List<String> clauses = new ArrayList<>();
        dropped.stream().filter(part -> !goesFirst(part)).forEach(part -> clauses.add(part.dropClause(server)));
        clauses.addAll(columns.clauses());
        added.stream()
                .filter(part -> part.kind() != Part.Kind.FOREIGN_KEY)
                .forEach(part -> clauses.add("ADD " + part.text()));
        clauses.addAll(options);
        String appended = repartitioned ? appendedPartitions() : "";
        String partitioning = !repartitioned || !appended.isEmpty()
                ? ""
                : to.partitioning().size() == 0
                        ? "REMOVE PARTITIONING"
                        : to.partitioning().toString();
        return Stream.of(alter(clauses, partitioning, losses), alter(List.of(), appended, List.of()))
                .flatMap(Optional::stream)
                .toList();
    }

    Optional<Step> addForeignKeys() {
        return alter(
                added.stream()
                        .filter(part -> part.kind() == Part.Kind.FOREIGN_KEY)
                        .map(part -> "ADD " + part.text())
                        .toList(),
                "",
                List.of());
    }

    static String alterText(String table, List<String> clauses) {
        return "ALTER TABLE " + Names.quote(table)
                + clauses.stream()
                        .map(clause -> (clauses.size() > 1 ? "\n  " : " ") + clause)
                        .collect(joining(","));
    }

    private Optional<Step> alter(List<String> clauses, String partitioning, List<String> lost) {
        if (clauses.isEmpty() && partitioning.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Step(
                ObjectKind.TABLE,
                alterText(to.name(), clauses) + (partitioning.isEmpty() ? "" : "\n  " + partitioning),
                from.settingsToAlter(),
                lost));
    }

    private boolean goesFirst(Part part) {
        return part.kind() == Part.Kind.FOREIGN_KEY || (part.kind() == Part.Kind.CHECK && !server.mariaDb());
    }

    private void compareParts(Findings findings) {
        for (Part old : from.parts().values()) {
            Part wanted = to.parts().get(old.key());
            if (wanted == null) {
                findings.part(old.kind().label(), to.name(), old.name(), old.text(), null, null);
                dropped.add(old);
            } else if (!old.sameAs(wanted)) {
                findings.part(old.kind().label(), to.name(), old.name(), old.text(), wanted.text(), null);
                remake(old);
            } else if (old.mentions(columns.rekeyed())) {
                remake(old);
            }
        }
        for (Part wanted : to.parts().values()) {
            if (!from.parts().containsKey(wanted.key())) {
                findings.part(wanted.kind().label(), to.name(), wanted.name(), null, wanted.text(), null);
                added.add(wanted);
            }
        }
    }

    private void compareOptions(Findings findings) {
        Set<String> names = new LinkedHashSet<>(to.options().keySet());
        names.addAll(from.options().keySet());
        for (String name : names) {
            String old = from.options().get(name);
            String wanted = to.options().get(name);
            if (name.equals(TableShape.CHARSET)
                    ? !from.collation().equals(to.collation())
                    : !Objects.equals(old, wanted)) {
                boolean forgets = name.equals("ENGINE")
                        && wanted != null
                        && (FORGETFUL_ENGINES.contains(wanted) || !Table.holdsRows(wanted));
                findings.part(
                        "option",
                        to.name(),
                        name,
                        old,
                        wanted,
                        forgets ? lose("the new engine does not keep its rows") : null);
                options.add(name + "=" + (wanted == null ? UNSET.getOrDefault(name, "DEFAULT") : wanted));
            }
        }
        if (from.isVersioned() != to.isVersioned()) {
            String versioning = "SYSTEM VERSIONING";
            findings.part(
                    "option",
                    to.name(),
                    versioning,
                    from.isVersioned() ? "ON" : null,
                    to.isVersioned() ? "ON" : null,
                    from.isVersioned() ? lose("its history is dropped") : null);
            options.add((to.isVersioned() ? "ADD " : "DROP ") + versioning);
        }
    }

    private String lose(String loss) {
        losses.add(Names.quote(to.name()) + ": " + loss);
        return loss;
    }

    /** New ranges or lists at the end need no row to move. Empty for any other change. */
    private String appendedPartitions() {
        int oldList = partitionList(from.partitioning());
        int newList = partitionList(to.partitioning());
        if (oldList < 0
                || newList < 0
                || !(to.partitioning().is(2, "RANGE") || to.partitioning().is(2, "LIST"))
                || !Spelling.same(
                        from.partitioning().part(0, oldList), to.partitioning().part(0, newList))) {
            return "";
        }
        List<String> old = from.partitioning().group(oldList).stream()
                .map(Tokens::toString)
                .toList();
        List<String> wanted =
                to.partitioning().group(newList).stream().map(Tokens::toString).toList();
        return wanted.size() > old.size()
                        && startsWith(wanted, old)
                        && old.stream().noneMatch(partition -> partition.contains(" DEFAULT"))
                ? "ADD PARTITION (" + String.join(",\n    ", wanted.subList(old.size(), wanted.size())) + ")"
                : "";
    }

    private static int partitionList(Tokens partitioning) {
        return IntStream.range(0, partitioning.size())
                .filter(i -> partitioning.type(i) == TokenType.OPEN && partitioning.is(i + 1, "PARTITION"))
                .findFirst()
                .orElse(-1);
    }

    private static boolean startsWith(List<String> whole, List<String> start) {
        return Collections.indexOfSubList(whole, start) == 0;
    }

    private static @Nullable String textOrNull(Tokens tokens) {
        return tokens.size() == 0 ? null : tokens.toString();
    }
}
