package dev.rookery.migrator.rewrite;

import dev.rookery.sql.lex.Vocabulary;
import dev.rookery.transfer.server.Row;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * What a rewrite must know of the source beyond its definitions. It travels with a staged dump.
 *
 * @param defaultCollations by character set
 * @param keyColumns the hidden columns behind keys on expressions
 * @param builtIns the names of stored functions that the source also has built in, in lower case
 */
public record SourceFacts(
        String version,
        Map<String, String> defaultCollations,
        Map<String, String> settings,
        List<KeyColumn> keyColumns,
        Set<String> builtIns) {

    /** @param type with its collation */
    public record KeyColumn(String schema, String table, String name, String type) {}

    public static SourceFacts read(Session source, List<String> schemas) {
        String among = schemas.stream().map(Names::literal).collect(Collectors.joining(",", " IN (", ")"));
        Map<String, String> collations = new TreeMap<>();
        source.query("SHOW CHARACTER SET")
                .forEach(row -> collations.put(Collations.modern(row.text(0)), Collations.modern(row.text(2))));
        String version = source.value("SELECT @@version");
        List<KeyColumn> keyColumns =
                versionId(version) < 80_013
                        ? List.of()
                        : source
                                .query(
                                        "SELECT DISTINCT TABLE_SCHEMA, TABLE_NAME FROM information_schema.STATISTICS WHERE EXPRESSION IS NOT NULL AND TABLE_SCHEMA"
                                                + among)
                                .stream()
                                .flatMap(table -> source
                                        .query("SHOW EXTENDED FULL COLUMNS FROM "
                                                + Names.quote(table.text(0), table.text(1)))
                                        .stream()
                                        .map(column -> keyColumn(table, column)))
                                .toList();
        source.use("information_schema");
        Set<String> builtIns = source
                .column(
                        "SELECT DISTINCT ROUTINE_NAME FROM information_schema.ROUTINES WHERE ROUTINE_TYPE = 'FUNCTION' AND ROUTINE_SCHEMA"
                                + among)
                .stream()
                .filter(name -> Probes.isBuiltIn(source, name))
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        return new SourceFacts(version, collations, ServerSettings.read(source), keyColumns, builtIns);
    }

    static int versionId(String version) {
        return Vocabulary.versionId(version.split("[^\\d.]", -1)[0]);
    }

    int versionId() {
        return versionId(version);
    }

    /** The type of an expression in a key. MySQL names its column by the key, cut to fit, or earlier by a hash of that. */
    Optional<String> typeOfKeyPart(SchemaObject table, String key, int part) {
        String suffix = "!" + part + "!0";
        String whole = "!hidden!" + key;
        Set<String> names = Set.of(
                whole.substring(0, Math.min(whole.length(), 64 - suffix.length())) + suffix,
                DigestUtils.md5Hex(key + part));
        return keyColumns.stream()
                .filter(column -> column.schema().equals(table.schema())
                        && column.table().equals(table.name())
                        && names.contains(column.name()))
                .map(KeyColumn::type)
                .findFirst();
    }

    private static KeyColumn keyColumn(Row table, Row column) {
        return new KeyColumn(
                table.text(0),
                table.text(1),
                column.text(0),
                column.text(1) + (column.isNull(2) ? "" : " COLLATE " + column.text(2)));
    }
}
