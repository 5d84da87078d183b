package dev.rookery.engines.redis;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.StatementFailure;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The commands that may be sent. The server is then asked whether it agrees that each only reads. */
final class RedisGuard {
    /** The server flags these neither as reading nor as writing. */
    static final Set<String> KEYLESS = Set.of("INFO", "TIME", "PING", "ECHO");

    private static final Set<String> COMMANDS = Set.of("""
            GET MGET STRLEN GETRANGE LCS EXISTS TYPE TTL PTTL EXPIRETIME PEXPIRETIME SCAN RANDOMKEY DBSIZE SORT_RO
            HGET HMGET HGETALL HKEYS HVALS HLEN HEXISTS HSTRLEN HSCAN HRANDFIELD HTTL HPTTL
            LRANGE LLEN LINDEX LPOS
            SMEMBERS SCARD SISMEMBER SMISMEMBER SRANDMEMBER SSCAN SINTER SINTERCARD SUNION SDIFF
            ZRANGE ZREVRANGE ZRANGEBYSCORE ZREVRANGEBYSCORE ZRANGEBYLEX ZREVRANGEBYLEX ZCARD ZSCORE ZMSCORE ZRANK ZREVRANK
            ZCOUNT ZLEXCOUNT ZSCAN ZRANDMEMBER ZINTER ZINTERCARD ZUNION ZDIFF
            GETBIT BITCOUNT BITPOS BITFIELD_RO GEOPOS GEODIST GEOHASH GEOSEARCH GEORADIUS_RO GEORADIUSBYMEMBER_RO
            XRANGE XREVRANGE XLEN XPENDING XINFO|STREAM XINFO|GROUPS XINFO|CONSUMERS
            OBJECT|ENCODING OBJECT|FREQ OBJECT|IDLETIME OBJECT|REFCOUNT MEMORY|USAGE
            JSON.GET JSON.MGET JSON.TYPE JSON.STRLEN JSON.OBJKEYS JSON.OBJLEN JSON.ARRLEN JSON.ARRINDEX
            TS.GET TS.MGET TS.RANGE TS.REVRANGE TS.MRANGE TS.MREVRANGE TS.INFO FT.SEARCH FT.AGGREGATE FT.INFO FT._LIST""".split("\\s+"));
    private static final Set<String> CONTAINERS = Set.of("XINFO", "OBJECT", "MEMORY");

    /** A negative count makes these repeat members, and the server builds the whole reply in its own memory. */
    private static final Set<String> REPEATING = Set.of("SRANDMEMBER", "HRANDFIELD", "ZRANDMEMBER");

    private RedisGuard() {}

    /** Returns the name as COMMAND INFO knows it, such as {@code OBJECT|ENCODING}. */
    static String check(List<String> words) {
        String command = words.getFirst().toUpperCase(Locale.ROOT);
        String name = CONTAINERS.contains(command) && words.size() > 1
                ? command + "|" + words.get(1).toUpperCase(Locale.ROOT)
                : command;
        if (REPEATING.contains(name) && words.size() > 2 && words.get(2).matches("-\\d{6,}")) {
            throw new RookeryException(
                    ErrorCode.LIMIT_REACHED,
                    name + " takes a count down to -99999, as more could fill the server's memory.",
                    "Ask for fewer.");
        }
        if (COMMANDS.contains(name) || KEYLESS.contains(name)) {
            return name;
        }
        if (command.contains(" ")) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT, "`command` holds more than one word.", "Put the rest into args.");
        }
        throw StatementFailure.notARead(
                "%.64s is not among the commands that only read and never block.".formatted(name.replace('|', ' ')),
                command.equals("KEYS")
                        ? "Use SCAN, or db.list_objects with a pattern."
                        : "Use one such as GET, HGETALL, LRANGE, ZRANGE, XRANGE or SCAN.");
    }
}
