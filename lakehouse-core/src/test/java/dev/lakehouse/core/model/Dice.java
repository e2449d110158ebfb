package dev.lakehouse.core.model;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Random choices that one seed repeats. */
public final class Dice extends Random {
    /** Small seeds are scrambled, because their first draws would be alike. */
    public Dice(long seed) {
        super(new SplittableRandom(seed).nextLong());
    }

    /** Lists the seeds of a run: {@code -Dlakehouse.seeds=5000} gives more, and {@code -Dlakehouse.firstSeed} others. */
    public static LongStream seeds(int byDefault) {
        long first = Long.getLong("lakehouse.firstSeed", 0);
        return LongStream.range(first, first + Integer.getInteger("lakehouse.seeds", byDefault));
    }

    public boolean oneIn(int cases) {
        return nextInt(cases) == 0;
    }

    public <T> T pick(List<T> choices) {
        return choices.get(nextInt(choices.size()));
    }

    public int pick(int... choices) {
        return choices[nextInt(choices.length)];
    }

    public <T> List<T> list(int size, Supplier<T> element) {
        return Stream.generate(element).limit(size).toList();
    }

    /** Returns an unsigned number of a width from 0 to 64. */
    long bits(int width) {
        return width == 0 ? 0 : nextLong() >>> (Long.SIZE - width);
    }
}
