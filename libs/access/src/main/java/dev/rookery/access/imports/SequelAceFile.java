package dev.rookery.access.imports;

import static dev.rookery.access.imports.DBeaverFile.text;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.dd.plist.BinaryPropertyListParser;
import com.dd.plist.NSObject;
import com.dd.plist.PropertyListFormatException;
import com.dd.plist.XMLPropertyListParser;
import dev.rookery.access.profile.AllowList;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.Scheme;
import dev.rookery.access.uri.SslMode;
import dev.rookery.contracts.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.ParserConfigurationException;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;
import tools.jackson.databind.JsonNode;

/** Sequel Ace's Favorites.plist, as XML or binary. */
final class SequelAceFile {
    private static final String BINARY = "bplist";

    private SequelAceFile() {}

    static AllowList read(byte[] content) {
        JsonNode root;
        try {
            root = Json.MAPPER.valueToTree(parse(content).toJavaObject());
        } catch (IOException
                | PropertyListFormatException
                | ParserConfigurationException
                | SAXException
                | RuntimeException quotesTheFile) {
            throw new IllegalArgumentException("it is not a property list" + WorkbenchFile.place(quotesTheFile));
        }
        if (!root.at("/Favorites Root/Children").isArray()) {
            throw new IllegalArgumentException("it has no `Favorites Root` with `Children`");
        }
        Findings findings = new Findings();
        addGroup(root.get("Favorites Root"), "", findings);
        return findings.all();
    }

    private static NSObject parse(byte[] content)
            throws IOException, PropertyListFormatException, ParserConfigurationException, SAXException {
        if (new String(content, 0, Math.min(content.length, BINARY.length()), US_ASCII).equals(BINARY)) {
            return BinaryPropertyListParser.parse(content);
        }
        // The library's builder fetches nothing, but left to itself it prints each error.
        DocumentBuilder xml = XMLPropertyListParser.getDocBuilder();
        xml.setErrorHandler(new DefaultHandler());
        return XMLPropertyListParser.parse(xml.parse(new ByteArrayInputStream(content)));
    }

    private static void addGroup(JsonNode group, String name, Findings findings) {
        for (JsonNode child : group.path("Children")) {
            if (child.has("Children")) {
                addGroup(child, text(child, "Name"), findings);
            } else {
                findings.add(name, text(child, "name"), () -> uri(child));
            }
        }
    }

    private static ConnectionUri uri(JsonNode favourite) {
        Target target = new Target(Scheme.MARIADB, text(favourite, "host"), text(favourite, "port"));
        switch (text(favourite, "type")) {
            case "", "0" -> {}
            case "1" -> target.socket(text(favourite, "socket"));
            case "2" ->
                target.ssh(
                        text(favourite, "sshHost"),
                        text(favourite, "sshPort"),
                        text(favourite, "sshUser"),
                        file(favourite, "sshKeyLocation"));
            default -> throw new IllegalArgumentException("it is not a TCP, socket or SSH connection");
        }
        if (isOn(favourite, "useSSL")) {
            String authority = file(favourite, "sslCACertFileLocation");
            target.tls(
                    authority.isEmpty() ? SslMode.REQUIRED : SslMode.VERIFY_CA,
                    authority,
                    file(favourite, "sslCertificateFileLocation"),
                    file(favourite, "sslKeyFileLocation"));
        }
        return target.uri(text(favourite, "user"), text(favourite, "database"));
    }

    /** A path stays in the file after its box is unticked. */
    private static String file(JsonNode favourite, String key) {
        return isOn(favourite, key + "Enabled") ? text(favourite, key) : "";
    }

    private static boolean isOn(JsonNode favourite, String key) {
        return text(favourite, key).matches("(?i)1|true|yes");
    }
}
