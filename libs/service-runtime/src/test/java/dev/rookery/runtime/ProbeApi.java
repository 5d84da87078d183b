package dev.rookery.runtime;

import dev.rookery.contracts.Failure;
import dev.rookery.contracts.service.Service;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A service that does what the tests of the plumbing need. */
@Service("probe-service")
@Path("probe")
public interface ProbeApi {
    record Values(
            String text,
            java.nio.file.@Nullable Path file,
            @Nullable BigDecimal number) {}

    record Text(String text) {}

    record Fail(@Nullable Failure failure) {}

    @POST
    @Path("echo")
    Values echo(Values request);

    @POST
    @Path("relay")
    Values relay(Values request);

    @POST
    @Path("variable")
    @Nullable
    String variable(Text name);

    /** The caller's own value of a variable, as a task would get it again. */
    @POST
    @Path("credential")
    @Nullable
    String credential(Text name);

    @POST
    @Path("fail")
    void fail(Fail request);

    /** Reports progress until it is cancelled, then leaves a file of the given name in the home. */
    @POST
    @Path("work")
    void work(Text fileName);
}
