package dev.rookery.storage;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** An element of a storage service's answer. */
record Xml(Element element) {
    /** Anything but the expected root fails, lest a proxy's page pass for an empty listing. */
    static Xml parse(byte[] document, String root) throws IOException {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            DocumentBuilder builder = factory.newDocumentBuilder();
            builder.setErrorHandler(new DefaultHandler());
            Element found = builder.parse(new ByteArrayInputStream(document)).getDocumentElement();
            if (!found.getTagName().equals(root)) {
                throw new SAXException(found.getTagName());
            }
            return new Xml(found);
        } catch (ParserConfigurationException | SAXException e) {
            throw new IOException("the server's answer is no " + root + ", so it may not be a storage service", e);
        }
    }

    static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }

    List<Xml> all(String name) {
        NodeList found = element.getElementsByTagName(name);
        return IntStream.range(0, found.getLength())
                .mapToObj(i -> new Xml((Element) found.item(i)))
                .toList();
    }

    /** Of the first such element; empty if there is none. */
    String text(String name) {
        NodeList found = element.getElementsByTagName(name);
        return found.getLength() == 0 ? "" : found.item(0).getTextContent();
    }
}
