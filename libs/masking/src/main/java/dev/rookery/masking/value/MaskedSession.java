package dev.rookery.masking.value;

import dev.rookery.access.profile.MaskRules;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.engines.DatabaseSession;
import dev.rookery.engines.catalog.Catalog;
import java.time.Duration;

/** Passes on all that shows no values. Names, types and DDL stay visible, so that includes the catalogue. */
public abstract class MaskedSession<S extends DatabaseSession> implements DatabaseSession {
    protected final S clear;
    protected final MaskRules rules;

    protected MaskedSession(S clear, MaskRules rules) {
        this.clear = clear;
        this.rules = rules;
    }

    @Override
    public final DatabaseKind kind() {
        return clear.kind();
    }

    @Override
    public final void startCall(Duration timeout) {
        clear.startCall(timeout);
    }

    @Override
    public final Product product() {
        return clear.product();
    }

    @Override
    public Catalog catalog() {
        return clear.catalog();
    }

    @Override
    public void interrupt() {
        clear.interrupt();
    }

    @Override
    public final void sever() {
        clear.sever();
    }

    @Override
    public final boolean isOpen() {
        return clear.isOpen();
    }

    @Override
    public final void close() {
        clear.close();
    }
}
