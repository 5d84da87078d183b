# A case is: == object, feature, class, and the least release of MySQL that it runs on (or "only 5.7").
# Its statements run on the source. After the migration, what follows "?" must give the same on both servers.
# Statements end at a semicolon at the end of a line.

== plain_charset default_collation INFO 5.7
CREATE TABLE plain_charset (a VARCHAR(9) CHARACTER SET utf8, b VARCHAR(9)) CHARSET latin1;
INSERT INTO plain_charset VALUES ('Ä', 'ü');
? SELECT a = 'a', b = 'y', HEX(a), HEX(b), COLLATION(b) FROM plain_charset;

== cast_charset default_collation INFO 5.7
CREATE TABLE cast_base (n INT, s VARCHAR(9), l VARCHAR(9) CHARACTER SET latin1);
INSERT INTO cast_base VALUES (1, '1', '1');
CREATE VIEW cast_charset AS SELECT CAST(n AS CHAR) = s AS by_cast, CONVERT(l USING utf8mb4) = s AS by_convert FROM cast_base;
? SELECT * FROM cast_charset;

== variable_charset default_collation INFO 5.7
CREATE FUNCTION variable_charset(p VARCHAR(9) CHARSET utf8mb4) RETURNS INT READS SQL DATA
BEGIN DECLARE v VARCHAR(9) CHARACTER SET utf8mb4 DEFAULT p; RETURN (SELECT COUNT(*) FROM cast_base WHERE s = v AND s = p AND s = CONVERT(l USING utf8mb4)); END;
? SELECT variable_charset('1');

== no_pad unknown_collation SIGN_OFF 8.0
CREATE TABLE no_pad (a VARCHAR(9) UNIQUE, b VARCHAR(9) COLLATE utf8mb4_0900_bin UNIQUE, c VARCHAR(9) COLLATE utf8mb4_0900_as_cs, d VARCHAR(9) COLLATE utf8mb4_0900_as_ci);
INSERT INTO no_pad VALUES ('a', 'a', 'é', 'é'), ('a ', 'a ', 'E', 'E');
? SELECT a = 'Á', b = 'a', c = 'e', d = 'É', d = 'e' FROM no_pad ORDER BY LENGTH(a);

== phone_book lang_0900_collation SIGN_OFF 8.0
CREATE TABLE phone_book (a VARCHAR(9) COLLATE utf8mb4_de_pb_0900_ai_ci, b VARCHAR(9) COLLATE utf8mb4_sv_0900_ai_ci, c VARCHAR(9) COLLATE utf8mb4_ja_0900_as_cs_ks, d VARCHAR(9) COLLATE utf8mb4_es_trad_0900_ai_ci);
INSERT INTO phone_book VALUES ('ä', 'ä', 'あ', 'ch');
? SELECT a = 'ae', b > 'z', c, d > 'cz' FROM phone_book;

== chinese gb18030_charset SIGN_OFF 5.7
CREATE TABLE chinese (a VARCHAR(9) PRIMARY KEY, b TEXT CHARACTER SET gb18030 COLLATE gb18030_bin, c ENUM('是', '否')) CHARSET gb18030;
INSERT INTO chinese VALUES ('汉字', '😀€', '否');
? SELECT a, b, c FROM chinese;

== documents json_columns SIGN_OFF 5.7
CREATE TABLE documents (id INT PRIMARY KEY, j JSON);
INSERT INTO documents VALUES (1, '{"b": [1, 2.50, "x"], "a": "Zoë \\"😀\\"\\n"}'), (2, NULL), (3, 'null');
? SELECT j FROM documents ORDER BY id;
? INSERT INTO documents VALUES (9, 'not json');

== arrows json_arrow_operator INFO 5.7
CREATE PROCEDURE arrows() SELECT j->'$.b[2]', d.j->>'$.b[2]', 'j->x' /* j->y */ FROM documents d WHERE`j`->'$.b[0]' = 1;
? CALL arrows();

== members mysql_only_operator SIGN_OFF 8.0
CREATE PROCEDURE members() SELECT 1 MEMBER OF (j->'$.b'), id + 1 - 1 MEMBER OF (j->'$.b'), NOT -id MEMBER OF ('[-1]'), LOWER('X') MEMBER OF (j->'$.b'), (7) MEMBER OF ('[1]') FROM documents WHERE id = 1;
? CALL members();

== json_cast mysql_only_operator SIGN_OFF 5.7
CREATE VIEW json_cast AS SELECT JSON_ARRAY(CAST('[1, 2]' AS JSON)) AS a;
? SELECT * FROM json_cast;

== shared_read mysql_only_operator SIGN_OFF 8.0
CREATE PROCEDURE shared_read() SELECT id FROM documents WHERE id = 1 FOR SHARE SKIP LOCKED;
? CALL shared_read();

== upsert mysql_only_operator SIGN_OFF 8.0
CREATE TABLE stock (id INT PRIMARY KEY, a INT, b INT);
INSERT INTO stock VALUES (1, 10, 20);
CREATE PROCEDURE upsert() BEGIN INSERT INTO stock VALUES (1, 1, 2) AS fresh ON DUPLICATE KEY UPDATE a = stock.a + fresh.b; INSERT INTO stock (id, a, b) VALUES (1, 3, 4) AS n (i, b2, a2) ON DUPLICATE KEY UPDATE b = b2 * 100 + n.a2; SELECT * FROM stock; END;
? CALL upsert();

== tallies mysql_only_operator SIGN_OFF 8.0
CREATE TABLE tally (id INT PRIMARY KEY, a INT);
INSERT INTO tally VALUES (1, 0);
CREATE TABLE entry (a INT);
CREATE TRIGGER tallies AFTER INSERT ON entry FOR EACH ROW INSERT INTO tally VALUES (1, 100) AS new ON DUPLICATE KEY UPDATE a = NEW.a;
? INSERT INTO entry VALUES (7);
? SELECT * FROM tally;

== spelled sql_mode SIGN_OFF 5.7
CREATE PROCEDURE spelled(größe INT) READS SQL DATA DETERMINISTIC SQL SECURITY INVOKER COMMENT 'Zoë''s' done: BEGIN SELECT 'ä😀', größe /*!50700 + 1 */; END done;
SET NAMES latin1;
CREATE FUNCTION spelled_latin() RETURNS ENUM('a', 'b') NO SQL COMMENT 'é' IF 'é' = 'e' THEN RETURN 'a'; ELSE RETURN 'b'; END IF;
SET NAMES utf8mb4;
/*!50003 CREATE*/ /*!50003 TRIGGER spelled_trigger BEFORE UPDATE ON cast_base FOR EACH ROW SET NEW.s = 'ä😀' */;
CREATE TABLE prefixed (a TEXT, b INT PRIMARY KEY, c INT, UNIQUE KEY (a(5)), FOREIGN KEY (c) REFERENCES prefixed (b) ON DELETE SET NULL ON UPDATE NO ACTION);
? CALL spelled(1);

== json_value_shown mysql_only_operator INFO 8.0
CREATE VIEW json_value_shown AS SELECT JSON_VALUE(j, '$.b[2]') AS a FROM documents WHERE id = 1;
? SELECT * FROM json_value_shown;

== uuids mysql_only_function INFO 8.0
CREATE TABLE uuids (t CHAR(36), u BINARY(16) DEFAULT (UUID_TO_BIN(UUID())), v BINARY(16) AS (UUID_TO_BIN(t)));
INSERT INTO uuids (t) VALUES ('6ccd780c-baba-1026-9564-5b8c656024db');
? INSERT INTO uuids (t) VALUES (NULL);
? SELECT LENGTH(u), HEX(v) FROM uuids ORDER BY t;

== patterns mysql_only_function INFO 8.0
CREATE VIEW patterns AS SELECT 'Abc' REGEXP '^a' AS a, NOT REGEXP_LIKE(CONCAT('a', 'b'), 'c$') AS b;
? SELECT * FROM patterns;

== uses_nvl shadowed_function INFO 5.7
CREATE FUNCTION nvl(a INT, b INT) RETURNS INT DETERMINISTIC RETURN a + b;
CREATE VIEW uses_nvl AS SELECT nvl(1, 2) AS a;
? SELECT * FROM uses_nvl;

== by_expression functional_indexes SIGN_OFF 8.0
CREATE TABLE by_expression (id INT PRIMARY KEY, mail VARCHAR(40) COLLATE utf8mb4_bin, code CHAR(2), j JSON, UNIQUE KEY lowered ((LOWER(mail))), KEY mixed (id, (id * 2) DESC, (UPPER(code))), KEY a_key_whose_name_is_so_long_that_its_hidden_column_cuts_it_short ((CAST(j->>'$.n' AS CHAR(9)))));
INSERT INTO by_expression VALUES (1, 'Ann@x', 'a', '{"n": "q"}');
? INSERT INTO by_expression VALUES (2, 'aNN@X', NULL, NULL);
? SELECT * FROM by_expression;

== tagged multi_valued_indexes SIGN_OFF 8.0
CREATE TABLE tagged (j JSON, KEY tags ((CAST(j->'$.t' AS UNSIGNED ARRAY))));
INSERT INTO tagged VALUES ('{"t": [1, 2]}');
? SELECT * FROM tagged;

== hidden_key invisible_indexes INFO 8.0
CREATE TABLE hidden_key (a INT, KEY k (a) INVISIBLE);
? SELECT * FROM hidden_key FORCE INDEX (k);

== hidden_column invisible_columns INFO 8.0
SET sql_generate_invisible_primary_key = ON;
CREATE TABLE hidden_column (a INT, b INT INVISIBLE, c INT NOT NULL DEFAULT 3 INVISIBLE);
SET sql_generate_invisible_primary_key = OFF;
INSERT INTO hidden_column (a, b) VALUES (1, 2);
? SELECT * FROM hidden_column;
? SELECT my_row_id, b, c FROM hidden_column;

== required_hidden invisible_columns SIGN_OFF 8.0
CREATE TABLE required_hidden (a INT, b INT NOT NULL INVISIBLE);
INSERT INTO required_hidden (a, b) VALUES (1, 2);
? SELECT a, b FROM required_hidden;

== computed generated_columns INFO 5.7
CREATE TABLE computed (a INT, c CHAR(3), t DATETIME, b INT AS (a * 2) STORED NOT NULL, d VARCHAR(9) AS (CONCAT(c, '.')) STORED, e TIMESTAMP AS (t) VIRTUAL NULL, KEY (d));
INSERT INTO computed (a, c, t) VALUES (4, 'x', '2020-02-02');
? SELECT * FROM computed;
? INSERT INTO computed (a) VALUES (NULL);

== places srid_columns SIGN_OFF 8.0
CREATE TABLE places (p POINT NOT NULL SRID 4326, f POINT SRID 0, g GEOMCOLLECTION, SPATIAL KEY (p));
INSERT INTO places VALUES (ST_GeomFromText('POINT(50 8)', 4326), POINT(1, 2), ST_GeomFromText('GEOMETRYCOLLECTION(POINT(1 1))'));
? SELECT HEX(p), ST_SRID(p), HEX(f), HEX(g) FROM places;
? INSERT INTO places (p) VALUES (POINT(1, 2));

== lenient not_enforced_check SIGN_OFF 8.0
CREATE TABLE lenient (a INT, CONSTRAINT loose CHECK (a > 0) NOT ENFORCED, CONSTRAINT firm CHECK (a < 9));
INSERT INTO lenient VALUES (-1);
? INSERT INTO lenient VALUES (-2);
? INSERT INTO lenient VALUES (9);

== squeezed table_options SIGN_OFF 5.7
CREATE TABLE squeezed (a INT COLUMN_FORMAT FIXED STORAGE DISK, `storage` INT COMMENT 'TABLESPACE x') COMPRESSION 'zlib' TABLESPACE innodb_file_per_table;
INSERT INTO squeezed VALUES (1, 2);
? SELECT * FROM squeezed;

== attributed table_options SIGN_OFF 8.0
CREATE TABLE attributed (a INT SECONDARY_ENGINE_ATTRIBUTE '{}', b INT NOT SECONDARY, KEY (a) SECONDARY_ENGINE_ATTRIBUTE '{}') AUTOEXTEND_SIZE 4M SECONDARY_ENGINE rapid ENCRYPTION 'N';
? SELECT * FROM attributed;

== parted table_options SIGN_OFF 5.7
CREATE TABLE parted (a INT) PARTITION BY RANGE (a) (PARTITION low VALUES LESS THAN (5) TABLESPACE innodb_file_per_table, PARTITION high VALUES LESS THAN MAXVALUE);
INSERT INTO parted VALUES (1), (7);
? SELECT * FROM parted PARTITION (high);

== searched fulltext_parser SIGN_OFF 5.7
CREATE TABLE searched (t TEXT, FULLTEXT KEY (t) WITH PARSER ngram);
INSERT INTO searched VALUES ('rook crow');
? SELECT t FROM searched WHERE MATCH (t) AGAINST ('rook' IN BOOLEAN MODE);

== paged reserved_words INFO 5.7
CREATE PROCEDURE paged(offset INT, portion INT) BEGIN DECLARE returning, current_role, stats_persistent, page_checksum, do_domain_ids INT DEFAULT 7; CREATE TEMPORARY TABLE scratch (a INT) STATS_PERSISTENT = 0; SELECT id, returning + current_role + stats_persistent + page_checksum + do_domain_ids AS ref_system_id, 'offset' FROM documents ORDER BY id LIMIT portion OFFSET offset; SELECT id FROM documents ORDER BY id LIMIT offset, portion; END;
? CALL paged(1, 1);

== windowless reserved_words INFO only 5.7
CREATE FUNCTION windowless(rows INT, over INT) RETURNS INT DETERMINISTIC BEGIN DECLARE except, intersect, recursive, row_number INT DEFAULT 1; RETURN rows + over + except + intersect + recursive + row_number; END;
? SELECT windowless(1, 2);

== own_uuid_to_bin sql_mode SIGN_OFF only 5.7
CREATE FUNCTION uuid_to_bin(a TEXT) RETURNS TEXT DETERMINISTIC RETURN REVERSE(a);
CREATE FUNCTION own_uuid_to_bin() RETURNS TEXT DETERMINISTIC RETURN uuid_to_bin('ab');
? SELECT own_uuid_to_bin();

== rounds sql_mode SIGN_OFF 5.7
CREATE PROCEDURE rounds() BEGIN DECLARE t DATETIME DEFAULT '2020-01-01 00:00:00.6'; SELECT t, j FROM documents WHERE id = 3 GROUP BY id; END;
? CALL rounds();

== truncates sql_mode SIGN_OFF 8.0
SET sql_mode = 'TIME_TRUNCATE_FRACTIONAL,ANSI_QUOTES,NO_BACKSLASH_ESCAPES,PIPES_AS_CONCAT';
CREATE PROCEDURE truncates() BEGIN DECLARE "t" DATETIME DEFAULT '2020-01-01 00:00:00.6'; SELECT "t", 'a\' || "j"->>'$.b[2]' FROM documents WHERE id = 1; END;
SET sql_mode = DEFAULT;
? CALL truncates();

== like_oracle sql_mode SIGN_OFF only 5.7
SET sql_mode = 'ORACLE';
CREATE PROCEDURE like_oracle() BEGIN DECLARE a INT DEFAULT 1; SELECT a || 'x'; END;
SET sql_mode = DEFAULT;
? CALL like_oracle();

== orphaned definers SIGN_OFF 5.7
CREATE USER IF NOT EXISTS stays_behind IDENTIFIED BY 'x';
GRANT SELECT ON *.* TO stays_behind;
CREATE DEFINER = stays_behind VIEW orphaned AS SELECT COUNT(*) AS n FROM cast_base;
? SELECT * FROM orphaned;

== nightly events SIGN_OFF 5.7
CREATE EVENT nightly ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' COMMENT 'ENABLE' DO DELETE FROM cast_base;
? SELECT EVENT_COMMENT, EVENT_DEFINITION FROM information_schema.EVENTS WHERE EVENT_SCHEMA = DATABASE() ORDER BY EVENT_NAME;

== lapsed events SIGN_OFF 5.7
SET timestamp = 1000000000;
CREATE EVENT lapsed ON SCHEDULE AT '2002-01-01' DISABLE DO DELETE FROM cast_base;
SET timestamp = DEFAULT;
? SELECT COUNT(*) FROM information_schema.EVENTS WHERE EVENT_SCHEMA = DATABASE();

== built dynamic_sql SIGN_OFF 5.7
CREATE PROCEDURE built() BEGIN PREPARE s FROM 'SELECT 1'; EXECUTE s; END;
? CALL built();

== second_trigger sql_mode SIGN_OFF 5.7
CREATE TABLE stamped (id INT AUTO_INCREMENT PRIMARY KEY, s VARCHAR(9)) AUTO_INCREMENT 50;
INSERT INTO stamped (s) VALUES ('old');
CREATE TRIGGER second_trigger BEFORE INSERT ON stamped FOR EACH ROW SET NEW.s = CONCAT(NEW.s, '2');
CREATE TRIGGER z_first_trigger BEFORE INSERT ON stamped FOR EACH ROW PRECEDES second_trigger SET NEW.s = CONCAT(NEW.s, '1');
? INSERT INTO stamped (s) VALUES ('n');
? SELECT * FROM stamped ORDER BY id;

== every_type default_collation INFO 5.7
SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO';
CREATE TABLE every_type (id INT AUTO_INCREMENT PRIMARY KEY, z INT(5) ZEROFILL, u BIGINT UNSIGNED, d DECIMAL(65, 30), f FLOAT, g DOUBLE, h DOUBLE(8, 3), b BIT(9), y YEAR, t TIME(6), dt DATETIME(6), ts TIMESTAMP(3) NULL, e ENUM('a', 'b'), s SET('a', 'b'), bin BINARY(3), bl MEDIUMBLOB, w VARCHAR(9) CHARACTER SET utf16, l TEXT) CHARSET latin1;
INSERT INTO every_type VALUES (0, 7, 18446744073709551615, -0.000000000000000000000000000001, 1.2345678e-30, 1.7976931348623157e308, 1.5, b'100000001', 0, '-838:59:59', '0000-00-00', '2038-01-19', 'b', 'a,b', x'00ff', REPEAT(x'005c0a09', 20000), '😀', 'é\\\t\n'), (5, NULL, 0, 0, 16777216, 1e15, NULL, 0, 2155, '00:00:00.000001', '2020-00-00', 0, 'bad', '', '', '', '', ''), (6, NULL, NULL, NULL, -0e0, 0.000001234, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\\N');
SET sql_mode = DEFAULT;
? SELECT id, z + 0, u, d, f + 0e0 = 16777216, g > 1e308, h, b + 0, y + 0, CONCAT(t), CONCAT(dt), UNIX_TIMESTAMP(ts), e + 0, s, HEX(bin), CRC32(bl), HEX(w), HEX(l) FROM every_type ORDER BY id;

# These block. With their features accepted, what cannot be created is left out and what would fail is copied.

== side_by_side lateral_in_object LOAD_FAIL 8.0
CREATE VIEW side_by_side AS SELECT b FROM kept, LATERAL (SELECT kept.a AS b) AS x;

== on_top lateral_in_object LOAD_FAIL 8.0
CREATE VIEW on_top AS SELECT * FROM side_by_side;

== reads_it lateral_in_object RUNTIME_FAIL 8.0
CREATE PROCEDURE reads_it() SELECT * FROM on_top;

== typed_value lateral_in_object LOAD_FAIL 8.0
CREATE FUNCTION typed_value() RETURNS INT DETERMINISTIC RETURN JSON_VALUE('[1]', '$[0]' RETURNING SIGNED);

== own_variable lateral_in_object LOAD_FAIL 5.7
CREATE PROCEDURE own_variable() SELECT @@super_read_only;

== any_in_view mysql_only_function LOAD_FAIL 5.7
CREATE VIEW any_in_view AS SELECT ANY_VALUE(a) AS a FROM kept;

== any_in_routine mysql_only_function RUNTIME_FAIL 5.7
CREATE PROCEDURE any_in_routine() SELECT JSON_STORAGE_SIZE('1');

== swapped_uuid mysql_only_function RUNTIME_FAIL 8.0
CREATE TRIGGER swapped_uuid BEFORE UPDATE ON kept FOR EACH ROW SET @u = UUID_TO_BIN(UUID(), 1);

== group_reference mysql_only_function RUNTIME_FAIL 8.0
CREATE VIEW group_reference AS SELECT REGEXP_REPLACE('ab', '(a)', '<$1>') AS a;

== nested_alias lateral_in_object LOAD_FAIL 8.0
CREATE PROCEDURE nested_alias() INSERT INTO kept VALUES (1) AS n ON DUPLICATE KEY UPDATE a = (SELECT n.a FROM (SELECT 5 AS a) AS n);

== other_arity mysql_only_function LOAD_FAIL 8.0
CREATE TABLE other_arity (s VARCHAR(9) CHECK (REGEXP_INSTR(s, 'a', 2) = 0));

== unique_tags multi_valued_indexes LOAD_FAIL 8.0
CREATE TABLE unique_tags (j JSON, UNIQUE KEY ((CAST(j AS UNSIGNED ARRAY))));

== computed_key generated_columns LOAD_FAIL 5.7
CREATE TABLE computed_key (a INT, b INT AS (a + 1) STORED PRIMARY KEY);
INSERT INTO computed_key (a) VALUES (1);
CREATE TRIGGER goes_with_it BEFORE INSERT ON computed_key FOR EACH ROW SET @a = 1;

== unstable generated_columns LOAD_FAIL 5.7
CREATE TABLE unstable (a INT UNSIGNED, b INT UNSIGNED, c INT AS (a - b) STORED);

== archived unsupported_type LOAD_FAIL 5.7
CREATE TABLE archived (a INT) ENGINE BLACKHOLE;

== embedded unsupported_type LOAD_FAIL 9.0
CREATE TABLE embedded (v VECTOR(3));

== elsewhere missing_dependency LOAD_FAIL 5.7
CREATE DATABASE IF NOT EXISTS not_migrated;
CREATE TABLE not_migrated.t (a INT);
CREATE VIEW elsewhere AS SELECT a FROM not_migrated.t;
