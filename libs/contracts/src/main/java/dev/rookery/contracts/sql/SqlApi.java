package dev.rookery.contracts.sql;

import dev.rookery.contracts.service.Service;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;

/** Checks, outlines and formats MariaDB SQL. It runs none of it, and writes no file. */
@Service("sql-service")
@Path(SqlApi.PATH)
public interface SqlApi {
    String PATH = "sql";

    record Formatted(String sql) {}

    @POST
    @Path("check")
    CheckResult check(SqlTools.Check request);

    @POST
    @Path("outline")
    Outline outline(SqlTools.Describe request);

    @POST
    @Path("format")
    Formatted format(SqlTools.Format request);
}
