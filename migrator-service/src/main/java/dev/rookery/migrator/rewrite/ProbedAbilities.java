package dev.rookery.migrator.rewrite;

import dev.rookery.transfer.server.Catalog;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** What a running target can do, by its catalogue and by statements that leave nothing behind. */
public final class ProbedAbilities extends Abilities {
    /** What a parser objects to. Other errors are about objects that are not there yet. */
    private static final Set<Integer> UNPARSED =
            Set.of(1064, 1115, 1149, 1193, 1235, 1253, 1273, 1327, 1583, 1584, 4161);

    private static final Set<Integer> DENIED = Set.of(1044, 1046, 1142, 1227, 1290, 1295, 1792);
    private static final Set<Integer> NO_TABLE = Set.of(1049, 1109, 1146);
    private static final int WRONG_ARGUMENT_COUNT = 1582;
    private static final String AS_A_LOAD = "SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES'";

    private final Session session;
    private final Set<String> collations;
    private final Set<String> engines;
    private final Set<Account> accounts;
    private final boolean setsDefiners;
    private final boolean leavesNoLog;
    private final Map<String, Boolean> answers = new HashMap<>();
    private final Map<String, String> defaultCollations = new HashMap<>();

    /** The session is changed, and fit for nothing else afterwards. */
    public ProbedAbilities(Session session, boolean setsDefiners) {
        this.session = session;
        this.setsDefiners = setsDefiners;
        collations = Set.copyOf(session.column(
                "SELECT FULL_COLLATION_NAME FROM information_schema.COLLATION_CHARACTER_SET_APPLICABILITY"));
        engines = Set.copyOf(session.column(
                "SELECT LOWER(ENGINE) FROM information_schema.ENGINES WHERE SUPPORT IN ('YES', 'DEFAULT')"));
        Catalog catalog = new Catalog(session);
        accounts = Probes.run(session, "SELECT 1 FROM mysql.user LIMIT 0").isEmpty()
                ? Set.copyOf(catalog.accounts())
                : Set.of(catalog.currentAccount());
        leavesNoLog = session.value("SELECT @@log_bin").equals("0")
                || Probes.run(session, "SET sql_log_bin = 0").isEmpty();
        // A definition parses only in a schema in which one could be made.
        if (Probes.run(session, "USE mysql").isPresent()) {
            session.use("information_schema");
        }
        session.execute(AS_A_LOAD + ", innodb_strict_mode = 0, explicit_defaults_for_timestamp = 1");
    }

    @Override
    String version() {
        return session.version().text();
    }

    @Override
    Map<String, String> settings() {
        return ServerSettings.read(session);
    }

    @Override
    boolean hasCollation(String name) {
        return collations.contains(name);
    }

    @Override
    Optional<String> defaultCollation(String charset) {
        return Optional.of(defaultCollations.computeIfAbsent(
                charset, name -> session.value("SELECT COLLATION(CONVERT('' USING " + Names.quote(name) + "))")));
    }

    @Override
    boolean hasEngine(String name) {
        return engines.contains(name);
    }

    @Override
    boolean hasMode(String flag) {
        return ask(
                "mode " + flag,
                () -> Probes.run(session, "SET STATEMENT sql_mode = " + Names.literal(flag) + " FOR DO 0")
                        .isEmpty());
    }

    @Override
    boolean hasBuiltIn(String function) {
        return ask("function " + function, () -> Probes.isBuiltIn(session, function));
    }

    @Override
    boolean takesCall(String function, int arguments) {
        String call = "SELECT %s(%s)".formatted(function, String.join(",", Collections.nCopies(arguments, "NULL")));
        return hasBuiltIn(function) && ask(call, () -> Probes.errorOf(session, call) != WRONG_ARGUMENT_COUNT);
    }

    @Override
    boolean hasVectors() {
        return hasBuiltIn("vec_totext");
    }

    @Override
    boolean encrypts() {
        return ask(
                "encryption",
                () -> !session.query(
                                "SELECT 1 FROM information_schema.PLUGINS WHERE PLUGIN_TYPE = 'ENCRYPTION' AND PLUGIN_STATUS = 'ACTIVE'")
                        .isEmpty());
    }

    @Override
    boolean hasTimeZone(String zone) {
        return !session.value("SELECT CONVERT_TZ('2020-01-01', '+00:00', " + Names.literal(zone) + ")")
                .isEmpty();
    }

    @Override
    boolean has(SchemaObject object) {
        return ask(
                object.toString(),
                () -> object.kind() == ObjectKind.FUNCTION
                        ? !Probes.lacksFunction(Probes.errorOf(session, "SELECT " + object.quoted() + "()"))
                        : !NO_TABLE.contains(Probes.errorOf(session, "SELECT 1 FROM " + object.quoted())));
    }

    @Override
    boolean hasAccount(Account account) {
        return accounts.contains(account);
    }

    @Override
    boolean setsDefiners() {
        return setsDefiners;
    }

    @Override
    Optional<Judgement> parse(String statement, String sqlMode) {
        session.execute("SET sql_mode = " + Names.literal(sqlMode));
        Optional<Probes.Refusal> refusal = Probes.prepare(session, statement);
        session.execute(AS_A_LOAD);
        return refusal.filter(found -> DENIED.contains(found.error())).isPresent()
                ? Optional.empty()
                : Optional.of(new Judgement(refusal.filter(found -> UNPARSED.contains(found.error()))));
    }

    @Override
    Optional<Probes.Refusal> tryTable(String definition) {
        if (!leavesNoLog) {
            return Optional.empty();
        }
        Optional<Probes.Refusal> refusal = Probes.run(session, "CREATE TEMPORARY TABLE `rookery probe` " + definition);
        if (refusal.isEmpty()) {
            session.execute("DROP TEMPORARY TABLE `rookery probe`");
        }
        return refusal.filter(found -> !DENIED.contains(found.error()));
    }

    private boolean ask(String question, BooleanSupplier answer) {
        return answers.computeIfAbsent(question, unknown -> answer.getAsBoolean());
    }
}
