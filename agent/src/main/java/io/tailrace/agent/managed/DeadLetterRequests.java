package io.tailrace.agent.managed;

import io.tailrace.console.Commands;
import io.tailrace.proto.control.DeadLetterRequest;
import io.tailrace.proto.control.DeadLetterResult;
import io.tailrace.proto.health.DeadLetter;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** Lists and retries dead letters, for the controller and for the agent's own command. */
final class DeadLetterRequests {
  private static final int MOST_LISTED = 1000;

  interface Lister {
    List<DeadLetter> list() throws IOException;
  }

  interface Retrier {
    boolean retry(String id) throws IOException;
  }

  private DeadLetterRequests() {}

  static DeadLetterResult answer(DeadLetterRequest request, Lister lister, Retrier retrier) {
    Set<String> ids = Set.copyOf(request.getRetryIdsList());
    boolean onlyList = ids.isEmpty() && !request.getRetryAll();
    DeadLetterResult.Builder result = DeadLetterResult.newBuilder();
    try {
      for (DeadLetter letter : lister.list()) {
        boolean chosen = request.getRetryAll() || ids.contains(letter.getId());
        if (onlyList || (chosen && retrier.retry(letter.getId()))) {
          result.setTotal(result.getTotal() + 1);
          if (!ids.isEmpty() || result.getLettersCount() < MOST_LISTED) {
            result.addLetters(letter);
          }
        }
      }
    } catch (IOException e) {
      result.setError(Commands.describe(e));
    }
    return result.build();
  }
}
