package io.tailrace.agent.source.kafka;

import com.google.protobuf.ByteString;
import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.batch.BatchBuilder;
import io.tailrace.agent.journal.JournalException;
import io.tailrace.agent.source.Intake;
import io.tailrace.agent.source.SourceContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** The records that were polled since the last sync, and the positions that they lead to. */
final class Harvest {
  /** Lets empty records count too. */
  private static final int RECORD_OVERHEAD_BYTES = 32;

  private final SourceContext context;
  private final BatchBuilder builder;
  private final RecordReader reader;
  private final Map<TopicPartition, Position> reached = new HashMap<>();
  private long bytes;

  Harvest(SourceContext context) {
    this.context = context;
    // A poll is taken whole, so a rate limit would gain nothing from smaller batches.
    builder = new BatchBuilder(() -> Batch.TARGET_BYTES, !context.journal().rebuildsBatches());
    reader = new RecordReader(context.settings(), builder, context.health());
  }

  /**
   * @param pass any position of this reading of the partition
   */
  void add(TopicPartition partition, Position pass, List<ConsumerRecord<String, byte[]>> records)
      throws JournalException {
    long now = context.clock().epochMillis();
    ConsumerRecord<String, byte[]> last = null;
    for (ConsumerRecord<String, byte[]> record : records) {
      reader.add(record, last, now);
      last = record;
      bytes += RECORD_OVERHEAD_BYTES + record.serializedValueSize() + record.serializedKeySize();
      if (builder.isFull()) {
        reach(partition, pass.at(record.offset() + 1));
        append();
      }
    }
    if (last != null) {
      reach(partition, pass.at(last.offset() + 1));
    }
  }

  void reach(TopicPartition partition, Position position) {
    reached.merge(partition, position, (one, next) -> one.offset() > next.offset() ? one : next);
  }

  boolean isWorthASync() {
    return bytes >= Intake.groupBytes(context.journal());
  }

  /** Returns the positions that have moved. */
  Map<TopicPartition, Position> sync() throws JournalException {
    append();
    context.journal().sync();
    Map<TopicPartition, Position> synced = Map.copyOf(reached);
    clear();
    return synced;
  }

  void clear() {
    builder.clear();
    reached.clear();
    bytes = 0;
  }

  private void append() throws JournalException {
    Map<String, ByteString> changes = new HashMap<>();
    reached.forEach((partition, at) -> changes.put(Position.keyOf(partition), at.toEntry()));
    if (!changes.isEmpty()) {
      context.journal().append(builder.isEmpty() ? null : builder.build(), changes);
    }
  }
}
