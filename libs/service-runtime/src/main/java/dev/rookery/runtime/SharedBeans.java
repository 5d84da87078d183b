package dev.rookery.runtime;

import dev.rookery.access.Home;
import dev.rookery.access.PathGuard;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.client.ServiceClient;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

/** What any service may inject. Each is made when it is first needed. */
@Dependent
class SharedBeans {
    @Produces
    @Singleton
    Home home() {
        return Home.fromEnvironment();
    }

    @Produces
    @Singleton
    SettingsStore settings(Home home) {
        return new SettingsStore(home);
    }

    @Produces
    @Singleton
    PathGuard pathGuard(Home home, SettingsStore settings) {
        return new PathGuard(home, settings);
    }

    @Produces
    @Singleton
    ProfileStore profiles(Home home) {
        return new ProfileStore(home);
    }

    @Produces
    @Singleton
    ServiceClient services(Home home) {
        return new ServiceClient(home);
    }
}
