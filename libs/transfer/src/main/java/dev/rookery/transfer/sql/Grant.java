package dev.rookery.transfer.sql;

import dev.rookery.sql.lex.TokenType;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One line of SHOW GRANTS. */
public record Grant(Tokens tokens) {
    public boolean isDefaultRole() {
        return tokens.is(0, "SET", "DEFAULT", "ROLE");
    }

    public @Nullable Account grantee() {
        int to = Math.max(tokens.find(0, "TO"), tokens.find(0, "FROM"));
        return to < 0 ? null : accountAt(tokens, to + 1);
    }

    /** The roles that it grants, if it is that kind. */
    public List<Account> roles() {
        if (!tokens.is(0, "GRANT") || tokens.find(0, "ON") >= 0) {
            return List.of();
        }
        return items().stream().map(item -> accountAt(item, 0)).toList();
    }

    /** One statement for each privilege or role. */
    public List<Tokens> singly() {
        return listEnd() < 0
                ? List.of(tokens)
                : items().stream()
                        .map(item -> tokens.withItems(0, listEnd(), List.of(Tokens.of(" " + item + " "))))
                        .toList();
    }

    /** Whether it gives the privilege on all of a schema or, where one is named, on that table. */
    public boolean gives(String privilege, String schema, @Nullable String table) {
        int on = tokens.find(0, "ON");
        if (!tokens.is(0, "GRANT") || on < 0 || tokens.type(on + 2) != TokenType.DOT) {
            return false;
        }
        boolean reaches = tokens.type(on + 1) == TokenType.STAR
                || (tokens.type(on + 3) == TokenType.STAR
                        ? like(tokens.name(on + 1), schema)
                        : tokens.name(on + 1).equals(schema)
                                && tokens.name(on + 3).equals(table));
        return reaches
                && items().stream()
                        .anyMatch(item -> item.is(0, "ALL") || item.toString().equals(privilege));
    }

    private List<Tokens> items() {
        return tokens.itemsBetween(0, listEnd());
    }

    private int listEnd() {
        int on = tokens.find(0, "ON");
        return on >= 0 ? on : tokens.find(0, "TO");
    }

    private static Account accountAt(Tokens tokens, int index) {
        if (tokens.type(index + 1) != TokenType.AT_NAME) {
            return new Account(tokens.name(index), null);
        }
        return new Account(
                tokens.name(index),
                Tokens.of(tokens.name(index + 1).substring(1)).name(0));
    }

    /** A grant on a schema names it with the wildcards of LIKE. */
    private static boolean like(String pattern, String schema) {
        StringBuilder regex = new StringBuilder();
        for (int i = 0; i < pattern.length(); i++) {
            char c = pattern.charAt(i);
            if (c == '%' || c == '_') {
                regex.append(c == '%' ? ".*" : ".");
            } else {
                regex.append(
                        Pattern.quote(String.valueOf(c == '\\' && i + 1 < pattern.length() ? pattern.charAt(++i) : c)));
            }
        }
        return Pattern.compile(regex.toString(), Pattern.DOTALL).matcher(schema).matches();
    }
}
