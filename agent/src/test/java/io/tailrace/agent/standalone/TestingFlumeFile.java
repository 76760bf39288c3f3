package io.tailrace.agent.standalone;

import io.tailrace.agent.standalone.conf.LocalFile;
import io.tailrace.agent.standalone.conf.ThisHost;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

final class TestingFlumeFile {
  private TestingFlumeFile() {}

  static ConfFile at(Path path) {
    return new ConfFile(List.of(new LocalFile(path)), "a1", new ThisHost());
  }

  static AgentFolder claim(Path root, ConfFile file) throws IOException {
    return AgentFolder.claim(root, file.location(), file.read().plan(), file.veil());
  }

  /** Agent a1, from netcat to avro. Its last setting is optional. */
  static String relay(int sourcePort, int sinkPort) {
    return """
        a1.sources = in
        a1.channels = queue
        a1.sinks = out
        a1.channels.queue.type = memory
        a1.sources.in.type = netcat
        a1.sources.in.channels = queue
        a1.sources.in.bind = 127.0.0.1
        a1.sources.in.port = %s
        a1.sinks.out.type = avro
        a1.sinks.out.channel = queue
        a1.sinks.out.hostname = 127.0.0.1
        a1.sinks.out.port = %s
        a1.sinks.out.batch-size = 50
        """
        .formatted(sourcePort, sinkPort);
  }
}
