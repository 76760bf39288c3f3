package io.tailrace.topology.yaml;

import io.tailrace.topology.model.Node;
import io.tailrace.topology.model.Topology;
import io.tailrace.topology.read.Problems;
import io.tailrace.topology.yaml.Item.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads a topology from YAML. What it returns is whole only if it reported no error. */
public final class YamlReader {
  private YamlReader() {}

  public static Topology read(String text, Problems problems) {
    Item root = Document.parse(text, problems);
    Section top = new Section("the topology", new Field("", root.line(), root), problems);
    top.ignoreKeysStartingWith("x-");

    Optional<Field> nameField = top.require("name");
    Optional<String> name = nameField.flatMap(top::text);
    name.ifPresent(given -> problems.checkName(nameField.get().line(), "topology", given));

    List<Node> nodes = new ArrayList<>();
    top.require("nodes").ifPresent(field -> nodes.addAll(nodes(field, problems)));
    top.finish(Set.of("vars"));
    return new Topology(name.orElse(""), Topology.Format.YAML, nodes);
  }

  private static List<Node> nodes(Field field, Problems problems) {
    Section section = new Section("'nodes'", field, problems);
    List<Field> nodes = section.takeAll();
    if (nodes.isEmpty() && section.isMap()) {
      problems.error(field.line(), "'nodes' is empty; a topology needs at least one node");
    }
    return nodes.stream().map(node -> new NodeReader(node, problems).read()).toList();
  }
}
