package dev.lakehouse;

import java.util.List;

/** A table's {@link QualityRule}s. They are kept in the table, and so bind every program that writes it with this library. */
public interface TableQuality {
    /** Adds rules in one commit, each in place of any that has its name. The rows that the table has already stay. */
    void set(QualityRule... rules);

    /** Removes a rule, and tells whether there was one. */
    boolean remove(String name);

    /** Returns the rules, by name. */
    List<QualityRule> rules();

    /**
     * Tries every rule on the current snapshot, and tells the listeners of each that fails. The result is in memory, and has the columns {@code
     * table_name}, {@code snapshot_id}, {@code rule}, {@code passed}, {@code observed}, {@code detail} and {@code checked_at}.
     */
    Rows check();

    /**
     * Returns what each commit has recorded about each expectation, with the columns {@code snapshot_id}, {@code committed_at}, {@code rule}, {@code
     * checked_rows} and {@code failed_rows}.
     */
    Rows counts();
}
