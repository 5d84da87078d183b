package dev.rookery.sql.lex;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** The resources that describe MariaDB's SQL. docs/sql-grammar.md explains their notation. */
public final class SyntaxFiles {
    /** One per statement family. Where two families start with the same words, the earlier is tried first. */
    private static final List<String> FAMILIES = List.of(
            "names",
            "expressions",
            "functions",
            "types",
            "queries",
            "changes",
            "tables",
            "partitions",
            "objects",
            "programs",
            "accounts",
            "session",
            "show",
            "administration",
            "rest");

    private SyntaxFiles() {}

    /** The rules of all families, without comments. */
    public static String rules() {
        StringBuilder rules = new StringBuilder();
        for (String family : FAMILIES) {
            rules.append(read(family));
        }
        return rules.toString();
    }

    static String read(String name) {
        try (InputStream input =
                requireNonNull(SyntaxFiles.class.getResourceAsStream("/dev/rookery/sql/syntax/" + name + ".syntax"))) {
            return new String(input.readAllBytes(), UTF_8).replaceAll("#.*", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
