package dev.rookery.migrator.rewrite;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** @param rewrite what is done about it; null if nothing can be */
public record Finding(
        Feature feature,
        @JsonProperty("class") Verdict verdict,
        String severity,
        @Nullable Integer error,
        String schema,
        String objectType,
        String objectName,
        String detail,
        @Nullable String rewrite) {

    /** From the gravest down. */
    public enum Verdict {
        /** It cannot be created. */
        LOAD_FAIL,
        /** It fails when it is used. */
        RUNTIME_FAIL,
        /** It behaves differently. */
        SIGN_OFF,
        INFO;

        public boolean blocks() {
            return this == LOAD_FAIL || this == RUNTIME_FAIL;
        }

        String severity() {
            return blocks() ? "HIGH" : this == SIGN_OFF ? "MEDIUM" : "LOW";
        }
    }

    public static Finding ofServer(String setting, String detail) {
        return new Finding(
                Feature.SERVER_SETTINGS,
                Verdict.SIGN_OFF,
                Verdict.SIGN_OFF.severity(),
                null,
                "",
                "server",
                setting,
                detail,
                null);
    }

    /** The same, where the object stays as it is. */
    public Finding unrewritten(Verdict now) {
        return new Finding(feature, now, now.severity(), error, schema, objectType, objectName, detail, null);
    }

    public String subject() {
        return objectType + " " + (schema.isEmpty() || objectType.equals("schema") ? "" : schema + ".") + objectName;
    }
}
