package io.tailrace.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.cli.demo.LocalStore;
import io.tailrace.cli.demo.NumberedLog;
import io.tailrace.cli.demo.Store;
import io.tailrace.e2e.rig.FlumeFile;
import io.tailrace.e2e.rig.Hdfs;
import io.tailrace.e2e.rig.Patience;
import io.tailrace.e2e.rig.Ports;
import io.tailrace.e2e.rig.Program;
import io.tailrace.e2e.rig.Rig;
import io.tailrace.e2e.rig.RigExtension;
import io.tailrace.e2e.rig.Traffic;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Real Apache Flume at either end of a hop. Its transactions hold 100 events. */
@ExtendWith(RigExtension.class)
class ApacheFlumeIT {
  @Test
  void flumeFeedsATailraceCollector(Rig rig) throws Exception {
    NumberedLog log = new NumberedLog(rig.path("logs"), 2_000);
    Store store = Hdfs.newFolder();
    int port = Ports.free();
    log.append(5_000);
    String collector =
        FlumeFile.of(FlumeFile.listener("avro", port), FlumeFile.hdfsSink(store.url(), 1));
    String edge = FlumeFile.of(FlumeFile.taildir(rig.path("logs")), FlumeFile.avroSink(port));

    rig.flumeNg(rig.write("collector.conf", collector));
    Ports.awaitListening(port);
    rig.apacheFlume(rig.write("edge.conf", edge));

    Traffic.awaitStoredOnce(log, store);
  }

  @Test
  void tailraceFeedsAFlumeCollector(Rig rig) throws Exception {
    NumberedLog log = new NumberedLog(rig.path("logs"), 2_000);
    Path folder = Files.createDirectory(rig.path("store"));
    int port = Ports.free();
    log.append(5_000);
    String fileRoll = "type = file_roll\nsink.rollInterval = 0\nsink.directory = " + folder;
    String collector = FlumeFile.of(FlumeFile.listener("avro", port), fileRoll);
    String edge = FlumeFile.of(FlumeFile.taildir(rig.path("logs")), FlumeFile.avroSink(port));

    Program flume = rig.apacheFlume(rig.write("collector.conf", collector));
    Ports.awaitListening(port);
    rig.flumeNg(rig.write("edge.conf", edge));

    Store store = new LocalStore(folder);
    Patience.await("every line").until(() -> Traffic.linesIn(store).size() >= log.written());
    flume.stop();
    Traffic.assertStoredOnce(log, store);
    assertThat(flume.output()).doesNotContain("ChannelException");
  }
}
