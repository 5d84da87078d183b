package dev.rookery.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Encrypts secrets under the home's data key, as {@code enc:v1:} and base64 of a nonce and the AES-256-GCM text. */
public final class SecretBox {
    private static final String PREFIX = "enc:v1:";
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;
    private static final String STORE_AGAIN = "Store it again with `rookery setup --addConnection=<uri>`.";

    private final Home home;
    private final DataKey key;

    public SecretBox(Home home) {
        this.home = home;
        key = new DataKey(home);
    }

    public String seal(Secret secret) {
        try {
            return PREFIX + encrypt(key.bytes(), secret.reveal().getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public Secret open(String sealed) {
        if (!sealed.startsWith(PREFIX)) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION, "The stored password is not encrypted.", STORE_AGAIN);
        }
        if (!key.exists()) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    "The stored password cannot be read without " + home.file(DataKey.FILE) + ", which is missing.",
                    STORE_AGAIN);
        }
        try {
            return new Secret(new String(decrypt(key.bytes(), sealed.substring(PREFIX.length())), UTF_8));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    "The stored password is damaged, or was encrypted with another " + DataKey.FILE + ".",
                    STORE_AGAIN,
                    e);
        }
    }

    static String encrypt(byte[] key, byte[] clear) throws GeneralSecurityException {
        byte[] nonce = new byte[NONCE_BYTES];
        new SecureRandom().nextBytes(nonce);
        byte[] text = cipher(Cipher.ENCRYPT_MODE, key, nonce).doFinal(clear);
        return Base64.getEncoder()
                .encodeToString(ByteBuffer.allocate(NONCE_BYTES + text.length)
                        .put(nonce)
                        .put(text)
                        .array());
    }

    static byte[] decrypt(byte[] key, String sealed) throws GeneralSecurityException {
        byte[] bytes = Base64.getDecoder().decode(sealed);
        return cipher(Cipher.DECRYPT_MODE, key, Arrays.copyOf(bytes, NONCE_BYTES))
                .doFinal(Arrays.copyOfRange(bytes, NONCE_BYTES, bytes.length));
    }

    private static Cipher cipher(int mode, byte[] key, byte[] nonce) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(TAG_BITS, nonce));
        return cipher;
    }
}
