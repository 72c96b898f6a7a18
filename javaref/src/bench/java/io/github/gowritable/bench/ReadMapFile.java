package io.github.gowritable.bench;

import io.github.gowritable.bench.harness.Setup;
import io.github.gowritable.bench.harness.Workload;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.MapFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.lib.output.MapFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;

/** Reads MapFiles of Text in one of several ways. They stay open until the JVM ends. */
public final class ReadMapFile implements Workload {
  private final Configuration conf = Storage.configuration("path");
  private final HashPartitioner<Text, Text> partitioner = new HashPartitioner<>();
  private final String way;
  private final Writable[] keys;
  private final Path folder;
  private final MapFile.Reader[] readers;
  private final Text value = new Text();

  /** Inputs: the keys to get, and the folder. Argument: get, closest, parts, open or scan. */
  public ReadMapFile(Setup setup) throws IOException {
    way = setup.arg(0);
    keys = Keys.read(setup.input(0)).objects(Text::new);
    folder = SequenceFiles.path(setup.input(1));
    readers =
        way.equals("parts")
            ? MapFileOutputFormat.getReaders(folder, conf)
            : new MapFile.Reader[] {new MapFile.Reader(folder, conf)};
  }

  @Override
  public long run() throws IOException {
    if (way.equals("scan")) {
      return scan();
    }
    long sum = 0;
    for (Writable key : keys) {
      if (find((Text) key) != null) {
        sum += Types.summary(value);
      }
    }
    return sum;
  }

  private Writable find(Text key) throws IOException {
    return switch (way) {
      case "get" -> readers[0].get(key, value);
      case "closest" -> readers[0].getClosest(key, value);
      case "parts" -> MapFileOutputFormat.getEntry(readers, partitioner, key, value);
      default -> {
        try (MapFile.Reader reader = new MapFile.Reader(folder, conf)) {
          yield reader.get(key, value);
        }
      }
    };
  }

  private long scan() throws IOException {
    readers[0].reset();
    Text key = new Text();
    long sum = 0;
    while (readers[0].next(key, value)) {
      sum += Types.summary(value);
    }
    return sum;
  }
}
