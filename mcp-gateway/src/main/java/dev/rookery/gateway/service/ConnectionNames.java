package dev.rookery.gateway.service;

import dev.rookery.contracts.tool.ConnectionRef;
import java.lang.reflect.RecordComponent;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A service knows nothing of the gateway's connection ids, so each one in a request is given its profile's name. */
final class ConnectionNames {
    private ConnectionNames() {}

    static Record resolve(Record request, UnaryOperator<String> nameOfId) {
        RecordComponent[] components = request.getClass().getRecordComponents();
        Class<?>[] types = Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
        if (Stream.of(types).noneMatch(Class::isRecord)) {
            return request;
        }
        try {
            Object[] values = new Object[components.length];
            for (int i = 0; i < values.length; i++) {
                Object value = components[i].getAccessor().invoke(request);
                values[i] = value instanceof ConnectionRef given
                        ? new ConnectionRef(given.id(), nameOfId.apply(given.id()))
                        : value instanceof Record nested ? resolve(nested, nameOfId) : value;
            }
            return request.getClass().getConstructor(types).newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(request.getClass().getName(), e);
        }
    }
}
