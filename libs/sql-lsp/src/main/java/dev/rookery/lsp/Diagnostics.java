package dev.rookery.lsp;

import dev.rookery.sql.check.Checker;
import dev.rookery.sql.document.ParsedStatement;
import dev.rookery.sql.grammar.Parse;
import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.script.Directive;
import dev.rookery.sql.script.Piece;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DiagnosticSeverity;
import org.eclipse.lsp4j.Range;

/** What is wrong with a document. */
final class Diagnostics {
    private Diagnostics() {}

    static List<Diagnostic> of(Document document, int most) {
        Analysis analysis = document.analysis();
        List<Diagnostic> found = new ArrayList<>();
        if (analysis.failure != null) {
            found.add(unreadable(document, analysis.failure.failure().message()));
        }
        for (Piece line : analysis.badDelimiters) {
            found.add(warning(document.sourceRange(line.start(), line.end()), "splitter", Checker.BAD_DELIMITER));
        }
        boolean inOracleRun = false;
        for (int i = 0; i < analysis.statements.size() && found.size() < most; i++) {
            ParsedStatement statement = analysis.statements.get(i);
            if (statement.parse() instanceof Parse.Invalid invalid) {
                found.add(syntaxError(document, invalid, statement.shift()));
            } else if (statement.parse() instanceof Parse.Unchecked(Tokens tokens, Parse.Reason reason)
                    && !inOracleRun) {
                found.add(warning(
                        document.sourceRange(tokens.start(0) + statement.shift(), tokens.end(0) + statement.shift()),
                        "not-checked",
                        reason.message()));
            }
            inOracleRun = statement.parse() instanceof Parse.Unchecked
                    && statement.parse().tokens().mode().oracle();
        }
        return found.subList(0, Math.clamp(most, 0, found.size()));
    }

    private static Diagnostic unreadable(Document document, String message) {
        for (Directive directive : document.analysis().directives) {
            if (message.startsWith(directive.place() + ":")) {
                return error(document.range((int) directive.start(), (int) directive.end()), "source", message);
            }
        }
        return warning(document.range(0, 0), "not-checked", message);
    }

    private static Diagnostic syntaxError(Document document, Parse.Invalid invalid, int shift) {
        int start = invalid.tokens().start(invalid.token()) + shift;
        int end = invalid.isUnclosed() ? start + 1 : invalid.tokens().end(invalid.token()) + shift;
        String message = invalid.message() + Checker.expectation(invalid.expected());
        if (document.analysis().isIncluded(start)) {
            var place = document.analysis().source.position(start);
            message = "%s:%d:%d: %s".formatted(place.file(), place.line(), place.column(), message);
        }
        return error(document.sourceRange(start, end), invalid.isUnclosed() ? "unterminated" : "syntax-error", message);
    }

    private static Diagnostic error(Range range, String code, String message) {
        return new Diagnostic(range, message, DiagnosticSeverity.Error, "mariadb", code);
    }

    private static Diagnostic warning(Range range, String code, String message) {
        return new Diagnostic(range, message, DiagnosticSeverity.Warning, "mariadb", code);
    }
}
