package dev.rookery.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.params.Argon2Parameters;

/**
 * The data key under a master password: {@code wrapped:v1:<salt>:<sealed key>:<checksum>}, each part in base64. A
 * cipher cannot tell a wrong password from a damaged text, so the checksum, which needs no password, does.
 */
final class WrappedKey {
    static final String PREFIX = "wrapped:";
    private static final String VERSION_1 = PREFIX + "v1:";
    private static final int PASSES = 3;
    private static final int MEMORY_KIB = 64 * 1024;
    private static final int LANES = 4;

    private WrappedKey() {}

    static String wrap(byte[] key, Secret password) throws GeneralSecurityException {
        byte[] salt = new byte[16];
        new SecureRandom().nextBytes(salt);
        return withChecksum(VERSION_1 + Base64.getEncoder().encodeToString(salt) + ":"
                + SecretBox.encrypt(derive(password, salt), key));
    }

    static boolean isIntact(String text) {
        return text.startsWith(VERSION_1) && text.equals(withChecksum(text.substring(0, text.lastIndexOf(':'))));
    }

    /** Of an intact text. Empty when the password is wrong. */
    static Optional<byte[]> unwrap(String text, Secret password) {
        String[] parts = text.split(":", -1);
        try {
            return Optional.of(
                    SecretBox.decrypt(derive(password, Base64.getDecoder().decode(parts[2])), parts[3]));
        } catch (GeneralSecurityException wrongKey) {
            return Optional.empty();
        }
    }

    static byte[] sha256(byte[] bytes) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String withChecksum(String text) {
        return text + ":" + Base64.getEncoder().encodeToString(Arrays.copyOf(sha256(text.getBytes(UTF_8)), 9));
    }

    private static byte[] derive(Secret password, byte[] salt) {
        Argon2BytesGenerator argon2 = new Argon2BytesGenerator();
        argon2.init(new Argon2Parameters.Builder(Argon2Parameters.ARGON2_id)
                .withIterations(PASSES)
                .withMemoryAsKB(MEMORY_KIB)
                .withParallelism(LANES)
                .withSalt(salt)
                .build());
        byte[] key = new byte[32];
        // Keyboards differ in how they compose an accented letter.
        argon2.generateBytes(
                Normalizer.normalize(password.reveal(), Normalizer.Form.NFC).getBytes(UTF_8), key);
        return key;
    }
}
