package dev.rookery.masking.sql;

import dev.rookery.masking.value.Shapes;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A server reads a row that a key picks out while it plans, and then prints that row's values as constants. */
final class PlanText {
    private static final Pattern QUOTED = Pattern.compile("'.*'|'.*", Pattern.DOTALL);
    private static final Pattern HAS_EXPRESSION = Pattern.compile("[(<>=]|condition");
    private static final Pattern MEASURE_OR_NUMBER = Pattern.compile(
            "(\\b(?:cost|rows|width|time|loops|hit|read|dirtied|written)=[\\d.e+-]+)|(?<![\\w#$.])\\d[\\w.]*");

    private PlanText() {}

    /** Quotes inside a value are escaped in too many ways, so all from the first quote to the last goes. */
    static String withoutLiterals(String plan) {
        return plan.lines().map(PlanText::line).collect(Collectors.joining("\n"));
    }

    private static String line(String line) {
        String text = QUOTED.matcher(line).replaceAll("'" + Shapes.FULL + "'");
        return HAS_EXPRESSION.matcher(text).find()
                ? MEASURE_OR_NUMBER.matcher(text).replaceAll(found -> found.group(1) == null ? Shapes.FULL : "$1")
                : text;
    }
}
