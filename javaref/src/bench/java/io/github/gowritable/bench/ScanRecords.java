package io.github.gowritable.bench;

import io.github.gowritable.bench.harness.Setup;
import io.github.gowritable.bench.harness.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;

/** Reads a SequenceFile in one of several ways, and sums one more than each value's size. */
public final class ScanRecords implements Workload {
  private static final int SPLITS = 64;

  private final String way;
  private final int times;
  private final long size;
  private final Storage.Opener opener;
  private final DataOutputBuffer rawKey = new DataOutputBuffer();
  private final DataOutputBuffer rawValue = new DataOutputBuffer();

  /** Input: the file. Arguments: raw, each, all or splits; the storage; how often to read it. */
  public ScanRecords(Setup setup) throws IOException {
    way = setup.arg(0);
    Configuration conf = Storage.configuration(setup.arg(1));
    opener = Storage.opener(setup.arg(1), setup.input(0), conf);
    times = Integer.parseInt(setup.arg(2));
    size = Files.size(setup.input(0));
  }

  @Override
  public long run() throws IOException {
    long sum = 0;
    for (int i = 0; i < (way.equals("splits") ? SPLITS : times); i++) {
      try (SequenceFile.Reader in = opener.open()) {
        // Raw reading is the faster, except that it opens a new stream for each compressed value.
        boolean perRecord = in.getCompressionType() == SequenceFile.CompressionType.RECORD;
        sum +=
            switch (way) {
              case "splits" -> sumSplit(in, size * i / SPLITS, size * (i + 1) / SPLITS);
              case "all" -> sumKept(in);
              case "each" -> sumObjects(in);
              default -> perRecord ? sumObjects(in) : sumRaw(in);
            };
      }
    }
    return sum;
  }

  private long sumRaw(SequenceFile.Reader in) throws IOException {
    SequenceFile.ValueBytes stored = in.createValueBytes();
    long sum = 0;
    while (in.nextRaw(rawKey.reset(), stored) >= 0) {
      stored.writeUncompressedBytes(rawValue.reset());
      sum += rawValue.getLength() + 1;
    }
    return sum;
  }

  /** Reads as SequenceFileAsBinaryInputFormat does. */
  private long sumSplit(SequenceFile.Reader in, long start, long end) throws IOException {
    if (start > in.getPosition()) {
      in.sync(start);
    }
    SequenceFile.ValueBytes stored = in.createValueBytes();
    long sum = 0;
    long at = in.getPosition();
    if (at >= end) {
      return 0;
    }
    while (in.nextRaw(rawKey.reset(), stored) >= 0 && !(at >= end && in.syncSeen())) {
      stored.writeUncompressedBytes(rawValue.reset());
      sum += rawValue.getLength() + 1;
      at = in.getPosition();
    }
    return sum;
  }

  private static long sumObjects(SequenceFile.Reader in) throws IOException {
    Writable key = create(in.getKeyClass());
    Writable value = create(in.getValueClass());
    long sum = 0;
    while (in.next(key, value)) {
      sum += size(value) + 1;
    }
    return sum;
  }

  /** Reads into new objects, and keeps the latest thousand records. */
  private static long sumKept(SequenceFile.Reader in) throws IOException {
    List<Writable> kept = new ArrayList<>();
    Class<?> keyClass = in.getKeyClass();
    Class<?> valueClass = in.getValueClass();
    for (long sum = 0; ; ) {
      Writable key = create(keyClass);
      Writable value = create(valueClass);
      if (!in.next(key, value)) {
        return sum;
      }
      if (kept.size() == 2000) {
        kept.clear();
      }
      kept.add(key);
      kept.add(value);
      sum += size(value) + 1;
    }
  }

  /** Returns an object of one of the classes that the inputs hold. */
  static Writable create(Class<?> type) {
    if (type == Text.class) {
      return new Text();
    } else if (type == IntWritable.class) {
      return new IntWritable();
    }
    return type == BytesWritable.class ? new BytesWritable() : NullWritable.get();
  }

  /** Returns the serialized size of a value. */
  static int size(Writable value) {
    if (value instanceof Text text) {
      return WritableUtils.getVIntSize(text.getLength()) + text.getLength();
    }
    return value instanceof BytesWritable bytes ? Integer.BYTES + bytes.getLength() : 0;
  }
}
