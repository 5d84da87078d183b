package dev.rookery.transfer.format;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.Nulls;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** The JSON of a dump's files, whose keys are in camelCase. Unknown keys are ignored. */
public final class DumpJson {
    public static final JsonMapper MAPPER = JsonMapper.builder()
            .disable(
                    DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                    DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_NULL))
            .changeDefaultNullHandling(nulls -> nulls.withContentNulls(Nulls.FAIL))
            .build();

    private DumpJson() {}

    public static void write(Storage storage, String name, Object content) {
        storage.write(name, text(content));
    }

    public static byte[] text(Object content) {
        return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(content);
    }

    public static <T> T read(Storage storage, String name, Class<T> type) {
        try {
            T content = MAPPER.readValue(storage.read(name), type);
            if (content == null) {
                throw damaged(storage, name, "it is empty");
            }
            return content;
        } catch (JacksonException e) {
            throw damaged(
                    storage,
                    name,
                    e.getCause() instanceof NullPointerException absent
                            ? "it lacks " + absent.getMessage()
                            : e.getOriginalMessage());
        }
    }

    public static RookeryException damaged(Storage storage, String name, @Nullable String reason) {
        return new RookeryException(
                ErrorCode.INVALID_ARGUMENT,
                "%s/%s is damaged: %s.".formatted(storage, name, reason),
                "Restore the file, or make the dump again.");
    }
}
