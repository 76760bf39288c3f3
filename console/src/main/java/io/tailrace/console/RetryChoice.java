package io.tailrace.console;

import io.tailrace.proto.control.DeadLetterRequest;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Which dead letters to retry. Mix it into a {@code retry} command. */
public final class RetryChoice {
  @Parameters(paramLabel = "ID", arity = "0..*", description = "As 'list' shows them.")
  private List<String> ids = new ArrayList<>();

  @Option(names = "--all", description = "Retry every dead letter.")
  private boolean all;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec spec;

  public DeadLetterRequest.Builder request() {
    if (all != ids.isEmpty()) {
      throw new ParameterException(spec.commandLine(), "give either ids or --all");
    }
    return DeadLetterRequest.newBuilder().addAllRetryIds(ids).setRetryAll(all);
  }
}
