package io.tailrace.e2e.chaos;

import io.tailrace.e2e.rig.FlumeFile;
import io.tailrace.e2e.rig.Ports;
import io.tailrace.e2e.rig.Proxy;
import io.tailrace.e2e.rig.Rig;
import java.io.IOException;
import java.nio.file.Path;

/** An agent that takes avro through a proxy and writes to HDFS, and the edits made to its file. */
final class Collector {
  private final Rig rig;
  private final String name;
  private final String folder;
  private final Victim agent;
  private Proxy proxy;
  private int port = Ports.free();
  private int pathNumber;
  private int rollSeconds = 2;
  private int rollBytes;

  Collector(Rig rig, String name, String storeUrl) throws IOException {
    this.rig = rig;
    this.name = name;
    this.folder = storeUrl + "/" + name;
    this.proxy = new Proxy(Ports.free(), port);
    this.agent = new Victim(name, rig.flumeNg(writeFile()), Rig.FLUME_NG_STARTED);
  }

  String name() {
    return name;
  }

  Victim agent() {
    return agent;
  }

  Proxy proxy() {
    return proxy;
  }

  /** Puts the proxy on another port, which the edge has yet to be told. */
  void moveProxy() throws IOException {
    proxy.close();
    proxy = new Proxy(Ports.free(), port);
  }

  String movePort() throws IOException {
    port = Ports.free();
    writeFile();
    proxy.retarget(port);
    return "reload " + name + " on another port";
  }

  String movePath() throws IOException {
    pathNumber++;
    writeFile();
    return "reload " + name + " with another path";
  }

  String setRoll(int seconds, int bytes) throws IOException {
    rollSeconds = seconds;
    rollBytes = bytes;
    writeFile();
    return "reload " + name + " to roll at " + seconds + " s or " + bytes + " bytes";
  }

  private Path writeFile() throws IOException {
    String sink = FlumeFile.hdfsSink(folder + "/" + pathNumber + "/%H-%M", rollSeconds, rollBytes);
    return rig.write(name + ".conf", FlumeFile.of(FlumeFile.listener("avro", port), sink));
  }
}
