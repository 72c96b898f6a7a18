package io.github.gowritable.bench;

import io.github.gowritable.bench.harness.Setup;
import io.github.gowritable.bench.harness.Workload;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** Runs what "hadoop fs -text" runs, in a new JVM but without the shell scripts around it. */
public final class FsText implements Workload {
  private final ProcessBuilder command;
  private final Path output;
  private final Path log;

  /** Input: a SequenceFile, or a folder of them. */
  public FsText(Setup setup) throws IOException {
    // FsShell does not start without this file on its class path.
    Files.writeString(setup.scratch().resolve("core-site.xml"), "<configuration/>");
    output = setup.scratch().resolve("stdout");
    log = setup.scratch().resolve("stderr");
    String classpath =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !new File(entry).getName().matches(".*(spark|jmh|math3|jopt).*"))
            .collect(Collectors.joining(File.pathSeparator));
    command =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseParallelGC",
                "-cp",
                classpath + File.pathSeparator + setup.scratch(),
                FsShell.class.getName(),
                "-Dfs.file.impl=" + RawLocalFileSystem.class.getName(),
                "-Dfs.file.impl.disable.cache=true",
                "-Dio.file.buffer.size=65536",
                "-text",
                setup.input(0).toUri() + (Files.isDirectory(setup.input(0)) ? "*" : ""))
            .redirectOutput(output.toFile())
            .redirectError(log.toFile());
  }

  @Override
  public void reset() throws IOException {
    Files.deleteIfExists(output);
  }

  @Override
  public long run() throws IOException, InterruptedException {
    if (command.start().waitFor() != 0) {
      throw new IOException("FsShell failed: " + Files.readString(log));
    }
    return Files.size(output);
  }

  @Override
  public long digest() throws IOException {
    CRC32 crc = new CRC32();
    crc.update(Files.readAllBytes(output));
    return crc.getValue();
  }
}
