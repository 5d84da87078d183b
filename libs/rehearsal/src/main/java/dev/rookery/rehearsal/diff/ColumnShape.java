package dev.rookery.rehearsal.diff;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.Tokens;
import java.util.List;

/**
 * A column as its server shows it.
 *
 * @param collation in force, whether stated or the table's; empty if it holds no text
 */
record ColumnShape(Tokens tokens, String collation) {
    enum Storage {
        PLAIN,
        STORED,
        VIRTUAL
    }

    String name() {
        return tokens.name(0);
    }

    String key() {
        return Spelling.fold(name());
    }

    String type() {
        return Spelling.fold(tokens.name(1));
    }

    /** What stands in the type's parentheses. */
    List<String> arguments() {
        return tokens.type(2) == TokenType.OPEN
                ? tokens.group(2).stream().map(Tokens::toString).toList()
                : List.of();
    }

    boolean isString() {
        return type().endsWith("char") || type().endsWith("binary");
    }

    boolean has(String... words) {
        return tokens.find(1, words) >= 0;
    }

    Storage storage() {
        return has("VIRTUAL") ? Storage.VIRTUAL : has("STORED") || has("PERSISTENT") ? Storage.STORED : Storage.PLAIN;
    }

    boolean sameAs(ColumnShape other) {
        return name().equals(other.name()) && sameButForName(other);
    }

    boolean sameButForName(ColumnShape other) {
        return collation.equals(other.collation) && Spelling.same(bare(), other.bare());
    }

    /** For a person: with the collation, where that is what differs. */
    String describe(ColumnShape other) {
        return collation.isEmpty() || collation.equals(other.collation) || has("COLLATE")
                ? tokens.toString()
                : tokens + " /* " + collation + " */";
    }

    /** A server states the character set or not depending on the table's, and on how it was asked for. */
    private Tokens bare() {
        Tokens rest = tokens;
        int collate = rest.find(1, "COLLATE");
        rest = collate < 0 ? rest : rest.replace(collate, collate + 2, "");
        int charset = rest.find(1, "CHARACTER", "SET");
        rest = charset < 0 ? rest : rest.replace(charset, charset + 3, "");
        return rest.replace(0, 1, "");
    }
}
