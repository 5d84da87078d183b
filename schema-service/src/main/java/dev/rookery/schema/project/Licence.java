package dev.rookery.schema.project;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.schema.script.SectionedScript;
import dev.rookery.schema.script.SqlBody;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The comment that opens each new script.
 *
 * @param customText for the name {@link #CUSTOM}
 */
record Licence(String name, String customText, List<Copyright> copyrights) {
    static final String NONE = "None";
    static final String CUSTOM = "CUSTOM";

    private static final List<String> NAMES = List.of(NONE, "MIT", "BSD", "GPL-2.0");
    private static final Pattern VARIABLE = Pattern.compile("\\$(?:\\$|\\{\\w*+})?");

    /** @param lastYear empty if there is none */
    record Copyright(String holder, String firstYear, String lastYear) {
        String notice() {
            return "Copyright (c) %s%s, %s"
                    .formatted(
                            firstYear, lastYear.isEmpty() || lastYear.equals(firstYear) ? "" : ", " + lastYear, holder);
        }
    }

    /** What a user gives: a licence's name, or the header's own text. */
    static Licence chosen(String choice, Copyright copyright) {
        String given = choice.strip().replace("\r\n", "\n");
        if (given.chars().anyMatch(Character::isWhitespace)) {
            return new Licence(CUSTOM, asComment(given), List.of(copyright));
        }
        String name = NAMES.stream()
                .filter(given.isEmpty() ? NONE::equals : given::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.INVALID_ARGUMENT,
                        "There is no licence named %.40s.".formatted(given),
                        "Name one of %s, or give the header's own text.".formatted(String.join(", ", NAMES))));
        return new Licence(name, "", List.of(copyright));
    }

    /** Ends with a blank line. */
    String header() {
        String notices = copyrights.stream().map(Copyright::notice).collect(Collectors.joining("\n"));
        String text = switch (name) {
            case CUSTOM -> filledIn(commentLines(notices));
            case NONE -> blockComment(notices);
            default -> blockComment(notices + "\n\nLicensed under the " + name + " licence.");
        };
        return asComment(text.replace("\r\n", "\n").strip()) + "\n\n";
    }

    private String filledIn(String notices) {
        Copyright first = copyrights.isEmpty() ? new Copyright("", "", "") : copyrights.getFirst();
        Map<String, String> values = Map.of(
                "$$",
                "$",
                "${copyright_notices}",
                notices,
                "${copyright_holder}",
                first.holder(),
                "${year}",
                first.firstYear());
        // The notices bring the start of their own comment lines.
        return VARIABLE.matcher(customText.replace(" * ${copyright_notices}", "${copyright_notices}"))
                .replaceAll(found -> {
                    String value = values.get(found.group());
                    if (value == null) {
                        throw new RookeryException(
                                ErrorCode.INVALID_ARGUMENT,
                                "The licence text has %s, which stands for nothing.".formatted(found.group()),
                                "Use ${copyright_notices}, ${copyright_holder} or ${year}, and $$ for a dollar sign.");
                    }
                    return Matcher.quoteReplacement(value);
                });
    }

    private static String asComment(String text) {
        boolean isComment = (text.startsWith("/*") || text.startsWith("--"))
                && !SqlBody.hasStatement(text)
                && !SectionedScript.holdsBanner(text);
        return isComment ? text : blockComment(text);
    }

    private static String blockComment(String text) {
        return "/*\n" + commentLines(text) + "\n */";
    }

    private static String commentLines(String text) {
        return text.lines()
                .map(line -> (" * " + line.replace("*/", "* /")).stripTrailing())
                .collect(Collectors.joining("\n"));
    }
}
