package dev.rookery.transfer.sql;

import java.util.Locale;

/** What a schema can hold, in the order in which a schema's script creates it. */
public enum ObjectKind {
    TABLE,
    VIEW,
    SEQUENCE,
    PACKAGE,
    FUNCTION,
    PROCEDURE,
    PACKAGE_BODY,
    EVENT,
    TRIGGER;

    public String keyword() {
        return name().replace('_', ' ');
    }

    public String label() {
        return keyword().toLowerCase(Locale.ROOT);
    }

    /** These share one namespace. */
    public boolean isTableLike() {
        return this == TABLE || this == VIEW || this == SEQUENCE;
    }

    public boolean isPackage() {
        return this == PACKAGE || this == PACKAGE_BODY;
    }

    public boolean isRoutine() {
        return this == FUNCTION || this == PROCEDURE || isPackage();
    }
}
