package dev.rookery.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.Credentials;
import dev.rookery.access.RemoteGuard;
import dev.rookery.access.Secret;
import dev.rookery.access.UserPaths;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * All that a login may draw on. There is no other source: no metadata address, and no program.
 *
 * @param sasToken from the call's options; empty if it has none
 * @param allowedFile the real path of a file that the call names, if it is under an allowed one
 */
public record Caller(Credentials environment, Secret sasToken, Function<String, Path> allowedFile, RemoteGuard guard) {
    /** Empty if it is not set. */
    String variable(String name) {
        return environment.get(name).map(Secret::reveal).orElse("").strip();
    }

    /** A file that the call names must exist and be allowed. The user's own needs neither. */
    Path file(String named, String usual) {
        if (named.isEmpty()) {
            return UserPaths.absolute(usual);
        }
        Path file = allowedFile.apply(named);
        if (!Files.isRegularFile(file)) {
            throw new RookeryException(ErrorCode.NOT_FOUND, "There is no file " + file + ".", "Correct the option.");
        }
        return file;
    }

    /** An address that is not the vendor's own, without a slash at its end. */
    String allowedEndpoint(String address) {
        URI url = Urls.parse(address.contains("://") ? address : "https://" + address);
        guard.checkHost(url);
        if (url.getRawQuery() != null) {
            throw misconfigured("The endpoint " + Urls.shown(url.toString()) + " has a query.", "Leave that out.");
        }
        return url.toString().replaceFirst("/+$", "");
    }

    /** One section of an INI file; empty if either is absent. */
    static Map<String, String> section(Path file, String name) {
        Map<String, String> values = new HashMap<>();
        String current = "";
        for (String line : Files.isRegularFile(file)
                ? text(file).lines().map(String::strip).toList()
                : List.<String>of()) {
            String[] pair = line.split("\\s*=\\s*", 2);
            if (line.startsWith("[") && line.endsWith("]")) {
                current = line.substring(1, line.length() - 1).strip();
            } else if (pair.length == 2 && current.equals(name)) {
                values.put(pair[0], pair[1]);
            }
        }
        return values;
    }

    static String text(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "");
        } catch (IOException e) {
            throw RookeryException.io("read", file, e);
        }
    }

    static String first(String... choices) {
        return Stream.of(choices)
                .filter(choice -> !choice.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** It becomes part of a host's name. */
    static String region(String region) {
        if (!region.matches("[a-zA-Z0-9-]{1,40}")) {
            throw misconfigured("The region is missing, or has more than letters, digits and dashes.", "Correct it.");
        }
        return region;
    }

    /** The client would refuse any other header, in an exception that quotes it. */
    static String headerSafe(String value, String what) {
        if (!value.matches("[!-~]*")) {
            throw misconfigured(what + " holds a space or a character that is not ASCII.", "Correct it.");
        }
        return value;
    }

    static RookeryException misconfigured(String problem, String advice) {
        return new RookeryException(ErrorCode.BAD_CONFIGURATION, problem, advice);
    }
}
