package dev.rookery.migrator.rewrite;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A way in which MySQL and MariaDB differ. docs/migrator.md says what becomes of each. */
public enum Feature {
    DEFAULT_COLLATION(0),
    ALIASED_0900_COLLATION(0),
    UNKNOWN_COLLATION(1273),
    LANG_0900_COLLATION(1273),
    GB18030_CHARSET(1115),
    JSON_COLUMNS(0),
    JSON_ARROW_OPERATOR(1064),
    MYSQL_ONLY_OPERATOR(1064),
    LATERAL_IN_OBJECT(1064),
    MYSQL_ONLY_FUNCTION(1305),
    SHADOWED_FUNCTION(0),
    FUNCTIONAL_INDEXES(1064),
    MULTI_VALUED_INDEXES(1064),
    INVISIBLE_INDEXES(0),
    INVISIBLE_COLUMNS(0),
    GENERATED_COLUMNS(0),
    SRID_COLUMNS(0),
    NOT_ENFORCED_CHECK(4025),
    TABLE_ENCRYPTION(1911),
    SCHEMA_DEFAULT_ENCRYPTION(0),
    TABLE_OPTIONS(0),
    FULLTEXT_PARSER(1128),
    UNSUPPORTED_TYPE(0),
    RESERVED_WORDS(1064),
    SQL_MODE(0),
    DEFINERS(0),
    EVENTS(0),
    DYNAMIC_SQL(0),
    MISSING_DEPENDENCY(1146),
    SERVER_SETTINGS(0);

    /** What MariaDB answers without the rewrite; 0 if that varies or there is none. */
    final int error;

    Feature(int error) {
        this.error = error;
    }

    public static Optional<Feature> named(String id) {
        return Stream.of(values())
                .filter(feature -> feature.id().equalsIgnoreCase(id))
                .findFirst();
    }

    @JsonValue
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
