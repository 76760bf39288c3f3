package io.tailrace.controller.audit;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.grpc.Status;
import io.tailrace.controller.Parts;
import io.tailrace.controller.Refusals;
import io.tailrace.controller.leader.Leadership;
import io.tailrace.controller.store.Lookup;
import io.tailrace.proto.audit.AckRequest;
import io.tailrace.proto.audit.AckResult;
import io.tailrace.proto.audit.Departures;
import io.tailrace.proto.audit.Gap;
import io.tailrace.proto.audit.HostAck;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.ControllerMessage;
import io.tailrace.topology.text.Printable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has the hosts that keep gaps note who accepts them, and why. Not for the leader's thread. */
public final class Acknowledger {
  private static final Logger LOG = LoggerFactory.getLogger(Acknowledger.class);
  private static final int MOST_IDS = 1_000;
  private static final int STORE_SECONDS = 30;

  private final Leadership leadership;

  public Acknowledger(Leadership leadership) {
    this.leadership = leadership;
  }

  public AckResult acknowledge(AckRequest asked, String author) {
    check(asked);
    Parts parts = leadership.term().parts();
    TopologyState state = Lookup.topology(parts.store(), asked.getTopology());
    AckRequest request = asked.toBuilder().setTopology(state.getName()).build();
    HostAck.Builder ack = HostAck.newBuilder().setRequest(request);
    ack.getAcknowledgementBuilder()
        .setAuthor(author)
        .setReason(request.getReason())
        .setTimeMillis(System.currentTimeMillis());
    RollCall rollCall = new RollCall(parts, state);
    Set<String> agents =
        request.getAgent().isEmpty()
            ? rollCall.toAsk()
            : Sets.intersection(Set.of(request.getAgent()), parts.store().agents());
    Interviews hosts = new Interviews(parts);
    Map<String, Gap> byId = new LinkedHashMap<>();
    acknowledgeDepartures(ack.build()).forEach(gap -> byId.put(gap.getId(), gap));
    if (byId.isEmpty() && !request.getAgent().isEmpty()) {
      Lookup.agent(parts.store(), request.getAgent());
    }
    hosts
        .exchange(Maps.asMap(agents, agent -> ControllerMessage.newBuilder().setAck(ack)))
        .forEach(
            (agent, answer) ->
                answer
                    .audit()
                    .getGapsList()
                    .forEach(
                        gap -> byId.put(gap.getId(), gap.toBuilder().setAgent(agent).build())));
    Collection<Gap> gaps = byId.values();
    LOG.info(
        "{} acknowledged {} gaps of {}: {}",
        author,
        gaps.size(),
        state.getName(),
        Printable.of(request.getReason()));

    AckResult.Builder result =
        AckResult.newBuilder().setTopology(state.getName()).setTotal(gaps.size());
    gaps.stream().limit(Summary.MOST_LISTED).forEach(result::addGaps);
    hosts.failures().entrySet().stream()
        .filter(failure -> agents.size() == 1 || rollCall.needed().contains(failure.getKey()))
        .limit(Summary.MOST_LISTED)
        .forEach(
            failure ->
                result.addAbsences(rollCall.absenceOf(failure.getKey(), failure.getValue())));
    Set<String> unknown = new LinkedHashSet<>(request.getIdsList());
    gaps.forEach(gap -> unknown.remove(gap.getId()));
    return result.addAllUnknownIds(unknown).build();
  }

  private List<Gap> acknowledgeDepartures(HostAck ack) {
    AckRequest request = ack.getRequest();
    CompletableFuture<List<Gap>> done = new CompletableFuture<>();
    leadership.submit(
        term -> {
          Departures.Builder departures =
              term.store().departures().of(request.getTopology()).toBuilder();
          List<Gap> chosen = new ArrayList<>();
          for (Gap.Builder gap : departures.getGapsBuilderList()) {
            if (!gap.hasAcknowledgement()
                && (request.getAll() || request.getIdsList().contains(gap.getId()))
                && (request.getAgent().isEmpty() || request.getAgent().equals(gap.getAgent()))) {
              chosen.add(gap.setAcknowledgement(ack.getAcknowledgement()).build());
            }
          }
          term.store().departures().put(request.getTopology(), departures);
          done.complete(chosen);
        },
        done::completeExceptionally);
    try {
      return done.orTimeout(STORE_SECONDS, TimeUnit.SECONDS).join();
    } catch (CompletionException e) {
      throw Status.UNAVAILABLE
          .withDescription("it could not store the acknowledgement")
          .withCause(e)
          .asRuntimeException();
    }
  }

  private static void check(AckRequest request) {
    Refusals.requireReason("an acknowledgement", request.getReason());
    if (request.getAll() == (request.getIdsCount() > 0)) {
      throw Refusals.invalid("name the gaps by their ids, or give --all");
    } else if (request.getIdsCount() > MOST_IDS) {
      throw Refusals.invalid("name at most " + MOST_IDS + " gaps at once, or give --all");
    }
  }
}
