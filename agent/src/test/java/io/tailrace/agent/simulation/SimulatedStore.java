package io.tailrace.agent.simulation;

import io.tailrace.agent.simulation.Process.Call;
import io.tailrace.agent.sink.hdfs.store.Store;
import io.tailrace.agent.sink.hdfs.store.UnusablePathException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * A file system with HDFS's leases and slow truncates, and a local one's unsynced folders. Calls
 * fail before or after they take effect, and a power cut takes what was not synced.
 */
final class SimulatedStore {
  private static final class File {
    byte[] bytes = new byte[0];
    int synced;
    Object writer;
    long busyUntil;
  }

  private final World world;
  private final Sabotage sabotage;
  private final boolean canSync;
  private final Map<String, VolatileFolder<File>> folders = new TreeMap<>();
  private long downUntil;
  private int callsUntilFailure = -1;
  private String blockedFolder = "";
  private int powerCuts;

  /**
   * @param canSync false for an object store
   */
  SimulatedStore(World world, Sabotage sabotage, boolean canSync) {
    this.world = world;
    this.sabotage = sabotage;
    this.canSync = canSync;
  }

  void goDown(long millis) {
    downUntil = world.tickMillis() + millis;
  }

  void failCall(int callsFromNow) {
    callsUntilFailure = callsFromNow;
  }

  /** No file can be made in folders of this name; empty for none. */
  void block(String folder) {
    blockedFolder = folder;
  }

  void heal() {
    downUntil = 0;
    callsUntilFailure = -1;
    blockedFolder = "";
  }

  void cutPower() {
    powerCuts++;
    for (VolatileFolder<File> folder : folders.values()) {
      folder.cutPower(world);
      for (File file : folder.entries().values()) {
        file.bytes =
            Arrays.copyOf(file.bytes, world.random.nextInt(file.synced, file.bytes.length + 1));
      }
    }
  }

  /** Every file's text, by its path. */
  Map<String, String> files() {
    Map<String, String> files = new TreeMap<>();
    folders.forEach(
        (path, folder) ->
            folder
                .entries()
                .forEach(
                    (name, file) ->
                        files.put(path + name, new String(file.bytes, StandardCharsets.UTF_8))));
    return files;
  }

  Store.Connector of(Process process) {
    return (context, root) -> new Client(process, root);
  }

  @FunctionalInterface
  private interface Operation<T> {
    T run() throws IOException;
  }

  private final class Client implements Store {
    private final Process process;
    private final String root;
    private final int powerCutsAtStart = powerCuts;

    Client(Process process, String root) {
      this.process = process;
      this.root = root.endsWith("/") ? root : root + "/";
    }

    @Override
    public String root() {
      return root;
    }

    @Override
    public void prepare() throws IOException {
      call(false, () -> null);
    }

    @Override
    public boolean canSync() {
      return canSync;
    }

    @Override
    public Output create(String path) throws IOException {
      return call(
          false,
          () -> {
            if (!blockedFolder.isEmpty() && path.startsWith(blockedFolder + "/")) {
              throw new UnusablePathException(path + ": a file is in the way");
            }
            if (find(path) != null) {
              throw new AssertionError("a file is overwritten: " + path);
            }
            File file = new File();
            file.writer = this;
            folderOf(path).change(null, nameOf(path), file);
            return new Stream(file);
          });
    }

    @Override
    public OptionalLong length(String path) throws IOException {
      return call(
          false,
          () -> {
            File file = find(path);
            if (file == null) {
              return OptionalLong.empty();
            }
            return OptionalLong.of(isClosed(file) ? file.bytes.length : 0);
          });
    }

    @Override
    public boolean recoverLease(String path) throws IOException {
      return call(
          false,
          () -> {
            File file = existing(path);
            if (file.writer != null) {
              file.writer = null;
              file.busyUntil = world.tickMillis() + world.duration(1_000) - 1;
            }
            return isClosed(file);
          });
    }

    @Override
    public boolean truncate(String path, long length) throws IOException {
      return call(
          false,
          () -> {
            File file = existing(path);
            if (!isClosed(file) || length > file.bytes.length) {
              throw new IOException("cannot truncate " + path);
            }
            file.bytes = Arrays.copyOf(file.bytes, (int) length);
            file.synced = Math.min(file.synced, file.bytes.length);
            file.busyUntil = world.tickMillis() + world.duration(500) - 1;
            return isClosed(file);
          });
    }

    @Override
    public Renamed rename(String from, String to) throws IOException {
      return call(
          false,
          () -> {
            File file = find(from);
            if (file == null) {
              return Renamed.FILE_GONE;
            }
            if (file.writer != null) {
              throw new AssertionError("an open file is renamed: " + from);
            }
            if (find(to) != null) {
              return Renamed.NAME_TAKEN;
            }
            folderOf(from).change(nameOf(from), nameOf(to), file);
            return Renamed.DONE;
          });
    }

    @Override
    public void delete(String path) throws IOException {
      call(
          false,
          () -> {
            folderOf(path).change(nameOf(path), null, null);
            return null;
          });
    }

    @Override
    public void syncFolder(String folder) throws IOException {
      call(
          true,
          () -> {
            if (!sabotage.removesSync("store's folder sync")) {
              folderOf(folder).sync();
            }
            return null;
          });
    }

    @Override
    public void close() {}

    private <T> T call(boolean isSync, Operation<T> operation) throws IOException {
      process.call(isSync ? Call.SYNC : Call.ANY);
      boolean fails = callsUntilFailure >= 0 && callsUntilFailure-- == 0;
      if (world.tickMillis() < downUntil
          || powerCuts != powerCutsAtStart
          || (fails && world.chance(0.5))) {
        throw new IOException("the store does not answer");
      }
      T result = operation.run();
      if (fails) {
        throw new IOException("the store's answer was lost");
      }
      return result;
    }

    private boolean isClosed(File file) {
      return file.writer == null && world.tickMillis() >= file.busyUntil;
    }

    private File find(String path) {
      return folderOf(path).entries().get(nameOf(path));
    }

    private File existing(String path) throws IOException {
      File file = find(path);
      if (file == null) {
        throw new IOException("no such file: " + path);
      }
      return file;
    }

    private VolatileFolder<File> folderOf(String path) {
      String folder = root + path.substring(0, path.lastIndexOf('/') + 1);
      return folders.computeIfAbsent(folder, made -> new VolatileFolder<>());
    }

    private String nameOf(String path) {
      return path.substring(path.lastIndexOf('/') + 1);
    }

    private final class Stream implements Output {
      private final File file;
      private final ByteArrayOutputStream written = new ByteArrayOutputStream();

      Stream(File file) {
        this.file = file;
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        written.write(bytes, offset, length);
        if (world.chance(0.3)) {
          flush();
        }
      }

      @Override
      public void flush() throws IOException {
        send(false, false);
      }

      @Override
      public void sync() throws IOException {
        send(canSync, false);
      }

      @Override
      public void close() throws IOException {
        send(true, true);
      }

      private void send(boolean durably, boolean last) throws IOException {
        call(
            durably,
            () -> {
              if (file.writer != Client.this) {
                throw new IOException("the lease is lost");
              }
              file.bytes = written.toByteArray();
              if (durably && !sabotage.removesSync("store's file sync")) {
                file.synced = file.bytes.length;
              }
              file.writer = last ? null : file.writer;
              return null;
            });
      }
    }
  }
}
