package dev.rookery.gateway.db;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.testing.TestingServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class CatalogTest extends DatabaseTest {
    private JsonNode list(String type) {
        return call("db.list_objects", "schema_name", schema, "object_type", type)
                .ok()
                .get("result");
    }

    private JsonNode details(String name, String type) {
        return call("db.get_object_details", "schema_name", schema, "object_name", name, "object_type", type)
                .ok();
    }

    private void givenRelatedTables() {
        given(
                """
                CREATE TABLE parent (a INT, b INT, code CHAR(3) CHARSET latin1 NOT NULL DEFAULT 'x' COMMENT 'short', twice INT AS (a * 2),
                    PRIMARY KEY (a, b), UNIQUE KEY by_code (code), CONSTRAINT positive CHECK (a > 0)) COMMENT 'the parent'""",
                "CREATE TABLE twin (x INT, y INT, PRIMARY KEY (x, y), CONSTRAINT twin_of FOREIGN KEY (x, y) REFERENCES parent (a, b))",
                "CREATE TABLE keyless (note TEXT, pb INT, pa INT, CONSTRAINT child_of FOREIGN KEY (pa, pb) REFERENCES parent (a, b))");
    }

    @Test
    void systemSchemasAreListedOnlyWhenAskedFor() {
        assertThat(texts(call("db.list_schemas").ok().get("result"), "schema_name"))
                .contains(schema)
                .doesNotContain("mysql", "sys");

        JsonNode all = call("db.list_schemas", "include_system", true).ok().get("result");
        assertThat(all.get(0))
                .isEqualTo(
                        json(
                                "{'schema_name': 'information_schema', 'schema_type': 'System Information Schema', 'schema_comment': ''}"));
        assertThat(texts(all, "schema_name").subList(1, 4)).containsExactly("mysql", "performance_schema", "sys");
    }

    @Test
    void aTableShowsColumnsConstraintsIndexesAndKeysBothWays() {
        givenRelatedTables();

        JsonNode parent = details("parent", "TABLE");

        assertThat(parent.get("basic"))
                .isEqualTo(json(
                        "{'schema': '" + schema + "', 'name': 'parent', 'type': 'table', 'comment': 'the parent'}"));
        assertThat(parent.at("/columns/2").asObject().deepCopy().without("column_default"))
                .isEqualTo(json("""
                {'name': 'code', 'datatype': 'char(3)', 'not_null': true, 'is_primary': false, 'is_unique': true, 'is_generated': false,
                 'id_generation': null, 'comment': 'short', 'charset': 'latin1', 'collation': 'latin1_swedish_ci'}"""));
        assertThat(parent.at("/columns/2/column_default").asString()).isEqualTo(isMariaDb() ? "'x'" : "x");
        assertThat(texts(parent.get("columns"), "is_generated")).containsExactly("false", "false", "false", "true");
        assertThat(parent.get("constraints")).isEqualTo(json("""
                [{'constraint_name': 'by_code', 'constraint_type': 'UNIQUE', 'column_name': 'code'},
                 {'constraint_name': 'positive', 'constraint_type': 'CHECK', 'column_name': null},
                 {'constraint_name': 'PRIMARY', 'constraint_type': 'PRIMARY KEY', 'column_name': 'a'},
                 {'constraint_name': 'PRIMARY', 'constraint_type': 'PRIMARY KEY', 'column_name': 'b'}]"""));
        assertThat(parent.at("/indexes/0"))
                .isEqualTo(json("{'name': 'PRIMARY', 'unique': true, 'type': 'BTREE', 'columns': ['a', 'b']}"));
        assertThat(texts(parent.get("references"), "reference_mapping/kind")).containsExactly("1:1", "1:n");
        assertThat(parent.at("/references/1")).isEqualTo(json("""
                {'position': 1003, 'name': 'keyless', 'ref_column_names': 'pa, pb', 'table_schema': '%1$s', 'table_name': 'parent',
                 'reference_mapping': {'kind': '1:n', 'constraint': '%1$s.child_of', 'to_many': true, 'referenced_schema': '%1$s',
                   'referenced_table': 'keyless', 'column_mapping': [{'base': 'a', 'ref': 'pa'}, {'base': 'b', 'ref': 'pb'}]}}""".formatted(schema)));
        JsonNode outgoing = details("keyless", "table").at("/references/0");
        assertThat(outgoing.get("position").asInt()).isEqualTo(103);
        assertThat(outgoing.at("/reference_mapping/column_mapping/0")).isEqualTo(json("{'base': 'pa', 'ref': 'a'}"));
    }

    @Test
    void anAccountThatCanOnlyReadSeesTheSameKeys() {
        givenRelatedTables();
        JsonNode full = details("parent", "table");
        given(
                "CREATE USER %s IDENTIFIED BY '%s'".formatted(schema, TestingServer.PASSWORD),
                "GRANT SELECT ON %1$s.* TO %1$s".formatted(schema));
        addProfile(home(), schema, schema + "@127.0.0.1:" + server.port(), true);
        call("db.close").ok();
        id = gateway.connect(schema);

        assertThat(details("parent", "table")).isEqualTo(full);
    }

    @Test
    void everyOtherKindOfObjectIsListedAndDescribed() {
        given(
                "CREATE TABLE t (id BINARY(16) PRIMARY KEY, n INT AUTO_INCREMENT UNIQUE)",
                "CREATE VIEW v AS SELECT n FROM t",
                "CREATE FUNCTION same(x DECIMAL(5,2)) RETURNS CHAR(4) DETERMINISTIC COMMENT 'c' RETURN x",
                "CREATE PROCEDURE same(OUT y TEXT, INOUT z TEXT) SET y = z",
                "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.n = 1",
                "CREATE EVENT e ON SCHEDULE EVERY 2 DAY STARTS '2037-01-01' DISABLE DO DELETE FROM t");

        assertThat(list("table")).isEqualTo(json("[{'name': 't', 'comment': ''}]"));
        assertThat(list("view")).isEqualTo(json("[{'name': 'v', 'comment': ''}]"));
        assertThat(List.of(list("function"), list("procedure"))).containsOnly(json("[{'name': 'same'}]"));
        assertThat(texts(details("t", "table").get("columns"), "id_generation"))
                .containsExactly("rev_uuid", "auto_inc");
        assertThat(details("v", "view").propertyNames()).containsExactly("basic", "columns");
        assertThat(details("same", "function").get("returns").asString()).isEqualTo("char(4)");
        assertThat(details("SAME", "function").get("parameters"))
                .isEqualTo(
                        json("[{'name': 'x', 'mode': 'IN', 'datatype': 'decimal(5,2)', 'parameter_default': null}]"));
        assertThat(texts(details("same", "procedure").get("parameters"), "mode"))
                .containsExactly("OUT", "INOUT");
        assertThat(details("g", "trigger").at("/basic/comment").isNull()).isTrue();
        assertThat(details("g", "trigger").at("/details/action_statement").asString())
                .isEqualTo("SET NEW.n = 1");
        assertThat(details("e", "event").at("/details/starts").asString()).isEqualTo("2037-01-01 00:00:00");
    }

    @Test
    void sequencesAndVersionedTablesAreFoundWhereTheyExist() {
        if (!isMariaDb()) {
            assertThat(list("sequence")).isEmpty();
            return;
        }
        given(
                "CREATE SEQUENCE s START WITH 9007199254740993 INCREMENT BY 5",
                "CREATE TABLE h (n INT) WITH SYSTEM VERSIONING");

        assertThat(list("sequence")).isEqualTo(json("[{'name': 's', 'datatype': 'bigint'}]"));
        assertThat(details("s", "sequence").get("details"))
                .isEqualTo(json("{'data_type': 'bigint', 'start_value': '9007199254740993', 'increment': 5}"));
        assertThat(texts(list("table"), "name")).containsExactly("h");
    }

    @Test
    void anyNameWorksWhateverTheSessionsSettings() {
        given("CREATE TABLE `o'd ``\"%_é` (n INT)", "CREATE TABLE T (upper_one INT)", "CREATE TABLE t (lower_one INT)");
        sql("SET sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES', sql_select_limit = 1").ok();

        assertThat(texts(list("table"), "name")).containsExactly("o'd `\"%_é", "T", "t");
        assertThat(details("o'd `\"%_é", "table").get("columns")).hasSize(1);
        assertThat(texts(details("T", "table").get("columns"), "name")).containsExactly("upper_one");
    }

    @Test
    void whatIsMissingIsNamed() {
        given("CREATE VIEW v AS SELECT 1");

        assertThat(call("db.list_objects", "schema_name", "nowhere").ok().get("result"))
                .isEmpty();
        assertThat(call("db.get_object_details", "schema_name", schema, "object_name", "v")
                        .error())
                .contains("table `v`", schema, "db_list_objects");
        assertThat(call("db.list_objects", "schema_name", schema, "object_type", "index")
                        .error())
                .contains("table, view, sequence");
    }
}
