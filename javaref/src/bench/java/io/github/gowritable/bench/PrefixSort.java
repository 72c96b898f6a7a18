package io.github.gowritable.bench;

import io.github.gowritable.bench.harness.Setup;
import io.github.gowritable.bench.harness.Workload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.spark.unsafe.array.LongArray;
import org.apache.spark.unsafe.memory.MemoryBlock;
import org.apache.spark.util.collection.unsafe.sort.RadixSort;

/** Sorts pairs of a record number and a ready-made prefix with Spark's radix sort. */
public final class PrefixSort implements Workload {
  private final Keys keys;
  private final int group;
  // For each group its pairs, then as much again for the sort to work in.
  private final LongArray[] pairs;
  private final int[] sortedAt;

  /**
   * Input: LongWritable keys, each of which is its own prefix. Argument: how many are sorted
   * together, if not all; it must divide their number.
   */
  public PrefixSort(Setup setup) throws IOException {
    keys = Keys.read(setup.input(0));
    group = setup.args().isEmpty() ? keys.count() : Integer.parseInt(setup.arg(0));
    pairs = new LongArray[keys.count() / group];
    Arrays.setAll(pairs, i -> new LongArray(MemoryBlock.fromLongArray(new long[4 * group])));
    sortedAt = new int[pairs.length];
  }

  @Override
  public void reset() {
    ByteBuffer prefixes = ByteBuffer.wrap(keys.data());
    for (int i = 0; i < keys.count(); i++) {
      pairs[i / group].set(2 * (i % group), i);
      pairs[i / group].set(2 * (i % group) + 1, prefixes.getLong());
    }
  }

  @Override
  public long run() {
    for (int i = 0; i < pairs.length; i++) {
      sortedAt[i] = RadixSort.sortKeyPrefixArray(pairs[i], 0, group, 0, 7, false, true);
    }
    return recordAt(keys.count() / 2);
  }

  /** Both sorts are stable, so the record numbers themselves must agree. */
  @Override
  public long digest() {
    ByteBuffer records = ByteBuffer.allocate(Integer.BYTES * keys.count());
    for (int i = 0; i < keys.count(); i++) {
      records.putInt((int) recordAt(i));
    }
    CRC32 crc = new CRC32();
    crc.update(records.flip());
    return crc.getValue();
  }

  private long recordAt(int rank) {
    return pairs[rank / group].get(sortedAt[rank / group] + 2 * (rank % group));
  }
}
