package dev.rookery.transfer.dump;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import dev.rookery.transfer.sql.Tokens;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes the SQL files of a dump. They are bytes, as each stored program is in its author's character set. */
final class Scripts {
    private static final List<ObjectKind> IN_SCHEMA_SCRIPT = List.of(
            ObjectKind.PACKAGE, ObjectKind.FUNCTION, ObjectKind.PROCEDURE, ObjectKind.PACKAGE_BODY, ObjectKind.EVENT);

    private final ByteArrayOutputStream text = new ByteArrayOutputStream();

    private Scripts() {}

    static byte[] schema(Inventory.Schema schema, Definitions definitions) {
        Scripts script = new Scripts();
        Definitions.OfSchema own = definitions.of(schema.name());
        script.statement(own.create());
        script.line("USE " + Names.quote(schema.name()) + ";");
        for (SchemaObject sequence : schema.objects(ObjectKind.SEQUENCE)) {
            script.statement(definitions.of(sequence).create());
            script.line(definitions.of(sequence).state() + ";");
        }
        for (ObjectKind kind : IN_SCHEMA_SCRIPT) {
            schema.objects(kind).forEach(object -> script.program(object, definitions.of(object), own.collation()));
        }
        return script.text.toByteArray();
    }

    static byte[] table(Definition table) {
        Scripts script = new Scripts();
        script.definition(new Definition(table.create(), Map.of("character_set_client", "utf8mb4"), "", ""), false);
        return script.text.toByteArray();
    }

    static byte[] triggers(List<SchemaObject> triggers, Definitions definitions) {
        Scripts script = new Scripts();
        triggers.forEach(trigger -> script.program(
                trigger,
                definitions.of(trigger),
                definitions.of(trigger.schema()).collation()));
        return script.text.toByteArray();
    }

    /** A view with the same column names, for other views to be built on until the real one exists. */
    static byte[] standIn(SchemaObject view, List<Column> columns) {
        if (columns.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.STATEMENT_FAILED,
                    "The " + view
                            + " is broken: it uses a table, column or function that is gone or that its definer may not use.",
                    "Repair or drop it, or leave it out with excludeTables.");
        }
        return "DROP VIEW IF EXISTS %1$s;\nCREATE VIEW %1$s AS SELECT %2$s;\n"
                .formatted(
                        Names.quote(view.name()),
                        columns.stream()
                                .map(column -> "1 AS " + column.quoted())
                                .collect(Collectors.joining(", ")))
                .getBytes(UTF_8);
    }

    static byte[] view(SchemaObject view, Definition definition) {
        Scripts script = new Scripts();
        script.line("DROP VIEW IF EXISTS " + Names.quote(view.name()) + ";");
        script.definition(definition, false);
        return script.text.toByteArray();
    }

    private void program(SchemaObject object, Definition definition, String schemaCollation) {
        String title = object.toString().replace('\n', ' ').replace('\r', ' ');
        boolean otherCollation = !definition.schemaCollation().isEmpty()
                && !definition.schemaCollation().equals(schemaCollation);
        line("\n-- begin " + title);
        String drop = "DROP " + object.kind().keyword() + " IF EXISTS " + Names.quote(object.name());
        // Before 11.4, MariaDB knows packages only in this mode.
        definition(
                new Definition(
                        Tokens.of(drop), object.kind().isPackage() ? Map.of("sql_mode", "ORACLE") : Map.of(), "", ""),
                false);
        if (otherCollation) {
            line("ALTER DATABASE COLLATE " + definition.schemaCollation() + ";");
        }
        definition(definition, true);
        if (otherCollation) {
            line("ALTER DATABASE COLLATE " + schemaCollation + ";");
        }
        line("-- end " + title);
    }

    private void definition(Definition definition, boolean compound) {
        definition.settings().keySet().forEach(name -> line("SET @saved_%1$s = @@%1$s;".formatted(name)));
        definition.settings().forEach((name, value) -> line("SET %s = %s;".formatted(name, Names.literal(value))));
        if (compound) {
            String body = new String(definition.create().bytes(), ISO_8859_1);
            String delimiter = ";;";
            while (body.contains(delimiter)) {
                delimiter += "$";
            }
            line("DELIMITER " + delimiter);
            text.writeBytes(definition.create().bytes());
            line("\n" + delimiter + "\nDELIMITER ;");
        } else {
            statement(definition.create());
        }
        definition.settings().keySet().forEach(name -> line("SET %1$s = @saved_%1$s;".formatted(name)));
    }

    private void statement(Tokens statement) {
        text.writeBytes(statement.bytes());
        line(";");
    }

    private void line(String line) {
        text.writeBytes((line + "\n").getBytes(UTF_8));
    }
}
