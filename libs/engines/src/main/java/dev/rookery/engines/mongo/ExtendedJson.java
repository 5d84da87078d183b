package dev.rookery.engines.mongo;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.ExactInteger;
import org.bson.BsonBinarySubType;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriterSettings;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Between BSON and the relaxed Extended JSON that callers read and can paste into a filter. */
final class ExtendedJson {
    private static final JsonWriterSettings RELAXED = JsonWriterSettings.builder()
            .outputMode(JsonMode.RELAXED)
            // The relaxed form would be a plain number, which most clients round.
            .int64Converter((value, json) -> {
                if (ExactInteger.isSafe(value)) {
                    json.writeNumber(value.toString());
                } else {
                    json.writeStartObject();
                    json.writeString("$numberLong", value.toString());
                    json.writeEndObject();
                }
            })
            .binaryConverter((value, json) -> {
                if (value.getType() == BsonBinarySubType.UUID_STANDARD.getValue() && value.getData().length == 16) {
                    json.writeStartObject();
                    json.writeString("$uuid", value.asUuid().toString());
                    json.writeEndObject();
                } else {
                    JsonWriterSettings.builder()
                            .outputMode(JsonMode.RELAXED)
                            .build()
                            .getBinaryConverter()
                            .convert(value, json);
                }
            })
            .build();

    private ExtendedJson() {}

    static JsonNode of(BsonValue value) {
        return Json.MAPPER
                .readTree(new BsonDocument("v", value).toJson(RELAXED))
                .get("v");
    }

    /** An absent argument is the empty document. */
    static BsonDocument parse(String argument, @Nullable JsonNode json) {
        if (json == null) {
            return new BsonDocument();
        }
        MongoGuard.checkOperators(json);
        try {
            return BsonDocument.parse(json.toString());
        } catch (RuntimeException e) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "`%s` is not valid Extended JSON: %s".formatted(argument, e.getMessage()),
                    "Write an id as {\"$oid\": \"…\"} and a date as {\"$date\": \"2026-01-02T00:00:00Z\"}.",
                    e);
        }
    }
}
