package dev.lakehouse.core.mapping;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;

/** Finds and joins the method handles from which mappers are made. */
final class Handles {
    private Handles() {}

    static MethodHandle method(Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
        try {
            return MethodHandles.lookup().findVirtual(owner, name, MethodType.methodType(result, parameters));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    static MethodHandle function(Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
        try {
            return MethodHandles.lookup().findStatic(owner, name, MethodType.methodType(result, parameters));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    /** Joins void handles of one type. Halving keeps the result shallow enough for the JIT to inline. */
    static MethodHandle inSequence(List<MethodHandle> steps) {
        int half = steps.size() / 2;
        return half == 0
                ? steps.get(0)
                : MethodHandles.foldArguments(
                        inSequence(steps.subList(half, steps.size())), inSequence(steps.subList(0, half)));
    }
}
