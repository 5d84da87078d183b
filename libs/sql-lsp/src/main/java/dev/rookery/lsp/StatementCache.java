package dev.rookery.lsp;

import dev.rookery.sql.SqlMode;
import dev.rookery.sql.document.ScriptParser;
import dev.rookery.sql.grammar.Parse;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Keeps the parses of a document's last version, so that an edit parses only the statements whose text or mode changed. */
final class StatementCache implements ScriptParser.StatementSource {
    private record Key(ByteBuffer text, SqlMode mode) {}

    private Map<Key, Parse> previous = new HashMap<>();
    private Map<Key, Parse> current = new HashMap<>();
    private int parsed;

    /** Forgets what the last version did not use. */
    void startVersion() {
        previous = current;
        current = new HashMap<>();
        parsed = 0;
    }

    /** How many statements this version had to parse. */
    int parsed() {
        return parsed;
    }

    @Override
    public Parse parse(byte[] text, int from, int to, SqlMode mode, int versionId) {
        Key key = new Key(ByteBuffer.wrap(text, from, to - from), mode);
        Parse parse = current.containsKey(key) ? current.get(key) : previous.get(key);
        if (parse == null) {
            parsed++;
            // A copy, so that the parse does not hold on to the whole of an old version.
            parse = ScriptParser.FRESH.parse(Arrays.copyOfRange(text, from, to), 0, to - from, mode, versionId);
        }
        current.putIfAbsent(new Key(ByteBuffer.wrap(parse.tokens().bytes()), mode), parse);
        return parse;
    }
}
