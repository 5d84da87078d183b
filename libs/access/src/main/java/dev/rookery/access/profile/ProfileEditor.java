package dev.rookery.access.profile;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.SecretBox;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Tag;

/** Adds and changes profiles by name. Neither ever takes the place of another profile. */
public final class ProfileEditor {
    private final ProfileStore store;
    private final SecretBox secrets;

    /** What is null keeps its stored value, or takes the default in a new profile, which is for development. */
    public record Edit(
            String name,
            ConnectionUri uri,
            @Nullable Secret password,
            @Nullable Environment env,
            @Nullable Boolean readOnly,
            @Nullable MaskRules mask) {

        /** All that a profile from elsewhere says. */
        public static Edit of(Profile profile) {
            return new Edit(
                    profile.name(),
                    profile.uri(),
                    null,
                    profile.env(),
                    profile.readOnly() == Profile.readOnlyByDefault(profile.uri(), profile.env())
                            ? null
                            : profile.readOnly(),
                    profile.mask().isEmpty() ? null : profile.mask());
        }

        public Edit withLogin(ConnectionUri other, @Nullable Secret secret) {
            return new Edit(name, other, secret, env, readOnly, mask);
        }
    }

    public ProfileEditor(Home home) {
        store = new ProfileStore(home);
        secrets = new SecretBox(home);
    }

    public Profile add(Edit edit) {
        return store.edit(file -> {
            requireFreeName(file, edit.name());
            YamlMapping entry = file.append();
            entry.put("name", edit.name());
            entry.put("env", Environment.DEVELOPMENT.label());
            return apply(entry, edit);
        });
    }

    public Profile change(String name, Edit edit) {
        return store.edit(file -> {
            if (!edit.name().equals(name)) {
                requireFreeName(file, edit.name());
            }
            return apply(
                    file.entry(name)
                            .orElseThrow(() -> new RookeryException(
                                    ErrorCode.NOT_FOUND, "The profile `" + name + "` is gone.", "Add it again.")),
                    edit);
        });
    }

    /** Why a new profile must not be stored. A second one for a URI could lift the rules of the first. */
    public Optional<String> clash(String name, ConnectionUri uri) {
        return store.read().entry(name).isPresent() ? Optional.of("a profile has that name already") : clash(uri);
    }

    public Optional<String> clash(ConnectionUri uri) {
        return store.read().namesOf(uri).stream()
                .findFirst()
                .map(twin -> "the profile `" + twin + "` has that URI already");
    }

    private Profile apply(YamlMapping entry, Edit edit) {
        entry.put("name", edit.name());
        if (edit.env() != null) {
            entry.put("env", edit.env().label());
        }
        ProfileTarget.write(entry, edit.uri());
        if (edit.readOnly() != null) {
            entry.put("read_only", Tag.BOOL, edit.readOnly().toString());
        }
        if (edit.mask() != null) {
            MaskEntry.write(entry, edit.mask());
        }
        if (edit.password() != null) {
            ProfileTarget.putSecret(entry, secrets.seal(edit.password()));
        }
        return ProfileReader.read(entry);
    }

    private static void requireFreeName(ProfileFile file, String name) {
        if (file.entry(name).isPresent()) {
            throw new RookeryException(
                    ErrorCode.CONFLICT, "Another profile is named `" + name + "`.", "Choose another name.");
        }
    }
}
