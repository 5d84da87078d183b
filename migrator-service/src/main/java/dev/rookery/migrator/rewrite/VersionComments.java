package dev.rookery.migrator.rewrite;

import dev.rookery.sql.Dialect;
import dev.rookery.sql.SqlMode;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.Tokens;
import java.io.ByteArrayOutputStream;

/** MariaDB skips comments for MySQL 5.7 and later, and runs some that MySQL skipped. This leaves it no choice. */
public final class VersionComments {
    private VersionComments() {}

    /** The statement as the source read it. */
    public static Tokens unwrap(byte[] text, String sqlMode, SourceFacts source) {
        Lexer lexer = Lexer.ofStatement(text, Syntax.of(Dialect.MYSQL, SqlMode.of(sqlMode), source.versionId()));
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        int copied = 0;
        for (TokenType type = lexer.next(); type != TokenType.END; type = lexer.next()) {
            if (type == TokenType.CODE_START || type == TokenType.CODE_END || type == TokenType.SKIPPED_CODE) {
                plain.write(text, copied, lexer.start() - copied);
                plain.write(' ');
                copied = lexer.end();
            }
        }
        plain.write(text, copied, text.length - copied);
        return new Tokens(plain.toByteArray(), Syntax.of(Dialect.MARIADB, sqlMode));
    }
}
