package io.github.gowritable.bench;

import io.github.gowritable.bench.harness.Setup;
import io.github.gowritable.bench.harness.Workload;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.WritableComparable;

/** Sorts SequenceFiles into one with Hadoop's SequenceFile.Sorter. */
public final class SortFile implements Workload {
  private final Configuration conf = SequenceFiles.configuration();
  private final FileSystem files = FileSystem.get(URI.create("file:///"), conf);
  private final SequenceFile.Sorter sorter;
  private final Path[] inputs;
  private final Path output;

  /** Input: a file, or a folder of them. Argument: the bytes of memory to sort in. */
  public SortFile(Setup setup) throws IOException {
    inputs =
        Arrays.stream(files.listStatus(SequenceFiles.path(setup.input(0))))
            .map(FileStatus::getPath)
            .sorted()
            .toArray(Path[]::new);
    output = SequenceFiles.path(setup.scratch().resolve("sorted.seq"));
    try (var in = new SequenceFile.Reader(conf, SequenceFile.Reader.file(inputs[0]))) {
      sorter =
          new SequenceFile.Sorter(
              files, in.getKeyClass().asSubclass(WritableComparable.class), in.getValueClass(), conf);
    }
    sorter.setMemory(Integer.parseInt(setup.arg(0)));
    // The default would merge in several passes.
    sorter.setFactor(1000);
  }

  @Override
  public void reset() throws IOException {
    files.delete(output, false);
  }

  @Override
  public long run() throws IOException {
    sorter.sort(inputs, output, false);
    return 0;
  }

  @Override
  public long digest() throws IOException {
    return SequenceFiles.digest(output, conf);
  }
}
