package dev.rookery.sandbox;

import java.util.Locale;

enum Vendor {
    MARIADB("MariaDB"),
    MYSQL("MySQL");

    private final String title;

    Vendor(String title) {
        this.title = title;
    }

    /** As in file names and records. */
    String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return title;
    }
}
