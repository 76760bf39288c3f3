package io.tailrace.deploy;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;

/**
 * Runs a main class until standard input ends. The parent holds the other end of that pipe, and the
 * kernel closes it however the parent dies, so the program never outlives it.
 */
public final class Tether {
  private Tether() {}

  /** Takes the main class's name, then its arguments. */
  public static void main(String[] args) throws Throwable {
    Thread watcher = new Thread(Tether::exitAtEndOfInput, "tether");
    watcher.setDaemon(true);
    watcher.start();
    MethodHandles.publicLookup()
        .findStatic(
            Class.forName(args[0]), "main", MethodType.methodType(void.class, String[].class))
        .invokeExact(Arrays.copyOfRange(args, 1, args.length));
  }

  private static void exitAtEndOfInput() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
      System.exit(0);
    } catch (IOException e) {
      System.exit(1);
    }
  }
}
