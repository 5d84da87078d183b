package dev.rookery.gateway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.Home;
import dev.rookery.access.UserPaths;
import dev.rookery.access.profile.AllowList;
import dev.rookery.access.profile.Environment;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.db.output.OutputFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Runs SQL on a connection. Rows go to standard output, and remarks to standard error.")
final class QueryCommand extends ProfileCommand {
    @Parameters(index = "0", arity = "0..1", paramLabel = "<connection>", description = CONNECTION)
    private @Nullable String connection;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "<sql>",
            description = "One statement. Default: a script on standard input.")
    private @Nullable String sql;

    @Option(names = "--file", paramLabel = "FILE", description = "A script, in place of the statement.")
    private @Nullable String file;

    @Option(names = "--param", paramLabel = "TEXT", description = "The value for the statement's next ?.")
    private List<String> params = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "ROWS", description = "Shows only the first rows of a query.")
    private @Nullable Long limit;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "Default: 300.")
    private @Nullable Integer timeout;

    @Option(names = "--mask", description = "Masks by the profile's rules, whatever its environment.")
    private boolean mask;

    @Option(names = "--raw", description = "Shows protected values. Production needs a confirmation at a terminal.")
    private boolean raw;

    @Mixin
    private FormatFlag format;

    @Override
    void run(Home home) {
        AllowList list = new ProfileStore(home).allowList();
        // A lone argument with a blank in it is the statement, unless a profile has that name.
        if (sql == null
                && connection != null
                && connection.matches("(?s).*\\s.*")
                && list.named(connection).isEmpty()) {
            sql = connection;
            connection = null;
        }
        Profile profile = list.find(connection);
        Map<String, @Nullable Object> arguments = arguments();
        ToolSession.Reply reply;
        try (ToolSession session = new ToolSession(home, profile, isMasked(profile))) {
            reply = session.call(sql != null ? "db.execute_sql" : "db.execute_sql_script", arguments);
        }
        JsonNode result = reply.tree();
        List<JsonNode> statements = sql != null
                ? List.of(result)
                : result.path("result").valueStream().toList();
        if (format.format() == OutputFormat.JSON) {
            out().println(reply.json());
        } else {
            statements.forEach(this::print);
            if (result.has("entries_omitted")) {
                err().println("Statements that ran and are not shown: " + result.get("entries_omitted"));
            }
        }
        requireWhole(result, statements);
    }

    private Map<String, @Nullable Object> arguments() {
        Usage.require(sql == null || file == null, "There is both a statement and --file.", "Give one.");
        Usage.require(sql != null || params.isEmpty(), "--param goes with one statement.", "Give it as an argument.");
        Map<String, @Nullable Object> arguments = new HashMap<>();
        arguments.put("output_format", format.format().name().toLowerCase(Locale.ROOT));
        arguments.put("limit", limit);
        arguments.put("timeout", timeout);
        if (sql != null) {
            arguments.put("sql", sql);
            arguments.put("params", params.isEmpty() ? null : params);
        } else if (file != null) {
            arguments.put("file_path", UserPaths.absolute(file).toString());
        } else {
            arguments.put("sql_script", standardInput());
            arguments.put("source_dir", UserPaths.absolute(".").toString());
        }
        return arguments;
    }

    private boolean isMasked(Profile profile) {
        Usage.require(!(mask && raw), "--mask and --raw rule each other out.", "Give one.");
        Usage.require(
                !mask || !profile.mask().isEmpty(),
                "The profile `" + profile.name() + "` has no mask rules.",
                "Give it some with `rookery connections edit <name> --mask`.");
        if (mask || !profile.masked()) {
            return mask;
        }
        Optional<Terminal> terminal = Terminal.attached();
        if (profile.env() == Environment.STAGING) {
            return !raw && terminal.isEmpty();
        }
        if (raw) {
            Usage.require(
                    terminal.isPresent(),
                    "--raw on production needs a confirmation, typed at a terminal that also gets the output.",
                    "Run it there, or leave --raw out.");
            String typed =
                    terminal.orElseThrow().ask("This shows production data unmasked. Type the profile's name to go on");
            Usage.require(typed.equals(profile.name()), "That is not its name.", "Nothing was run.");
        }
        return !raw;
    }

    private void print(JsonNode statement) {
        JsonNode sets = statement.path("result_sets");
        if (sets.isEmpty() && !statement.has("error")) {
            out().printf(
                            "Query OK, %s rows affected%n",
                            statement.path("affected_items_count").asString());
        }
        for (JsonNode set : sets) {
            FormatFlag.printTable(set.path("table").asString(""), out());
            if (set.path("has_more_pages").asBoolean(false)) {
                err().println("There are more rows than --limit.");
            }
            if (set.hasNonNull("masked_columns")) {
                err().println(set.get("masked_columns")
                        .valueStream()
                        .map(JsonNode::asString)
                        .collect(Collectors.joining(", ", "Masked: ", "")));
            }
            remark(set);
        }
        statement
                .path("warnings")
                .forEach(warning -> err().printf(
                                "%s %s: %s%n",
                                warning.path("level").asString(),
                                warning.path("code").asString(),
                                warning.path("message").asString()));
        remark(statement);
    }

    private void remark(JsonNode part) {
        if (part.hasNonNull("note") && !part.has("truncated")) {
            err().println(part.get("note").asString());
        }
    }

    /** A script that reads the output must not take a part for the whole. */
    private static void requireWhole(JsonNode result, List<JsonNode> statements) {
        if (result.hasNonNull("error")) {
            throw new RookeryException(
                    ErrorCode.STATEMENT_FAILED,
                    result.get("error").asString(),
                    "Statements that ran before it: "
                            + result.path("statements_run").asString() + ".");
        }
        if (statements.stream()
                .flatMap(statement -> statement.path("result_sets").valueStream())
                .anyMatch(set -> set.has("truncated"))) {
            throw new RookeryException(
                    ErrorCode.LIMIT_REACHED,
                    "The output is cut: this command prints %,d rows and %d MiB at most."
                            .formatted(FormatFlag.LIMITS.rows(), FormatFlag.LIMITS.bytes() >> 20),
                    "Narrow the query, or export the table.");
        }
    }

    private static String standardInput() {
        Usage.require(
                Terminal.attached().isEmpty(),
                "No SQL was given.",
                "Give a statement, --file, or a script on standard input.");
        try {
            byte[] script = System.in.readNBytes(Json.MAX_MESSAGE_BYTES + 1);
            Usage.require(
                    script.length <= Json.MAX_MESSAGE_BYTES, "Standard input holds more than 64 MiB.", "Use --file.");
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(script)).toString();
        } catch (CharacterCodingException e) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT, "Standard input is not UTF-8.", "Convert it, or use --file.", e);
        } catch (IOException e) {
            throw RookeryException.io("read", "standard input", e);
        }
    }
}
