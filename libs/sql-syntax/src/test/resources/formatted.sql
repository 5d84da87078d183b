SELECT a,b FROM t WHERE x=1;
SELECT COUNT(*) AS n, customer_id, first_name, last_name, email_address,
       another_long_column, yet_another
  FROM customer c
    JOIN address a ON a.id = c.address_id
    LEFT JOIN city
      ON city.id = a.city_id
        AND city.name LIKE 'abcdefghijklmnopqrstuvwxyz%'
        AND x = 2
  WHERE c.active = 1
    AND (c.store_id IN (
      SELECT id
        FROM store
        WHERE manager_staff_id > 10 AND region = 'north-west-and-more'
        ORDER BY 1
    )
      OR c.x IS NULL)
  GROUP BY 1
  ORDER BY 2 DESC
  LIMIT 5;
WITH a AS (SELECT 1),
     b AS (
       SELECT a_long_column_name, another_long_column_name
         FROM some_table
         WHERE x BETWEEN 1 AND 2
     )
SELECT CASE
         WHEN a_long_column_name = 1 THEN 'aaaaaaaaaaaaaaaaaaaaaaaaa'
         WHEN b = 2 THEN 'bbbbbbbbbbbbbbb'
         ELSE 3
       END x -- why
  FROM a
UNION ALL
SELECT 2;
INSERT INTO t (a,b)
  VALUES (1,'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'),
         (2,'bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb'), (3, 'c')
  ON DUPLICATE KEY UPDATE a=VALUES(a);
CREATE TABLE t (
  id INT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  name VARCHAR(20) DEFAULT 'x', -- the name
  KEY k(name),
  CONSTRAINT fk_long_name_of_constraint FOREIGN KEY (id)
    REFERENCES other_table(id) ON DELETE CASCADE ON UPDATE RESTRICT
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4
  PARTITION BY RANGE(id) (
    PARTITION a VALUES LESS THAN (1),
    PARTITION b VALUES LESS THAN MAXVALUE);
ALTER TABLE t
  ADD COLUMN a INT,
  DROP COLUMN b;
delimiter $$
CREATE FUNCTION f(a INT, b VARCHAR(10))
  RETURNS INT
  DETERMINISTIC
BEGIN
  DECLARE x INT DEFAULT 0;
  DECLARE c CURSOR FOR SELECT 1 FROM t;
  DECLARE CONTINUE HANDLER FOR NOT FOUND
  BEGIN
    SET x=1;
  END;

  -- loop
  l: WHILE x<10 DO
    IF x=1 THEN
      LEAVE l;
    ELSEIF x=2 THEN
      SELECT 1
        INTO x
        FROM t;
    ELSE
      SET x=x+1;
    END IF;
  END WHILE l;
  CASE x
    WHEN 1 THEN
      RETURN 1;
    ELSE
      RETURN 2;
  END CASE;
  REPEAT
    SET x=1;
  UNTIL x
  END REPEAT;
  RETURN x;
END$$
CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW
  SET new.a=1$$
CREATE EVENT e
  ON SCHEDULE EVERY 1 DAY
  DO DELETE FROM t$$
delimiter ;
GRANT SELECT, INSERT
  ON db.*
  TO 'someone_with_a_long_name'@'localhost' IDENTIFIED BY 'secret'
  WITH GRANT OPTION;
CREATE REST VIEW /city
  ON SERVICE /s SCHEMA /d
  AS sakila.city
  CLASS City @insert {
    id: city_id @sortable,
    country: sakila.country @unnest {
      name: country
    }
  }
  AUTHENTICATION REQUIRED
  OPTIONS {
    "a": true,
    "b": [1,2]
  };
CREATE VIEW v AS
  SELECT a
    FROM t
  WITH CHECK OPTION;
UPDATE t
    JOIN u ON t.a=u.a
  SET a=1
  WHERE b=2;
