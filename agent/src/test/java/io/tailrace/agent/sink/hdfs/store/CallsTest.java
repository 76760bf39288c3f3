package io.tailrace.agent.sink.hdfs.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import org.junit.jupiter.api.Test;

/** The failures that a test cannot bring about on loopback, or as root. */
class CallsTest {
  @Test
  void anUnknownHostIsNamedThoughHadoopHidesItInAnotherException() {
    Exception failure = new IllegalArgumentException(new UnknownHostException("nn"));

    assertThat(new Calls("hdfs://nn/logs").explain(failure))
        .hasMessageStartingWith("hdfs://nn/logs: unreachable: no host");
  }

  @Test
  void aLocalPermissionNamesTheFolder() {
    assertThat(Calls.cause(new AccessDeniedException("/out/2024/.events.1.tmp")))
        .isEqualTo("permission denied: /out/2024");
  }

  @Test
  void anyOtherFailureLosesItsRemoteStackTrace() {
    assertThat(Calls.cause(new IOException("wrapped", new IOException("odd\n\tat a.B.c(B.java)"))))
        .isEqualTo("odd");
  }
}
