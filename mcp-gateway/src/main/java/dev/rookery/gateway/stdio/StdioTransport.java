package dev.rookery.gateway.stdio;

import dev.rookery.gateway.mcp.BatchExchange;
import dev.rookery.gateway.mcp.ClientSession;
import dev.rookery.gateway.mcp.Exchange;
import dev.rookery.gateway.mcp.McpRouter;
import dev.rookery.gateway.mcp.Message;
import dev.rookery.gateway.mcp.Outbox;
import dev.rookery.gateway.mcp.Response;
import dev.rookery.tools.Caller;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * MCP over standard input and output.
 *
 * <p>The thread that reads a request also answers it, because waking another costs about as much as a small query.
 * When an answer takes more than a moment, a new thread takes over the reading, so that other requests, answers to our
 * questions and cancellations get through.
 */
public final class StdioTransport implements Outbox {
    private static final Logger LOG = Logger.getLogger(StdioTransport.class.getName());
    private static final long MOMENT_NANOS = Duration.ofMillis(5).toNanos();
    private static final int QUIET_MOMENTS_BEFORE_SLEEP = 200;
    // A client may send its last request and close the pipe, as a shell pipeline does.
    private static final Duration LAST_ANSWERS = Duration.ofSeconds(3);
    private static final Duration LOOK_FOR_CHANGES = Duration.ofSeconds(2);
    private static final long READING = 0;

    private final McpRouter router;
    private final MessageReader input;
    private final OutputStream output;
    private final ClientSession session = new ClientSession();
    private final ExecutorService readers = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("stdio-", 1).factory());
    // The number of the request that keeps the reader from reading, or READING.
    private final AtomicLong occupiedBy = new AtomicLong(READING);
    private final AtomicLong requests = new AtomicLong();
    private final Thread supervisor = Thread.currentThread();
    private volatile boolean supervisorAsleep;
    private volatile boolean ended;

    /** {@link #serve} must be called on the thread that makes this. */
    public StdioTransport(McpRouter router, InputStream input, OutputStream output) {
        this.router = router;
        this.input = new MessageReader(input);
        this.output = new BufferedOutputStream(output, 64 * 1024);
    }

    /** Returns when the client has closed its end. */
    public void serve() {
        readers.execute(this::readAndAnswer);
        long seen = READING;
        long counted = 0;
        int quietMoments = 0;
        while (!ended) {
            LockSupport.parkNanos(MOMENT_NANOS);
            long current = occupiedBy.get();
            if (current != READING && current == seen && occupiedBy.compareAndSet(current, READING)) {
                readers.execute(this::readAndAnswer);
            }
            seen = current;
            quietMoments = requests.get() == counted ? quietMoments + 1 : 0;
            counted = requests.get();
            if (quietMoments > QUIET_MOMENTS_BEFORE_SLEEP) {
                sleepUntilRequest();
            }
        }
        long deadline = System.nanoTime() + LAST_ANSWERS.toNanos();
        while (!session.isIdle() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(MOMENT_NANOS);
        }
    }

    @Override
    public synchronized void send(Object message) {
        try {
            WRITER.writeValue(output, message);
            output.write('\n');
            output.flush();
        } catch (IOException | UncheckedIOException | JacksonException e) {
            end("Cannot write to the client: " + e.getClass().getSimpleName());
        }
    }

    private void sleepUntilRequest() {
        supervisorAsleep = true;
        if (occupiedBy.get() == READING && !ended) {
            LockSupport.parkNanos(LOOK_FOR_CHANGES.toNanos());
        }
        supervisorAsleep = false;
        router.announceChanges(session, this);
    }

    private void readAndAnswer() {
        try {
            while (step()) {
                // One message per call, so that the JIT compiles the step without waiting for this loop.
            }
        } catch (IOException | RuntimeException | Error e) {
            end("Cannot read from the client: " + e);
        }
    }

    /** False when this thread is no longer the reader. */
    private boolean step() throws IOException {
        Message message = input.next();
        if (message == null) {
            end(null);
            return false;
        }
        switch (BatchExchange.checked(message, session)) {
            case Message.Request request -> {
                return answer(request);
            }
            case Message.Batch batch -> {
                return answer(batch);
            }
            case Message.Notification notification -> session.accept(notification);
            case Message.Answer answer -> session.accept(answer);
            case Message.Malformed(Response response) -> send(response);
        }
        return true;
    }

    private boolean answer(Message.Request request) {
        Exchange exchange = session.begin(request, Caller.STDIO, this);
        long number = occupy();
        router.answer(exchange).ifPresent(this::send);
        session.end(exchange);
        return occupiedBy.compareAndSet(number, READING);
    }

    private boolean answer(Message.Batch batch) {
        BatchExchange exchange = new BatchExchange(batch, session, Caller.STDIO, this);
        long number = occupy();
        exchange.answer(router, responses -> responses.ifPresent(this::send));
        return occupiedBy.compareAndSet(number, READING);
    }

    private long occupy() {
        long number = requests.incrementAndGet();
        occupiedBy.set(number);
        if (supervisorAsleep) {
            LockSupport.unpark(supervisor);
        }
        return number;
    }

    private void end(@Nullable String trouble) {
        if (trouble != null && !ended) {
            LOG.warning(trouble);
        }
        ended = true;
        LockSupport.unpark(supervisor);
    }
}
