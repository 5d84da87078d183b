package dev.rookery.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Timings of one piece of work. */
final class Samples {
    private final List<Long> nanos = new ArrayList<>();

    interface Work {
        void run() throws Exception;
    }

    static Samples of(int runs, Work work) throws Exception {
        Samples samples = new Samples();
        for (int i = 0; i < runs; i++) {
            samples.time(work);
        }
        return samples;
    }

    void time(Work work) throws Exception {
        long start = System.nanoTime();
        work.run();
        add(System.nanoTime() - start);
    }

    void add(long elapsedNanos) {
        nanos.add(elapsedNanos);
    }

    int count() {
        return nanos.size();
    }

    double firstMillis() {
        return nanos.getFirst() / 1e6;
    }

    double longestMillis() {
        return Collections.max(nanos) / 1e6;
    }

    double medianMillis() {
        return nanos.stream().sorted().toList().get(nanos.size() / 2) / 1e6;
    }
}
