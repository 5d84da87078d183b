package dev.rookery.engines.catalog;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.rookery.contracts.tool.Alias;
import java.util.Locale;

/** The kinds of object in a schema. */
public enum ObjectType {
    /** Also what another engine has in place of tables. */
    @Alias({"collection", "key"})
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
