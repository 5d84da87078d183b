package dev.rookery.access.imports;

import dev.rookery.access.profile.AllowList;
import dev.rookery.access.profile.Environment;
import dev.rookery.access.profile.MaskRules;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.RookeryException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The entries of another program's file. None tells reliably what it is for, so each becomes masked production. */
final class Findings {
    private final List<Profile> profiles = new ArrayList<>();
    private final List<AllowList.Skipped> skipped = new ArrayList<>();
    private final Set<String> names = new HashSet<>();

    /**
     * @param folder tells entries of one name apart
     * @param target throws {@link IllegalArgumentException} with the reason to skip the entry
     */
    void add(String folder, String title, Supplier<ConnectionUri> target) {
        String name = freeName(folder, title.isBlank() ? "unnamed" : title);
        try {
            ConnectionUri uri = target.get();
            profiles.add(new Profile(
                    name, Environment.PRODUCTION, uri, null, true, MaskRules.DEFAULT, uri.tunnelled(), null));
        } catch (RookeryException e) {
            skipped.add(new AllowList.Skipped(name, e.failure().problem()));
        } catch (IllegalArgumentException e) {
            skipped.add(new AllowList.Skipped(name, String.valueOf(e.getMessage())));
        }
    }

    AllowList all() {
        return new AllowList(profiles, skipped);
    }

    private String freeName(String folder, String title) {
        String name = plain(names.contains(plain(title)) && !folder.isEmpty() ? folder + "/" + title : title);
        String free = name;
        for (int n = 2; !names.add(free); n++) {
            free = name + " " + n;
        }
        return free;
    }

    // Lists of names are split at commas.
    private static String plain(String name) {
        return name.replaceAll("[\\s,\\p{Cc}]+", " ").strip();
    }
}
