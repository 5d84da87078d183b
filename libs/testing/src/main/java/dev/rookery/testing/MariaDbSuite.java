package dev.rookery.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The literal SQL statements in the test suite that Debian's mariadb-test-data installs. */
public final class MariaDbSuite {
    private static final Path ROOT = Path.of("/usr/share/mysql/mysql-test");
    private static final Set<String> WITH_DOCUMENT = Set.of("perl", "write_file", "append_file");
    private static final Pattern COMMAND = Pattern.compile("""
            perl|\\w+_files?(_\\w+)?|file_exists|change_user|character_set|chmod|connect(ion)?|dec|delimiter|die|dirty_close|\
            disconnect|echo|end|error|evalp?|execw?|exit|inc|let|mkdir|ping|query(_\\w+)?|\\w+_results?|(real_)?sleep|reap|\
            replace_\\w+|require|reset_connection|result_format|rmdir|save_master_pos|send(_\\w+)?|shutdown_server|skip|\
            source|\\w+_timer|sync_\\w+|system|wait_for_slave_to_stop|write_line|(en|dis)able_\\w+""");
    private static final Pattern FILLER = Pattern.compile("\\s+|#.*|[{}]|(?:if|while)\\s*\\(\\s*!?\\s*[$`\\d][^{]*\\{");
    private static final Pattern DOCUMENT_END =
            Pattern.compile("^[ \\t]*(EOF\\w*|END_OF_\\w+)[ \\t]*$", Pattern.MULTILINE);
    private static final Pattern VARIABLE = Pattern.compile("\\$[A-Za-z_]");

    private MariaDbSuite() {}

    /** The distinct statements of the test files in these folders, such as {@code main}, and below them. */
    public static List<String> statements(String... folders) throws IOException {
        Set<String> statements = new LinkedHashSet<>();
        for (String folder : folders) {
            try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
                for (Path file : files.filter(path -> path.toString().endsWith(".test"))
                        .sorted()
                        .toList()) {
                    String text = new String(Files.readAllBytes(file), UTF_8);
                    if (text.indexOf('\uFFFD') < 0) {
                        split(text, statements);
                    }
                }
            }
        }
        return List.copyOf(statements);
    }

    private static void split(String text, Set<String> statements) {
        Matcher filler = FILLER.matcher(text);
        String delimiter = ";";
        int at = 0;
        while (at < text.length()) {
            if (filler.region(at, text.length()).lookingAt()) {
                at = filler.end();
                continue;
            }
            boolean lineCommand = text.startsWith("--", at);
            int end = lineCommand ? text.indexOf('\n', at) : findDelimiter(text, at, delimiter);
            if (end < 0) {
                return;
            }
            String body = text.substring(lineCommand ? at + 2 : at, end).strip();
            at = end + (lineCommand ? 1 : delimiter.length());
            String word = body.split("\\W", 2)[0].toLowerCase(Locale.ROOT);
            if (word.equals("delimiter") && body.length() > word.length()) {
                delimiter = body.substring(word.length()).strip();
            } else if (WITH_DOCUMENT.contains(word)) {
                Matcher documentEnd = DOCUMENT_END.matcher(text);
                at = documentEnd.find(at) ? documentEnd.end() : text.length();
            } else if (!lineCommand
                    && !body.isEmpty()
                    && !COMMAND.matcher(word).matches()
                    && !VARIABLE.matcher(body).find()) {
                statements.add(body);
            }
        }
    }

    private static int findDelimiter(String text, int from, String delimiter) {
        char quote = 0;
        for (int at = from; at < text.length(); at++) {
            char c = text.charAt(at);
            if (quote == 0 && text.startsWith(delimiter, at)) {
                return at;
            } else if (quote == 0) {
                quote = c == '\'' || c == '"' || c == '`' ? c : 0;
            } else if (c == quote) {
                quote = 0;
            } else if (c == '\\' && quote != '`') {
                at++;
            }
        }
        return -1;
    }
}
