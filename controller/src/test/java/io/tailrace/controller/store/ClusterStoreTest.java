package io.tailrace.controller.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tailrace.cluster.Formats;
import io.tailrace.controller.TestingZooKeeper;
import io.tailrace.proto.cluster.Leader;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.plan.Plans;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterStoreTest {
  private static final String ENTRY = "/tailrace/election/entry";
  private static final Leader SELF = Leader.newBuilder().setFormatVersion(Formats.VERSION).build();

  private TestingZooKeeper zooKeeper;
  private ClusterStore store;

  @BeforeEach
  void lead(@TempDir Path dir) throws IOException {
    zooKeeper = new TestingZooKeeper(dir);
    zooKeeper.create(ENTRY, new byte[0]);
    store = takeOver();
  }

  @AfterEach
  void stop() {
    zooKeeper.close();
  }

  @Test
  void aLeaderThatWasReplacedCanWriteNothing() throws IOException {
    store.put(store.topology("kept"));

    ClusterStore next = takeOver();

    assertThatThrownBy(() -> store.put(store.topology("late"))).isInstanceOf(IOException.class);
    assertThatThrownBy(() -> store.put(List.of(store.assignment("late"))))
        .isInstanceOf(IOException.class);
    assertThat(next.epoch()).isEqualTo(store.epoch() + 1);
    assertThat(next.clusterId()).isEqualTo(store.clusterId());
    assertThat(zooKeeper.children("/tailrace/topologies")).containsExactly("kept");
    assertThat(zooKeeper.children("/tailrace/agents")).isEmpty();
  }

  @Test
  void aControllerThatLostItsEntryCannotFenceTheLeader() throws IOException {
    assertThatThrownBy(() -> ClusterStore.takeOver(zooKeeper.client(), ENTRY + "-expired", SELF))
        .isInstanceOf(IOException.class);

    store.put(store.topology("kept"));

    assertThat(zooKeeper.children("/tailrace/topologies")).containsExactly("kept");
  }

  @Test
  void plansThatOverflowOneRequestAreWrittenInSeveral() throws IOException {
    List<Plan> plans = IntStream.range(0, 8).mapToObj(at -> plan(at, 400_000)).toList();

    store.put(store.topology("wide"), plans, Optional.empty());

    for (Plan plan : plans) {
      assertThat(store.plan(Plans.hash(plan))).isEqualTo(plan);
    }
  }

  @Test
  void oneOversizedPlanIsRefusedBeforeAnythingIsWritten() throws IOException {
    List<Plan> plans = List.of(plan(0, 10), plan(1, 1 << 20));

    assertThatThrownBy(() -> store.put(store.topology("big"), plans, Optional.empty()))
        .hasMessageContaining("too large for ZooKeeper");

    assertThat(zooKeeper.children("/tailrace/plans")).isEmpty();
    assertThat(store.topologies()).isEmpty();
  }

  private ClusterStore takeOver() throws IOException {
    return ClusterStore.takeOver(zooKeeper.client(), ENTRY, SELF);
  }

  private static Plan plan(int number, int bytes) {
    return Plan.newBuilder()
        .setFormatVersion(Plans.FORMAT_VERSION)
        .setTopology(number + "x".repeat(bytes))
        .build();
  }
}
