package io.tailrace.agent.runtime;

import io.tailrace.agent.sink.SinkFactory;
import io.tailrace.agent.source.Source;
import io.tailrace.agent.source.SourceContext;
import java.io.IOException;

/** Makes sources and sinks by the names of their types. */
public interface Components {
  Source source(String type, SourceContext context) throws IOException;

  SinkFactory sink(String type);
}
