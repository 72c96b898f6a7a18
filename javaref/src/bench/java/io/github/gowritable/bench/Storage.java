package io.github.gowritable.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.io.SequenceFile.Reader;
import org.apache.hadoop.util.VersionInfo;
import org.apache.hadoop.util.VersionUtil;

/** Where a file is kept: under a path, under a path with a sidecar, or in memory as a stream. */
final class Storage {
  private Storage() {}

  /** Opens a file anew. */
  interface Opener {
    Reader open() throws IOException;
  }

  /** Returns the settings for "path", "crc" or "stream". A JVM keeps the first file system. */
  static Configuration configuration(String via) {
    Configuration conf = SequenceFiles.configuration();
    if (via.equals("crc")) {
      conf.setClass("fs.file.impl", LocalFileSystem.class, FileSystem.class);
    }
    if (VersionUtil.compareVersions(VersionInfo.getVersion(), "3.5.0") >= 0) {
      conf.setBoolean("fs.file.impl.disable.cache", false);
    }
    return conf;
  }

  static Opener opener(String via, Path file, Configuration conf) throws IOException {
    if (!via.equals("stream")) {
      Reader.Option path = Reader.file(SequenceFiles.path(file));
      return () -> new Reader(conf, path);
    }
    byte[] data = Files.readAllBytes(file);
    return () ->
        new Reader(
            conf,
            Reader.stream(new FSDataInputStream(new Memory(data))),
            Reader.length(data.length));
  }

  /** A stream over an array, with no lock. */
  private static final class Memory extends FSInputStream {
    private final byte[] data;
    private int position;

    Memory(byte[] data) {
      this.data = data;
    }

    @Override
    public int read() {
      return position < data.length ? data[position++] & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      int n = Math.min(length, data.length - position);
      System.arraycopy(data, position, into, offset, n);
      position += n;
      return n == 0 && length > 0 ? -1 : n;
    }

    @Override
    public void seek(long to) {
      position = (int) to;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public boolean seekToNewSource(long to) {
      return false;
    }
  }
}
