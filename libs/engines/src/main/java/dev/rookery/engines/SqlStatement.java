package dev.rookery.engines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.StatementShape;
import dev.rookery.sql.Syntax;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;

/** One statement, as the bytes to send, with the values of its placeholders. */
@SuppressWarnings("ArrayRecordComponent") // Passed along, never compared.
public record SqlStatement(byte[] sql, StatementShape shape, List<Parameter> parameters) {
    /** For the drivers that take text. They would change bytes that are not UTF-8, and end the text at a NUL. */
    public String text() {
        String text;
        try {
            text = UTF_8.newDecoder().decode(ByteBuffer.wrap(sql)).toString();
        } catch (CharacterCodingException e) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT, "The statement is not valid UTF-8.", "Save the script as UTF-8.", e);
        }
        if (text.indexOf('\0') >= 0) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The statement holds a NUL character.",
                    "Take it out, or pass the value in params.");
        }
        return text;
    }

    public SqlStatement prefixed(String words, Syntax syntax) {
        byte[] start = words.getBytes(UTF_8);
        return of(
                ByteBuffer.allocate(start.length + sql.length)
                        .put(start)
                        .put(sql)
                        .array(),
                syntax,
                parameters);
    }

    public static SqlStatement of(byte[] sql, Syntax syntax, List<Parameter> parameters) {
        return new SqlStatement(sql, StatementShape.of(sql, syntax), parameters);
    }
}
