package dev.rookery.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Encrypts secrets under the home's data key, as {@code enc:v1:} and base64 of a nonce and the AES-256-GCM text. */
public final class SecretBox {
    private static final String KEY_FILE = "secret.key";
    private static final String PREFIX = "enc:v1:";
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;
    private static final String STORE_AGAIN = "Store it again with `rookery setup --addConnection=<uri>`.";

    private final Home home;

    public SecretBox(Home home) {
        this.home = home;
    }

    public String seal(Secret secret) {
        byte[] nonce = new byte[NONCE_BYTES];
        new SecureRandom().nextBytes(nonce);
        try {
            byte[] text =
                    cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(secret.reveal().getBytes(UTF_8));
            byte[] sealed = ByteBuffer.allocate(NONCE_BYTES + text.length)
                    .put(nonce)
                    .put(text)
                    .array();
            return PREFIX + Base64.getEncoder().encodeToString(sealed);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    home.file(KEY_FILE) + " is damaged.",
                    "Restore it, or delete it and store each password again.",
                    e);
        }
    }

    public Secret open(String sealed) {
        if (!sealed.startsWith(PREFIX)) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION, "The stored password is not encrypted.", STORE_AGAIN);
        }
        if (!Files.exists(home.file(KEY_FILE))) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    "The stored password cannot be read without " + home.file(KEY_FILE) + ", which is missing.",
                    STORE_AGAIN);
        }
        try {
            byte[] bytes = Base64.getDecoder().decode(sealed.substring(PREFIX.length()));
            byte[] text = Arrays.copyOfRange(bytes, NONCE_BYTES, bytes.length);
            return new Secret(new String(
                    cipher(Cipher.DECRYPT_MODE, Arrays.copyOf(bytes, NONCE_BYTES))
                            .doFinal(text),
                    UTF_8));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    "The stored password is damaged, or was encrypted with another " + KEY_FILE + ".",
                    STORE_AGAIN,
                    e);
        }
    }

    private Cipher cipher(int mode, byte[] nonce) throws GeneralSecurityException {
        byte[] key = Base64.getUrlDecoder().decode(home.token(KEY_FILE).reveal());
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(TAG_BITS, nonce));
        return cipher;
    }
}
