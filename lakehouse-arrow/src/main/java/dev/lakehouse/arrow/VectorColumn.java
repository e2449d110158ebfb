package dev.lakehouse.arrow;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** A column in the memory of Arrow's allocators. Two are equal if they view the same vector. */
record VectorColumn(FieldVector vector, DictionaryProvider dictionaries) implements ArrowColumn {
    VectorColumn {
        vector = vector instanceof ExtensionTypeVector<?> extension ? extension.getUnderlyingVector() : vector;
    }

    static List<ArrowColumn> of(List<FieldVector> vectors, DictionaryProvider dictionaries) {
        return vectors.stream()
                .<ArrowColumn>map(vector -> new VectorColumn(vector, dictionaries))
                .toList();
    }

    @Override
    public Field field() {
        return vector.getField();
    }

    @Override
    public int count() {
        return vector.getValueCount();
    }

    @Override
    public List<ArrowColumn> children() {
        return of(vector.getChildrenFromFields(), dictionaries);
    }

    @Override
    public boolean hasValidity() {
        return !(vector instanceof RunEndEncodedVector);
    }

    @Override
    public ByteBuffer bytes(int buffer, long from, long length) {
        return view(vector.getFieldBuffers().get(buffer), from, length);
    }

    static ByteBuffer view(ArrowBuf buffer, long from, long length) {
        return buffer.nioBuffer(from, Math.toIntExact(length)).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public byte[] value(int row) {
        return ((VariableWidthFieldVector) vector).get(row);
    }

    @Override
    public @Nullable Lookup lookup() {
        if (vector instanceof RunEndEncodedVector runs) {
            return new Lookup(new VectorColumn(runs.getValuesVector(), dictionaries), runs::getPhysicalIndex);
        }
        DictionaryEncoding encoding = field().getDictionary();
        return encoding == null
                ? null
                : new Lookup(
                        new VectorColumn(dictionaries.lookup(encoding.getId()).getVector(), dictionaries),
                        row -> Math.toIntExact(((BaseIntVector) vector).getValueAsLong(row)));
    }
}
