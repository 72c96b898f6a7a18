package io.github.gowritable.bench;

import io.github.gowritable.bench.harness.Setup;
import io.github.gowritable.bench.harness.Workload;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.MapFile;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.util.ReflectionUtils;

/** Writes records that are held in memory to new files, or to the end of an old one. */
public final class WriteRecords implements Workload {
  private final Setup setup;
  private final String way;
  private final boolean toMemory;
  private final int times;
  private final Configuration conf;
  private final Writable[] keysAndValues;
  private final Writer.Option compression;
  private final Path folder;
  private final Memory memory = new Memory();

  /**
   * Inputs: keys and values in turn, and any file to append to. Arguments: create, append or
   * mapfile; the storage; the number of files; the key and value classes; the compression type; a
   * codec's class or "".
   */
  public WriteRecords(Setup setup) throws IOException, ClassNotFoundException {
    this.setup = setup;
    way = setup.arg(0);
    toMemory = setup.arg(1).equals("stream");
    conf = Storage.configuration(setup.arg(1));
    times = Integer.parseInt(setup.arg(2));
    Class<?>[] classes = {Class.forName(setup.arg(3)), Class.forName(setup.arg(4))};
    Keys stored = Keys.read(setup.input(0));
    DataInputBuffer in = new DataInputBuffer();
    in.reset(stored.data(), stored.data().length);
    keysAndValues = new Writable[stored.count()];
    for (int i = 0; i < keysAndValues.length; i++) {
      keysAndValues[i] = ScanRecords.create(classes[i % 2]);
      keysAndValues[i].readFields(in);
    }
    CompressionCodec codec =
        setup.arg(6).isEmpty()
            ? null
            : (CompressionCodec) ReflectionUtils.newInstance(Class.forName(setup.arg(6)), conf);
    compression = Writer.compression(CompressionType.valueOf(setup.arg(5)), codec);
    folder = setup.scratch().resolve("out");
  }

  @Override
  public void reset() throws IOException {
    if (!way.equals("append")) {
      FileUtil.fullyDelete(folder.toFile());
    }
    Files.createDirectories(folder);
    for (int i = 0; i < times && way.equals("append"); i++) {
      if (Files.notExists(output(i))) {
        Files.copy(setup.input(1), output(i));
      }
      try (FileChannel file = FileChannel.open(output(i), StandardOpenOption.WRITE)) {
        file.truncate(Files.size(setup.input(1)));
      }
    }
  }

  private Path output(int i) {
    return folder.resolve(Integer.toString(i));
  }

  @Override
  public long run() throws IOException {
    for (int i = 0; i < times; i++) {
      if (way.equals("mapfile")) {
        writeMapFile(output(i));
      } else {
        writeFile(output(i));
      }
    }
    return 0;
  }

  private void writeFile(Path file) throws IOException {
    memory.length = 0;
    try (Writer out =
        SequenceFile.createWriter(
            conf,
            toMemory
                ? Writer.stream(new FSDataOutputStream(memory, null))
                : Writer.file(SequenceFiles.path(file)),
            Writer.appendIfExists(way.equals("append")),
            Writer.keyClass(keysAndValues[0].getClass()),
            Writer.valueClass(keysAndValues[1].getClass()),
            compression)) {
      for (int i = 0; i < keysAndValues.length; i += 2) {
        out.append(keysAndValues[i], keysAndValues[i + 1]);
      }
    }
  }

  private void writeMapFile(Path dir) throws IOException {
    try (MapFile.Writer out =
        new MapFile.Writer(
            conf,
            SequenceFiles.path(dir),
            MapFile.Writer.keyClass(Text.class),
            MapFile.Writer.valueClass(Text.class),
            compression)) {
      for (int i = 0; i < keysAndValues.length; i += 2) {
        out.append((Text) keysAndValues[i], keysAndValues[i + 1]);
      }
    }
  }

  /** Returns the last SequenceFile that was written. */
  private Path result() throws IOException {
    Path file = output(times - 1);
    if (toMemory) {
      Files.write(file, Arrays.copyOf(memory.data, memory.length));
    }
    return way.equals("mapfile") ? file.resolve(MapFile.DATA_FILE_NAME) : file;
  }

  @Override
  public long digest() throws IOException {
    return SequenceFiles.digest(SequenceFiles.path(result()), conf);
  }

  @Override
  public long outputBytes() throws IOException {
    return times * Files.size(result());
  }

  /** A stream into an array, with no lock. */
  private static final class Memory extends OutputStream {
    private byte[] data = new byte[0];
    private int length;

    private void reserve(int more) {
      if (more > data.length - length) {
        data = Arrays.copyOf(data, 2 * (length + more));
      }
    }

    @Override
    public void write(int b) {
      reserve(1);
      data[length++] = (byte) b;
    }

    @Override
    public void write(byte[] from, int offset, int count) {
      reserve(count);
      System.arraycopy(from, offset, data, length, count);
      length += count;
    }
  }
}
