package dev.rookery.worker;

import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpContext;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.rookery.access.Secret;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import org.jobrunr.dashboard.JobRunrApiHandler;
import org.jobrunr.dashboard.JobRunrSseHandler;
import org.jobrunr.dashboard.JobRunrStaticFileHandler;
import org.jobrunr.dashboard.server.HttpExchangeHandler;
import org.jobrunr.dashboard.server.http.RedirectHttpHandler;

/** JobRunr's dashboard on a server of our own, since its own listens on every interface and lets the page call out. */
final class Dashboard implements AutoCloseable {
    static final String USER = "operator";
    static final String PASSWORD_FILE = "dashboard.token";

    private static final String POLICY =
            "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; frame-ancestors 'none'";
    private static final Duration IN_USE_FOR = Duration.ofMinutes(1);

    private final HttpServer server;
    private final List<HttpExchangeHandler> handlers;
    private volatile long lastRequest = System.nanoTime() - IN_USE_FOR.toNanos();

    Dashboard(StoreDatabase database, InetSocketAddress address, Secret password) {
        handlers = List.of(
                new RedirectHttpHandler("/", "/dashboard"), new JobRunrStaticFileHandler(),
                new JobRunrApiHandler(database.jobs(), database.jobJson(), false),
                        new JobRunrSseHandler(database.jobs(), database.jobJson()));
        try {
            server = HttpServer.create(address, 0);
        } catch (IOException e) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "The dashboard cannot listen on port %d: %s.".formatted(address.getPort(), e.getMessage()),
                    "Change tasks.dashboardPort in settings.json.",
                    e);
        }
        BasicAuthenticator login = new BasicAuthenticator("Rookery") {
            @Override
            public boolean checkCredentials(String user, String offered) {
                boolean right = password.matches(offered) && user.equals(USER);
                if (right) {
                    lastRequest = System.nanoTime();
                }
                return right;
            }
        };
        for (HttpExchangeHandler handler : handlers) {
            HttpContext context = server.createContext(handler.getContextPath(), handler);
            context.setAuthenticator(login);
            context.getFilters().add(new OwnPagesOnly());
        }
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/dashboard";
    }

    boolean isInUse() {
        return System.nanoTime() - lastRequest < IN_USE_FOR.toNanos();
    }

    @Override
    public void close() {
        handlers.forEach(HttpExchangeHandler::close);
        server.stop(0);
    }

    /** A browser adds a remembered login to the requests of any site, so those of other sites are turned away. */
    private static final class OwnPagesOnly extends Filter {
        @Override
        public void doFilter(HttpExchange exchange, Chain chain) throws IOException {
            Headers request = exchange.getRequestHeaders();
            String origin = request.getFirst("Origin");
            if (origin != null && !origin.endsWith("://" + request.getFirst("Host"))) {
                exchange.sendResponseHeaders(403, -1);
                exchange.close();
                return;
            }
            exchange.getResponseHeaders().set("Content-Security-Policy", POLICY);
            chain.doFilter(exchange);
        }

        @Override
        public String description() {
            return "Own pages only";
        }
    }
}
