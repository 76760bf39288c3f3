package io.tailrace.e2e.rig;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A work folder and the processes started in it, which {@link #close} kills. */
public final class Rig implements AutoCloseable {
  public static final Path CHECKOUT = Path.of(System.getProperty("tailrace.checkout")).normalize();
  public static final Path BIN = CHECKOUT.resolve("deploy/target/tailrace/bin");

  public static final Path FLUME_JARS = CHECKOUT.resolve("e2e/flume/target/lib/*");

  /** What flume-ng logs once its flows run. */
  public static final String FLUME_NG_STARTED = "Started agent";

  private static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));
  private static final int LOG_LINES_SHOWN = 40;

  private final Path folder;
  private final Map<String, String> environment = new HashMap<>();
  private final List<Program> programs = new CopyOnWriteArrayList<>();

  public Rig(Path folder) {
    this.folder = folder;
    environment.put("JAVA_HOME", JAVA_HOME.toString());
    environment.put("HOME", folder.resolve("home").toString());
    environment.put("TAILRACE_STATE_DIR", folder.resolve("state").toString());
    environment.put("TAILRACE_CONF_DIR", folder.resolve("conf").toString());
    try {
      write("conf/policy.yaml", "read: ['%s']\nwrite: ['%1$s']\n".formatted(folder.toRealPath()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path jdkTool(String name) {
    return JAVA_HOME.resolve("bin").resolve(name);
  }

  public Path path(String name) {
    return folder.resolve(name);
  }

  public Path write(String name, String content) throws IOException {
    Files.createDirectories(path(name).getParent());
    return Files.writeString(path(name), content);
  }

  /** Sets a variable for the programs started from now on. */
  public void setEnv(String name, Object value) {
    environment.put(name, value.toString());
  }

  /** Starts one of the built launchers, or a program given by its absolute path. */
  public Program start(Object program, Object... arguments) throws IOException {
    Path file = BIN.resolve(program.toString());
    List<String> command = new ArrayList<>(List.of(file.toString()));
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    // Nothing in the developer's own environment may point a test at a real cluster.
    builder.environment().keySet().retainAll(List.of("PATH"));
    builder.environment().putAll(environment);
    Program started =
        new Program(builder, path(programs.size() + "-" + file.getFileName() + ".out"));
    programs.add(started);
    return started;
  }

  public Program ctl(Object... arguments) throws IOException {
    return start("ctl", arguments);
  }

  /** Starts a standalone agent named a1, which {@link FlumeFile} configures. */
  public Program flumeNg(Path file, Object... options) throws IOException {
    Stream<Object> always = Stream.of("agent", "-n", "a1", "-f", file);
    return start("flume-ng", Stream.concat(always, Stream.of(options)).toArray());
  }

  /** Starts a main class in a small JVM. */
  public Program java(Object... arguments) throws IOException {
    Stream<String> flags = Stream.of("-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
    return start(jdkTool("java"), Stream.concat(flags, Stream.of(arguments)).toArray());
  }

  /** Starts real Apache Flume as agent a1. Of the options, those with -D go to its JVM. */
  public Program apacheFlume(Path file, Object... options) throws IOException {
    Map<Boolean, List<Object>> forJvm =
        Stream.of(options)
            .collect(Collectors.partitioningBy(word -> word.toString().startsWith("-D")));
    List<Object> words = new ArrayList<>(forJvm.get(true));
    words.addAll(List.of("-Duser.home=" + path("home"), "-cp", FLUME_JARS));
    words.addAll(List.of("org.apache.flume.node.Application", "-n", "a1", "-f", file));
    words.addAll(forJvm.get(false));
    return java(words.toArray());
  }

  /** Prints the end of each program's log, and of the logs that `ctl up` keeps in "up". */
  public void printLogs(PrintStream out) throws IOException {
    try (Stream<Path> files = Files.walk(folder, 4)) {
      for (Path file : files.filter(this::isLog).sorted().toList()) {
        List<String> lines = Files.readAllLines(file, StandardCharsets.ISO_8859_1);
        out.println("---- " + file);
        lines.stream().skip(Math.max(0, lines.size() - LOG_LINES_SHOWN)).forEach(out::println);
      }
    }
  }

  private boolean isLog(Path file) {
    return file.toString().endsWith(".out") || path("up/logs").equals(file.getParent());
  }

  @Override
  public void close() {
    for (Program program : programs) {
      List<ProcessHandle> descendants = program.isAlive() ? program.descendants() : List.of();
      program.kill();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
