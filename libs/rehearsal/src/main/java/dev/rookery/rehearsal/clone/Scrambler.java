package dev.rookery.rehearsal.clone;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.Secret;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * The secret behind one clone's stand-ins. Its key is random, and is neither stored nor sent to a server, so no guess at
 * an original can be tested against a stand-in. Thread-safe.
 */
final class Scrambler {
    private static final String ALGORITHM = "HmacSHA256";
    private static final int ROUNDS = 8;

    private final SecretKeySpec key = new SecretKeySpec(Secret.random().reveal().getBytes(UTF_8), ALGORITHM);

    @SuppressWarnings("ThreadLocalUsage") // The threads end with the copy.
    private final ThreadLocal<Mac> macs = ThreadLocal.withInitial(this::newMac);

    /** 256 bits, without a sign. */
    BigInteger digest(byte[] value) {
        return new BigInteger(1, macs.get().doFinal(value));
    }

    /** One-to-one on the numbers below {@code size}, which is 2^64 at most: a Feistel network, repeated until it lands there. */
    BigInteger permute(BigInteger value, BigInteger size) {
        int half = (size.subtract(BigInteger.ONE).bitLength() + 1) / 2;
        long mask = (1L << half) - 1;
        Mac mac = macs.get();
        BigInteger result = value;
        do {
            long left = result.shiftRight(half).longValue();
            long right = result.longValue() & mask;
            for (int round = 0; round < ROUNDS; round++) {
                byte[] mixed = mac.doFinal(ByteBuffer.allocate(20)
                        .putLong(size.longValue())
                        .putInt(round)
                        .putLong(right)
                        .array());
                long next = (left ^ ByteBuffer.wrap(mixed).getLong()) & mask;
                left = right;
                right = next;
            }
            result = BigInteger.valueOf(left).shiftLeft(half).or(BigInteger.valueOf(right));
        } while (result.compareTo(size) >= 0);
        return result;
    }

    private Mac newMac() {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
