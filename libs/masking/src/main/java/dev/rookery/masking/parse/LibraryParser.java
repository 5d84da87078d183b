package dev.rookery.masking.parse;

import dev.rookery.masking.model.Parsed;
import dev.rookery.masking.model.Query;
import dev.rookery.masking.model.Unreadable;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.statement.Statement;

/** Runs JSqlParser within a time limit, and remembers its latest results, as it takes a millisecond or more for each. */
final class LibraryParser {
    private static final int MOST_REMEMBERED = 256;
    private static final int LONGEST_REMEMBERED = 8_192;
    private static final int PATIENCE_SECONDS = 5;
    private static final Map<String, Parsed> REMEMBERED = new ConcurrentHashMap<>();

    private LibraryParser() {}

    static Parsed read(Words words) {
        PlainText text = PlainText.of(words);
        String key = words.dialect() + text.sql();
        Parsed parsed = REMEMBERED.get(key);
        if (parsed == null) {
            LibraryNames names = new LibraryNames(text.names());
            Query query = new LibraryReader(names, words.dialect()).statement(parse(text.sql()));
            parsed = new Parsed(query, names.stray());
            if (REMEMBERED.size() >= MOST_REMEMBERED) {
                REMEMBERED.clear();
            }
            if (key.length() <= LONGEST_REMEMBERED) {
                REMEMBERED.put(key, parsed);
            }
        }
        return parsed;
    }

    private static Statement parse(String sql) {
        if (sql.isBlank()) {
            throw new Unreadable("the statement is empty");
        }
        CCJSqlParser parser = CCJSqlParserUtil.newParser(sql);
        CompletableFuture<Boolean> overdue =
                new CompletableFuture<Boolean>().completeOnTimeout(true, PATIENCE_SECONDS, TimeUnit.SECONDS);
        CompletableFuture<Void> stop = overdue.thenAccept(late -> parser.interrupted = late);
        try {
            Statement statement = parser.Statement();
            if (stop.isDone() || parser.getNextToken().kind != CCJSqlParser.EOF) {
                throw new ParseException();
            }
            return statement;
        } catch (ParseException | RuntimeException e) {
            String near = e instanceof ParseException known && known.currentToken != null
                    ? known.currentToken.next.image
                    : "";
            throw new Unreadable("the statement could not be parsed"
                    + (near.matches("[A-Za-z_(),]\\w*") ? " near `" + near + "`" : ""));
        } finally {
            overdue.complete(false);
        }
    }
}
