package dev.rookery.gateway.db;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.contracts.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The gateway's JVM is 14 hours ahead of UTC, so a date that passed through its clock would show. */
class ValuesTest extends DatabaseTest {
    // type | SQL literal | expected JSON
    private static final String BOTH = """
            TINYINT | -128 | -128
            TINYINT UNSIGNED | 255 | 255
            TINYINT(1) | 127 | 127
            SMALLINT | -32768 | -32768
            SMALLINT UNSIGNED | 65535 | 65535
            MEDIUMINT | -8388608 | -8388608
            MEDIUMINT UNSIGNED | 16777215 | 16777215
            INT | -2147483648 | -2147483648
            INT UNSIGNED | 4294967295 | 4294967295
            INT(8) ZEROFILL | 42 | 42
            BIGINT | 9007199254740991 | 9007199254740991
            BIGINT | -9007199254740991 | -9007199254740991
            BIGINT | 9007199254740992 | "9007199254740992"
            BIGINT | -9223372036854775808 | "-9223372036854775808"
            BIGINT UNSIGNED | 18446744073709551615 | "18446744073709551615"
            YEAR | 0 | 0
            YEAR | 2155 | 2155
            BIT(1) | 1 | 1
            BIT(8) | 49 | 49
            BIT(10) | 513 | 513
            BIT(64) | 18446744073709551615 | "18446744073709551615"
            DECIMAL(12,2) | 1.5 | "1.50"
            DECIMAL(65,30) | -99999999999999999999999999999999999.999999999999999999999999999990 | "-99999999999999999999999999999999999.999999999999999999999999999990"
            DECIMAL(10,10) | 0.0000000001 | "0.0000000001"
            FLOAT | 0.1 | 0.1
            FLOAT | 16777216 | 1.6777216E7
            FLOAT | 1.2345678 | 1.2345678
            FLOAT | -3.402823466E+38 | -3.4028235E38
            FLOAT | 1.175494351E-38 | 1.1754944E-38
            DOUBLE | 1.7976931348623157E308 | 1.7976931348623157E308
            DOUBLE | -2.2250738585072014E-308 | -2.2250738585072014E-308
            DOUBLE | 0.30000000000000004E0 | 0.30000000000000004
            DATE | '1000-01-01' | "1000-01-01"
            DATE | '9999-12-31' | "9999-12-31"
            DATE | '0000-00-00' | "0000-00-00"
            DATE | '2020-00-00' | "2020-00-00"
            DATE | '1582-10-10' | "1582-10-10"
            DATETIME | '0000-00-00 00:00:00' | "0000-00-00 00:00:00"
            DATETIME | '1994-12-31 12:00:00' | "1994-12-31 12:00:00"
            DATETIME(3) | '2026-01-02 03:04:05.12' | "2026-01-02 03:04:05.120"
            DATETIME(3) | '2026-01-02' | "2026-01-02 00:00:00.000"
            DATETIME(6) | '9999-12-31 23:59:59.999999' | "9999-12-31 23:59:59.999999"
            TIMESTAMP NULL | '1970-01-01 00:00:01' | "1970-01-01 00:00:01"
            TIMESTAMP(6) NULL | '2038-01-19 03:14:07.000001' | "2038-01-19 03:14:07.000001"
            TIMESTAMP(2) NULL | '0000-00-00' | "0000-00-00 00:00:00.00"
            TIME | '-838:59:59' | "-838:59:59"
            TIME | '00:00:00' | "00:00:00"
            TIME | '24:00:00' | "24:00:00"
            TIME(6) | '-00:00:00.000001' | "-00:00:00.000001"
            TIME(1) | '838:59:58.9' | "838:59:58.9"
            CHAR(3) | '' | ""
            VARCHAR(30) | 'a\\0"\\\\\\n\\t😀é日 ' | "a\\u0000\\"\\\\\\n\\t😀é日 "
            VARCHAR(9) CHARSET latin1 | 'ñ€' | "ñ€"
            VARCHAR(9) CHARSET utf16 | '😀' | "😀"
            VARCHAR(9) CHARSET sjis | '日本' | "日本"
            VARCHAR(9) COLLATE utf8mb4_bin | 'é' | "é"
            TINYTEXT | 'tiny' | "tiny"
            TEXT | 'NULL' | "NULL"
            MEDIUMTEXT | _utf8mb4 x'EFBFBD' | "\\uFFFD"
            LONGTEXT | '{}' | "{}"
            ENUM('a', 'ü') | 'ü' | "ü"
            SET('a', 'b', 'c') | 'c,a' | "a,c"
            JSON | '{"n": 9007199254740993}' | "{\\"n\\": 9007199254740993}"
            BINARY(3) | x'00FF' | "00ff00"
            VARBINARY(9) | '' | ""
            TINYBLOB | x'FE' | "fe"
            BLOB | x'FB00' | "fb00"
            MEDIUMBLOB | x'C328' | "c328"
            LONGBLOB | 'abc' | "616263"
            GEOMETRY | ST_GeomFromText('POINT(1 2)', 3857) | "110f00000101000000000000000000f03f0000000000000040"
            POINT | POINT(0, 0) | "00000000010100000000000000000000000000000000000000"
            """;
    private static final String MARIADB_ONLY = """
            UUID | '123e4567-e89b-12d3-a456-426614174000' | "123e4567-e89b-12d3-a456-426614174000"
            INET6 | '2001:db8::ff00:42:8329' | "2001:db8::ff00:42:8329"
            INET4 | '255.255.255.255' | "255.255.255.255"
            TEXT COMPRESSED | REPEAT('z', 3) | "zzz"
            """;

    @Test
    void everyColumnTypeComesBackExactlyAtItsExtremes() {
        List<String[]> cases = (BOTH + (isMariaDb() ? MARIADB_ONLY : ""))
                .lines()
                .map(line -> line.split(" \\| "))
                .toList();
        sql("SET sql_mode = '', time_zone = '+00:00'").ok();
        sql(IntStream.range(0, cases.size())
                        .mapToObj(i -> "c" + i + " " + cases.get(i)[0])
                        .collect(Collectors.joining(", ", "CREATE TABLE t (", ")")))
                .ok();
        JsonNode inserted = sql(cases.stream()
                        .map(each -> each[1])
                        .collect(Collectors.joining(", ", "INSERT INTO t VALUES (", ")")))
                .ok();
        sql("INSERT INTO t () VALUES ()").ok();

        assertThat(inserted.has("warnings")).as(inserted.toString()).isFalse();
        for (String query :
                List.of("SELECT * FROM t", "WITH c AS (SELECT * FROM t) SELECT * FROM c UNION ALL SELECT * FROM t")) {
            JsonNode rows = set(query).get("rows");
            for (int i = 0; i < cases.size(); i++) {
                assertThat(rows.get(0).get("c" + i))
                        .as(cases.get(i)[0] + " in " + query)
                        .isEqualTo(Json.MAPPER.readTree(cases.get(i)[2]));
                assertThat(rows.get(1).get("c" + i).isNull()).isTrue();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "b FROM t",
                "MAX(b) FROM t",
                "MAX(b) FROM t GROUP BY k",
                "MIN(b) OVER () FROM t",
                "COALESCE(b, b) FROM t",
                "IFNULL(b, b) FROM t",
                "IF(k, b, b) FROM t",
                "CASE WHEN k THEN b END FROM t",
                "NULLIF(b, 0) FROM t",
                "GREATEST(b, b) FROM t",
                "(SELECT b FROM t)",
                "b FROM v",
                "m FROM v",
                "b FROM (SELECT DISTINCT b FROM t) d",
                "b FROM t UNION SELECT b FROM t",
                "DISTINCT COALESCE(b, b) FROM t",
                "f()",
                "b + 0 FROM t",
                "COALESCE(b, b) AS x FROM t GROUP BY x",
                "b AS renamed FROM t ORDER BY RAND()",
                "LAG(b, 0) OVER (ORDER BY k) FROM t",
                "MAX(b) FROM t WHERE k = 1"
            })
    void aBitValueIsTheSameNumberThroughAnyExpression(String select) {

        given(
                "CREATE TABLE t (k INT PRIMARY KEY, b BIT(16), flag BIT(1))",
                "INSERT INTO t VALUES (1, 513, 1)",
                "CREATE VIEW v AS SELECT b, COALESCE(b, b) AS m FROM t",
                "CREATE FUNCTION f() RETURNS BIT(16) DETERMINISTIC RETURN 513");

        assertThat(value("SELECT " + select).asString()).isEqualTo("513");
        assertThat(value("SELECT COALESCE(flag, flag) FROM t").asInt()).isEqualTo(1);
    }

    @Test
    void aBitExpressionWithTwoReadingsSaysSo() {
        // 53 is stored as the byte of the digit 5.
        given("CREATE TABLE t (b BIT(8))", "INSERT INTO t VALUES (53)");

        assertThat(sql("SELECT b FROM t").ok().has("note")).isFalse();
        assertThat(value("SELECT b FROM t").asInt()).isEqualTo(53);
        assertThat(sql("SELECT b FROM t UNION SELECT b FROM t").ok().get("note").asString())
                .contains("two readings");
    }

    @Test
    void timesFromExpressionsReadAsTheServerPrintsThem() {
        Random random = new Random(7);
        for (int i = 0; i < 40; i++) {
            String time = "CAST(SEC_TO_TIME(%d.%06d) AS TIME(%d))"
                    .formatted(random.nextInt(-3_000_000, 3_000_000), random.nextInt(999_999), random.nextInt(7));
            for (String expression : List.of(
                    time, "TIMESTAMP('2001-02-03', " + time + ")", "DATE(TIMESTAMP('0101-02-03', " + time + "))")) {
                JsonNode row = set("SELECT %1$s AS ours, CAST(%1$s AS CHAR) AS theirs".formatted(expression))
                        .at("/rows/0");
                assertThat(row.get("ours")).as(expression).isEqualTo(row.get("theirs"));
            }
        }
    }

    @Test
    void parametersArriveExactlyAndStayValues() {
        given("CREATE TABLE t (a BIGINT UNSIGNED, b DECIMAL(40,20), c TEXT, d INT, e BOOL, f DOUBLE, g BIGINT)");
        List<Object> values = Arrays.asList(
                new BigInteger("18446744073709551615"),
                new BigDecimal("12345678901234567890.12345678901234567891"),
                "'); DROP TABLE t; -- \\ ? 😀",
                null,
                true,
                1e300,
                Long.MIN_VALUE);

        sql("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?, ?)", "params", values).ok();

        JsonNode row = set("SELECT * FROM t WHERE c = ? LIMIT ?", "params", List.of(values.get(2), 1))
                .at("/rows/0");
        assertThat(row.valueStream().map(JsonNode::toString))
                .containsExactly(
                        "\"18446744073709551615\"",
                        "\"12345678901234567890.12345678901234567891\"",
                        "\"'); DROP TABLE t; -- \\\\ ? 😀\"",
                        "null",
                        "1",
                        "1.0E+300",
                        "\"-9223372036854775808\"");
    }

    @Test
    void aFloatThatTheServerRoundsSaysSo() {
        given("CREATE TABLE t (f FLOAT)", "INSERT INTO t VALUES (1.2345678)");
        sql("PREPARE p FROM 'SELECT f FROM t'").ok();

        assertThat(sql("EXECUTE p").ok().get("note").asString()).contains("rounds FLOAT");
    }

    @Test
    void resultsStayUtf8WhateverTheSessionAsks() {
        given("CREATE TABLE t (s TEXT)", "INSERT INTO t VALUES ('é😀')");
        for (String setting : List.of("SET NAMES latin1", "SET character_set_results = NULL", "SET NAMES utf8mb3")) {
            sql(setting).ok();

            assertThat(value("SELECT s FROM t WHERE s = 'é😀'").asString())
                    .as(setting)
                    .isEqualTo("é😀");
        }
    }
}
