package dev.rookery.bench;

import dev.rookery.bench.TransferRig.Method;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Dumps, loads and copies through the util.* tools with default options, beside mariadb-dump and mydumper. */
record TransferBench(DataSet data, Set<Work> works, int runs) implements Section {
    enum Work {
        DUMP,
        DUMP_FLOOR,
        LOAD,
        LOAD_BY_HAND,
        LOAD_SQL,
        COPY,
        COPY_FLOOR
    }

    static Map<String, Section> sections() {
        DataSet shop = DataSet.shop(1);
        Map<String, Section> sections = new LinkedHashMap<>();
        sections.put("dump-load", new TransferBench(shop, EnumSet.of(Work.DUMP, Work.LOAD), 3));
        sections.put("load-by-hand", new TransferBench(shop, EnumSet.of(Work.LOAD_BY_HAND, Work.LOAD_SQL), 3));
        sections.put("copy", new TransferBench(shop, EnumSet.of(Work.COPY, Work.COPY_FLOOR), 3));
        DataSet small = DataSet.smallTables();
        sections.put("dump-many-tables", new TransferBench(small, EnumSet.of(Work.DUMP, Work.DUMP_FLOOR), 2));
        sections.put("load-many-tables", new TransferBench(small, EnumSet.of(Work.LOAD, Work.LOAD_SQL), 2));
        sections.put(
                "blobs",
                new TransferBench(DataSet.wideBlobs(), EnumSet.of(Work.DUMP, Work.LOAD, Work.LOAD_SQL, Work.COPY), 3));
        sections.put("tenfold", TransferBench::tenfold);
        return sections;
    }

    @Override
    public void run(Path scratch) throws Exception {
        boolean modern = TransferRig.myDumperIsModern();
        try (TransferRig rig = new TransferRig(scratch, data)) {
            header(data.label());
            List<Method> dumps = new ArrayList<>(List.of(
                    rig.rookeryDump(),
                    rig.mariaDbDump(),
                    rig.myDumper("mydumper", "`-c`"),
                    rig.myDumper("second", modern ? "`-c --format LOAD_DATA`" : "`-r 250000`")));
            if (!modern && works.contains(Work.DUMP)) {
                dumps.add(rig.myDumperThenZstd("third", "`-r 250000`"));
            }
            if (works.contains(Work.DUMP_FLOOR)) {
                dumps.add(rig.dumpFloor());
            }
            race(rig, works.contains(Work.DUMP) ? "Dump" : "", dumps, works.contains(Work.DUMP) ? 2 * runs - 1 : 1);

            List<Method> loads = new ArrayList<>(List.of(rig.rookeryLoad()));
            if (works.contains(Work.LOAD)) {
                loads.addAll(List.of(
                        rig.myLoader("mydumper", ""),
                        rig.myLoader("second", modern ? ", `LOAD_DATA` dump" : ", dump in chunks")));
            }
            if (works.contains(Work.LOAD_BY_HAND)) {
                loads.addAll(List.of(rig.loadData(false), rig.loadData(true), rig.loadFloor()));
            }
            if (works.contains(Work.LOAD_SQL)) {
                loads.add(rig.mariaDbLoad());
            }
            race(rig, "Load", loads.size() > 1 ? loads : List.of(), runs);
            List<Method> copies = new ArrayList<>(List.of(rig.rookeryCopy(), rig.pipe()));
            if (works.contains(Work.COPY_FLOOR)) {
                copies.add(rig.copyFloor());
            }
            race(rig, "Copy", works.contains(Work.COPY) ? copies : List.of(), runs);
            summarise(rig);
        }
    }

    /** Rookery alone, to show that its time grows with the data and its memory does not. */
    private static void tenfold(Path scratch) throws Exception {
        try (TransferRig rig = new TransferRig(scratch, DataSet.shop(10))) {
            header("20 million rows");
            race(rig, "Dump", List.of(rig.rookeryDump()), 1);
            race(rig, "Load", List.of(rig.rookeryLoad()), 1);
            summarise(rig);
        }
    }

    private static void summarise(TransferRig rig) throws IOException {
        System.out.printf(
                "%nA task starts %s after its call. The service host's peak resident memory: %.0f MB.%n",
                Report.millis(rig.startMillis()), rig.hostPeakMegabytes());
    }

    static void header(String data) {
        Report.header(List.of(data, "Method", "Time", "÷ Rookery", "First run", "Servers' CPU", "Rookery's CPU"));
    }

    /** The methods take turns, so that a busy minute falls on all alike. Rookery's is the first. No label prints nothing. */
    static void race(TransferRig rig, String label, List<Method> methods, int rounds) throws Exception {
        record Figures(Samples time, Samples servers, Samples host) {}
        List<Figures> all = methods.stream()
                .map(method -> new Figures(new Samples(), new Samples(), new Samples()))
                .toList();
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < methods.size(); i++) {
                methods.get(i).before().run();
                Duration servers = rig.serversProcessorTime();
                Duration host = rig.hostProcessorTime();
                all.get(i).time().time(methods.get(i).work());
                all.get(i)
                        .servers()
                        .add(rig.serversProcessorTime().minus(servers).toNanos());
                all.get(i).host().add(rig.hostProcessorTime().minus(host).toNanos());
                methods.get(i).after().run();
            }
        }
        for (int i = 0; i < methods.size() && !label.isEmpty(); i++) {
            Figures figures = all.get(i);
            double millis = figures.time().medianMillis();
            Report.row(List.of(
                    i == 0 ? label : "",
                    methods.get(i).label(),
                    Report.millis(millis),
                    i == 0 ? "" : Report.ratio(millis, all.getFirst().time().medianMillis()),
                    Report.millis(figures.time().firstMillis()),
                    Report.millis(figures.servers().medianMillis()),
                    i == 0 ? Report.millis(figures.host().medianMillis()) : ""));
        }
    }
}
