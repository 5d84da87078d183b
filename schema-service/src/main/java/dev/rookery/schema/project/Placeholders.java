package dev.rookery.schema.project;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The values that one deployment gives to a project's placeholders. */
public final class Placeholders {
    private static final Pattern FORM = Pattern.compile("/\\*<msm:([A-Za-z_]\\w*+)>\\*/");
    private static final Pattern VALUE = Pattern.compile("\\w{0,64}");
    private static final int MOST_PATTERN_STEPS = 1_000_000;

    private final Map<String, String> values = new HashMap<>();

    /** @param declared the setting {@code substitutions} */
    Placeholders(JsonNode declared, @Nullable JsonNode given) {
        if (given != null) {
            given.propertyNames().stream()
                    .filter(name -> !declared.has(name))
                    .findFirst()
                    .ifPresent(name -> {
                        throw undeclared(name);
                    });
        }
        declared.forEachEntry((name, rules) -> {
            JsonNode value = given != null && given.hasNonNull(name) ? given.get(name) : rules.path("default");
            values.put(name, checked(name, value, rules.path("pattern")));
        });
    }

    public String applyTo(String text) {
        return replace(text, name -> {
            String value = values.get(name);
            if (value == null) {
                throw undeclared(name);
            }
            return value;
        });
    }

    static String replace(String text, UnaryOperator<String> valueOf) {
        return text.contains("/*<msm:")
                ? FORM.matcher(text).replaceAll(found -> Matcher.quoteReplacement(valueOf.apply(found.group(1))))
                : text;
    }

    static List<String> namesIn(String text) {
        return FORM.matcher(text)
                .results()
                .map(found -> found.group(1))
                .distinct()
                .toList();
    }

    private static String checked(String name, JsonNode given, JsonNode pattern) {
        String value = given.isMissingNode() || given.isNull()
                ? ""
                : given.isString() ? given.stringValue() : given.toString();
        if (!VALUE.matcher(value).matches()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The value for the placeholder %s cannot go into SQL.".formatted(name),
                    "Use up to 64 letters, digits and _.");
        }
        if (pattern.isString() && !matches(name, pattern.stringValue(), value)) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The value \"%s\" for the placeholder %s does not match %s."
                            .formatted(value, name, pattern.stringValue()),
                    "Give one that does, in substitutions.");
        }
        return value;
    }

    private static boolean matches(String name, String pattern, String value) {
        try {
            return Pattern.compile(pattern).matcher(new Rationed(value)).matches();
        } catch (PatternSyntaxException | IllegalStateException e) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    "The pattern of the placeholder %s is no regular expression, or takes too long to match."
                            .formatted(name),
                    "Correct it in " + ProjectSettings.FILE + ".",
                    e);
        }
    }

    private static RookeryException undeclared(String name) {
        return new RookeryException(
                ErrorCode.INVALID_ARGUMENT,
                "The project declares no placeholder %.64s.".formatted(name),
                "Check the name, or add it under \"substitutions\" in " + ProjectSettings.FILE + ".");
    }

    /** Ends a match that backtracks without end, which nothing could interrupt. */
    private static final class Rationed implements CharSequence {
        private final String text;
        private int steps;

        Rationed(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            if (++steps > MOST_PATTERN_STEPS) {
                throw new IllegalStateException("Too many steps");
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
