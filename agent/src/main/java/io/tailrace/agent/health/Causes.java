package io.tailrace.agent.health;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Puts failures into words for an operator. */
public final class Causes {
  private Causes() {}

  public static String of(Throwable failure) {
    String message = failure.getMessage();
    if (failure instanceof AccessDeniedException) {
      return message + ": permission denied";
    }
    if (failure instanceof NoSuchFileException) {
      return message + ": no such file or folder";
    }
    if (failure instanceof FileAlreadyExistsException || failure instanceof NotDirectoryException) {
      return message + ": a file is in the way";
    }
    return failure instanceof IOException && message != null ? message : failure.toString();
  }
}
