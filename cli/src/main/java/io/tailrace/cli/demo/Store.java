package io.tailrace.cli.demo;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** A folder that an hdfs sink writes to, opened to read the result back. */
public interface Store {
  /** The folder as a sink's path names it. */
  String url();

  /** Every file below the folder, hidden ones too; none if the folder does not exist yet. */
  List<String> files() throws IOException;

  InputStream open(String file) throws IOException;
}
