package dev.lakehouse;

import java.util.OptionalLong;

/**
 * How far a call has come.
 *
 * @param task what is being done, such as {@code append sales.orders}
 * @param rows the rows handled so far
 * @param bytes their size in memory, before any compression
 * @param totalRows the rows to handle in all, where that is known
 * @param finished whether this is the call's last report, be it done or failed
 */
public record Progress(String task, long rows, long bytes, OptionalLong totalRows, boolean finished) {}
