package dev.rookery.sql.corpus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.sql.check.Checker;
import dev.rookery.sql.corpus.Judge.Verdict;
import dev.rookery.sql.document.ScriptSettings;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.format.SqlFormatter;
import dev.rookery.sql.format.Style;
import dev.rookery.sql.grammar.Parse;
import dev.rookery.sql.grammar.StatementParser;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.outline.Outliner;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import dev.rookery.testing.MariaDbSuite;
import dev.rookery.testing.TestingServer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** MariaDB's own test suite, with a real server as the judge of every statement. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CorpusTest {
    private static final int VERSION = 101_119;

    /** No statement holds this delimiter, so each is read whole, as the server reads it. */
    private static final ScriptSettings WHOLE = ScriptSettings.of("", "\u0001\u0002", VERSION);

    private final Map<String, Map<Verdict, List<String>>> judged = new HashMap<>();
    private Judge judge;

    @BeforeAll
    void connect() throws SQLException {
        judge = new Judge(TestingServer.shared(TestingServer.Vendor.MARIADB).connect());
    }

    @AfterAll
    void disconnect() throws SQLException {
        judge.close();
    }

    private Map<Verdict, List<String>> judge(List<String> statements) throws SQLException {
        Map<Verdict, List<String>> byVerdict = new EnumMap<>(Verdict.class);
        for (String sql : statements) {
            byVerdict
                    .computeIfAbsent(judge.verdict(sql), verdict -> new ArrayList<>())
                    .add(sql);
        }
        return byVerdict;
    }

    private List<String> statements(String folder, Verdict verdict) throws Exception {
        if (!judged.containsKey(folder)) {
            judged.put(folder, judge(MariaDbSuite.statements(folder)));
        }
        return judged.get(folder).get(verdict);
    }

    private static List<String> misjudged(List<String> statements, boolean valid) {
        return statements.stream()
                .filter(sql -> Checker.check(SourceText.of(sql), WHOLE, 1).valid() != valid)
                .toList();
    }

    private static void assertShare(String what, List<String> wrong, int total, double percent) {
        double right = 100.0 * (total - wrong.size()) / total;
        System.out.printf("%s: %d of %d (%.3f %%)%n", what, total - wrong.size(), total, right);
        assertThat(right)
                .as("%s; wrong on %s", what, wrong.stream().limit(20).toList())
                .isGreaterThanOrEqualTo(percent);
    }

    @ParameterizedTest
    @ValueSource(strings = {"main", "suite"})
    void agreesWithTheServer(String folder) throws Exception {
        List<String> valid = statements(folder, Verdict.VALID);
        List<String> invalid = statements(folder, Verdict.INVALID);

        assertThat(valid).hasSizeGreaterThan(50_000);
        assertShare(folder + ", valid accepted", misjudged(valid, true), valid.size(), 99.9);
        assertShare(folder + ", invalid rejected", misjudged(invalid, false), invalid.size(), 97);
    }

    @ParameterizedTest
    @ValueSource(strings = {"main", "suite"})
    void agreesWithTheServerOnMutants(String folder) throws Exception {
        Map<Verdict, List<String>> mutants = judge(Mutations.of(statements(folder, Verdict.VALID), 2027, 30_000));
        List<String> wrong = new ArrayList<>(misjudged(mutants.get(Verdict.VALID), true));
        wrong.addAll(misjudged(mutants.get(Verdict.INVALID), false));

        assertShare(
                folder + ", mutants agreed on",
                wrong,
                mutants.get(Verdict.VALID).size() + mutants.get(Verdict.INVALID).size(),
                99.5);
    }

    @Test
    void formattingKeepsEveryTokenAndCommentAndIsStable() throws Exception {
        Random random = new Random(7);
        List<Style> styles = List.of(Style.DEFAULT, Style.of(30, "lower", "tab"), Style.of(0, "upper", "4"));
        for (String original : statements("main", Verdict.VALID)) {
            for (String sql : List.of(original, withComment(original, random))) {
                Style style = styles.get(random.nextInt(styles.size()));
                String formatted = SqlFormatter.format(sql, WHOLE, style);

                assertThat(tokens(formatted)).as(sql).isEqualTo(tokens(sql));
                assertThat(SqlFormatter.format(formatted, WHOLE, style)).as(sql).isEqualTo(formatted);
            }
        }
    }

    @Test
    void outlinesEveryStatement() throws Exception {
        String script = String.join("\n" + WHOLE.delimiter(), statements("main", Verdict.VALID));

        assertThat(Outliner.outline(SourceText.of(script), null, WHOLE)
                        .statements()
                        .applied())
                .isGreaterThan(10_000);
    }

    private static String withComment(String sql, Random random) {
        int blank = sql.indexOf(' ', random.nextInt(sql.length()));
        String comment = List.of(" /* c */ ", " -- c\n", "\n/* c */", "\n\n # c\n", "/* c\n d */")
                .get(random.nextInt(5));
        return blank < 0 ? sql : sql.substring(0, blank) + comment + sql.substring(blank + 1);
    }

    /** Every token and comment. Only a word that the parser does not take for a name loses its letter case. */
    private static String tokens(String sql) {
        byte[] text = sql.getBytes(UTF_8);
        Tokens tokens = new Tokens(text, 0, text.length, WHOLE.mode(), VERSION);
        StringBuilder all = new StringBuilder();
        if (StatementParser.parse(tokens) instanceof Parse.Tree(Node root)) {
            root.walk(node -> all.append(node.kind() == NodeKind.NAME ? node.text() : node.kind())
                    .append('\0'));
        }
        Lexer lexer = Lexer.ofScript(text, 0, text.length, tokens.syntax());
        for (TokenType type = lexer.next(); type != TokenType.END; type = lexer.next()) {
            all.append(
                            type == TokenType.WORD
                                    ? lexer.upperCaseText()
                                    : new String(text, lexer.start(), lexer.end() - lexer.start(), UTF_8))
                    .append('\0');
        }
        return all.toString();
    }
}
