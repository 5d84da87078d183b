-- Tables of several chunks, under each kind of key and none.
CREATE TABLE n (n INT PRIMARY KEY, pad VARCHAR(200));
INSERT INTO n
  WITH RECURSIVE digit (d) AS (SELECT 0 UNION ALL SELECT d + 1 FROM digit WHERE d < 59)
  SELECT a.d * 60 + b.d, REPEAT(MD5(a.d * 60 + b.d), 5) FROM digit a, digit b;

CREATE TABLE composite (a INT, b VARCHAR(9), c DATETIME(3), pad TEXT, PRIMARY KEY (a, b, c));
INSERT INTO composite SELECT n % 3, CONCAT('k', n % 7), '2020-01-01' + INTERVAL n * 1001000 MICROSECOND, pad FROM n;
CREATE TABLE textual (k VARCHAR(40) PRIMARY KEY, pad TEXT);
INSERT INTO textual SELECT CONCAT(ELT(1 + n % 6, 'a', 'Ä', '\\', '''', '😀', ' '), n), pad FROM n;
CREATE TABLE latin (k VARCHAR(40) CHARACTER SET latin1 COLLATE latin1_german2_ci PRIMARY KEY, pad TEXT);
INSERT INTO latin SELECT CONCAT(ELT(1 + n % 4, 'ä', 'af', 'ß', 'Z'), n), pad FROM n;
CREATE TABLE packed (k BINARY(16) PRIMARY KEY, pad TEXT);
INSERT INTO packed SELECT UNHEX(MD5(n)), pad FROM n;
CREATE TABLE chosen (e ENUM('z', 'm', 'a'), n INT, pad TEXT, PRIMARY KEY (e, n));
INSERT INTO chosen SELECT 1 + n % 3, n, pad FROM n;
CREATE TABLE sparse (k BIGINT PRIMARY KEY, pad TEXT);
INSERT INTO sparse SELECT IF(n % 2, -9223372036854775807 + n - 2, n * n * n), pad FROM n;
INSERT INTO sparse VALUES (9223372036854775807, 'top');
CREATE TABLE negative (k INT PRIMARY KEY, pad TEXT);
INSERT INTO negative SELECT -n, pad FROM n;
CREATE TABLE topmost (k BIGINT UNSIGNED PRIMARY KEY, pad TEXT);
INSERT INTO topmost SELECT 18446744073709551615 - n, pad FROM n;
CREATE TABLE fractions (k DECIMAL(30,20) PRIMARY KEY, pad TEXT);
INSERT INTO fractions SELECT 1 + n * 0.00000000000000000001, pad FROM n;
CREATE TABLE nullable (a INT, b INT, pad TEXT, UNIQUE (a, b));
INSERT INTO nullable SELECT NULLIF(n % 10, 0), IF(n % 7, n, NULL), pad FROM n;
CREATE TABLE keyless (a INT, pad TEXT, KEY (a));
INSERT INTO keyless SELECT n % 5, REPEAT('same', 50) FROM n;
CREATE TABLE counted (id INT AUTO_INCREMENT PRIMARY KEY, pad TEXT) PARTITION BY HASH (id) PARTITIONS 2;
INSERT INTO counted (pad) SELECT pad FROM n;

ANALYZE TABLE n, composite, textual, latin, packed, chosen, sparse, negative, topmost, fractions, nullable, keyless, counted;
