package io.github.gowritable.bench;

import io.github.gowritable.bench.harness.Setup;
import io.github.gowritable.bench.harness.Workload;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.zip.CRC32;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionOutputStream;
import org.apache.hadoop.util.ReflectionUtils;

/** Compresses or decompresses one whole stream in memory, with a coder from Hadoop's pool. */
public final class CodecStream implements Workload {
  private final CompressionCodec codec;
  private final boolean compress;
  private final byte[] data;
  private final DataOutputBuffer stream = new DataOutputBuffer();

  /** Inputs: the data, and its stream. Arguments: compress or decompress; the codec's class. */
  public CodecStream(Setup setup) throws IOException, ClassNotFoundException {
    compress = setup.arg(0).equals("compress");
    codec =
        (CompressionCodec)
            ReflectionUtils.newInstance(Class.forName(setup.arg(1)), SequenceFiles.configuration());
    data = Files.readAllBytes(setup.input(0));
    stream.write(Files.readAllBytes(setup.input(1)));
  }

  @Override
  public long run() throws IOException {
    if (!compress) {
      return decompress(data);
    }
    try (CompressionOutputStream out = codec.createOutputStream(stream.reset())) {
      out.write(data, 0, data.length);
    }
    return 0;
  }

  private int decompress(byte[] into) throws IOException {
    DataInputBuffer source = new DataInputBuffer();
    source.reset(stream.getData(), stream.getLength());
    try (InputStream in = codec.createInputStream(source)) {
      return in.readNBytes(into, 0, into.length);
    }
  }

  @Override
  public long digest() throws IOException {
    byte[] result = new byte[data.length];
    CRC32 crc = new CRC32();
    crc.update(result, 0, decompress(result));
    return crc.getValue();
  }

  @Override
  public long outputBytes() {
    return compress ? stream.getLength() : 0;
  }
}
