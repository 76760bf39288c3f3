package io.tailrace.cluster;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Says how to reach a cluster. A controller writes one, and {@code ctl} reads it.
 *
 * @param controller as HOST:PORT
 * @param zookeeper the connect string for agents
 */
public record ContextFile(String controller, String zookeeper) {
  public static final String NAME = "context.yaml";

  public static ContextFile read(Path file) throws IOException {
    Object content;
    try (InputStream in = Files.newInputStream(file)) {
      content = new Load(LoadSettings.builder().build()).loadFromInputStream(in);
    } catch (YamlEngineException e) {
      throw new IOException(file + " is not a context file: it cannot be read as YAML", e);
    }
    if (!(content instanceof Map<?, ?> keys && keys.get("version") instanceof Integer version)) {
      throw new FormatException(file + " is not a context file: it has no 'version'");
    }
    Formats.check(file.toString(), version);
    if (!(keys.get("controller") instanceof String controller && isAddress(controller))) {
      throw new FormatException(file + ": 'controller' must be HOST:PORT");
    }
    return new ContextFile(controller, Objects.toString(keys.get("zookeeper"), ""));
  }

  /** Replaces the file in one step. */
  public void write(Path file) throws IOException {
    Map<String, Object> keys = new LinkedHashMap<>();
    keys.put("version", Formats.VERSION);
    keys.put("controller", controller);
    keys.put("zookeeper", zookeeper);
    Dump dump = new Dump(DumpSettings.builder().setDefaultFlowStyle(FlowStyle.BLOCK).build());
    StateFiles.replace(file, dump.dumpToString(keys).getBytes(StandardCharsets.UTF_8));
  }

  private static boolean isAddress(String text) {
    try {
      return HostAndPort.fromString(text).hasPort();
    } catch (IllegalArgumentException e) {
      return false;
    }
  }
}
