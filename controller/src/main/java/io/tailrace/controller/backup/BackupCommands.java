package io.tailrace.controller.backup;

import io.tailrace.cluster.Formats;
import io.tailrace.cluster.StateFiles;
import io.tailrace.console.CommandException;
import io.tailrace.console.Output;
import io.tailrace.console.Words;
import io.tailrace.controller.EnsembleOptions;
import io.tailrace.controller.FolderOption;
import io.tailrace.proto.identity.Backup;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands of {@code tailrace-controller} that write or read a backup. */
public final class BackupCommands {
  private static final Path PIPE = Path.of("-");

  private BackupCommands() {}

  /** {@code tailrace-controller backup}. */
  @Command(
      name = "backup",
      description = {
        "Writes the cluster's keys, members, revocations and topologies to one file.",
        "The controller may be running. Whoever has the file can take over the cluster."
      },
      footer = {"%nExample:", "  tailrace-controller backup tailrace.backup"})
  public static final class Take implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "Where to write it; - for standard output.")
    private Path file;

    @Mixin private FolderOption folder;
    @Mixin private Output output;

    @Override
    public Integer call() throws IOException {
      if (file.equals(PIPE) && output.isJson()) {
        throw new CommandException("standard output cannot take both the backup and JSON");
      }
      Backup backup = Backups.take(folder.dir());
      // For gzip's checksum, which finds a file that was cut short.
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (OutputStream out = new GZIPOutputStream(bytes)) {
        backup.writeTo(out);
      }
      if (file.equals(PIPE)) {
        bytes.writeTo(new FileOutputStream(FileDescriptor.out));
      } else {
        StateFiles.replaceSecret(file, bytes.toByteArray());
        output.say("Wrote " + file + ". It holds the cluster's keys: keep it secret.");
        output.json(new Result(file, backup, List.of()));
      }
      return 0;
    }
  }

  /** {@code tailrace-controller restore}. */
  @Command(
      name = "restore",
      description = {
        "Puts a backup's keys into the folder, and its state into ZooKeeper.",
        "Stop every controller first. Hosts need not join again, if ZooKeeper's address is the same."
      },
      footer = {"%nExample:", "  tailrace-controller restore tailrace.backup"})
  public static final class Restore implements Callable<Integer> {
    @Mixin private Source source;
    @Mixin private EnsembleOptions ensemble;
    @Mixin private Output output;

    @Override
    public Integer call() throws IOException {
      Backup backup = source.read();
      List<String> notes = new ArrayList<>();
      Backups.restore(
          backup, source.folder.dir(), ensemble.chosen(), source.force, noting(notes, output));
      output.json(new Result(source.file, backup, notes));
      output.say(
          "Restored the cluster as it was at %s. Start the controller."
              .formatted(Words.time(backup.getCreatedMillis())));
      return 0;
    }
  }

  /** {@code tailrace-controller join}. */
  @Command(
      name = "join",
      description = {
        "Makes this a further controller of the cluster that a backup is from.",
        "It takes only the keys and the ensemble's settings, and changes nothing in ZooKeeper."
      },
      footer = {
        "%nExample:",
        "  ssh first sudo tailrace-controller backup - | sudo tailrace-controller join -"
      })
  public static final class Join implements Callable<Integer> {
    @Mixin private Source source;
    @Mixin private Output output;

    @Override
    public Integer call() throws IOException {
      Backup backup = source.read();
      List<String> notes = new ArrayList<>();
      Backups.join(backup, source.folder.dir(), source.force, noting(notes, output));
      output.json(new Result(source.file, backup, notes));
      output.say("This controller has the cluster's keys. Start it.");
      return 0;
    }
  }

  static final class Source {
    @Parameters(paramLabel = "FILE", description = "The backup; - for standard input.")
    private Path file;

    @Option(names = "--force", description = "Replace a cluster that is in the way.")
    private boolean force;

    @Mixin private FolderOption folder;

    Backup read() throws IOException {
      try (InputStream in = file.equals(PIPE) ? System.in : Files.newInputStream(file)) {
        byte[] bytes = new GZIPInputStream(in).readAllBytes();
        return Formats.parse(file.toString(), bytes, Backup.parser());
      } catch (ZipException | EOFException e) {
        throw new IOException(file + " is not a backup, or is damaged or incomplete", e);
      }
    }
  }

  record Result(String file, long createdMillis, List<String> notes) {
    Result(Path file, Backup backup, List<String> notes) {
      this(file.toString(), backup.getCreatedMillis(), notes);
    }
  }

  private static Consumer<String> noting(List<String> notes, Output output) {
    return note -> {
      notes.add(note);
      output.say(note);
    };
  }
}
