package dev.rookery.masking.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/**
 * Equal for two statements that differ only in the values that they compare with, and so have one lineage. Any other
 * literal is kept, as it may be a position or a name.
 */
record StatementKey(Syntax syntax, String tokens) {
    private static final int LONGEST = 4_096;
    private static final int HEAD_BYTES = Byte.BYTES + Short.BYTES;
    private static final Set<TokenType> COMPARISONS = EnumSet.of(
            TokenType.EQUAL,
            TokenType.NOT_EQUAL,
            TokenType.BANG_EQUAL,
            TokenType.LESS,
            TokenType.LESS_OR_EQUAL,
            TokenType.GREATER,
            TokenType.GREATER_OR_EQUAL);

    /** What the token before allows. */
    private enum Place {
        OTHER,
        NAME,
        NUMBER,
        VALUE,
        LIST,
        MEMBER,
        AFTER_MEMBER
    }

    /** Empty for a statement that is too long to be worth keeping. */
    static Optional<StatementKey> of(byte[] sql, Syntax syntax) {
        if (sql.length > LONGEST) {
            return Optional.empty();
        }
        ByteBuffer key = ByteBuffer.allocate((1 + HEAD_BYTES) * sql.length);
        Lexer lexer = Lexer.ofStatement(sql, syntax);
        Place place = Place.OTHER;
        int copied = 0;
        for (TokenType type = lexer.next(); type != TokenType.END; type = lexer.next()) {
            boolean number = type == TokenType.INTEGER || type == TokenType.DECIMAL;
            // SQLite takes a string for a name in many places.
            boolean value = number || (type == TokenType.STRING && syntax.dialect() != Dialect.SQLITE);
            boolean dropped = place == Place.NUMBER ? number : value && (place == Place.VALUE || place == Place.MEMBER);
            int length = (dropped ? lexer.start() : lexer.end()) - copied;
            key.put((byte) type.code()).putShort((short) length).put(sql, copied, length);
            copied = lexer.end();
            place = dropped && place == Place.MEMBER ? Place.AFTER_MEMBER : after(type, lexer, place);
        }
        return Optional.of(new StatementKey(syntax, new String(key.array(), 0, key.position(), ISO_8859_1)));
    }

    private static Place after(TokenType type, Lexer lexer, Place before) {
        return switch (type) {
            case DOT, AT_AT -> Place.NAME;
            case OPEN -> before == Place.LIST ? Place.MEMBER : Place.OTHER;
            case COMMA -> before == Place.AFTER_MEMBER ? Place.MEMBER : Place.OTHER;
            case WORD -> before == Place.NAME ? Place.OTHER : afterWord(lexer);
            default -> COMPARISONS.contains(type) ? Place.VALUE : Place.OTHER;
        };
    }

    private static Place afterWord(Lexer word) {
        if (word.is("AND") || word.is("BETWEEN") || word.is("LIKE")) {
            return Place.VALUE;
        }
        return word.is("IN") ? Place.LIST : word.is("LIMIT") || word.is("OFFSET") ? Place.NUMBER : Place.OTHER;
    }
}
