package io.tailrace.agent.journal;

import com.google.protobuf.ByteString;
import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.batch.BatchBuilder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A source's side of its journal. Events and the progress that they represent go into one record,
 * so the two cannot disagree after a crash. Only the source's thread may call it.
 */
public interface JournalWriter {
  /** Random, and the same for as long as the journal exists. */
  String id();

  /**
   * The source's progress, in keys and values of its own, with every appended change applied. After
   * a {@link JournalException} it is the progress at the last sync.
   */
  Map<String, ByteString> progress();

  /** False at the size limit or the floor of free space: the source then begins no new batch. */
  boolean hasRoom();

  /** The size at which the source is to end a batch. A rate limit makes it smaller. */
  default int batchBytes() {
    return Batch.TARGET_BYTES;
  }

  /** Whether it makes new batches of those that are appended, as interceptors do. */
  default boolean rebuildsBatches() {
    return false;
  }

  /** Its batches may be uncompressed, so they are for appending, and not for holding in memory. */
  default BatchBuilder newBuilder() {
    return new BatchBuilder(this::batchBytes, /* compresses= */ !rebuildsBatches());
  }

  /**
   * Appends one record.
   *
   * @param batch null to record progress alone
   * @param changes new values for keys of the progress; an empty value removes its key
   */
  void append(@Nullable Batch batch, Map<String, ByteString> changes) throws JournalException;

  /** Makes what was appended durable, and only then visible to channels. Free if nothing was. */
  void sync() throws JournalException;
}
