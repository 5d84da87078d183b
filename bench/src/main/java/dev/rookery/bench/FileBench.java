package dev.rookery.bench;

import dev.rookery.bench.TransferRig.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Exports and imports a table of 200 MB through the util.* tools with default options, beside the mariadb client. */
record FileBench(List<String> exported, List<String> imported, int runs) implements Section {
    private static final String TSV = "orders.tsv";
    private static final String CSV = "orders.csv";
    private static final DataSet ORDERS = new DataSet("200 MB, three indexes", """
            CREATE TABLE orders (id BIGINT PRIMARY KEY, customer INT NOT NULL, email VARCHAR(80), total DECIMAL(12,2),
              status ENUM('new','paid','sent'), placed DATETIME(3), note VARCHAR(200));
            INSERT INTO orders SELECT seq, CRC32(seq) % 100000, CONCAT(LEFT(MD5(seq), 12), '@example.com'), CRC32(seq) % 100000 / 100,
              1 + seq % 3, '2020-01-01' + INTERVAL CRC32(-seq) % 200000000 SECOND,
              IF(seq % 4, CONCAT('Zoë said: ', SHA2(seq, 512), MD5(seq)), NULL) FROM seq_1_to_1000000;
            ALTER TABLE orders ADD KEY (customer), ADD KEY (email), ADD KEY (placed)""");

    static Map<String, Section> sections() {
        return new TreeMap<>(Map.of(
                "export", new FileBench(List.of(TSV, CSV), List.of(), 5),
                "import", new FileBench(List.of(), List.of(TSV, CSV), 3)));
    }

    @Override
    public void run(Path scratch) throws Exception {
        try (TransferRig rig = new TransferRig(scratch, ORDERS)) {
            TransferBench.header(ORDERS.label());
            List<Method> exports = new ArrayList<>();
            for (String file : exported) {
                exports.add(rig.dump("Rookery, " + file, file, () -> export(rig, file)));
            }
            if (!exports.isEmpty()) {
                exports.add(rig.dump("`mariadb -B -e`", "peer.tsv", () -> select(rig, "")));
                exports.add(rig.dump("`mariadb -B --quick -e`", "peer.tsv", () -> select(rig, "--quick")));
                TransferBench.race(rig, "Export", exports, runs);
            }
            List<Method> imports = new ArrayList<>();
            for (String file : imported) {
                export(rig, file);
                imports.add(rig.fill(
                        "Rookery, " + file,
                        "orders",
                        () -> rig.task(
                                "util_import_table",
                                "connection_id",
                                "target",
                                "urls",
                                List.of(rig.file(file).toString()),
                                "options",
                                Map.of("schema", "shop"))));
            }
            if (!imports.isEmpty()) {
                imports.add(rig.fill(
                        "`LOAD DATA LOCAL`",
                        "orders",
                        () -> rig.onTarget(
                                "--local-infile -e \"LOAD DATA LOCAL INFILE '%s' INTO TABLE shop.orders CHARACTER SET utf8mb4\""
                                        .formatted(TSV))));
                TransferBench.race(rig, "Import", imports, runs);
            }
            System.out.printf(
                    "%nThe file has %.0f MB. The service host's peak resident memory: %.0f MB.%n",
                    Files.size(rig.file(TSV)) / 1e6, rig.hostPeakMegabytes());
        }
    }

    private static void export(TransferRig rig, String file) {
        rig.task(
                "util_export_table",
                "connection_id",
                "source",
                "table",
                "shop.orders",
                "output_url",
                rig.file(file).toString());
    }

    private static void select(TransferRig rig, String flag) throws Exception {
        rig.onSource("-B " + flag + " -e 'SELECT * FROM shop.orders' >peer.tsv");
    }
}
