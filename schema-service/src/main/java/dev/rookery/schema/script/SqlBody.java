package dev.rookery.schema.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.script.Piece;
import dev.rookery.sql.script.Splitter;
import java.util.ArrayList;
import java.util.List;

/**
 * A section's body, as a client would split it.
 *
 * @param delimiterLines where DELIMITER stands
 * @param missingEnd the delimiter, if the last statement lacks it; else empty
 */
public record SqlBody(List<Located> statements, List<Integer> delimiterLines, String missingEnd) {
    static final Syntax SYNTAX = Syntax.of(Dialect.MARIADB);

    public record Located(String sql, int line) {}

    public static SqlBody of(String body, int firstLine) {
        return split(body, firstLine, Integer.MAX_VALUE);
    }

    public static boolean hasStatement(String body) {
        return !split(body, 1, 1).statements.isEmpty();
    }

    private static SqlBody split(String body, int firstLine, int mostStatements) {
        byte[] text = body.getBytes(UTF_8);
        List<Located> statements = new ArrayList<>();
        List<Integer> delimiterLines = new ArrayList<>();
        String missingEnd = "";
        Splitter splitter = new Splitter(SYNTAX, ";");
        int line = firstLine;
        int counted = 0;
        for (int at = 0; at < text.length && statements.size() < mostStatements; ) {
            Piece piece = splitter.next(text, at, text.length);
            for (; counted < piece.start(); counted++) {
                line += text[counted] == '\n' ? 1 : 0;
            }
            Splitter changed = piece.kind() == Piece.Kind.DELIMITER ? splitter.after(piece, text) : null;
            if (changed != null) {
                delimiterLines.add(line);
                splitter = changed;
            } else if (piece.kind() == Piece.Kind.DELIMITER) {
                statements.add(new Located("DELIMITER", line));
            } else if (piece.kind() == Piece.Kind.STATEMENT) {
                statements.add(new Located(new String(text, piece.start(), piece.end() - piece.start(), UTF_8), line));
                missingEnd = new String(text, piece.end(), piece.next() - piece.end(), UTF_8).isBlank()
                        ? splitter.delimiter()
                        : "";
            }
            at = piece.next();
        }
        return new SqlBody(statements, delimiterLines, missingEnd);
    }
}
