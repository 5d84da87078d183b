package dev.rookery.gateway.cli;

import java.util.Locale;
import picocli.CommandLine;

/** How a client reaches the gateway. */
enum Transport {
    STDIO,
    STREAMABLE_HTTP;

    static final class Converter implements CommandLine.ITypeConverter<Transport> {
        @Override
        public Transport convert(String typed) {
            return switch (typed.toLowerCase(Locale.ROOT)) {
                case "stdio" -> STDIO;
                case "streamable-http", "http" -> STREAMABLE_HTTP;
                default -> throw new CommandLine.TypeConversionException("it is stdio or streamable-http");
            };
        }
    }
}
