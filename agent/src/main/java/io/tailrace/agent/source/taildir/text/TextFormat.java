package io.tailrace.agent.source.taildir.text;

import io.tailrace.topology.component.TaildirSourceType;
import io.tailrace.topology.setting.Settings;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a source's settings say about the text in its files. */
public final class TextFormat {
  /** A carriage return and a line feed in the widest encoding. */
  private static final int LINE_END_BYTES = 8;

  final int maxRecordBytes;
  final boolean byteOffsetHeader;
  final @Nullable Pattern recordStart;
  private final @Nullable Charset charset;
  private final long joinMillis;
  private final long partialLineMillis;
  private final Map<String, Encoding> encodings = new HashMap<>();

  public TextFormat(Settings settings) {
    maxRecordBytes = Math.toIntExact(settings.get(TaildirSourceType.MAX_RECORD_SIZE));
    byteOffsetHeader = settings.get(TaildirSourceType.BYTE_OFFSET_HEADER);
    recordStart =
        settings.get(TaildirSourceType.MULTILINE_INDENTED)
            ? RecordStart.NOT_INDENTED
            : settings.find(TaildirSourceType.MULTILINE_START).orElse(null);
    charset = settings.find(TaildirSourceType.ENCODING).orElse(null);
    joinMillis =
        recordStart == null ? 0 : settings.get(TaildirSourceType.MULTILINE_TIMEOUT).toMillis();
    partialLineMillis =
        Math.max(joinMillis, settings.get(TaildirSourceType.PARTIAL_LINE_TIMEOUT).toMillis());
  }

  /** A byte order mark, if the file has one, overrides the setting. */
  public Encoding encoding(String markedCharset) {
    return encodings.computeIfAbsent(markedCharset, this::newEncoding);
  }

  /** Enough bytes to hold an event and to tell that it has ended, byte order mark included. */
  public int lookaheadBytes() {
    return (recordStart == null ? 1 : 2) * (maxRecordBytes + 2 * LINE_END_BYTES);
  }

  /** How long a file is quiet before its last joined event is complete. */
  public long joinMillis() {
    return joinMillis;
  }

  /** How long a file is quiet before its last line is stored with no line feed. */
  public long partialLineMillis() {
    return partialLineMillis;
  }

  private Encoding newEncoding(String markedCharset) {
    if (markedCharset.isEmpty()) {
      return new Encoding(charset);
    }
    Charset marked = Charset.forName(markedCharset);
    return new Encoding(charset == null && marked.equals(StandardCharsets.UTF_8) ? null : marked);
  }
}
