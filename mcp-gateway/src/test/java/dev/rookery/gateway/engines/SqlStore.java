package dev.rookery.gateway.engines;

import dev.rookery.contracts.service.Call;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** A store that speaks SQL. */
abstract class SqlStore implements Store {
    abstract void execute(String sql);

    /** The first column of each row, as text. */
    abstract List<String> column(String sql);

    /** The columns that hold {@link EngineContractTest#EXACT}. */
    abstract String exactColumns();

    /** What follows the columns in CREATE TABLE. */
    String tableOptions() {
        return "";
    }

    @Override
    public void create(String name, int count) {
        execute("CREATE TABLE %s (n INT NOT NULL)%s".formatted(name, tableOptions()));
        execute("INSERT INTO %s VALUES %s"
                .formatted(
                        name,
                        IntStream.range(0, count).mapToObj(n -> "(" + n + ")").collect(Collectors.joining(","))));
    }

    @Override
    public void add(String name, int number) {
        execute("INSERT INTO %s VALUES (%d)".formatted(name, number));
    }

    @Override
    public void createExact(String name) {
        execute("CREATE TABLE %s (%s)%s".formatted(name, exactColumns(), tableOptions()));
        execute("INSERT INTO %s VALUES ('%s')".formatted(name, String.join("', '", EngineContractTest.EXACT)));
    }

    @Override
    public Call readAll(String name) {
        return query("SELECT * FROM " + name);
    }

    @Override
    public JsonNode items(JsonNode reply) {
        return reply.at("/result_sets/0/rows");
    }

    static Call query(String sql) {
        return new Call("db.query", "sql", sql, "output_format", "json");
    }
}
