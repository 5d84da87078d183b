package dev.rookery.engines.catalog;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The kinds of object in a schema. */
public enum ObjectType {
    TABLE,
    VIEW,
    SEQUENCE,
    FUNCTION,
    PROCEDURE,
    TRIGGER,
    EVENT;

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
