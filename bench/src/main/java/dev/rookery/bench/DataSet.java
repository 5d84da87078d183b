package dev.rookery.bench;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Generated data for the sections that move it. Each is the schema {@code shop}. */
record DataSet(String label, String script) {
    /** Two million rows for each unit of scale: a table with three indexes, one with a textual key, and one with no key. */
    static DataSet shop(int scale) {
        return new DataSet("%d million rows".formatted(2 * scale), """
                CREATE TABLE orders (id BIGINT PRIMARY KEY, customer INT NOT NULL, email VARCHAR(80), total DECIMAL(12,2),
                  status ENUM('new','paid','sent'), placed DATETIME(3), note VARCHAR(200));
                INSERT INTO orders SELECT seq, CRC32(seq) %% 100000, CONCAT(LEFT(MD5(seq), 12), '@example.com'), CRC32(seq) %% 100000 / 100,
                  1 + seq %% 3, '2020-01-01' + INTERVAL CRC32(-seq) %% 200000000 SECOND, IF(seq %% 4, CONCAT('Zoë said: ', SHA1(seq)), NULL)
                  FROM seq_1_to_%d;
                ALTER TABLE orders ADD KEY (customer), ADD KEY (email), ADD KEY (placed);
                CREATE TABLE events (id CHAR(32) PRIMARY KEY, kind VARCHAR(20), payload JSON, digest VARBINARY(32), KEY (kind));
                INSERT INTO events SELECT MD5(seq), CONCAT('kind', seq %% 40), JSON_OBJECT('n', seq, 'text', REPEAT(SHA1(seq), 4)),
                  UNHEX(SHA2(seq, 256)) FROM seq_1_to_%d;
                CREATE TABLE readings (sensor INT, at DATETIME, value DOUBLE);
                INSERT INTO readings SELECT seq %% 500, '2024-01-01' + INTERVAL seq SECOND, SIN(seq) FROM seq_1_to_%d;
                ANALYZE TABLE orders, events, readings""".formatted(
                        1_000_000 * scale, 300_000 * scale, 700_000 * scale));
    }

    static DataSet smallTables() {
        return new DataSet(
                "2,000 tables of 50 rows",
                IntStream.range(0, 2_000)
                        .mapToObj(i ->
                                "CREATE TABLE t%d (id INT PRIMARY KEY, name VARCHAR(40), KEY (name)) SELECT seq AS id, MD5(seq + %1$d) AS name FROM seq_1_to_50;\n"
                                        .formatted(i))
                        .collect(Collectors.joining()));
    }

    /** Bytes that do not compress, as those of images do not. */
    static DataSet wideBlobs() {
        return new DataSet("200 blobs of 1 MB", """
                CREATE TABLE files (id INT PRIMARY KEY, content LONGBLOB);
                INSERT INTO files SELECT seq, AES_ENCRYPT(@text, seq) FROM seq_1_to_200,
                  (SELECT @text := GROUP_CONCAT(MD5(seq) SEPARATOR '') FROM seq_1_to_31250) AS text;
                ANALYZE TABLE files""");
    }
}
