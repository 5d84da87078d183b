package dev.rookery.sql.grammar;

import dev.rookery.sql.grammar.Sequence.Step;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.lex.Vocabulary;
import dev.rookery.sql.tree.NodeKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the syntax files into rules. */
final class GrammarReader {
    private static final Pattern HEAD = Pattern.compile("^(@?)(\\w+) \\|?=", Pattern.MULTILINE);
    private static final Pattern ITEM = Pattern.compile("'[^']+'|,\\.\\.|<[\\d.]+>|\\{\\w+}|\\w+:?|\\S");

    private final Map<String, String> definitions = new LinkedHashMap<>();
    private final Map<String, Nested> nested = new LinkedHashMap<>();
    private final Map<String, Rule> rules = new HashMap<>();
    private final Set<String> inProgress = new HashSet<>();
    private final List<Rule> made = new ArrayList<>();
    private final Set<Integer> releases = new TreeSet<>();

    GrammarReader(String text) {
        Matcher head = HEAD.matcher(text);
        for (boolean found = head.find(); found; ) {
            String name = head.group(2);
            int bodyStart = head.end();
            if (!head.group(1).isEmpty()) {
                nested.put(name, keep(new Nested()));
            }
            found = head.find();
            definitions.merge(
                    name, text.substring(bodyStart, found ? head.start() : text.length()), (a, b) -> a + "|" + b);
        }
        defineTokenClasses();
    }

    private void defineTokenClasses() {
        OneToken word = OneToken.of(
                OneToken.AS_NAME, s -> Vocabulary.type(s) == TokenType.WORD || Vocabulary.type(s) == TokenType.NAME);
        OneToken anyName = word.or(OneToken.of(OneToken.AS_NAME, s -> s == TokenType.QUOTED_NAME.code()));
        rules.put("literal_row", keep(new LiteralRow()));
        rules.put("any_word", keep(word));
        rules.put("name", keep(anyName.without(OneToken.of(OneToken.ITSELF, Vocabulary::isReserved))));
        rules.put("plain_name", keep(anyName.without(OneToken.of(OneToken.ITSELF, Vocabulary::isServerKeyword))));
        rules.put("introducer", keep(OneToken.of(OneToken.ITSELF, Vocabulary::isIntroducer)));
    }

    /** Builds all rules, and returns the named one. Every other must be reachable from it. */
    Rule read(String top) {
        Rule rule = rule(top);
        nested.forEach((name, guard) -> guard.define(build(name)));
        for (String name : definitions.keySet()) {
            if (!rules.containsKey(name)) {
                throw new IllegalStateException("No rule uses " + name);
            }
        }
        made.forEach(Rule::prepare);
        for (Rule each : made) {
            if (each instanceof Sequence sequence) {
                sequence.findShortcuts();
            }
        }
        return rule;
    }

    /** The versions that some syntax needs, oldest first. */
    List<Integer> releases() {
        return List.copyOf(releases);
    }

    private <R extends Rule> R keep(R rule) {
        made.add(rule);
        return rule;
    }

    private Rule rule(String name) {
        Rule rule = rules.get(name);
        if (rule == null) {
            rule = nested.containsKey(name) ? nested.get(name) : build(name);
            rules.put(name, rule);
        }
        return rule;
    }

    private Rule build(String name) {
        String definition = definitions.get(name);
        if (definition == null) {
            int symbol = Vocabulary.symbol(name.startsWith("'") ? name.substring(1, name.length() - 1) : name);
            if (symbol < 0) {
                throw new IllegalStateException("No rule or token is named " + name + ", in " + inProgress);
            }
            return keep(OneToken.of(symbol));
        }
        if (!inProgress.add(name)) {
            throw new IllegalStateException(name + " contains itself, so a rule on that cycle needs an @");
        }
        Deque<String> items = new ArrayDeque<>();
        for (Matcher item = ITEM.matcher(definition); item.find(); ) {
            items.add(item.group());
        }
        items.add(";");
        Rule rule = choice(items, ";");
        inProgress.remove(name);
        return Character.isUpperCase(name.charAt(0)) ? labelled(name, rule) : rule;
    }

    private Rule labelled(String label, Rule rule) {
        return keep(new Labelled(
                NodeKind.valueOf(label.replaceAll("\\B([A-Z])", "_$1").toUpperCase(Locale.ROOT)), rule));
    }

    private Rule choice(Deque<String> items, String closer) {
        List<Rule> alternatives = new ArrayList<>();
        String separator;
        do {
            Rule read = sequence(items, closer);
            for (Rule alternative : read instanceof Choice inner ? inner.alternatives() : List.of(read)) {
                if (alternative instanceof OneToken token
                        && !alternatives.isEmpty()
                        && alternatives.getLast() instanceof OneToken before) {
                    alternatives.set(alternatives.size() - 1, before.or(token));
                } else {
                    alternatives.add(alternative);
                }
            }
            separator = items.remove();
        } while (separator.equals("|"));
        made.addAll(alternatives);
        return alternatives.size() == 1 ? alternatives.getFirst() : keep(new Choice(alternatives));
    }

    private Rule sequence(Deque<String> items, String closer) {
        List<Step> steps = new ArrayList<>();
        while (!items.element().equals("|") && !items.element().equals(closer)) {
            steps.addAll(stepsOf(items.element().equals("!") ? refusal(items, closer) : repeated(items)));
        }
        return sequence(steps);
    }

    private Rule sequence(List<Step> steps) {
        return steps.size() == 1 && !steps.getFirst().optional ? steps.getFirst().rule : keep(new Sequence(steps));
    }

    /** A sequence within a sequence adds its steps, which saves a call. */
    private static List<Step> stepsOf(Rule rule) {
        return rule instanceof Sequence inner ? inner.steps() : List.of(new Step(rule, false, false));
    }

    private Rule concatenation(Rule head, Rule tail) {
        List<Step> steps = new ArrayList<>(stepsOf(head));
        steps.addAll(stepsOf(tail));
        return sequence(steps);
    }

    private Rule refusal(Deque<String> items, String closer) {
        items.remove();
        Rule refused = item(items);
        Rule condition = keep(Condition.lookAhead(refused, false));
        if (items.element().equals("|") || items.element().equals(closer)) {
            return condition;
        }
        Rule next = repeated(items);
        return refused instanceof OneToken some && next instanceof OneToken all
                ? keep(all.without(some))
                : concatenation(condition, next);
    }

    private Rule repeated(Deque<String> items) {
        Rule rule = item(items);
        String mark = items.remove();
        return switch (mark) {
            case "*" -> sequence(List.of(new Step(rule, true, true)));
            case "+" -> concatenation(rule, sequence(List.of(new Step(rule, true, true))));
            case ",.." -> keep(new CommaList(rule));
            default -> {
                items.addFirst(mark);
                yield rule;
            }
        };
    }

    private Rule item(Deque<String> items) {
        String item = items.remove();
        return switch (item.charAt(0)) {
            case '(' -> choice(items, ")");
            case '[' -> sequence(List.of(new Step(choice(items, "]"), true, false)));
            case '&' -> keep(Condition.lookAhead(item(items), true));
            case '{' -> keep(Condition.named(item.substring(1, item.length() - 1)));
            case '<' -> {
                int versionId = Vocabulary.versionId(item.substring(1, item.length() - 1));
                releases.add(versionId);
                yield concatenation(keep(Condition.fromVersion(versionId)), item(items));
            }
            default -> item.endsWith(":") ? labelled(item.substring(0, item.length() - 1), item(items)) : rule(item);
        };
    }
}
