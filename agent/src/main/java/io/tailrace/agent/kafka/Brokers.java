package io.tailrace.agent.kafka;

import com.google.common.primitives.Ints;
import io.tailrace.agent.health.Causes;
import io.tailrace.agent.health.KnownFailure;
import io.tailrace.proto.health.Condition.Cause;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Asks a cluster about itself. Kafka's consumer and producer retry in silence, so only a question
 * shows that the brokers are gone.
 */
public final class Brokers implements AutoCloseable {
  private static final int REQUEST_MILLIS = 4_000;
  private static final int CONNECT_MILLIS = 2_000;

  /**
   * What the cluster said.
   *
   * @param topics those that were asked for and exist
   */
  public record Survey(String clusterId, Map<String, Topic> topics) {
    public boolean hasLeader(TopicPartition partition) {
      Topic topic = topics.get(partition.topic());
      return topic != null && topic.led().contains(partition.partition());
    }
  }

  /**
   * A topic that exists.
   *
   * @param id new each time that it is created; empty before Kafka 2.8
   * @param led the partitions that have a leader
   */
  public record Topic(String id, int partitions, Set<Integer> led) {}

  private final String servers;
  private final Admin admin;

  public Brokers(Map<String, Object> client) throws IOException {
    servers = String.valueOf(client.get(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG));
    Map<String, Object> config = new HashMap<>(client);
    config.putIfAbsent(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, REQUEST_MILLIS);
    config.putIfAbsent(AdminClientConfig.SOCKET_CONNECTION_SETUP_TIMEOUT_MS_CONFIG, CONNECT_MILLIS);
    config.remove(AdminClientConfig.RETRIES_CONFIG);
    try {
      String key = AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG;
      int request = (int) ConfigDef.parseType(key, config.get(key), ConfigDef.Type.INT);
      // Time to try a second broker.
      config.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, Ints.saturatedCast(2L * request));
      admin = Admin.create(config);
    } catch (KafkaException e) {
      throw failure(e);
    }
  }

  /** Ends, one way or the other, within a few seconds. */
  public Future<Survey> survey(Collection<String> topics) {
    Map<String, Topic> found = new ConcurrentHashMap<>();
    CompletableFuture<Survey> survey =
        stage(admin.describeCluster().clusterId())
            .thenApply(id -> new Survey(Objects.requireNonNullElse(id, ""), found));
    for (KafkaFuture<TopicDescription> each :
        admin.describeTopics(Set.copyOf(topics)).topicNameValues().values()) {
      CompletableFuture<Boolean> noted =
          stage(each)
              .thenApply(topic -> found.put(topic.name(), topicOf(topic)) == null)
              .exceptionallyCompose(
                  failure ->
                      failure.getCause() instanceof UnknownTopicOrPartitionException
                          ? CompletableFuture.completedFuture(false)
                          : CompletableFuture.failedFuture(failure));
      survey = survey.thenCombine(noted, (answer, exists) -> answer);
    }
    return survey;
  }

  /** The ends of all partitions of these topics, counting records of open transactions. */
  public Future<Map<TopicPartition, ListOffsetsResultInfo>> ends(Survey survey) {
    Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
    survey
        .topics()
        .forEach(
            (name, topic) ->
                IntStream.range(0, topic.partitions())
                    .forEach(
                        partition ->
                            latest.put(new TopicPartition(name, partition), OffsetSpec.latest())));
    return admin.listOffsets(latest).all();
  }

  public Future<Map<TopicPartition, OffsetAndMetadata>> commits(String group) {
    return admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata();
  }

  public Future<Set<String>> topicNames() {
    return admin.listTopics().names();
  }

  public <T> T await(Future<T> answer) throws IOException {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw failure(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted while waiting for Kafka at " + servers, e);
    }
  }

  /** Puts what a client of this cluster threw into words that hold no secret. */
  public IOException failure(Throwable thrown) {
    return new KnownFailure(kindOf(thrown), "Kafka at " + servers + ": " + reason(thrown), null);
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private static Cause kindOf(Throwable thrown) {
    for (Throwable each : Causes.chainOf(thrown)) {
      if (each instanceof TimeoutException) {
        return Cause.UNREACHABLE;
      } else if (each instanceof TopicAuthorizationException) {
        return Cause.PERMISSION_DENIED;
      } else if (each instanceof AuthenticationException) {
        return Cause.LOGIN;
      }
    }
    return Cause.OTHER;
  }

  private static String reason(Throwable thrown) {
    Throwable root = thrown;
    String context = "";
    for (Throwable each : Causes.chainOf(thrown)) {
      if (Stream.of(each.getStackTrace())
          .anyMatch(at -> at.getClassName().endsWith(".JaasConfig"))) {
        // Its own message quotes the text, password and all.
        return "sasl.jaas.config is not valid; write it as in: MODULE required key=\"value\";";
      }
      if (each instanceof TimeoutException) {
        return Objects.toString(each.getMessage(), "").startsWith("Expiring")
            ? "the leader of a partition did not acknowledge records in time"
            : "no answer; the brokers are down, out of reach, or expect TLS or SASL";
      }
      if (each instanceof TopicAuthorizationException denied
          && !denied.unauthorizedTopics().isEmpty()) {
        return "it denies access to " + String.join(", ", denied.unauthorizedTopics());
      }
      if (each instanceof AuthenticationException) {
        context = "cannot log in: ";
      } else if (String.valueOf(each.getMessage()).startsWith("Failed to load")) {
        context = each.getMessage() + ": ";
      }
      root = each.getMessage() == null ? root : each;
    }
    return context + (root instanceof IOException ? Causes.of(root) : root.getMessage());
  }

  private static <T> CompletableFuture<T> stage(KafkaFuture<T> future) {
    return future.toCompletionStage().toCompletableFuture();
  }

  private static Topic topicOf(TopicDescription topic) {
    Uuid id = Objects.requireNonNullElse(topic.topicId(), Uuid.ZERO_UUID);
    return new Topic(
        id.equals(Uuid.ZERO_UUID) ? "" : id.toString(),
        topic.partitions().size(),
        topic.partitions().stream()
            .filter(partition -> partition.leader() != null && !partition.leader().isEmpty())
            .map(TopicPartitionInfo::partition)
            .collect(Collectors.toSet()));
  }
}
