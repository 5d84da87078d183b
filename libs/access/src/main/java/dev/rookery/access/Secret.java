package dev.rookery.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;

/** A password, key or token. It prints as stars, so it cannot slip into a message or a log. */
public record Secret(String reveal) {
    public static final Secret EMPTY = new Secret("");

    /** 256 random bits as base64url. */
    public static Secret random() {
        byte[] bits = new byte[32];
        new SecureRandom().nextBytes(bits);
        return new Secret(Base64.getUrlEncoder().withoutPadding().encodeToString(bits));
    }

    /** Compares in constant time. */
    public boolean matches(String offered) {
        return MessageDigest.isEqual(offered.getBytes(UTF_8), reveal.getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return "***";
    }
}
