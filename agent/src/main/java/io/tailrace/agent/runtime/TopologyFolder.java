package io.tailrace.agent.runtime;

import io.tailrace.agent.host.Disk;
import io.tailrace.agent.storage.StateFolder;
import io.tailrace.agent.storage.StateNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Where one topology's state lies within an agent's state folder. */
record TopologyFolder(String topology, StateFolder root) {
  static TopologyFolder of(Disk disk, Path stateDir, String topology) {
    String name = StateNames.folderOf(topology);
    return new TopologyFolder(topology, new StateFolder(disk, stateDir).child(name));
  }

  static List<TopologyFolder> all(Disk disk, Path stateDir) throws IOException {
    return disk.list(stateDir).stream()
        .flatMap(name -> StateNames.topologyOf(name).stream())
        .map(topology -> of(disk, stateDir, topology))
        .toList();
  }

  StateFolder journals() {
    return root.child(StateNames.JOURNALS);
  }

  StateFolder channels() {
    return root.child(StateNames.CHANNELS);
  }
}
