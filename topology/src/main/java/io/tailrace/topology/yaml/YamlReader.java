package io.tailrace.topology.yaml;

import io.tailrace.topology.model.Channel;
import io.tailrace.topology.model.Node;
import io.tailrace.topology.model.Topology;
import io.tailrace.topology.read.Problems;
import io.tailrace.topology.read.UnreadableException;
import io.tailrace.topology.setting.Secrets;
import io.tailrace.topology.yaml.Item.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a topology from YAML. What it returns is whole only if it reported no error. */
public final class YamlReader {
  private static final int MOST_LINKS = 1_000_000;

  private YamlReader() {}

  public static Topology read(String text, Map<String, String> vars, Problems problems) {
    refuseSecrets(text, vars);
    Item root = Document.parse(text, problems);
    if (root instanceof Item.Absent) {
      throw new UnreadableException(0, "the file is empty; a topology needs 'name' and 'nodes'");
    }
    Section top = new Section("the topology", new Field("", root.line(), root), problems);
    top.ignoreKeysStartingWith("x-");

    Variables variables = new Variables(top.take("vars"), vars, problems);
    Optional<Field> nameField = top.require("name").map(variables::expand);
    Optional<String> name = nameField.flatMap(top::text);
    name.ifPresent(given -> problems.checkName(nameField.get().line(), "topology", given));

    List<Node> nodes = new ArrayList<>();
    top.require("nodes")
        .map(variables::expand)
        .ifPresent(field -> nodes.addAll(nodes(field, problems)));
    top.finish();
    variables.reportUnused();
    return new Topology(name.orElse(""), Topology.Format.YAML, nodes);
  }

  /** First, since other messages quote the file; and in comments too, which are stored with it. */
  private static void refuseSecrets(String text, Map<String, String> vars) {
    List<String> lines = text.lines().toList();
    for (int index = 0; index < lines.size(); index++) {
      if (Secrets.hasUrlWithPassword(lines.get(index))) {
        throw new UnreadableException(index + 1, Secrets.IN_URL);
      }
    }
    if (vars.values().stream().anyMatch(Secrets::hasUrlWithPassword)) {
      throw new UnreadableException(0, "--var: " + Secrets.IN_URL);
    }
  }

  private static List<Node> nodes(Field field, Problems problems) {
    Section section = new Section("'nodes'", field, problems);
    List<Field> nodes = section.takeAll();
    if (nodes.isEmpty() && section.isMap()) {
      problems.error(field.line(), "'nodes' is empty; a topology needs at least one node");
    }
    if (nodes.size() > Topology.MOST_NODES) {
      throw new UnreadableException(
          field.line(), "there are more than " + Topology.MOST_NODES + " nodes");
    }
    List<Node> read = new ArrayList<>();
    long links = 0;
    for (Field each : nodes) {
      Node node = new NodeReader(each, problems).read();
      read.add(node);
      for (Channel channel : node.channels()) {
        links += (long) channel.sources().size() * Math.max(1, channel.sinks().size());
      }
      if (links > MOST_LINKS) {
        throw new UnreadableException(
            each.line(), "there are more than " + MOST_LINKS + " links from a source to a sink");
      }
    }
    return read;
  }
}
