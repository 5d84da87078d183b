package dev.rookery.access.profile;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How much a database matters, which sets a profile's defaults. */
public enum Environment {
    PRODUCTION,
    STAGING,
    DEVELOPMENT;

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
