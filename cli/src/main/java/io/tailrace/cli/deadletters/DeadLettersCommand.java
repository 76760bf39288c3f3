package io.tailrace.cli.deadletters;

import io.tailrace.cli.client.ContextOption;
import io.tailrace.cli.client.ControllerClient;
import io.tailrace.console.DeadLetterView;
import io.tailrace.console.Output;
import io.tailrace.console.RetryChoice;
import io.tailrace.proto.control.DeadLetterRequest;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ctl dead-letters}. */
@Command(
    name = "dead-letters",
    description = "Lists and retries events that a sink could never take.",
    subcommands = {DeadLettersCommand.ListCommand.class, DeadLettersCommand.RetryCommand.class},
    footer = {"%nExample:", "  ctl dead-letters list"})
public final class DeadLettersCommand {
  /** What both commands share. */
  static final class Target {
    @Option(names = "--agent", paramLabel = "NAME", description = "Ask only this agent.")
    private String agent = "";

    @Mixin private ContextOption context;
    @Mixin private Output output;

    int ask(DeadLetterRequest.Builder question) {
      DeadLetterRequest request = question.setAgent(agent).build();
      try (ControllerClient client = context.connect()) {
        return DeadLetterView.print(request, client.deadLetters(request), output);
      }
    }
  }

  @Command(
      name = "list",
      description = "Lists the dead letters of every agent, with their causes.",
      footer = {"%nExample:", "  ctl dead-letters list --agent node2"})
  static final class ListCommand implements Callable<Integer> {
    @Mixin private Target target;

    @Override
    public Integer call() {
      return target.ask(DeadLetterRequest.newBuilder());
    }
  }

  @Command(
      name = "retry",
      description = "Hands dead letters to their sinks again.",
      footer = {"%nExample:", "  ctl dead-letters retry --all"})
  static final class RetryCommand implements Callable<Integer> {
    @Mixin private RetryChoice choice;
    @Mixin private Target target;

    @Override
    public Integer call() {
      return target.ask(choice.request());
    }
  }
}
