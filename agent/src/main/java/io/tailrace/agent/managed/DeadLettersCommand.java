package io.tailrace.agent.managed;

import io.tailrace.agent.runtime.DeadLetterIndex;
import io.tailrace.agent.storage.StateNames;
import io.tailrace.cluster.FolderLock;
import io.tailrace.console.CommandException;
import io.tailrace.console.DeadLetterView;
import io.tailrace.console.Output;
import io.tailrace.console.RetryChoice;
import io.tailrace.proto.control.DeadLetterRequest;
import io.tailrace.proto.control.DeadLetterResults;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tailrace-agent dead-letters}, for an agent that no controller can ask. */
@Command(
    name = "dead-letters",
    description =
        "Lists and retries the dead letters in a state folder, whether its agent runs or not.",
    subcommands = {DeadLettersCommand.ListLetters.class, DeadLettersCommand.RetryLetters.class},
    footer = {"%nExample:", "  tailrace-agent dead-letters list --state-dir DIR"})
final class DeadLettersCommand {
  static final class Folder {
    @Option(
        names = "--state-dir",
        paramLabel = "DIR",
        required = true,
        description = "The folder that the agent names when it starts.")
    private Path dir;

    @Mixin private Output output;

    int answer(DeadLetterRequest request) {
      DeadLetterIndex index = new DeadLetterIndex(dataPathFolder());
      DeadLetterResults.Builder results = DeadLetterResults.newBuilder();
      results
          .addAgentsBuilder()
          .mergeFrom(DeadLetterRequests.answer(request, index::list, index::retry))
          .setAgent(dir.toString());
      return DeadLetterView.print(request, results.build(), output);
    }

    /** A standalone agent's is one level down. Any other folder would seem free of dead letters. */
    private Path dataPathFolder() {
      return Stream.of(dir.resolve(StateNames.DATA), dir)
          .filter(folder -> Files.exists(FolderLock.fileIn(folder)))
          .findFirst()
          .orElseThrow(
              () ->
                  new CommandException(dir + " is not an agent's state folder, or cannot be read"));
    }
  }

  @Command(
      name = "list",
      description = "Lists events that a sink could never take, with the causes.",
      footer = {"%nExample:", "  tailrace-agent dead-letters list --state-dir DIR"})
  static final class ListLetters implements Callable<Integer> {
    @Mixin private Folder folder;

    @Override
    public Integer call() {
      return folder.answer(DeadLetterRequest.getDefaultInstance());
    }
  }

  @Command(
      name = "retry",
      description = "Hands dead letters to their sinks again, as soon as those run.",
      footer = {"%nExample:", "  tailrace-agent dead-letters retry --state-dir DIR --all"})
  static final class RetryLetters implements Callable<Integer> {
    @Mixin private Folder folder;
    @Mixin private RetryChoice choice;

    @Override
    public Integer call() {
      return folder.answer(choice.request().build());
    }
  }
}
