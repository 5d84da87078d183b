package dev.rookery.schema.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.lex.Vocabulary;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the checks of a release ask of one statement. It goes by tokens, so that it reads MySQL's SQL too. */
public final class Statement {
    private static final Set<String> KINDS = Set.of(
            "TABLE",
            "TABLES",
            "SEQUENCE",
            "INDEX",
            "VIEW",
            "PROCEDURE",
            "FUNCTION",
            "PACKAGE",
            "TRIGGER",
            "EVENT",
            "ROLE",
            "USER",
            "SCHEMA",
            "DATABASE",
            "PREPARE");
    private static final Set<String> ROUTINES = Set.of("PROCEDURE", "FUNCTION", "PACKAGE");
    private static final Set<String> BEFORE_TABLE =
            Set.of("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "QUICK", "IGNORE", "INTO", "FROM");
    private static final Set<String> BEFORE_NESTED = Set.of("BEGIN", "THEN", "ELSE", "DO", "LOOP", "REPEAT");
    private static final Pattern NOT_A_NAME = Pattern.compile("[^\\p{L}\\p{N}_$]+");
    private static final Pattern DELIMITER_RESET = Pattern.compile("(?im)^DELIMITER ;[ \\t]*+$");
    private static final int MOST_MODIFIERS = 20;

    private final Tokens tokens;
    private final String schema;
    private @Nullable String essence;

    /** A schema object or a role. Only for some kinds does the letter case tell two apart, so it is left out. */
    public record Subject(String kind, String name) {
        public Subject {
            name = name.toLowerCase(Locale.ROOT);
        }

        public boolean isRoutine() {
            return ROUTINES.contains(kind);
        }

        public boolean isSchema() {
            return kind.equals("SCHEMA") || kind.equals("DATABASE");
        }

        /** Whether it holds code and no rows. */
        public boolean isProgram() {
            return isRoutine() || kind.equals("VIEW") || kind.equals("TRIGGER") || kind.equals("EVENT");
        }

        @Override
        public String toString() {
            return kind.toLowerCase(Locale.ROOT) + " `" + name + "`";
        }
    }

    /** One privilege or role, for one grantee. {@code object} is empty for a role. */
    public record Permission(String privilege, String object, String grantee) {
        @Override
        public String toString() {
            return privilege + (object.isEmpty() ? "" : " on " + object) + " for `" + grantee + "`";
        }
    }

    /** @param schema the project's own, which as a qualifier says nothing */
    public Statement(String sql, String schema) {
        tokens = Tokens.of(sql);
        this.schema = schema;
    }

    public String verb() {
        return word(0);
    }

    /** Whether a quote or comment runs on past its end. */
    public boolean isUnclosed() {
        return tokens.type(tokens.size() - 1) == TokenType.UNCLOSED;
    }

    /** Whether a routine is only BEGIN END. */
    public boolean hasEmptyBody() {
        return tokens.find(0, "BEGIN") == tokens.size() - 2;
    }

    /** Whether it is a CREATE OR REPLACE. */
    public boolean replaces() {
        return tokens.is(0, "CREATE", "OR", "REPLACE");
    }

    /** Whether it is a CREATE ... IF NOT EXISTS. */
    public boolean keepsExisting() {
        return verb().equals("CREATE") && tokens.is(afterKind(kindAt(0)) - 3, "IF", "NOT", "EXISTS");
    }

    /** Whether a semicolon was meant to end it where another delimiter is in force, so that it runs on into the next. */
    public boolean overruns() {
        int end = tokens.find(0, TokenType.SEMICOLON);
        boolean hasNoBody = verb().equals("DROP")
                || (verb().equals("CREATE") && word(kindAt(0)).equals("VIEW"));
        return (hasNoBody && end >= 0 && end < tokens.size() - 1)
                || (end >= 0 && DELIMITER_RESET.matcher(tokens.toString()).find());
    }

    /** What a CREATE, ALTER or DROP with this verb names. */
    public List<Subject> subjectsOf(String verb) {
        int kind = verb().equals(verb) ? kindAt(0) : -1;
        if (kind < 0) {
            return List.of();
        }
        List<Subject> subjects = new ArrayList<>(List.of(new Subject(word(kind), nameAt(afterKind(kind)))));
        if (verb.equals("DROP") || word(kind).equals("ROLE")) {
            for (int at = tokens.find(kind, TokenType.COMMA); at >= 0; at = tokens.find(at + 1, TokenType.COMMA)) {
                subjects.add(new Subject(word(kind), nameAt(at + 1)));
            }
        }
        return subjects;
    }

    /** The table or sequence that it defines or fills, or that its index or trigger is on. Empty if there is none. */
    public String table() {
        int at = 1;
        switch (verb()) {
            case "INSERT", "REPLACE", "UPDATE", "DELETE" -> {
                while (BEFORE_TABLE.contains(word(at))) {
                    at++;
                }
                return nameAt(at);
            }
            case "CREATE", "ALTER", "DROP" -> at = kindAt(0);
            default -> at = -1;
        }
        return switch (word(at)) {
            case "TABLE", "SEQUENCE" -> word(at - 1).equals("TEMPORARY") ? "" : nameAt(afterKind(at));
            case "INDEX", "TRIGGER" -> tokens.find(at, "ON") < 0 ? "" : nameAt(tokens.find(at, "ON") + 1);
            default -> "";
        };
    }

    /** The words of the first thing in it that no stored procedure may do. */
    public Optional<String> unfitForProcedure() {
        for (int at = 0; at < tokens.size(); at = tokens.after(at)) {
            if (at > 0 && !BEFORE_NESTED.contains(word(at - 1))) {
                continue;
            }
            String verb = word(at);
            String kind = word(kindAt(at));
            boolean unfit = switch (verb) {
                case "USE", "DELIMITER", "LOCK", "UNLOCK" -> true;
                case "LOAD" -> tokens.is(at + 1, "DATA") || tokens.is(at + 1, "XML");
                case "CREATE" -> ROUTINES.contains(kind) || kind.equals("TRIGGER") || kind.equals("EVENT");
                case "ALTER" -> ROUTINES.contains(kind) || kind.equals("VIEW");
                case "DROP" -> ROUTINES.contains(kind);
                default -> false;
            };
            if (unfit) {
                return Optional.of(
                        verb.equals("USE") ? verb : (verb + " " + (verb.equals("LOAD") ? word(at + 1) : kind)).strip());
            }
        }
        return Optional.empty();
    }

    /** What a GRANT gives or a REVOKE takes. */
    public List<Permission> permissions() {
        int to = verb().equals("GRANT") ? tokens.find(0, "TO") : verb().equals("REVOKE") ? tokens.find(0, "FROM") : -1;
        if (to < 0) {
            return List.of();
        }
        int on = tokens.find(0, "ON");
        boolean onObject = on > 0 && on < to;
        String object = onObject ? tokens.name(to - 1) : "";
        List<Permission> permissions = new ArrayList<>();
        for (Tokens privilege : tokens.itemsBetween(0, onObject ? on : to)) {
            String what = String.join(" ", new Statement(privilege.toString(), schema).names());
            permissions.add(new Permission(what, object, tokens.name(to + 1)));
            for (int at = tokens.find(to, TokenType.COMMA); at >= 0; at = tokens.find(at + 1, TokenType.COMMA)) {
                permissions.add(new Permission(what, object, tokens.name(at + 1)));
            }
        }
        return permissions;
    }

    /** Every word in lower case, also those in strings, which may be prepared as statements. */
    public List<String> names() {
        List<String> names = new ArrayList<>();
        for (int at = 0; at < tokens.size(); at++) {
            if (tokens.isName(at)) {
                names.add(tokens.name(at).toLowerCase(Locale.ROOT));
            } else if (tokens.type(at) == TokenType.STRING) {
                names.addAll(List.of(NOT_A_NAME.split(tokens.name(at).toLowerCase(Locale.ROOT), -1)));
            }
        }
        return names;
    }

    /** Equal for statements that differ only in comments, blanks, backticks, the case of keywords and the schema's name. */
    public String essence() {
        if (essence == null) {
            essence = distil();
        }
        return essence;
    }

    private String distil() {
        byte[] text = tokens.bytes();
        // A table's name may be a keyword, and its case counts.
        StringBuilder result = new StringBuilder(table());
        int qualifierStart = -1;
        // These tokens include versioned comments, which one of the two servers runs.
        Lexer lexer = Lexer.ofStatement(text, SqlBody.SYNTAX);
        for (TokenType type = lexer.next(); type != TokenType.END; type = lexer.next()) {
            if (type == TokenType.LINE_COMMENT || type == TokenType.BLOCK_COMMENT) {
                continue;
            }
            if (type == TokenType.DOT && qualifierStart >= 0) {
                result.setLength(qualifierStart);
                qualifierStart = -1;
                continue;
            }
            String token = new String(text, lexer.start(), lexer.end() - lexer.start(), UTF_8);
            boolean isName = type == TokenType.WORD || type == TokenType.NAME || type == TokenType.QUOTED_NAME;
            if (type == TokenType.QUOTED_NAME) {
                token = token.substring(1, token.length() - 1).replace("``", "`");
            }
            qualifierStart = isName && token.equals(schema) ? result.length() : -1;
            String upper = isName ? token.toUpperCase(Locale.ROOT) : token;
            result.append('\0').append(Vocabulary.symbol(upper) >= 0 ? upper : token);
        }
        return result.toString();
    }

    private int kindAt(int verb) {
        for (int at = verb + 1; at <= verb + MOST_MODIFIERS; at++) {
            if (KINDS.contains(word(at)) && tokens.type(at - 1) != TokenType.EQUAL) {
                return at;
            }
        }
        return -1;
    }

    private int afterKind(int kind) {
        int at = kind + (tokens.is(kind, "PACKAGE", "BODY") ? 2 : 1);
        return at + (tokens.is(at, "IF", "NOT", "EXISTS") ? 3 : tokens.is(at, "IF", "EXISTS") ? 2 : 0);
    }

    /** Without its qualifier. */
    private String nameAt(int index) {
        return tokens.name(tokens.type(index + 1) == TokenType.DOT ? index + 2 : index);
    }

    private String word(int index) {
        return tokens.type(index) == TokenType.WORD ? tokens.name(index).toUpperCase(Locale.ROOT) : "";
    }
}
