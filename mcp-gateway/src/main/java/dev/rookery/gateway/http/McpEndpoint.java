package dev.rookery.gateway.http;

import dev.rookery.contracts.Json;
import dev.rookery.gateway.mcp.BatchExchange;
import dev.rookery.gateway.mcp.ClientSession;
import dev.rookery.gateway.mcp.Exchange;
import dev.rookery.gateway.mcp.McpRouter;
import dev.rookery.gateway.mcp.Message;
import dev.rookery.gateway.mcp.Response;
import dev.rookery.tools.Caller;
import io.helidon.http.HeaderName;
import io.helidon.http.HeaderNames;
import io.helidon.http.Method;
import io.helidon.http.Status;
import io.helidon.webserver.CloseConnectionException;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.logging.Logger;

/** MCP's streamable HTTP, for clients of both eras. The SDK's own transports are servlets, which Helidon cannot host. */
final class McpEndpoint {
    static final String RESOURCE_METADATA = "/.well-known/oauth-protected-resource";

    private static final String METRICS = "/metrics";
    private static final Logger LOG = Logger.getLogger(McpEndpoint.class.getName());
    private static final HeaderName SESSION = HeaderNames.create("Mcp-Session-Id");
    private static final String WITHOUT_SESSION = "token holder";
    private static final int MEBIBYTE = 1 << 20;

    private final Admission admission;
    private final ClientAddress addresses;
    private final ToolMetrics metrics;
    // Platform threads: SQLite's native calls would pin the few carriers that virtual threads share.
    private final ExecutorService calls = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("call-", 1).factory());

    McpEndpoint(Admission admission, ClientAddress addresses, ToolMetrics metrics) {
        this.admission = admission;
        this.addresses = addresses;
        this.metrics = metrics;
    }

    void handle(ServerRequest request, ServerResponse response) throws IOException, InterruptedException {
        String address = addresses.of(
                ((InetSocketAddress) request.remotePeer().address()).getAddress(),
                Admission.values(request, "X-Forwarded-For"));
        String path = request.path().path().replaceFirst("/$", "");
        boolean reads = request.prologue().method().equals(Method.GET);
        try {
            if (reads && path.equals(METRICS)) {
                admission.admitToMetrics(request);
                metrics.send(response);
            } else if (reads && (path + "/").startsWith(RESOURCE_METADATA + "/")) {
                Record metadata = admission.resourceMetadata(request);
                response.header(HeaderNames.CONTENT_TYPE, "application/json")
                        .send(Json.MAPPER.writeValueAsBytes(metadata));
            } else {
                serve(request, response, admission.admit(request, address), path, address);
            }
        } catch (HttpRefusal refusal) {
            LOG.warning(() -> "Refused a request from %s: %s".formatted(address, refusal.logged()));
            refuse(response, refusal);
        }
    }

    private void serve(
            ServerRequest request, ServerResponse response, Door.Entrant entrant, String path, String address)
            throws IOException, InterruptedException {
        try {
            if (!path.equals(HttpSettings.PATH)) {
                throw new HttpRefusal(Status.NOT_FOUND_404, "MCP is served at " + HttpSettings.PATH);
            }
            route(request, response, entrant, address);
        } catch (HttpRefusal routine) {
            refuse(response, routine);
        }
    }

    private void refuse(ServerResponse response, HttpRefusal refusal) {
        metrics.refused(refusal.status());
        refusal.headers().forEach(response::header);
        HttpReply.json(
                response,
                refusal.status(),
                Response.error(null, McpSchema.ErrorCodes.INVALID_REQUEST, String.valueOf(refusal.getMessage())));
    }

    private void route(ServerRequest request, ServerResponse response, Door.Entrant entrant, String address)
            throws IOException, InterruptedException {
        Method method = request.prologue().method();
        Optional<String> sessionId = request.headers().first(SESSION);
        if (method.equals(Method.POST)) {
            try (Workload.Share share = entrant.workload().newShare()) {
                post(request, response, entrant, address, share);
            }
        } else if (method.equals(Method.DELETE) && sessionId.isPresent()) {
            session(entrant, sessionId).end();
            entrant.sessions().remove(sessionId.get());
            response.send();
        } else {
            response.header(HeaderNames.ALLOW, "POST, DELETE");
            throw new HttpRefusal(Status.METHOD_NOT_ALLOWED_405, "Send MCP messages by POST");
        }
    }

    private void post(
            ServerRequest http, ServerResponse response, Door.Entrant entrant, String address, Workload.Share share)
            throws IOException, InterruptedException {
        Message message = read(http, share);
        Optional<String> sessionId = message instanceof Message.Request request && request.opensAfresh()
                ? Optional.empty()
                : http.headers().first(SESSION);
        ClientSession session = session(entrant, sessionId);
        Caller caller = caller(entrant.login(), sessionId, session, address);
        switch (BatchExchange.checked(message, session)) {
            case Message.Malformed(Response error) -> HttpReply.json(response, Status.BAD_REQUEST_400, error);
            case Message.Notification notification -> {
                session.accept(notification);
                response.status(Status.ACCEPTED_202).send();
            }
            case Message.Answer answer -> {
                session.accept(answer);
                response.status(Status.ACCEPTED_202).send();
            }
            case Message.Request request -> {
                Optional<Response> badHeaders = checkHeaders(http, request);
                if (badHeaders.isPresent()) {
                    HttpReply.json(response, Status.BAD_REQUEST_400, badHeaders.get());
                    return;
                }
                share.addRequest();
                if (!request.isModern() && request.opensAfresh()) {
                    response.header(SESSION, entrant.sessions().add(entrant.login(), session));
                }
                answer(entrant.router(), request, session, caller, response, share);
            }
            case Message.Batch batch -> {
                share.addRequest();
                HttpReply reply = new HttpReply();
                answer(entrant.router(), new BatchExchange(batch, session, caller, reply), reply, response, share);
            }
        }
    }

    private static Caller caller(
            Caller.Login login, Optional<String> sessionId, ClientSession session, String address) {
        // A tenant's proxies vary the session, so the user is what counts and never leaves.
        return login.userId() == null
                ? new Caller(sessionId.orElse(WITHOUT_SESSION), address, false, session::isPresent, login)
                : new Caller(login.userId().toString(), address, false, () -> true, login);
    }

    private static ClientSession session(Door.Entrant entrant, Optional<String> id) {
        if (id.isEmpty()) {
            return new ClientSession();
        }
        return entrant.sessions()
                .find(id.get(), entrant.login())
                .orElseThrow(
                        () -> new HttpRefusal(Status.NOT_FOUND_404, "The session has ended. Send initialize again."));
    }

    private static Message read(ServerRequest http, Workload.Share share) throws IOException {
        String type = http.headers().first(HeaderNames.CONTENT_TYPE).orElse("");
        if (!type.split(";", 2)[0].strip().equalsIgnoreCase("application/json")) {
            throw new HttpRefusal(Status.UNSUPPORTED_MEDIA_TYPE_415, "Content-Type must be application/json");
        }
        byte[] body = http.content().hasEntity() ? body(http.content().inputStream(), share) : new byte[0];
        return Message.parse(body, 0, body.length);
    }

    /** Counted as it arrives, since it need not state its length. A cancellation is too small ever to be refused. */
    private static byte[] body(InputStream input, Workload.Share share) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        while (true) {
            byte[] part = input.readNBytes(MEBIBYTE);
            if (body.size() + part.length > Json.MAX_MESSAGE_BYTES) {
                // A client that is still sending would see a broken pipe in place of the answer.
                input.transferTo(OutputStream.nullOutputStream());
                throw new HttpRefusal(
                        Status.REQUEST_ENTITY_TOO_LARGE_413,
                        "The message is larger than %d MiB. Pass large SQL as a file."
                                .formatted(Json.MAX_MESSAGE_BYTES / MEBIBYTE));
            }
            body.writeBytes(part);
            if (part.length < MEBIBYTE) {
                return body.toByteArray();
            }
            share.addMebibyte();
        }
    }

    private static Optional<Response> checkHeaders(ServerRequest http, Message.Request request) {
        if (request.isModern()) {
            return MirroredHeaders.mismatch(http, request)
                    .map(problem -> Response.error(request.id(), MirroredHeaders.MISMATCH, problem));
        }
        return Admission.values(http, MirroredHeaders.VERSION).stream()
                .filter(version -> !McpRouter.isLegacyVersion(version) && !request.opensAfresh())
                .findFirst()
                .map(version -> McpRouter.versionNotInBody(request, version));
    }

    private void answer(
            McpRouter router,
            Message.Request request,
            ClientSession session,
            Caller caller,
            ServerResponse response,
            Workload.Share share)
            throws InterruptedException {
        HttpReply reply = new HttpReply();
        Exchange exchange = session.begin(request, caller, reply);
        share.retain();
        calls.execute(() -> {
            try (share) {
                reply.finish(router.answer(exchange));
                session.end(exchange);
            }
        });
        if (!reply.write(response, answer -> request.isModern() ? modernStatus(answer) : Status.OK_200)) {
            // Earlier versions cancel by notification only, and say that a disconnect is not one.
            if (request.isModern()) {
                exchange.cancellation().cancel();
            }
            throw new CloseConnectionException("The client left");
        }
    }

    private void answer(
            McpRouter router, BatchExchange batch, HttpReply reply, ServerResponse response, Workload.Share share)
            throws InterruptedException {
        if (!batch.wantsAnswer()) {
            response.status(Status.ACCEPTED_202).send();
            return;
        }
        share.retain();
        calls.execute(() -> {
            try (share) {
                batch.answer(router, reply::finish);
            }
        });
        if (!reply.write(response, any -> Status.OK_200)) {
            throw new CloseConnectionException("The client left");
        }
    }

    private static Status modernStatus(Response response) {
        Response.Fault error = response.error();
        if (error == null || error.code() == McpSchema.ErrorCodes.INTERNAL_ERROR) {
            return Status.OK_200;
        }
        return error.code() == McpSchema.ErrorCodes.METHOD_NOT_FOUND ? Status.NOT_FOUND_404 : Status.BAD_REQUEST_400;
    }
}
