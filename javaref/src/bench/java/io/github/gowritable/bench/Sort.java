package io.github.gowritable.bench;

import io.github.gowritable.bench.harness.Setup;
import io.github.gowritable.bench.harness.Workload;
import java.io.IOException;
import java.util.zip.CRC32;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.util.IndexedSortable;
import org.apache.hadoop.util.QuickSort;

/** Sorts an index of serialized keys with Hadoop's QuickSort, as a map task does. */
public final class Sort implements Workload, IndexedSortable {
  private final WritableComparator comparator;
  private final Keys keys;
  private final byte[] data;
  // Each key's start and length, side by side so that a comparison costs no second look-up.
  private final long[] spans;
  private final int group;

  /**
   * Input: the keys. Arguments: as for {@link Types#comparator}, and then how many keys are sorted
   * together, if not all.
   */
  public Sort(Setup setup) throws IOException, ClassNotFoundException {
    comparator = Types.comparator(setup.arg(0), setup.arg(1));
    keys = Keys.read(setup.input(0));
    data = keys.data();
    spans = new long[keys.count()];
    group = setup.args().size() > 2 ? Integer.parseInt(setup.arg(2)) : spans.length;
  }

  @Override
  public void reset() {
    for (int i = 0; i < spans.length; i++) {
      spans[i] = (long) keys.offsets()[i] << 32 | keys.length(i);
    }
  }

  @Override
  public long run() {
    QuickSort sorter = new QuickSort();
    for (int from = 0; from < spans.length; from += group) {
      sorter.sort(this, from, Math.min(from + group, spans.length));
    }
    return crc(spans.length / 2, spans.length / 2 + 1);
  }

  @Override
  public long digest() {
    return crc(0, spans.length);
  }

  private long crc(int from, int to) {
    CRC32 crc = new CRC32();
    for (int i = from; i < to; i++) {
      crc.update(data, (int) (spans[i] >>> 32), (int) spans[i]);
    }
    return crc.getValue();
  }

  @Override
  public int compare(int i, int j) {
    long a = spans[i];
    long b = spans[j];
    return comparator.compare(data, (int) (a >>> 32), (int) a, data, (int) (b >>> 32), (int) b);
  }

  @Override
  public void swap(int i, int j) {
    long held = spans[i];
    spans[i] = spans[j];
    spans[j] = held;
  }
}
