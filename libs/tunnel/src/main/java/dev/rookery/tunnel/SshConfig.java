package dev.rookery.tunnel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.UserPaths;
import dev.rookery.access.uri.SshOptions;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.sshd.common.util.SelectorUtils;

/**
 * What an OpenSSH configuration says of one host. The library's own reader refuses a file with a Match block and skips
 * Include, and people's files have both. No command of the file is ever run.
 */
final class SshConfig {
    private static final int MOST_NESTING = 16;
    private static final String LOCAL_USER = System.getProperty("user.name");
    private static final Pattern LINE = Pattern.compile("\\s*(\\w+)(?:\\s*=\\s*|\\s+)(.*)");
    private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|#.*|((?:\\\\ |\\S)+)");
    private static final Pattern JUMP = Pattern.compile("(?:ssh://)?(?:(.+)@)?(?:\\[(.+)]|([^:]+))(?::(\\d{1,5}))?");
    private static final Pattern TOKEN = Pattern.compile("%(.)");

    private final SshOptions asked;
    private final Path mainFile;
    /** By lower-case keyword. The first value that a file gives holds. */
    private final Map<String, List<String>> values = new HashMap<>();

    private final List<String> identityFiles = new ArrayList<>();

    private SshConfig(SshOptions asked) {
        this.asked = asked;
        mainFile = UserPaths.absolute(requireNonNullElse(asked.configFile(), "~/.ssh/config"));
        if (asked.configFile() != null || Files.exists(mainFile)) {
            read(mainFile, 0);
        }
    }

    /** The jump hosts in order, then the host itself. */
    static List<Hop> hops(SshOptions options) {
        return hops(options, 0);
    }

    private static List<Hop> hops(SshOptions options, int depth) {
        SshConfig config = new SshConfig(options);
        if (depth > MOST_NESTING) {
            throw config.invalid("ProxyJump leads in a circle through " + options.host());
        }
        if (config.setting("proxycommand").isPresent()) {
            throw config.invalid(options.host() + " has a ProxyCommand, which Rookery does not run; use ProxyJump");
        }
        List<Hop> hops = new ArrayList<>();
        for (String jump : config.setting("proxyjump")
                .map(list -> List.of(list.split(",")))
                .orElse(List.of())) {
            SshOptions next = config.jump(jump);
            // As in ssh, only the first of a list may have jump hosts of its own.
            hops.addAll(hops.isEmpty() ? hops(next, depth + 1) : List.of(new SshConfig(next).hop()));
        }
        hops.add(config.hop());
        return hops;
    }

    private Hop hop() {
        String key = asked.identityFile();
        return new Hop(
                hostName(),
                port(),
                user(),
                key != null
                        ? List.of(inSshFolder(key))
                        : paths(identityFiles.stream().distinct().toList()),
                key != null
                        || setting("identitiesonly")
                                .filter("yes"::equalsIgnoreCase)
                                .isPresent(),
                Optional.ofNullable(values.get("identityagent"))
                        .map(List::getFirst)
                        .filter(socket -> !socket.matches("\\$?\\{?SSH_AUTH_SOCK}?"))
                        .map(this::expand)
                        .orElse(null),
                setting("hostkeyalias").orElse(null),
                paths(Stream.concat(
                                values.getOrDefault("userknownhostsfile", List.of("~/.ssh/known_hosts")).stream(),
                                values
                                        .getOrDefault("globalknownhostsfile", List.of("/etc/ssh/ssh_known_hosts"))
                                        .stream())
                        .toList()));
    }

    private SshOptions jump(String text) {
        Matcher parts = JUMP.matcher(expand(text));
        if (!parts.matches()) {
            throw invalid("the ProxyJump of " + asked.host() + " is not [user@]host[:port]");
        }
        return new SshOptions(
                requireNonNullElse(parts.group(2), parts.group(3)),
                parts.group(4) == null ? null : Integer.valueOf(parts.group(4)),
                parts.group(1),
                null,
                asked.configFile());
    }

    private void read(Path file, int depth) {
        if (depth > MOST_NESTING) {
            throw invalid("Include leads in a circle through " + file);
        }
        try {
            boolean applies = true;
            for (String text : new String(Files.readAllBytes(file), UTF_8)
                    .replace("\uFEFF", "")
                    .lines()
                    .toList()) {
                Matcher line = LINE.matcher(text);
                List<String> words = line.matches() ? words(line.group(2)) : List.of();
                String keyword = words.isEmpty() ? "" : line.group(1).toLowerCase(Locale.ROOT);
                if (keyword.equals("host") || keyword.equals("match")) {
                    applies = keyword.equals("host") ? matches(words, asked.host()) : meets(words);
                } else if (applies && !keyword.isEmpty()) {
                    apply(keyword, words, depth);
                }
            }
        } catch (IOException e) {
            throw SshFailure.of(file + " cannot be read", "Check its path and permissions.");
        }
    }

    private void apply(String keyword, List<String> words, int depth) throws IOException {
        switch (keyword) {
            case "include" -> {
                for (String pattern : words) {
                    filesLike(inSshFolder(pattern)).forEach(file -> read(file, depth + 1));
                }
            }
            case "identityfile" -> identityFiles.add(words.getFirst());
            // Whichever of the two comes first rules the other out.
            case "proxyjump", "proxycommand" -> {
                if (!values.containsKey("proxyjump") && !values.containsKey("proxycommand")) {
                    values.put(keyword, words);
                }
            }
            default -> values.putIfAbsent(keyword, words);
        }
    }

    /** A criterion that needs a command or a second pass is never met, negated or not. */
    private boolean meets(List<String> criteria) {
        for (int i = 0; i < criteria.size(); i++) {
            String criterion = criteria.get(i).toLowerCase(Locale.ROOT);
            boolean negated = criterion.startsWith("!");
            String subject = switch (criterion.substring(negated ? 1 : 0)) {
                case "host" -> hostName();
                case "originalhost" -> asked.host();
                case "user" -> user();
                case "localuser" -> LOCAL_USER;
                default -> null;
            };
            boolean met = criterion.equals("all")
                    || (subject != null
                            && ++i < criteria.size()
                            && matches(List.of(criteria.get(i).split(",")), subject) != negated);
            if (!met) {
                return false;
            }
        }
        return true;
    }

    private static boolean matches(List<String> patterns, String name) {
        return patterns.stream().anyMatch(pattern -> SelectorUtils.match(pattern, name, false))
                && patterns.stream()
                        .noneMatch(pattern ->
                                pattern.startsWith("!") && SelectorUtils.match(pattern.substring(1), name, false));
    }

    private static List<String> words(String text) {
        return WORD.matcher(text)
                .results()
                .filter(word -> !word.group().startsWith("#"))
                .map(word -> word.group(3) != null
                        ? word.group(3).replace("\\ ", " ")
                        : requireNonNullElse(word.group(1), word.group(2)))
                .toList();
    }

    private static List<Path> filesLike(Path pattern) throws IOException {
        Path folder = pattern.getParent();
        if (folder == null || !Files.isDirectory(folder)) {
            return List.of();
        }
        List<Path> files = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, String.valueOf(pattern.getFileName()))) {
            entries.forEach(files::add);
        }
        return files.stream().filter(Files::isRegularFile).sorted().toList();
    }

    private Optional<String> setting(String keyword) {
        return Optional.ofNullable(values.get(keyword))
                .map(List::getFirst)
                .filter(value -> !value.equalsIgnoreCase("none"));
    }

    private String hostName() {
        return setting("hostname").orElse("%h").replace("%h", asked.host()).toLowerCase(Locale.ROOT);
    }

    private String user() {
        return requireNonNullElse(asked.user(), setting("user").orElse(LOCAL_USER));
    }

    private int port() {
        String port =
                asked.port() != null ? asked.port().toString() : setting("port").orElse("22");
        if (!port.matches("[1-9]\\d{0,4}") || Integer.parseInt(port) > 65_535) {
            throw invalid("the Port of " + asked.host() + " is not from 1 to 65535");
        }
        return Integer.parseInt(port);
    }

    private List<Path> paths(List<String> names) {
        return names.stream()
                .filter(name -> !name.equalsIgnoreCase("none"))
                .map(name -> inSshFolder(expand(name)))
                .toList();
    }

    /** The working folder differs between the gateway and the service host, so it is never the base. */
    private static Path inSshFolder(String name) {
        return name.startsWith("~")
                ? UserPaths.absolute(name)
                : UserPaths.absolute("~/.ssh").resolve(name);
    }

    private String expand(String text) {
        return TOKEN.matcher(text)
                .replaceAll(token -> Matcher.quoteReplacement(
                        switch (token.group(1)) {
                            case "d" -> UserPaths.absolute("~").toString();
                            case "h" -> hostName();
                            case "n" -> asked.host();
                            case "p" -> Integer.toString(port());
                            case "r" -> user();
                            case "u" -> LOCAL_USER;
                            case "%" -> "%";
                            default -> token.group();
                        }));
    }

    private RuntimeException invalid(String problem) {
        return SshFailure.of(problem, "Correct " + mainFile + ".");
    }
}
