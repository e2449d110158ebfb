package dev.lakehouse.core.mapping;

import static java.lang.invoke.MethodType.methodType;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.DictionaryVector;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.flow.Failures;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Makes records or beans from a struct. All the steps for one class are joined into a single method handle, which the
 * JIT compiles as if it had been written by hand.
 */
final class ObjectGetter implements Getter {
    private static final MethodType SHAPE = methodType(Object.class, StructVector.class, int.class);

    /** A handle takes at most 254 words of arguments, and a long or a double takes two. */
    private static final int MAX_JOINED_COMPONENTS = 60;

    private final MethodHandle make;

    private ObjectGetter(MethodHandle make) {
        this.make = make.asType(SHAPE);
    }

    /** Every property that can be set needs a field. Fields without a property are left out. */
    static Getter of(String column, StructType struct, Class<?> type) {
        Shape shape = Shape.of(type);
        Names names = Names.of(struct);
        Function<Shape.Property, MethodHandle> read = property -> reader(column, struct, names, shape, property);
        return new ObjectGetter(
                type.isRecord()
                        ? construct(
                                shape.constructor(),
                                shape.properties().stream().map(read).toList())
                        : populate(shape, read));
    }

    @Override
    public Object get(Vector vector, int row) {
        try {
            return (Object) make.invokeExact((StructVector) vector, row);
        } catch (Throwable e) {
            throw Failures.rethrow(e);
        }
    }

    private static MethodHandle construct(MethodHandle constructor, List<MethodHandle> components) {
        if (components.size() > MAX_JOINED_COMPONENTS) {
            MethodHandle[] boxed = components.stream()
                    .map(component -> component.asType(SHAPE))
                    .toArray(MethodHandle[]::new);
            MethodHandle readAll = Handles.function(
                            ObjectGetter.class,
                            "readAll",
                            Object[].class,
                            MethodHandle[].class,
                            StructVector.class,
                            int.class)
                    .bindTo(boxed);
            return MethodHandles.filterReturnValue(readAll, constructor.asSpreader(Object[].class, boxed.length));
        }
        // From (a, b, struct, row), each fold computes the last of the constructor's arguments from the two that follow
        // it.
        MethodHandle make = MethodHandles.dropArguments(constructor, components.size(), SHAPE.parameterList());
        for (int i = components.size() - 1; i >= 0; i--) {
            make = MethodHandles.foldArguments(make, i, components.get(i));
        }
        return make;
    }

    private static MethodHandle populate(Shape shape, Function<Shape.Property, MethodHandle> read) {
        List<MethodHandle> setters = new ArrayList<>();
        for (Shape.Property property : shape.properties()) {
            if (property.setter() != null) {
                setters.add(
                        MethodHandles.collectArguments(Shape.handle(property.setter(), true), 1, read.apply(property))
                                .asType(methodType(void.class, Object.class, StructVector.class, int.class)));
            }
        }
        if (setters.isEmpty()) {
            throw new InvalidInputException("Rows cannot be read as "
                    + shape.type().getName() + ", which is not a record and has no setters or public fields.");
        }
        MethodHandle setAll = MethodHandles.foldArguments(
                MethodHandles.dropArguments(MethodHandles.identity(Object.class), 1, SHAPE.parameterList()),
                Handles.inSequence(setters));
        return MethodHandles.foldArguments(setAll, shape.constructor().asType(methodType(Object.class)));
    }

    /** Returns a handle from a struct and a row to the property's value. */
    private static MethodHandle reader(
            String column, StructType struct, Names names, Shape shape, Shape.Property property) {
        int position;
        try {
            position = names.require(property.name());
        } catch (InvalidInputException e) {
            throw new InvalidInputException(
                    "Rows cannot be read as " + shape.type().getName() + ". " + e.getMessage(), e);
        }
        NestedField field = struct.fields().get(position);
        Class<?> raw = JavaSchema.rawClass(property.type().getType());
        String name = Appender.below(column, field.name());
        MethodHandle vector = MethodHandles.insertArguments(
                Handles.method(StructVector.class, "field", Vector.class, int.class), 1, position);
        return MethodHandles.filterArguments(
                        value(name, field.type(), property.type().getType()), 0, vector)
                .asType(SHAPE.changeReturnType(raw));
    }

    /** Returns a handle from a vector and a row to a value. The usual pairings need no boxing and no virtual call. */
    private static MethodHandle value(String column, Type source, java.lang.reflect.Type wanted) {
        Class<?> raw = JavaSchema.rawClass(wanted);
        boolean natural = source.isPrimitiveType() && JavaSchema.boxed(raw) == Getters.naturalClass(source);
        if (natural && raw.isPrimitive()) {
            MethodHandle held = MethodHandles.insertArguments(
                    Handles.function(
                            ObjectGetter.class, "held", long.class, String.class, Class.class, Vector.class, int.class),
                    0,
                    column,
                    raw);
            MethodHandle value = LongVector.isFloating(source)
                    ? MethodHandles.filterReturnValue(
                            held, Handles.function(Double.class, "longBitsToDouble", double.class, long.class))
                    : held;
            return MethodHandles.explicitCastArguments(value, value.type().changeReturnType(raw));
        }
        if (!natural) {
            return Handles.method(Getter.class, "get", Object.class, Vector.class, int.class)
                    .bindTo(Getters.of(column, source, wanted));
        }
        // A test of its own for each field keeps the dictionary's case small enough to be inlined.
        MethodHandle any = Handles.function(ObjectGetter.class, "boxed", Object.class, Vector.class, int.class);
        return MethodHandles.guardWithTest(
                Handles.function(ObjectGetter.class, "isEncoded", boolean.class, Vector.class),
                Handles.function(ObjectGetter.class, "entry", Object.class, Vector.class, int.class),
                any);
    }

    static long held(String column, Class<?> primitive, Vector vector, int row) {
        if (vector.isNull(row)) {
            throw Getters.nullInPrimitive(column, primitive);
        }
        return vector instanceof DictionaryVector encoded ? encoded.longAt(row) : ((LongVector) vector).values()[row];
    }

    static boolean isEncoded(Vector vector) {
        return vector instanceof DictionaryVector;
    }

    static @Nullable Object entry(Vector vector, int row) {
        boolean[] nulls = vector.nulls();
        return nulls != null && nulls[row] ? null : ((DictionaryVector) vector).value(row);
    }

    static @Nullable Object boxed(Vector vector, int row) {
        if (vector.isNull(row)) {
            return null;
        }
        return vector instanceof DictionaryVector encoded
                ? encoded.value(row)
                : vector instanceof LongVector longs ? longs.value(row) : ((BytesVector) vector).value(row);
    }

    static Object[] readAll(MethodHandle[] readers, StructVector struct, int row) throws Throwable {
        Object[] values = new Object[readers.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = (Object) readers[i].invokeExact(struct, row);
        }
        return values;
    }
}
