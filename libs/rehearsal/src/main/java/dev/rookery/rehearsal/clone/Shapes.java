package dev.rookery.rehearsal.clone;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Small geometries, as a server stores them: the SRID, then well-known binary. */
final class Shapes {
    /** In the order of their codes, from 1. */
    private static final List<String> TYPES = List.of(
            "point", "linestring", "polygon", "multipoint", "multilinestring", "multipolygon", "geometrycollection");

    private static final int POINT = 1;
    private static final int LINE = 2;
    private static final int POLYGON = 3;

    private Shapes() {}

    /** The coordinates are valid as degrees too. */
    static byte[] stored(String type, long seed, String srid) {
        SplittableRandom random = new SplittableRandom(seed);
        double x = random.nextDouble(80);
        double y = random.nextDouble(80);
        int code = Math.max(POINT, TYPES.indexOf(type.replace("geomcollection", "geometrycollection")) + 1);
        ByteBuffer out = ByteBuffer.allocate(128).order(ByteOrder.LITTLE_ENDIAN).putInt(Integer.parseUnsignedInt(srid));
        if (code > POLYGON) {
            out.put((byte) 1).putInt(code).putInt(1);
            code = (code - 1) % POLYGON + 1;
        }
        out.put((byte) 1).putInt(code);
        if (code == POLYGON) {
            out.putInt(1)
                    .putInt(4)
                    .putDouble(x)
                    .putDouble(y)
                    .putDouble(x + 1)
                    .putDouble(y)
                    .putDouble(x)
                    .putDouble(y + 1);
        } else if (code == LINE) {
            out.putInt(2).putDouble(x + 1).putDouble(y);
        }
        out.putDouble(x).putDouble(y);
        return Arrays.copyOf(out.array(), out.position());
    }
}
