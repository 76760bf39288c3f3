package io.tailrace.topology;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tailrace.topology.flume.FlumeAgent;
import io.tailrace.topology.flume.FlumeReader;
import io.tailrace.topology.flume.Surroundings;
import io.tailrace.topology.model.Topology;
import io.tailrace.topology.read.FlowCheck;
import io.tailrace.topology.read.Problems;
import io.tailrace.topology.read.UnreadableException;
import io.tailrace.topology.yaml.YamlReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads and validates topology files. Whatever is wrong with one comes back as a problem. */
public final class TopologyFiles {
  public static final int MOST_BYTES = 4 << 20;

  private static final Pattern FLUME_LIST =
      Pattern.compile("(?m)^[ \\t]*+[^\\s#!.=:]++\\.(sources|channels|sinks)[ \\t]*+[=:]");
  private static final Pattern YAML_NODES = Pattern.compile("(?m)^nodes:");

  /** A file's content as UTF-8, and what came of reading it. */
  public record Loaded(String text, Reading reading) {}

  private TopologyFiles() {}

  /** Reads YAML, or every agent of a Flume file. */
  public static Reading read(Path file) {
    return read(file, Map.of());
  }

  /** Likewise, with values for a YAML file's variables. */
  public static Reading read(Path file, Map<String, String> vars) {
    return load(file, vars).reading();
  }

  /** Likewise, keeping the text that was checked: a pipe can be read only once. */
  public static Loaded load(Path file, Map<String, String> vars) {
    Problems problems = new Problems(file.toString());
    byte[] content;
    try {
      content = contentOf(file);
    } catch (UnreadableException e) {
      return new Loaded("", stoppedBy(e, problems));
    }
    String text = new String(content, UTF_8);
    String latin = new String(content, ISO_8859_1);
    Reading reading =
        checked(
            problems,
            unused ->
                isFlume(file, latin)
                    ? FlumeReader.readAll(latin, problems)
                    : YamlReader.read(text, vars, problems));
    return new Loaded(text, reading);
  }

  public static Reading readYaml(String fileName, String text) {
    return readYaml(fileName, text, Map.of());
  }

  public static Reading readYaml(String fileName, String text, Map<String, String> vars) {
    return checked(
        fileName,
        problems -> {
          checkSize(text.length());
          return YamlReader.read(text, vars, problems);
        });
  }

  /** Reads one agent of a Flume file offline, whatever is wrong with the others. */
  public static Reading readFlume(Path file, String agentName) {
    return checked(
        file.toString(),
        problems ->
            new FlumeReader(Optional.empty(), true, problems)
                .readAgent(List.of(new String(contentOf(file), ISO_8859_1)), agentName));
  }

  /**
   * Reads one agent on its own host. Later texts override earlier ones.
   *
   * @param lookingUp whether more than config filters are filled in
   */
  public static FlumeAgent readFlume(
      List<FlumeAgent.Text> texts, String agentName, Surroundings host, boolean lookingUp) {
    List<String> contents = texts.stream().map(FlumeAgent.Text::content).toList();
    Problems problems = new Problems(texts.get(texts.size() - 1).name());
    FlumeReader reader = new FlumeReader(Optional.of(host), lookingUp, problems);
    Reading reading =
        checked(
            problems,
            unused -> {
              contents.forEach(TopologyFiles::checkText);
              return reader.readAgent(contents, agentName);
            });
    List<Problem> placed = reading.problems().stream().map(each -> placed(each, texts)).toList();
    return reader.describe(new Reading(reading.topology(), placed));
  }

  /** Turns a line counted through all texts into a line of one. */
  private static Problem placed(Problem problem, List<FlumeAgent.Text> texts) {
    int line = problem.line();
    for (FlumeAgent.Text text : texts) {
      long lines = text.content().lines().count();
      if (line > 0 && line <= lines) {
        return new Problem(text.name(), line, problem.severity(), problem.message());
      }
      line -= (int) lines;
    }
    return problem;
  }

  private static Reading checked(String fileName, Function<Problems, Topology> reader) {
    return checked(new Problems(fileName), reader);
  }

  private static Reading checked(Problems problems, Function<Problems, Topology> reader) {
    try {
      Topology topology = reader.apply(problems);
      FlowCheck.check(topology, problems);
      return new Reading(
          problems.hasErrors() ? Optional.empty() : Optional.of(topology), problems.inOrder());
    } catch (UnreadableException e) {
      return stoppedBy(e, problems);
    }
  }

  private static Reading stoppedBy(UnreadableException cause, Problems problems) {
    problems.stoppedBy(cause);
    return new Reading(Optional.empty(), problems.inOrder());
  }

  private static boolean isFlume(Path file, String text) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    if (name.endsWith(".yaml") || name.endsWith(".yml")) {
      return false;
    }
    return name.endsWith(".conf")
        || name.endsWith(".properties")
        || (FLUME_LIST.matcher(text).find() && !YAML_NODES.matcher(text).find());
  }

  private static byte[] contentOf(Path file) {
    byte[] content;
    try (InputStream in = Files.newInputStream(file)) {
      content = in.readNBytes(MOST_BYTES + 1);
    } catch (NoSuchFileException e) {
      throw new UnreadableException(0, "no such file");
    } catch (AccessDeniedException e) {
      throw new UnreadableException(0, "cannot read the file: permission denied");
    } catch (IOException e) {
      throw new UnreadableException(0, "cannot read the file: " + e.getMessage());
    }
    checkText(new String(content, ISO_8859_1));
    return content;
  }

  private static void checkText(String content) {
    checkSize(content.length());
    if (content.indexOf(0) >= 0) {
      throw new UnreadableException(0, "the file is binary or UTF-16; save it as UTF-8 text");
    }
  }

  private static void checkSize(int size) {
    if (size > MOST_BYTES) {
      throw new UnreadableException(0, "the file is larger than " + (MOST_BYTES >> 20) + " MiB");
    }
  }
}
