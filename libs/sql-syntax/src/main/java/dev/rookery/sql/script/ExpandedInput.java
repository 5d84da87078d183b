package dev.rookery.sql.script;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** A script's bytes, with each directive replaced by the text that it includes. */
final class ExpandedInput extends InputStream {
    private final InputStream script;
    private final List<Include> includes;
    private int nextInclude;
    private long offset;

    ExpandedInput(InputStream script, List<Include> includes) {
        this.script = script;
        this.includes = includes;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] target, int from, int length) throws IOException {
        while (nextInclude < includes.size()
                && offset == includes.get(nextInclude).end()) {
            Directive replaced = includes.get(nextInclude++).directive();
            script.skipNBytes(replaced.end() - replaced.start());
        }
        Include include = nextInclude < includes.size() ? includes.get(nextInclude) : null;
        int count;
        if (include != null && offset >= include.start()) {
            count = (int) Math.min(length, include.end() - offset);
            System.arraycopy(include.text(), (int) (offset - include.start()), target, from, count);
        } else {
            // A file channel copies through a native buffer as large as the request.
            int wanted = Math.min(length, 1 << 20);
            count = script.read(
                    target, from, include == null ? wanted : (int) Math.min(wanted, include.start() - offset));
        }
        offset += Math.max(count, 0);
        return count;
    }

    @Override
    public void close() throws IOException {
        script.close();
    }
}
