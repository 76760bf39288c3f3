package io.tailrace.agent.standalone.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tailrace.cluster.StateFiles;
import io.tailrace.console.CommandException;
import io.tailrace.console.Commands;
import io.tailrace.topology.flume.FlumeAgent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Refuses a start that would strand events in one of Flume's file channels. Changes none. */
public final class FlumeBacklog {
  private static final Pattern DATA_FILE = Pattern.compile("log-(\\d{1,9})");
  private static final Pattern ON_DISK =
      Pattern.compile(
          "(?i:file|spillablememory)|org\\.apache\\.flume\\.channel\\."
              + "(file\\.File|SpillableMemory)Channel");

  private FlumeBacklog() {}

  /** Whether Flume keeps the events of a channel of this type in files. */
  public static boolean isOnDisk(String type) {
    return ON_DISK.matcher(type).matches();
  }

  /**
   * Refuses the start if any of the agent's channels holds events.
   *
   * @param notes a folder for remembering which files were found empty, as they may be large
   * @throws CommandException with the way out
   */
  public static void requireNone(String agent, FlumeAgent keys, Path notes) throws IOException {
    String usual = System.getProperty("user.home") + "/.flume/file-channel/data";
    for (String channel : keys.list(agent + ".channels")) {
      String prefix = agent + ".channels." + channel + ".";
      if (isOnDisk(keys.values().getOrDefault(prefix + "type", ""))) {
        List<Path> folders =
            Stream.of(keys.values().getOrDefault(prefix + "dataDirs", usual).split(","))
                .map(String::strip)
                .filter(folder -> !folder.isEmpty())
                .map(Path::of)
                .filter(folder -> !Files.notExists(folder))
                .toList();
        try {
          check(agent, channel, folders, notes.resolve("drained-" + channel));
        } catch (IOException e) {
          throw new CommandException(
              "cannot tell whether Flume's channel %s still holds events: %s. If it is drained, move the folder away"
                  .formatted(channel, Commands.describe(e)),
              e);
        }
      }
    }
  }

  private static void check(String agent, String channel, List<Path> folders, Path note)
      throws IOException {
    NavigableMap<Integer, Path> files = dataFiles(folders);
    StringBuilder seen = new StringBuilder("version 1\n");
    for (Path file : files.values()) {
      seen.append(file + " " + Files.size(file) + " " + Files.getLastModifiedTime(file) + "\n");
    }
    byte[] fingerprint = seen.toString().getBytes(UTF_8);
    if (files.isEmpty()
        || (Files.exists(note) && Arrays.equals(Files.readAllBytes(note), fingerprint))) {
      return;
    }
    long events = DataFiles.countEvents(files);
    if (events > 0) {
      throw new CommandException(
          """
          Flume's channel %s still holds %d events in %s, and Tailrace cannot take them over. To drain it:
            1. Empty the list of sources in the file: %s.sources =
            2. Run Flume until the channel's ChannelSize is 0 (-Dflume.monitoring.type=http), and stop it.
            3. Put the list back, and start Tailrace.
          To give those events up instead, move the folder away."""
              .formatted(
                  channel,
                  events,
                  folders.stream().map(Path::toString).collect(Collectors.joining(", ")),
                  agent));
    }
    StateFiles.replace(note, fingerprint);
  }

  private static NavigableMap<Integer, Path> dataFiles(List<Path> folders) throws IOException {
    NavigableMap<Integer, Path> files = new TreeMap<>();
    for (Path folder : folders) {
      try (Stream<Path> entries = Files.list(folder)) {
        for (Path file : entries.toList()) {
          Matcher name = DATA_FILE.matcher(file.getFileName().toString());
          if (name.matches()) {
            files.put(Integer.parseInt(name.group(1)), file);
          }
        }
      }
    }
    if (folders.size() > 1 && !files.isEmpty()) {
      // Flume deletes a file only once all before it are drained. Their takes may have been in it.
      int oldest = files.lastKey();
      while (files.containsKey(oldest - 1)) {
        oldest--;
      }
      return files.tailMap(oldest, true);
    }
    return files;
  }
}
