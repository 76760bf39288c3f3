package io.tailrace.e2e.benchmark.width;

import com.google.common.base.Suppliers;
import io.tailrace.e2e.benchmark.HdfsOutput;
import io.tailrace.e2e.benchmark.Workplace;
import io.tailrace.e2e.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** What all the cases of a run share. Each is made when the first case needs it. */
final class Services implements AutoCloseable {
  static final String KEY_STORE_PASSWORD = "benchmark";

  private final Rig rig;
  private final Supplier<HdfsOutput> hdfs;
  private final Supplier<Kafka> kafka;
  private final Supplier<Path> keyStore;

  Services(Path folder) throws IOException {
    rig = Workplace.rigIn(Files.createDirectory(folder));
    hdfs = once(() -> new HdfsOutput(rig));
    kafka = once(() -> new Kafka(rig));
    keyStore = once(this::makeKeyStore);
  }

  HdfsOutput hdfs() {
    return hdfs.get();
  }

  Kafka kafka() {
    return kafka.get();
  }

  Path keyStore() {
    return keyStore.get();
  }

  @Override
  public void close() {
    rig.close();
  }

  private Path makeKeyStore() throws IOException {
    String arguments =
        "-genkeypair -keyalg EC -dname CN=localhost -keystore keys.p12 -storepass "
            + KEY_STORE_PASSWORD;
    rig.start(Rig.jdkTool("keytool"), (Object[]) arguments.split(" ")).succeeds();
    return rig.path("keys.p12");
  }

  private static <T> Supplier<T> once(Callable<T> maker) {
    return Suppliers.memoize(
        () -> {
          try {
            return maker.call();
          } catch (Exception e) {
            throw new IllegalStateException(e);
          }
        });
  }
}
