package dev.rookery.client;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.service.Service;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** One method of a service's contract. */
public record Operation(Class<?> contract, java.lang.reflect.Method method) {
    /** Every method of the contract, by name. Loads nothing that a call needs. */
    public static List<Operation> of(Class<?> contract) {
        return Stream.of(contract.getMethods())
                .filter(method -> java.lang.reflect.Modifier.isAbstract(method.getModifiers()))
                .sorted(Comparator.comparing(java.lang.reflect.Method::getName))
                .map(method -> new Operation(contract, method))
                .toList();
    }

    public static String serviceName(Class<?> contract) {
        return requireNonNull(contract.getAnnotation(Service.class), "a contract is marked @Service")
                .value();
    }

    public Class<? extends Record> requestType() {
        return method.getParameterTypes()[0].asSubclass(Record.class);
    }

    String path() {
        return "/" + contract.getAnnotation(jakarta.ws.rs.Path.class).value() + "/"
                + method.getAnnotation(jakarta.ws.rs.Path.class).value();
    }
}
