package io.tailrace.controller.operate;

import io.tailrace.controller.Parts;
import io.tailrace.controller.Refusals;
import io.tailrace.controller.fleet.Fleet;
import io.tailrace.controller.identity.Registry;
import io.tailrace.controller.placement.Assigner;
import io.tailrace.controller.placement.Placements;
import io.tailrace.controller.rollout.Admission;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.controller.store.Lookup;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.cluster.Mute;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.LabelRequest;
import io.tailrace.proto.control.MuteRequest;
import io.tailrace.topology.model.Labels;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What operators say about single hosts: labels, mutes, and that one is gone. For the leader's
 * thread.
 */
public final class AgentRecords {
  private static final Logger LOG = LoggerFactory.getLogger(AgentRecords.class);
  private static final Duration LONGEST_MUTE = Duration.ofDays(90);

  private final ClusterStore store;
  private final Fleet fleet;
  private final Placements placements;
  private final Assigner assigner;

  public AgentRecords(Parts parts) {
    store = parts.store();
    fleet = parts.fleet();
    placements = parts.placements();
    assigner = placements.assigner();
  }

  /** Changes all of them or, if that would leave one without a plan, none. */
  public void label(LabelRequest request) throws IOException {
    List<Assignment> before = known(request.getAgentsList());
    request.getSetMap().forEach((key, value) -> Refusals.requireNo(Labels.mistakeIn(key, value)));
    List<String> had = mistakes(request.getAgentsList());
    for (String agent : request.getAgentsList()) {
      assigner.change(
          agent,
          next -> {
            next.putAllLabels(request.getSetMap());
            request.getRemoveList().forEach(next::removeLabels);
          });
    }
    List<String> mistakes = mistakes(request.getAgentsList());
    mistakes.removeAll(had);
    request.getAgentsList().stream()
        .filter(agent -> assigner.get(agent).getLabelsCount() > Labels.MOST)
        .forEach(
            agent -> mistakes.add(agent + ": an agent has at most " + Labels.MOST + " labels"));
    // Labels that mend one mistake may uncover the next, and must not be refused for that.
    mistakes.removeIf(
        mistake ->
            had.stream().anyMatch(old -> agentOf(old).equals(agentOf(mistake)))
                && mistake.contains("has no label"));
    if (!mistakes.isEmpty()) {
      before.forEach(
          old ->
              assigner.change(
                  old.getAgent(), next -> next.clearLabels().putAllLabels(old.getLabelsMap())));
      throw Refusals.invalid("no label was changed:", mistakes);
    }
    placements.update();
  }

  public void mute(MuteRequest request, String author) throws IOException {
    known(request.getAgentsList());
    if (request.getMillis() < 0 || request.getMillis() > LONGEST_MUTE.toMillis()) {
      throw Refusals.invalid(
          "a mute lasts at most "
              + LONGEST_MUTE.toDays()
              + "d; 'ctl agents forget' is for a host that is gone");
    }
    if (request.getMillis() > 0) {
      Refusals.requireReason("a mute", request.getReason());
    }
    Mute mute =
        Mute.newBuilder()
            .setUntilMillis(System.currentTimeMillis() + request.getMillis())
            .setReason(request.getReason())
            .setAuthor(author)
            .build();
    for (String agent : request.getAgentsList()) {
      assigner.change(
          agent,
          request.getMillis() == 0 ? Assignment.Builder::clearMute : next -> next.setMute(mute));
    }
    placements.update();
  }

  /** Revokes first, so that an agent cannot register again in between. */
  public void forget(List<String> agents, Registry registry, String author) throws IOException {
    known(agents.stream().filter(agent -> registry.agent(agent).isEmpty()).toList());
    for (String agent : new TreeSet<>(agents)) {
      registry.revokeAgent(agent);
      fleet.dismiss(agent);
      if (store.agents().contains(agent)) {
        assigner.forget(agent);
      }
      LOG.info("{} forgot the agent {}", author, agent);
    }
    placements.update();
  }

  private List<Assignment> known(List<String> agents) {
    return agents.stream().map(agent -> Lookup.agent(store, agent)).toList();
  }

  private List<String> mistakes(List<String> agents) throws IOException {
    List<String> mistakes = new ArrayList<>();
    for (TopologyState state : store.topologies()) {
      mistakes.addAll(
          new Admission(store, placements)
              .mistakes(
                  placements.rosters().planner(state.getName(), state.getRevision()), agents));
    }
    return mistakes;
  }

  private static String agentOf(String mistake) {
    return mistake.split(":", 2)[0];
  }
}
