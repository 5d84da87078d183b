package dev.rookery.transfer.format;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;

/** A storage that users name, a folder or a bucket, in which a file may be there already. */
public interface FileStore extends Storage, AutoCloseable {
    /** A file that appears whole or not at all. Closing it unpublished leaves nothing behind. */
    interface Staged extends Closeable {
        OutputStream output();

        /** Makes the closed output outlast a loss of power. */
        default void sync() {}

        /**
         * Follows the close of the output.
         *
         * @throws java.nio.file.FileAlreadyExistsException if the name is taken and must not be overwritten
         */
        void publish(boolean overwrite) throws IOException;
    }

    boolean exists(String name);

    /** Withdraws the drafts that nobody could see and remove. */
    @Override
    default void close() {}

    /** @param owner keeps writers of one name apart, and lets a writer replace what its own crash left */
    Staged stage(String name, String owner) throws IOException;
}
