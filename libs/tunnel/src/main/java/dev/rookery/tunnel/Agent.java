package dev.rookery.tunnel;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import org.apache.sshd.agent.common.AbstractAgentProxy;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;

/** A link to ssh-agent on the JDK's own Unix sockets. The library's needs a native library of Tomcat's. */
final class Agent extends AbstractAgentProxy {
    private final SocketChannel socket;

    Agent(Path path) throws IOException {
        super(null);
        socket = SocketChannel.open(UnixDomainSocketAddress.of(path));
    }

    @Override
    protected Buffer request(Buffer message) throws IOException {
        Channels.newOutputStream(socket).write(message.getCompactData());
        DataInputStream reply = new DataInputStream(Channels.newInputStream(socket));
        return new ByteArrayBuffer(reply.readNBytes(Math.max(0, reply.readInt())));
    }

    @Override
    public boolean isOpen() {
        return socket.isOpen();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
