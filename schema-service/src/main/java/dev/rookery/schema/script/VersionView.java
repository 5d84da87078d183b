package dev.rookery.schema.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.List;

/** The view that says which version a schema is at, on a server and in a development script. */
public final class VersionView {
    public static final String NAME = "msm_schema_version";

    private static final String EARLY_SECTION = "911";

    private VersionView() {}

    /** Other tools search for these names in backticks. */
    public static String create(Version version) {
        return "CREATE OR REPLACE SQL SECURITY INVOKER\nVIEW `%s` (`major`,`minor`,`patch`) AS\nSELECT %d, %d, %d"
                .formatted(NAME, version.major(), version.minor(), version.patch());
    }

    public static boolean isStamp(Section section) {
        return section.number().equals(SectionId.STAMP.number())
                || section.number().equals(EARLY_SECTION);
    }

    public static Version read(SectionedScript script) {
        Tokens tokens = Tokens.of(stamp(script).body());
        List<Integer> numbers = literals(tokens, script).stream()
                .map(at -> Integer.parseInt(tokens.name(at)))
                .toList();
        return new Version(numbers.get(0), numbers.get(1), numbers.get(2));
    }

    /** The script's whole text, with only the three numbers changed. */
    public static String write(SectionedScript script, Version version) {
        return script.withEdit(stamp(script).number(), body -> {
            Tokens tokens = Tokens.of(body);
            List<Integer> literals = literals(tokens, script);
            for (int i = 0; i < literals.size(); i++) {
                tokens = tokens.replace(
                        literals.get(i),
                        literals.get(i) + 1,
                        version.numbers().get(i).toString());
            }
            return new String(tokens.bytes(), UTF_8);
        });
    }

    private static Section stamp(SectionedScript script) {
        return script.find(SectionId.STAMP.number())
                .or(() -> script.find(EARLY_SECTION))
                .orElseThrow(() -> missing(script));
    }

    private static List<Integer> literals(Tokens tokens, SectionedScript script) {
        int view = 0;
        while (view < tokens.size()
                && !(tokens.name(view).equals(NAME) && tokens.type(view + 1) != TokenType.SEMICOLON)) {
            view++;
        }
        List<Integer> literals = new ArrayList<>();
        int select = tokens.find(view, "SELECT");
        for (int at = select; at >= 0 && at < tokens.size() && tokens.type(at) != TokenType.SEMICOLON; at++) {
            if (at == select || tokens.type(at) == TokenType.COMMA) {
                literals.add(at + 1);
            }
        }
        if (literals.size() != 3
                || !literals.stream()
                        .allMatch(at -> tokens.type(at) == TokenType.INTEGER
                                && tokens.name(at).length() <= 9)) {
            throw missing(script);
        }
        return literals;
    }

    private static RookeryException missing(SectionedScript script) {
        return new RookeryException(
                ErrorCode.INVALID_ARGUMENT,
                "%s does not state its version in section 910.".formatted(script.name()),
                "Put this there: " + create(new Version(1, 0, 0)).replace('\n', ' ') + ";");
    }
}
