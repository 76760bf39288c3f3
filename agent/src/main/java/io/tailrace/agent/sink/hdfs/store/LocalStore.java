package io.tailrace.agent.sink.hdfs.store;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tailrace.agent.health.Causes;
import io.tailrace.agent.health.KnownFailure;
import io.tailrace.agent.host.LocalDisk;
import io.tailrace.agent.policy.HostPolicy;
import io.tailrace.agent.policy.PolicyException;
import io.tailrace.console.Output;
import io.tailrace.proto.health.Condition.Cause;
import io.tailrace.topology.setting.Need;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A folder on this machine. Hadoop's own client for these syncs no folder, and overwrites. */
final class LocalStore implements Store {
  static final String SCHEME = "file://";
  private static final Logger LOG = LoggerFactory.getLogger(LocalStore.class);

  private final Path root;
  private final HostPolicy policy;
  private final Calls calls;
  private final Set<FileChannel> open = new HashSet<>();

  private LocalStore(Path root, HostPolicy policy) {
    this.policy = policy;
    this.root = root;
    this.calls = new Calls(SCHEME + root);
  }

  static LocalStore at(String folder, HostPolicy policy) throws IOException {
    policy.current().require(new Need(Need.Kind.WRITE_BELOW, SCHEME + folder));
    return new Calls(SCHEME + folder)
        .get(() -> new LocalStore(Path.of(folder).normalize(), policy));
  }

  @Override
  public String root() {
    return SCHEME + root;
  }

  @Override
  public void prepare() throws IOException {
    calls.run(
        () -> {
          makeRoot();
          if (!Files.isWritable(root) && !hasFolders()) {
            throw new KnownFailure(Cause.PERMISSION_DENIED, Unwritable.cause(root), null);
          }
        });
  }

  @Override
  public boolean canSync() {
    return true;
  }

  @Override
  public Output create(String path) throws IOException {
    return calls.get(
        () -> {
          Path file = resolve(path);
          makeFolderOf(file);
          return new LocalOutput(file, policy.current().openToWrite(file, CREATE_NEW, WRITE));
        });
  }

  @Override
  public OptionalLong length(String path) throws IOException {
    return calls.get(
        () -> {
          try {
            Path file = resolve(path);
            return obstacle(file).isPresent()
                ? OptionalLong.empty()
                : OptionalLong.of(Files.size(file));
          } catch (NoSuchFileException | UnusablePathException e) {
            return OptionalLong.empty();
          }
        });
  }

  @Override
  public boolean recoverLease(String path) throws IOException {
    // A recovery that was killed may have left its truncate unsynced.
    calls.run(() -> force(resolve(path)));
    return true;
  }

  @Override
  public boolean truncate(String path, long length) throws IOException {
    calls.run(
        () -> {
          try (FileChannel file = policy.current().openToWrite(resolve(path), WRITE)) {
            file.truncate(length).force(true);
          }
        });
    return true;
  }

  @Override
  public Renamed rename(String from, String to) throws IOException {
    return calls.get(
        () -> {
          try {
            moveWithoutReplacing(writable(from), writable(to));
            return Renamed.DONE;
          } catch (FileAlreadyExistsException e) {
            return Renamed.NAME_TAKEN;
          } catch (NoSuchFileException e) {
            return Renamed.FILE_GONE;
          }
        });
  }

  @Override
  public void delete(String path) throws IOException {
    calls.run(() -> Files.deleteIfExists(writable(path)));
  }

  @Override
  public void syncFolder(String folder) throws IOException {
    calls.run(
        () -> {
          try {
            // Any folder above may be new too, but for those that we cannot write.
            for (Path at = resolve(folder);
                at != null && at.startsWith(root);
                at = at.getParent()) {
              if (Files.isDirectory(at) && Files.isWritable(at)) {
                force(at);
              }
            }
          } catch (UnusablePathException | NoSuchFileException e) {
            LOG.debug("No folder to sync", e);
          }
        });
  }

  @Override
  public Optional<Folders> folders() {
    return Optional.of(new LocalFolders(this, policy, calls));
  }

  @Override
  public void close() {
    for (FileChannel channel : open) {
      try {
        channel.close();
      } catch (IOException e) {
        LOG.debug("Cannot close an abandoned file", e);
      }
    }
    open.clear();
  }

  void makeFolderOf(Path file) throws IOException {
    Path folder = Objects.requireNonNull(file.getParent());
    requireAllowed(file);
    if (!Files.isDirectory(folder)) {
      Optional<Path> obstacle = obstacle(file);
      if (obstacle.isPresent()) {
        throw UnusablePathException.fileInTheWay(obstacle.get());
      }
      makeRoot();
      Files.createDirectories(folder);
    }
  }

  /** If only one event's folder is refused, the other events flow on. */
  private void requireAllowed(Path file) throws IOException {
    try {
      policy.current().requireWritable(file);
    } catch (PolicyException e) {
      policy.current().require(new Need(Need.Kind.WRITE_BELOW, root()));
      throw new UnusablePathException(Causes.of(e));
    }
  }

  Path writable(String path) throws IOException {
    Path file = resolve(path);
    policy.current().requireWritable(file);
    return file;
  }

  private void makeRoot() throws IOException {
    Path existing = root;
    while (!Files.exists(existing)) {
      existing = Objects.requireNonNull(existing.getParent());
    }
    if (!Files.isDirectory(root)) {
      Files.createDirectories(root);
      for (Path at = root.getParent(); at != null && at.startsWith(existing); at = at.getParent()) {
        force(at);
      }
    }
  }

  /** A move looks for the target and then replaces it; only a link claims a name atomically. */
  private static void moveWithoutReplacing(Path from, Path to) throws IOException {
    try {
      Files.createLink(to, from);
    } catch (FileAlreadyExistsException e) {
      // The same file under both names is this move, cut short by a crash.
      if (!Files.exists(to) || !Files.isSameFile(from, to)) {
        throw e;
      }
    } catch (FileSystemException | UnsupportedOperationException noLinks) {
      Files.move(from, to);
      return;
    }
    Files.deleteIfExists(from);
  }

  private static void force(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, READ)) {
      channel.force(true);
    }
  }

  Path resolve(String path) throws UnusablePathException {
    try {
      return root.resolve(path);
    } catch (InvalidPathException e) {
      throw new UnusablePathException(
          "a name in " + root() + " does not fit the agent's locale; set LC_ALL=C.UTF-8");
    }
  }

  /** What is no folder, and lies between the root and a file. */
  private Optional<Path> obstacle(Path file) {
    for (Path at = file.getParent(); at != null && !at.equals(root); at = at.getParent()) {
      if (Files.exists(at) && !Files.isDirectory(at)) {
        return Optional.of(at);
      }
    }
    return Optional.empty();
  }

  private boolean hasFolders() throws IOException {
    try (Stream<Path> entries = Files.list(root)) {
      return entries.anyMatch(Files::isDirectory);
    }
  }

  private final class LocalOutput implements Output {
    private final Path file;
    private final FileChannel channel;
    private final OutputStream out;
    private final EarlySync syncs;

    LocalOutput(Path file, FileChannel channel) {
      this.file = file;
      this.channel = channel;
      this.out = new BufferedOutputStream(Channels.newOutputStream(channel));
      this.syncs = new EarlySync(() -> channel.force(false));
      open.add(channel);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      try {
        for (int done = 0; done < length; done += LocalDisk.TRANSFER_BYTES) {
          out.write(bytes, offset + done, Math.min(length - done, LocalDisk.TRANSFER_BYTES));
        }
        syncs.noteWritten(length);
      } catch (IOException e) {
        throw calls.explain(e);
      }
    }

    @Override
    public void flush() throws IOException {
      calls.run(out::flush);
    }

    @Override
    public void sync() throws IOException {
      calls.run(
          () -> {
            out.flush();
            syncs.sync();
            // Writes to a deleted file succeed, and must not count as stored.
            if (Files.size(file) != channel.position()) {
              throw new IOException("another program changed the open file " + file);
            }
          });
    }

    @Override
    public void close() throws IOException {
      sync();
      calls.run(channel::close);
      open.remove(channel);
    }
  }
}
