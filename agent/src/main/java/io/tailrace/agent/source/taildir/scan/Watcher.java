package io.tailrace.agent.source.taildir.scan;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import io.tailrace.agent.source.taildir.file.Disk;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hints from the kernel that something has changed. They only hasten what a scan would find. */
public final class Watcher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Watcher.class);

  /** However busy a folder is, the source is woken no more often than this. */
  private static final long WAKE_GAP_MILLIS = 20;

  private final @Nullable WatchService service;
  private final Queue<WatchKey> signalled = new ConcurrentLinkedQueue<>();
  private final Map<Path, WatchKey> keys = new HashMap<>();
  private boolean reportsWrites;
  private boolean complete;

  /** Until it is closed, it calls {@code wake} when there is something to {@link #drain}. */
  public Watcher(Disk disk, Runnable wake) {
    WatchService opened = open(disk);
    service = opened;
    if (opened != null) {
      Thread waker = new Thread(() -> relay(opened, wake), "taildir-Watcher");
      waker.setDaemon(true);
      waker.start();
    }
  }

  /**
   * Watches exactly these folders.
   *
   * @param writes whether to hear of writes too, which costs time for each that a program makes
   * @return whether a watch is new, so that what came just before it may have been missed
   */
  public boolean watch(Set<Path> folders, boolean writes) {
    if (service == null) {
      return false;
    }
    for (Path folder : new HashSet<>(keys.keySet())) {
      WatchKey key = keys.get(folder);
      if (key != null && (!folders.contains(folder) || !key.isValid())) {
        key.cancel();
        keys.remove(folder);
      }
    }
    boolean switched = writes != reportsWrites;
    reportsWrites = writes;
    complete = true;
    int before = keys.size();
    for (Path folder : folders) {
      if (switched || !keys.containsKey(folder)) {
        register(service, folder);
      }
    }
    return keys.size() > before;
  }

  /** Whether every folder is watched; the kernel limits their number. */
  public boolean isComplete() {
    return complete;
  }

  /** Names the files written to since the last call, and says whether a scan is called for. */
  public boolean drain(Consumer<Path> written) {
    if (service == null) {
      return false;
    }
    boolean rescan = false;
    Set<WatchKey> drained = new HashSet<>();
    for (WatchKey key = nextSignalled(service); key != null; key = nextSignalled(service)) {
      drained.add(key);
      for (WatchEvent<?> event : key.pollEvents()) {
        if (event.kind().equals(ENTRY_MODIFY)) {
          written.accept(((Path) key.watchable()).resolve((Path) event.context()));
        } else {
          rescan = true;
        }
      }
    }
    for (WatchKey key : drained) {
      rescan |= !key.reset();
    }
    return rescan;
  }

  @Override
  public void close() {
    try {
      if (service != null) {
        service.close();
      }
    } catch (IOException e) {
      LOG.debug("Cannot stop watching", e);
    }
  }

  private @Nullable WatchKey nextSignalled(WatchService service) {
    return signalled.isEmpty() ? service.poll() : signalled.poll();
  }

  private void relay(WatchService service, Runnable wake) {
    try {
      while (true) {
        signalled.add(service.take());
        wake.run();
        Thread.sleep(WAKE_GAP_MILLIS);
      }
    } catch (ClosedWatchServiceException | InterruptedException e) {
      LOG.trace("The watch has ended", e);
    }
  }

  private void register(WatchService service, Path folder) {
    try {
      keys.put(
          folder,
          reportsWrites
              ? folder.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY)
              : folder.register(service, ENTRY_CREATE, ENTRY_DELETE));
    } catch (IOException e) {
      complete = false;
    }
  }

  private static @Nullable WatchService open(Disk disk) {
    try {
      return disk.newWatchService();
    } catch (IOException e) {
      LOG.debug("Cannot watch folders, so they are scanned more often", e);
      return null;
    }
  }
}
