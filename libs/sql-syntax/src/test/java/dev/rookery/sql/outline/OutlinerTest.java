package dev.rookery.sql.outline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.contracts.Json;
import dev.rookery.sql.document.ScriptSettings;
import dev.rookery.sql.document.SourceText;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class OutlinerTest {
    private static JsonNode outline(String sql) {
        return Json.MAPPER.valueToTree(Outliner.outline(SourceText.of(sql), null, ScriptSettings.DEFAULT));
    }

    /** Each key of {@code expected}, written with single quotes, must have that value. */
    private static void assertHolds(JsonNode actual, String expected) {
        Json.MAPPER
                .readTree(expected.replace('\'', '"').replace('~', '\''))
                .properties()
                .forEach(entry -> assertThat(actual.get(entry.getKey()))
                        .as(entry.getKey())
                        .hasToString(entry.getValue().toString()));
    }

    @Test
    void describesATable() {
        JsonNode table = outline("""
                CREATE TABLE d.`T` (id int  unsigned AUTO_INCREMENT PRIMARY KEY COMMENT 'it''s\\n',
                  s varchar(9) character set UTF8MB4 collate utf8mb4_BIN DEFAULT 'x' INVISIBLE CHECK (s <> ''),
                  g INT AS (id  + 1) stored, t TIMESTAMP ON UPDATE now(), PERIOD FOR p (id, g),
                  UNIQUE u USING btree (s(3) desc) COMMENT 'c' KEY_BLOCK_SIZE=4 IGNORED,
                  CONSTRAINT f FOREIGN KEY i (g) REFERENCES e.u (x) MATCH full ON DELETE set null
                ) engine=InnoDB DEFAULT CHARACTER SET = Latin1 row_format=dynamic WITH SYSTEM VERSIONING PARTITION BY HASH(id)""").at("/schemas/0/tables/0");

        assertHolds(
                table,
                "{'name':'T','options':{'engine':'InnoDB','charset':'latin1','row_format':'DYNAMIC'},'system_versioning':true,"
                        + "'partitioning':'PARTITION BY HASH(id)','periods':[{'name':'p','start':'id','end':'g'}],"
                        + "'selection_range':{'start':{'line':1,'column':16},'end':{'line':1,'column':19}}}");
        assertHolds(
                table.at("/columns/0"),
                "{'type':'int unsigned','nullable':false,'auto_increment':true,'comment':'it~s\\n','default':null}");
        assertHolds(
                table.at("/columns/1"),
                "{'type':'varchar(9)','charset':'utf8mb4','collation':'utf8mb4_bin','default':'~x~','invisible':true}");
        assertHolds(table.at("/columns/2"), "{'generated':'(id + 1)','generated_storage':'STORED','nullable':true}");
        assertHolds(table.at("/columns/3"), "{'on_update':'now()','system_versioning':null}");
        assertHolds(table.at("/indexes/0"), "{'name':null,'kind':'primary','columns':['id']}");
        assertHolds(
                table.at("/indexes/1"),
                "{'name':'u','using':'BTREE','comment':'c','ignored':true,'options':{'key_block_size':'4'},"
                        + "'key_parts':[{'column':'s','length':3,'order':'DESC','expression':null}]}");
        assertHolds(
                table.at("/foreign_keys/0"),
                "{'name':'f','index_name':'i','match':'FULL','on_delete':'SET NULL','on_update':null,"
                        + "'references':{'schema':'e','table':'u','columns':['x']}}");
        assertHolds(table.at("/checks/0"), "{'name':null,'expression':'s <> ~~','column':'s'}");
    }

    @Test
    void describesTheOtherObjects() {
        JsonNode schema = outline("""
                CREATE DATABASE d CHARSET Utf8; ALTER SCHEMA d COMMENT 'c'; USE D;
                CREATE ALGORITHM=merge DEFINER=a@b VIEW v (x) AS WITH t AS (SELECT * FROM t) SELECT f(abs(1)), NEXTVAL(s) FROM t, e.u, e.U WITH LOCAL CHECK OPTION;
                CREATE FUNCTION f(a INT) RETURNS CHAR(1) NO SQL NOT DETERMINISTIC RETURN  a;
                CREATE PROCEDURE f(OUT a INT) DO 1; ALTER FUNCTION f READS SQL DATA SQL SECURITY invoker;
                CREATE TRIGGER g AFTER UPDATE OF a OR INSERT ON t FOR EACH ROW FOLLOWS h DO 1;
                CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO DO 1; ALTER EVENT e ON COMPLETION PRESERVE RENAME TO e2 DISABLE;
                CREATE SEQUENCE s AS int START WITH 5 INCREMENT BY -1 MAXVALUE 9 CYCLE ENGINE=Aria; ALTER SEQUENCE s NO MAXVALUE""").at("/schemas/0");

        assertHolds(schema, "{'name':'d','declared':true,'options':{'charset':'utf8','collation':null,'comment':'c'}}");
        assertHolds(
                schema.at("/views/0"),
                "{'columns':['x'],'algorithm':'MERGE','definer':'a@b','check_option':'LOCAL','reads':["
                        + "{'kind':'table_or_view','schema':null,'name':'t'},{'kind':'function','schema':null,'name':'f'},"
                        + "{'kind':'sequence','schema':null,'name':'s'},{'kind':'table_or_view','schema':'e','name':'u'}]}");
        assertHolds(
                schema.at("/routines/0"),
                "{'returns':'CHAR(1)','body':'RETURN  a','deterministic':false,'data_access':'READS SQL DATA','security':'INVOKER'}");
        assertHolds(
                schema.at("/routines/1"),
                "{'kind':'procedure','parameters':[{'mode':'OUT','name':'a','type':'INT'}],'deterministic':null}");
        assertHolds(
                schema.at("/triggers/0"),
                "{'timing':'AFTER','events':'UPDATE OR INSERT','table':'t','update_columns':['a'],'order':{'kind':'follows','trigger':'h'}}");
        assertHolds(
                schema.at("/events/0"),
                "{'name':'e2','schedule':'EVERY 1 DAY','on_completion_preserve':true,'status':'DISABLE','body':'DO 1'}");
        assertHolds(
                schema.at("/sequences/0"),
                "{'type':'INT','start':'5','increment':'-1','maxvalue':null,'cycle':true,'options':{'engine':'Aria'}}");
    }

    @Test
    void countsAndNotesWhatItCannotApply() {
        JsonNode outline = outline(
                "USE d; DROP TABLE x; CREATE USER u; ALTER TABLE x ADD a INT; CREATE TABLE y LIKE x; CREATE x; SELECT 1;"
                        + "CREATE REST VIEW /v AS d.t; ALTER REST SERVICE /s ENABLED; SET sql_mode=ORACLE; a; b");

        assertHolds(outline, "{'format':1,'file':null,'statements':{'ddl':8,'applied':3}}");
        assertThat(outline.get("notes").findValuesAsString("kind"))
                .containsExactly(
                        "unknown-table",
                        "unknown-table",
                        "syntax-error",
                        "rest-none-in-use",
                        "unknown-rest-service",
                        "unsupported-sql-mode");
        assertThat(outline.has("includes")).isFalse();
    }

    @Test
    void followsRestStatements() {
        JsonNode rest = outline("""
                CREATE REST AUTH APP 'a' VENDOR MRS; CREATE REST USER 'u'@'a'; CREATE REST ROLE r; CREATE REST ROLE q; DROP REST ROLE q;
                CREATE REST SERVICE /s ADD AUTH APP 'a'; USE REST SERVICE /s; CREATE REST SCHEMA FROM d; CREATE REST SCHEMA /e FROM e;
                CREATE REST VIEW /v AS d.t; ALTER REST VIEW /v NEW REQUEST PATH /w; CREATE REST CONTENT SET /c;
                CREATE REST PROCEDURE /p ON SERVICE /other SCHEMA /x AS x.p; DROP REST SCHEMA /e""").get("rest");

        assertThat(rest.findValuesAsString("name")).containsExactly("/c", "a", "a", "r", "u@a");
        assertThat(rest.at("/services/0/schemas")).hasSize(1);
        assertHolds(rest.at("/services/0/schemas/0"), "{'path':'/d','schema':'d','declared':true}");
        assertHolds(rest.at("/services/0/schemas/0/objects/0"), "{'kind':'view','path':'/w','object':'d.t'}");
        assertHolds(rest.at("/services/1"), "{'path':'/other','declared':false}");
    }
}
