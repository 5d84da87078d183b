package dev.rookery.runtime;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.service.Wire;
import jakarta.enterprise.context.Dependent;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.MessageBodyWriter;
import jakarta.ws.rs.ext.Provider;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;

/** Reads each request record from JSON and writes each result as JSON, be it text or null. */
@Provider
@Dependent
@Produces(MediaType.APPLICATION_JSON)
public class JsonBodies implements MessageBodyReader<Record>, MessageBodyWriter<Object>, ContainerResponseFilter {
    @Override
    public boolean isReadable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return type.isRecord();
    }

    @Override
    public Record readFrom(
            Class<Record> type,
            Type genericType,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, String> headers,
            InputStream body) {
        try {
            // An argument that only a newer build knows must not be dropped in silence.
            Record request = Wire.MAPPER
                    .readerFor(type)
                    .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                    .readValue(body);
            if (request == null) {
                throw unreadable("it is null");
            }
            return request;
        } catch (JacksonException e) {
            throw e.getCause() instanceof RookeryException rule ? rule : unreadable(e.getOriginalMessage());
        }
    }

    @Override
    public boolean isWriteable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return true;
    }

    @Override
    public void writeTo(
            Object result,
            Class<?> type,
            Type genericType,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, Object> headers,
            OutputStream body)
            throws IOException {
        body.write(Wire.MAPPER.writeValueAsBytes(result));
    }

    /** Jersey would send text unquoted, and null as no body at all. */
    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
        if (response.getStatus() == 204) {
            response.setStatus(200);
        } else if (!response.hasEntity()) {
            return;
        }
        Object result = response.getEntity();
        response.setEntity(
                result instanceof Record || result instanceof List ? result : Wire.MAPPER.<JsonNode>valueToTree(result),
                new Annotation[0],
                MediaType.APPLICATION_JSON_TYPE);
    }

    private static RookeryException unreadable(String reason) {
        return new RookeryException(
                ErrorCode.INVALID_ARGUMENT,
                "The service cannot read the request: " + reason,
                "If `rookery status` shows a service host of another build, wait for its work or run `rookery stop`.");
    }
}
