package io.github.gowritable.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.gowritable.bench.harness.Setup;
import io.github.gowritable.bench.harness.Workload;
import io.github.gowritable.testee.Server;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Pattern;
import org.apache.hadoop.io.DataOutputBuffer;

/** Has the Java testee answer requests in memory. */
public final class Answer implements Workload {
  private final byte[] requests;
  private final DataOutputBuffer replies = new DataOutputBuffer();

  /** Input: a request a line. */
  public Answer(Setup setup) throws IOException {
    requests = Files.readAllBytes(setup.input(0));
  }

  @Override
  public long run() throws IOException {
    Server.serve(new ByteArrayInputStream(requests), replies.reset());
    byte[] bytes = replies.getData();
    long lines = 0;
    for (int i = 0; i < replies.getLength(); i++) {
      lines += bytes[i] == '\n' ? 1 : 0;
    }
    return lines;
  }

  @Override
  public long digest() {
    String text = new String(replies.getData(), 0, replies.getLength(), UTF_8);
    return Pattern.compile("\"(rejected|unsupported|failed)\":").matcher(text).results().count();
  }
}
