package io.github.gowritable.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.gowritable.bench.harness.Setup;
import io.github.gowritable.bench.harness.Workload;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.SortedMapWritable;
import org.apache.hadoop.io.Writable;

/** Does one thing to each of many values of any type. */
public final class Values implements Workload {
  private static final int STREAM_BUFFER = 32 << 10;

  private final DataInputBuffer in = new DataInputBuffer();
  private final DataOutputBuffer out = new DataOutputBuffer();
  private final Keys keys;
  private final Supplier<Writable> factory;
  private final String operation;
  private final boolean sameBytes;
  private final Callable<Long> loop;
  private Writable[] values;
  private Writable last;
  private byte[] copy;

  /**
   * Input: the values. Arguments: the operation, the type, and whether Go writes the same bytes for
   * a value, which it does not if they are compressed.
   */
  public Values(Setup setup) throws IOException, ClassNotFoundException {
    keys = Keys.read(setup.input(0));
    operation = setup.arg(0);
    factory = Specimens.factory(setup.arg(1));
    sameBytes = Boolean.parseBoolean(setup.arg(2));
    last = factory.get();
    if (!operation.startsWith("read")) {
      values = keys.objects(factory);
    }
    loop =
        switch (operation) {
          case "write" -> () -> write(out.reset());
          case "writeStream" ->
              () -> write(new DataOutputStream(new BufferedOutputStream(out.reset(), STREAM_BUFFER)));
          case "writeEach" -> this::writeEach;
          case "read" -> () -> read(rewound());
          case "readStream" -> () -> read(stream());
          case "readEach" -> this::readEach;
          case "readNew" -> this::readNew;
          case "print" -> this::print;
          case "hash" -> this::hash;
          case "compareTo" -> this::compareTo;
          case "get" -> get(entries());
          case "put" -> put(entries());
          default -> throw new IllegalArgumentException("unknown operation " + operation);
        };
  }

  @Override
  public long run() throws Exception {
    return loop.call();
  }

  private DataInputBuffer rewound() {
    in.reset(keys.data(), keys.data().length);
    return in;
  }

  private DataInputStream stream() {
    return new DataInputStream(
        new BufferedInputStream(new ByteArrayInputStream(keys.data()), STREAM_BUFFER));
  }

  private long write(DataOutputStream to) throws IOException {
    for (Writable value : values) {
      value.write(to);
    }
    to.flush();
    return sameBytes ? out.getLength() : values.length;
  }

  private long writeEach() throws IOException {
    long sum = 0;
    for (Writable value : values) {
      value.write(out.reset());
      copy = Arrays.copyOf(out.getData(), out.getLength());
      sum += copy.length;
    }
    return sum;
  }

  private long read(DataInputStream from) throws IOException {
    Writable value = last;
    for (int left = keys.count(); left > 0; left--) {
      if (value instanceof SortedMapWritable<?> map) {
        map.clear(); // its readFields keeps the earlier entries
      }
      value.readFields(from);
    }
    return keys.data().length - from.available();
  }

  private long readEach() throws IOException {
    Writable value = last;
    for (int i = 0; i < keys.count(); i++) {
      in.reset(keys.data(), keys.offsets()[i], keys.length(i));
      value.readFields(in);
    }
    return in.getPosition();
  }

  private long readNew() throws IOException {
    rewound();
    for (int left = keys.count(); left > 0; left--) {
      last = factory.get();
      last.readFields(in);
    }
    return in.getPosition();
  }

  /** Sums the first chars, with 128 for any that is not ASCII. Encoding as UTF-8 is left out. */
  private long print() {
    long sum = 0;
    for (Writable value : values) {
      sum += Math.min(value.toString().charAt(0), 128);
    }
    return sum;
  }

  private long hash() {
    int sum = 0;
    for (Writable value : values) {
      sum += value.hashCode();
    }
    return Integer.toUnsignedLong(sum);
  }

  @SuppressWarnings("unchecked")
  private long compareTo() {
    long sum = 0;
    for (int i = 1; i < values.length; i++) {
      sum += i & (((Comparable<Writable>) values[i - 1]).compareTo(values[i]) >> 31);
    }
    return sum;
  }

  @SuppressWarnings("unchecked")
  private static Map<Writable, Writable> asMap(Writable value) {
    return (Map<Writable, Writable>) value;
  }

  /** Returns a copy of each map as key, value, key, value. */
  private Writable[][] entries() throws IOException {
    return Arrays.stream(keys.objects(factory))
        .map(
            map ->
                asMap(map).entrySet().stream()
                    .flatMap(entry -> Arrays.stream(new Writable[] {entry.getKey(), entry.getValue()}))
                    .toArray(Writable[]::new))
        .map(Values::scattered)
        .toArray(Writable[][]::new);
  }

  /** Takes entries out of the map's own order, as scattered does in Go. */
  private static Writable[] scattered(Writable[] entries) {
    Writable[] moved = new Writable[entries.length];
    for (int i = 0; i < entries.length / 2; i++) {
      System.arraycopy(entries, 2 * (int) (i * 7919L % (entries.length / 2)), moved, 2 * i, 2);
    }
    return moved;
  }

  private Callable<Long> get(Writable[][] entries) {
    return () -> {
      long found = 0;
      for (int i = 0; i < values.length; i++) {
        Map<Writable, Writable> map = asMap(values[i]);
        for (int j = 0; j < entries[i].length; j += 2) {
          found += map.get(entries[i][j]) != null ? 1 : 0;
        }
      }
      return found;
    };
  }

  private Callable<Long> put(Writable[][] entries) {
    return () -> {
      long sum = 0;
      for (Writable[] list : entries) {
        Map<Writable, Writable> map = asMap(last = factory.get());
        for (int j = 0; j < list.length; j += 2) {
          map.put(list[j], list[j + 1]);
        }
        sum += map.size();
      }
      return sum;
    };
  }

  @Override
  public long digest() throws IOException {
    if (operation.equals("print")) {
      DataOutput texts = out.reset();
      for (Writable value : values) {
        texts.write(value.toString().getBytes(UTF_8));
      }
    } else if (operation.startsWith("read") || operation.equals("put")) {
      last.write(out.reset());
    }
    return sameBytes ? Keys.crc(out) : 0;
  }

  @Override
  public long outputBytes() {
    return operation.equals("write") ? out.getLength() : 0;
  }
}
