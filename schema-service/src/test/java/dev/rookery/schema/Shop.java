package dev.rookery.schema;

import java.nio.file.Path;
import java.util.List;

/** A project with four releases, which between them add, change and remove every kind of object. */
final class Shop {
    static final List<String> RELEASES = List.of("1.0.0", "1.1.0", "1.10.0", "2.0.0");

    private static final String CUSTOMER = """
            CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR(40) NOT NULL COMMENT 'two
              lines; 100%% é'""";
    private static final String ORDERS = """
            CREATE TABLE orders (id INT PRIMARY KEY, customer_id INT NOT NULL, %s,
              CONSTRAINT of_customer FOREIGN KEY (customer_id) REFERENCES customer (id));
            """;
    private static final String STATUS = """
            CREATE TABLE status (code CHAR(4) PRIMARY KEY);
            INSERT IGNORE INTO status VALUES ('open'), ('paid'), ('open');
            """;
    private static final String PROGRAMS = """
            DELIMITER %%%%
            CREATE OR REPLACE VIEW spending AS SELECT customer_id, SUM(%1$s) AS spent FROM orders GROUP BY customer_id%%%%
            DROP FUNCTION IF EXISTS order_count%%%%
            CREATE FUNCTION order_count(who INT) RETURNS INT READS SQL DATA
            BEGIN
              RETURN (SELECT COUNT(%1$s) FROM orders WHERE customer_id = who);
            END%%%%
            DROP TRIGGER IF EXISTS no_refunds%%%%
            CREATE TRIGGER no_refunds BEFORE INSERT ON orders FOR EACH ROW SET NEW.%1$s = ABS(NEW.%1$s)%%%%
            """;
    private static final String RETIRED = """
            CREATE OR REPLACE VIEW names AS SELECT name FROM customer%%
            DROP PROCEDURE IF EXISTS purge_orders%%
            CREATE PROCEDURE purge_orders() BEGIN DELETE FROM orders; END
            """;

    private Shop() {}

    /** The roles are named after the schema, so that tests can share a server. */
    static Workshop withFourReleases(Path parent, String schema) {
        String reader = """
                CREATE ROLE IF NOT EXISTS %1$s_reader;
                GRANT SELECT ON spending TO %1$s_reader;
                GRANT EXECUTE ON FUNCTION order_count TO %1$s_reader;
                """.formatted(schema);
        String clerk =
                "CREATE ROLE IF NOT EXISTS %1$s_clerk;\nGRANT INSERT ON orders TO %1$s_clerk;\n".formatted(schema);
        String withInitial = CUSTOMER + ", initial CHAR(1) NOT NULL);\n";
        return new Workshop(parent, schema)
                .develop("140", CUSTOMER + ");\n" + ORDERS.formatted("euros INT NOT NULL"))
                .develop("150", PROGRAMS.formatted("euros") + RETIRED)
                .develop("170", reader + "CREATE ROLE IF NOT EXISTS %s_old;".formatted(schema))
                .ship("1.0.0")
                .develop("140", withInitial + ORDERS.formatted("euros INT NOT NULL"))
                .develop("170", reader + clerk + "GRANT DELETE ON customer TO %s_clerk;".formatted(schema))
                .ship(
                        "1.1.0",
                        "230",
                        "DROP FUNCTION IF EXISTS msm_initial;\nCREATE FUNCTION msm_initial(name TEXT) RETURNS CHAR(1) DETERMINISTIC RETURN LEFT(name, 1);",
                        "240",
                        """
                        ALTER TABLE customer ADD initial CHAR(1);
                        UPDATE customer SET initial = msm_initial(name);
                        ALTER TABLE customer MODIFY initial CHAR(1) NOT NULL -- the last needs no semicolon""",
                        "270",
                        "DROP ROLE IF EXISTS %s_old;".formatted(schema),
                        "290",
                        "DROP FUNCTION IF EXISTS msm_initial;")
                .develop("140", withInitial + ORDERS.formatted("cents BIGINT NOT NULL"))
                .develop("150", PROGRAMS.formatted("cents"))
                .develop("170", reader + clerk)
                .ship(
                        "1.10.0",
                        "240",
                        "ALTER TABLE orders CHANGE euros cents BIGINT NOT NULL;\nUPDATE orders SET cents = cents * 100;\nDROP VIEW IF EXISTS names;",
                        "260",
                        "DROP PROCEDURE IF EXISTS purge_orders;",
                        "270",
                        "REVOKE DELETE ON customer FROM %s_clerk;".formatted(schema))
                .develop("140", withInitial + ORDERS.formatted("cents BIGINT NOT NULL") + STATUS)
                .ship("2.0.0", "240", STATUS);
    }
}
