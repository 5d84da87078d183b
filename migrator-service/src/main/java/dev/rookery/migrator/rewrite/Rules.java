package dev.rookery.migrator.rewrite;

import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.Tokens;
import java.util.List;
import java.util.stream.Stream;

/** Every rule, in the order in which it runs. */
final class Rules {
    private static final List<Rule> OF_TEXT = List.of(new Charsets(), new Collations());
    private static final List<Rule> OF_OPTIONS = List.of(
            token(TableOptions::withoutEquivalent), token(TableOptions::compression), token(TableOptions::encryption));
    private static final List<Rule> OF_TABLES = List.of(
            TableOptions::engine,
            element(Columns::type),
            element(Columns::generated),
            element(Columns::invisible),
            element(Columns::srid),
            element(Keys::notEnforced),
            element(Keys::fulltextParser),
            element(Keys::invisible),
            element(Keys::multiValued),
            element(Keys::functional),
            element(Columns::padding));
    private static final List<Rule> OF_EXPRESSIONS = List.of(
            token(Operators::jsonArrow),
            token(Operators::castAsJson),
            token(Operators::memberOf),
            token(Operators::defaultReturning),
            token(Operators::geometryCollection),
            token(Functions::uuidToBin),
            token(Functions::regexpLike),
            token(Functions::regexpReplace));
    private static final List<Rule> OF_CODE =
            List.of(Headers::definer, token(Functions::shadowed), token(Operators::forShare));
    private static final List<Rule> OF_PROGRAMS = List.of(
            Headers::disableEvent,
            Headers::keepLapsedEvent,
            new ReservedWords(),
            new RowAlias(),
            token(Operators::dynamicSql));

    private Rules() {}

    static Tokens apply(Tokens create, Site site) {
        Stream<List<Rule>> groups = site.is(ObjectKind.TABLE)
                ? Stream.of(OF_OPTIONS, OF_TABLES, OF_EXPRESSIONS, OF_TEXT)
                : site.is(ObjectKind.VIEW)
                        ? Stream.of(OF_CODE, OF_EXPRESSIONS, OF_TEXT)
                        : site.isProgram()
                                ? Stream.of(OF_CODE, OF_PROGRAMS, OF_EXPRESSIONS, OF_TEXT)
                                : Stream.of(OF_OPTIONS, OF_TEXT);
        Tokens result = create;
        for (Rule rule : groups.flatMap(List::stream).toList()) {
            result = rule.apply(result, site);
        }
        return result;
    }

    private static Rule token(Rule.AtToken rule) {
        return rule;
    }

    private static Rule element(Rule.AtElement rule) {
        return rule;
    }
}
