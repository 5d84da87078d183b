package dev.rookery.worker;

import dev.rookery.access.Home;
import dev.rookery.access.PathGuard;
import dev.rookery.access.RemoteGuard;
import dev.rookery.access.Secret;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.contracts.util.UtilApi;
import dev.rookery.runtime.Lifecycle;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds the worker and the dashboard, and opens each only when it is needed. */
@ApplicationScoped
class WorkerLifecycle implements Lifecycle {
    private static final String DASHBOARD_URL = "ROOKERY_DASHBOARD_URL";

    private final Home home;
    private final SettingsStore settings;
    private final Planner planner;
    private final ReentrantLock opening = new ReentrantLock();
    private volatile @Nullable Worker worker;
    private volatile @Nullable Dashboard dashboard;

    @Inject
    WorkerLifecycle(Home home, SettingsStore settings, PathGuard paths, ProfileStore profiles) {
        this.home = home;
        this.settings = settings;
        planner = new Planner(home, profiles, new Places(home, paths, new RemoteGuard(settings)));
    }

    @Override
    public void start() {
        if (!new StateFolders(home).ids().isEmpty()
                || StoreDatabase.configured(settings).isPresent()) {
            worker();
        }
    }

    @Override
    public Optional<String> busyWith() {
        Worker current = worker;
        Dashboard shown = dashboard;
        int tasks = current == null ? 0 : current.unfinished();
        return tasks > 0
                ? Optional.of(tasks + (tasks == 1 ? " running task" : " running tasks"))
                : shown != null && shown.isInUse() ? Optional.of("the dashboard") : Optional.empty();
    }

    @Override
    public void stop() {
        Optional.ofNullable(dashboard).ifPresent(Dashboard::close);
        Optional.ofNullable(worker).ifPresent(Worker::close);
    }

    Planner planner() {
        return planner;
    }

    Worker worker() {
        return locked(() -> {
            Worker current = worker;
            if (current == null) {
                StoreDatabase database = StoreDatabase.open(home, settings);
                try {
                    current = new Worker(home, settings, database, planner);
                    current.start();
                } catch (RuntimeException e) {
                    database.close();
                    throw e;
                }
                worker = current;
            }
            return current;
        });
    }

    UtilApi.DashboardAddress dashboard() {
        Secret password = home.token(Dashboard.PASSWORD_FILE);
        String url = Optional.ofNullable(System.getenv(DASHBOARD_URL))
                .orElseGet(() -> locked(() -> {
                    Dashboard current = dashboard;
                    if (current == null) {
                        current = new Dashboard(
                                worker().database(),
                                new InetSocketAddress(
                                        InetAddress.getLoopbackAddress(),
                                        settings.get().tasks().dashboardPort()),
                                password);
                        dashboard = current;
                    }
                    return current.url();
                }));
        return new UtilApi.DashboardAddress(
                url, Dashboard.USER, home.file(Dashboard.PASSWORD_FILE).toString());
    }

    private <T> T locked(Supplier<T> work) {
        opening.lock();
        try {
            return work.get();
        } finally {
            opening.unlock();
        }
    }
}
