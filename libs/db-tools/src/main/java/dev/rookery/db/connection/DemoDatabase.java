package dev.rookery.db.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.Environment;
import dev.rookery.access.profile.MaskRules;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.uri.Address;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.Scheme;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.Engines;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.SqlStatement;
import dev.rookery.engines.TextRow;
import dev.rookery.sql.script.Script;
import dev.rookery.sql.script.ScriptReader;
import dev.rookery.sql.script.ScriptStatement;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;

/** A small SQLite database to try Rookery on. It is built from a bundled script into the home, and is read-only. */
public final class DemoDatabase {
    static final String NAME = "demo";

    private static final String FILE = "demo.db";

    private final Home home;
    private final Profile profile;
    private boolean installed;

    public DemoDatabase(Home home) {
        this.home = home;
        profile = new Profile(
                NAME, Environment.DEVELOPMENT, uriOf(home.file(FILE)), null, true, MaskRules.NONE, false, null);
    }

    Profile profile() {
        return profile;
    }

    /** Builds it afresh once per process, so that it is always this release's. */
    synchronized void install() {
        if (installed) {
            return;
        }
        try (InputStream script = requireNonNull(DemoDatabase.class.getResourceAsStream("demo.sql"))) {
            Path draft = Files.createTempFile("rookery-demo", ".db");
            try {
                load(new String(script.readAllBytes(), UTF_8), draft);
                home.write(FILE, Files.readAllBytes(draft));
            } finally {
                Files.delete(draft);
            }
        } catch (IOException e) {
            throw RookeryException.io("build", home.file(FILE), e);
        }
        installed = true;
    }

    private static void load(String sql, Path file) {
        try (SqlSession session = (SqlSession) Engines.open(new Endpoint(uriOf(file), Secret.EMPTY, false));
                ScriptReader reader = Script.ofText(sql, null, path -> path).open(session.syntax())) {
            for (ScriptStatement statement = reader.next(); statement != null; statement = reader.next()) {
                session.execute(SqlStatement.of(statement.sql(), session.syntax(), List.of()), new TextRow.Collector());
            }
        }
    }

    private static ConnectionUri uriOf(Path file) {
        return new ConnectionUri(Scheme.SQLITE, "", new Address.LocalFile(file.toString()), "", new TreeMap<>());
    }
}
