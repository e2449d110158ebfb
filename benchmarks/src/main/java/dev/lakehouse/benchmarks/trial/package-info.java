/** Times one contestant at one job, inside that contestant's process. */
@NullMarked
package dev.lakehouse.benchmarks.trial;

import org.jspecify.annotations.NullMarked;
