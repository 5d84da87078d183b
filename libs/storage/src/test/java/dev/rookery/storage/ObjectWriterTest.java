package dev.rookery.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.contracts.Cancellation;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The largest object, to a bucket that only counts. It has its true size with {@code -Drookery.large=true}. */
class ObjectWriterTest {
    private static final int PART = Boolean.getBoolean("rookery.large") ? Tuning.DEFAULT.partBytes() : 10;
    private static final int LARGEST_IN_FIRST_PARTS = 37_500;

    private final CountingBucket bucket = new CountingBucket();
    private final ObjectWriter writer = new ObjectWriter(bucket, "all.csv");

    @Test
    void theLargestObjectFitsInTenThousandParts() throws IOException {
        fill();

        assertThat(writer.publish(true)).isEqualTo(bucket.bytes);
        assertThat(bucket.parts).isEqualTo(10_000);
        assertThat(bucket.outcome).isEqualTo("completed");
        assertThat(bucket.bytes / PART * Tuning.DEFAULT.partBytes()).isGreaterThan(390_000_000_000L);
    }

    @Test
    void oneByteMoreIsRefusedAndWithdrawn() throws IOException {
        fill();

        assertThatThrownBy(() -> writer.write(0)).hasMessageContainingAll("all.csv", "390 GB", "Compress");
        writer.discard();
        assertThat(bucket.outcome).isEqualTo("aborted");
    }

    private void fill() throws IOException {
        byte[] block = new byte[PART];
        for (int i = 0; i < LARGEST_IN_FIRST_PARTS; i++) {
            writer.write(block);
        }
    }

    private static final class CountingBucket extends Bucket implements Bucket.Upload {
        private int parts;
        private long bytes;
        private String outcome = "";

        CountingBucket() {
            super(new Http(Http.Signer.NONE, new Tuning(1, PART, Duration.ZERO, Duration.ZERO), new Cancellation()));
        }

        @Override
        Request object(String method, String key) {
            throw new UnsupportedOperationException();
        }

        @Override
        Page list(String prefix, String token) {
            throw new UnsupportedOperationException();
        }

        @Override
        Upload begin(String key) {
            return this;
        }

        @Override
        public void part(int number, byte[] content) {
            parts = number;
            bytes += content.length;
        }

        @Override
        public void complete(boolean overwrite) {
            outcome = "completed";
        }

        @Override
        public void abort() {
            outcome = "aborted";
        }
    }
}
