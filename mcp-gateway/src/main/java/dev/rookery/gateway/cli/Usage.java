package dev.rookery.gateway.cli;

import dev.rookery.access.Settings;
import dev.rookery.access.users.OAuthSettings;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Errors in how a command was typed. */
final class Usage {
    private Usage() {}

    static void require(boolean condition, String problem, String advice) {
        if (!condition) {
            throw new RookeryException(ErrorCode.INVALID_ARGUMENT, problem, advice);
        }
    }

    static void requireProfileName(@Nullable String name) {
        require(
                name == null || name.matches("[^\\s,]([^,\\p{Cntrl}]*[^\\s,])?"),
                "The connection's name is blank or holds a comma.",
                "Choose another.");
    }

    static void requireSeparator(@Nullable String separator) {
        require(
                separator == null || Settings.SEPARATORS.contains(separator),
                "--toolNameSeparator has an unknown value.",
                "Give _ . or -");
    }

    static void requireSafeUrl(String flag, String url) {
        try {
            OAuthSettings.requireSafe(flag, url);
        } catch (IllegalArgumentException e) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    flag + " must be an https URL, or http on loopback, without a user, query or fragment.",
                    "Correct it.",
                    e);
        }
    }

    /** The host of an http or https URL that the flag was given. */
    static String hostOf(String flag, URI url) {
        require(
                url.getHost() != null && List.of("http", "https").contains(String.valueOf(url.getScheme())),
                flag + " is not an http or https URL.",
                "Correct it.");
        return url.getHost();
    }
}
