package dev.rookery.transfer;

import dev.rookery.contracts.util.MessageLevel;

/** Hears how a transfer is going. It is called from several threads and must not block. */
public interface Monitor {
    void message(MessageLevel level, String text);

    /** The stage before it has ended. Its counter may be read at any time. */
    void begin(Stage stage);
}
