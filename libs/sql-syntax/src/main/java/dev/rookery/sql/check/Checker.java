package dev.rookery.sql.check;

import dev.rookery.contracts.sql.CheckResult;
import dev.rookery.contracts.sql.CheckResult.Note;
import dev.rookery.contracts.sql.CheckResult.SyntaxError;
import dev.rookery.sql.document.ParsedStatement;
import dev.rookery.sql.document.ScriptParser;
import dev.rookery.sql.document.ScriptSettings;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.grammar.Parse;
import dev.rookery.sql.lex.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Finds the statements of a script that the server would answer with a syntax error. */
public final class Checker {
    public static final String BAD_DELIMITER = "DELIMITER needs a delimiter without a backslash, such as $$";

    private static final int MAX_SHOWN = 12;
    private static final int MAX_NOTES = 1000;
    private static final String CUT_BODY =
            "The delimiter cuts this stored program short. Put a line such as DELIMITER $$ before it, and end it with $$.";

    private final SourceText source;
    private final int maxErrors;
    private final List<SyntaxError> errors = new ArrayList<>();
    private final List<Note> notes = new ArrayList<>();
    private int errorCount;
    private int badDelimiters;

    private Checker(SourceText source, int maxErrors) {
        this.source = source;
        this.maxErrors = maxErrors;
    }

    /** @param maxErrors caps the list, not the count */
    public static CheckResult check(SourceText source, ScriptSettings settings, int maxErrors) {
        return new Checker(source, maxErrors).run(new ScriptParser(source.bytes(), settings));
    }

    /** What to add to an error's message where there is no room for a long list; empty then. */
    public static String expectation(List<String> expected) {
        return expected.isEmpty() || expected.size() > MAX_SHOWN
                ? ""
                : expected.stream()
                        .map(token -> Character.isLetter(token.charAt(0)) ? token : "'" + token + "'")
                        .collect(Collectors.joining(", ", "; expected ", ""));
    }

    private CheckResult run(ScriptParser parser) {
        int statements = 0;
        int unchecked = 0;
        boolean inOracleRun = false;
        for (ParsedStatement statement = parser.next(); statement != null; statement = parser.next()) {
            addBadDelimiters(parser);
            statements++;
            switch (statement.parse()) {
                case Parse.Tree tree -> {}
                case Parse.Invalid invalid -> add(invalid);
                case Parse.Unchecked(Tokens tokens, Parse.Reason reason) -> {
                    unchecked++;
                    if (!inOracleRun) {
                        note(tokens.start(0), reason.message());
                    }
                    inOracleRun = reason == Parse.Reason.ORACLE_MODE;
                }
            }
            inOracleRun &= parser.mode().oracle();
        }
        addBadDelimiters(parser);
        return new CheckResult(errorCount + unchecked == 0, statements, errorCount, unchecked, errors, notes);
    }

    private void add(Parse.Invalid invalid) {
        if (errorCount++ < maxErrors) {
            boolean atEnd = invalid.token() == invalid.tokens().count();
            int offset = invalid.tokens().start(invalid.token());
            List<String> expected = invalid.expected();
            errors.add(new SyntaxError(
                    atEnd ? source.positionAfter(offset) : source.position(offset),
                    invalid.tokenText(),
                    invalid.message(),
                    expected));
            if (atEnd
                    && expected.contains(";")
                    && invalid.tokens().to() < source.bytes().length
                    && source.bytes()[invalid.tokens().to()] == ';') {
                note(invalid.tokens().start(0), CUT_BODY);
            }
        }
    }

    private void addBadDelimiters(ScriptParser parser) {
        for (; badDelimiters < parser.badDelimiters().size(); badDelimiters++) {
            if (errorCount++ < maxErrors) {
                errors.add(new SyntaxError(
                        source.position(
                                parser.badDelimiters().get(badDelimiters).start()),
                        "DELIMITER",
                        BAD_DELIMITER,
                        List.of()));
            }
        }
    }

    private void note(int offset, String message) {
        if (notes.size() < MAX_NOTES) {
            notes.add(new Note(source.position(offset), message));
        }
    }
}
