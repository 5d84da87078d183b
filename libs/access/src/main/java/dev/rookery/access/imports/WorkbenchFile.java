package dev.rookery.access.imports;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.profile.AllowList;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.Scheme;
import dev.rookery.access.uri.SslMode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** MySQL Workbench's connections.xml. */
final class WorkbenchFile {
    private static final Pattern SSH_HOST = Pattern.compile("(?:\\[(.*)]|([^:]*))(?::(.*))?");

    private final Map<String, String> fields = new HashMap<>();

    private WorkbenchFile(Element connection) {
        addFields(connection);
    }

    static AllowList read(byte[] content) {
        Element root = parse(content);
        if (!root.getTagName().equals("data")) {
            throw new IllegalArgumentException("its root is not <data>");
        }
        Findings findings = new Findings();
        for (Element value : elements(root.getElementsByTagName("value"))) {
            if (value.getAttribute("struct-name").equals("db.mgmt.Connection")) {
                WorkbenchFile connection = new WorkbenchFile(value);
                findings.add("", connection.field("name"), connection::uri);
            }
        }
        return findings.all();
    }

    /** Where a parser stopped, if it tells. */
    static String place(Exception e) {
        return e instanceof SAXParseException at && at.getLineNumber() > 0 ? " in line " + at.getLineNumber() : "";
    }

    private ConnectionUri uri() {
        Target target = new Target(Scheme.MARIADB, field("hostName"), field("port"));
        String driver = field("driver");
        if (driver.endsWith("native_sshtun")) {
            Matcher ssh = SSH_HOST.matcher(field("sshHost"));
            if (!ssh.matches()) {
                throw new IllegalArgumentException("its SSH host is not host[:port]");
            }
            target.ssh(
                    requireNonNullElse(ssh.group(1), ssh.group(2)),
                    requireNonNullElse(ssh.group(3), ""),
                    field("sshUserName"),
                    field("sshKeyFile"));
        } else if (driver.endsWith("native_socket")) {
            target.socket(field("socket"));
        } else if (!driver.endsWith("native")) {
            throw new IllegalArgumentException("it is not a TCP, socket or SSH connection to MySQL");
        }
        SslMode mode = switch (field("useSSL")) {
            case "0" -> SslMode.DISABLED;
            case "", "1" -> SslMode.PREFERRED;
            case "2" -> SslMode.REQUIRED;
            case "3" -> SslMode.VERIFY_CA;
            case "4" -> SslMode.VERIFY_IDENTITY;
            default -> throw new IllegalArgumentException("its useSSL is not from 0 to 4");
        };
        return target.tls(mode, field("sslCA"), field("sslCert"), field("sslKey"))
                .uri(field("userName"), field("schema"));
    }

    private void addFields(Element parent) {
        for (Element child : elements(parent.getChildNodes())) {
            if (child.getAttribute("key").equals("parameterValues")) {
                addFields(child);
            } else {
                fields.put(child.getAttribute("key"), child.getTextContent().strip());
            }
        }
    }

    private String field(String key) {
        return fields.getOrDefault(key, "");
    }

    private static Element parse(byte[] content) {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            // Workbench writes none, and without one there is no entity that could name a file or a URL.
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            DocumentBuilder parser = factory.newDocumentBuilder();
            parser.setErrorHandler(new DefaultHandler());
            return parser.parse(new ByteArrayInputStream(content)).getDocumentElement();
        } catch (ParserConfigurationException | SAXException | IOException quotesTheFile) {
            throw new IllegalArgumentException("it is not XML, or has a DOCTYPE" + place(quotesTheFile));
        }
    }

    private static List<Element> elements(NodeList nodes) {
        return IntStream.range(0, nodes.getLength())
                .mapToObj(nodes::item)
                .filter(Element.class::isInstance)
                .map(Element.class::cast)
                .toList();
    }
}
