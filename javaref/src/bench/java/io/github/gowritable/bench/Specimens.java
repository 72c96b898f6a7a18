package io.github.gowritable.bench;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.ArrayPrimitiveWritable;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.CompressedWritable;
import org.apache.hadoop.io.EnumSetWritable;
import org.apache.hadoop.io.GenericWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.ObjectWritable;
import org.apache.hadoop.io.SortedMapWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.TwoDArrayWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.util.ReflectionUtils;

/** Makes the values that {@link Values} works on, and wraps what is no Writable by itself. */
final class Specimens {
  private Specimens() {}

  /** Returns a maker of empty values for a word, or else as {@link Types#factory} does. */
  static Supplier<Writable> factory(String type) throws ClassNotFoundException {
    return switch (type) {
      case "GBK" -> GbkText::new;
      case "UTF" -> Utf::new;
      case "String" -> PlainString::new;
      case "StringArray" -> StringArray::new;
      case "CompressedString" -> CompressedString::new;
      case "Compressed" -> Compressed::new;
      case "Primitives" -> ArrayPrimitiveWritable::new;
      case "Array" -> () -> new ArrayWritable(Text.class);
      case "TwoD" -> () -> new TwoDArrayWritable(IntWritable.class);
      case "Map" -> MapWritable::new;
      case "SortedMap" -> SortedMapWritable<Text>::new;
      case "EnumSet" -> configured(EnumSetWritable.class);
      case "Object" -> configured(ObjectWritable.class);
      case "Generic" -> Choice::new;
      default -> Types.factory(type);
    };
  }

  /** A configuration caches the classes that values name. */
  private static Supplier<Writable> configured(Class<? extends Writable> type) {
    Configuration conf = new Configuration(false);
    return () -> ReflectionUtils.newInstance(type, conf);
  }

  private static final class GbkText extends Text {
    private static final Charset GBK = Charset.forName("GBK");

    @Override
    public String toString() {
      return new String(getBytes(), 0, getLength(), GBK);
    }
  }

  private static final class Utf implements Writable {
    private String value;

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeUTF(value);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      value = in.readUTF();
    }
  }

  private static final class PlainString implements Writable {
    private String value;

    @Override
    public void write(DataOutput out) throws IOException {
      WritableUtils.writeString(out, value);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      value = WritableUtils.readString(in);
    }
  }

  private static final class StringArray implements Writable {
    private String[] values;

    @Override
    public void write(DataOutput out) throws IOException {
      WritableUtils.writeStringArray(out, values);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      values = WritableUtils.readStringArray(in);
    }
  }

  private static final class CompressedString implements Writable {
    private String value;

    @Override
    public void write(DataOutput out) throws IOException {
      WritableUtils.writeCompressedString(out, value);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      value = WritableUtils.readCompressedString(in);
    }
  }

  /** A CompressedWritable keeps what it last wrote, so each write takes a new one. */
  private static final class Compressed implements Writable {
    private final Text text = new Text();

    private final class Packed extends CompressedWritable {
      @Override
      protected void readFieldsCompressed(DataInput in) throws IOException {
        text.readFields(in);
      }

      @Override
      protected void writeCompressed(DataOutput out) throws IOException {
        text.write(out);
      }

      void readAndInflate(DataInput in) throws IOException {
        readFields(in);
        ensureInflated();
      }
    }

    @Override
    public void write(DataOutput out) throws IOException {
      new Packed().write(out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      new Packed().readAndInflate(in);
    }
  }

  private static final class Choice extends GenericWritable {
    @SuppressWarnings("unchecked")
    private static final Class<? extends Writable>[] TYPES =
        (Class<? extends Writable>[]) new Class<?>[] {LongWritable.class, Text.class};

    @Override
    protected Class<? extends Writable>[] getTypes() {
      return TYPES;
    }
  }
}
