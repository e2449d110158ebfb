package dev.lakehouse;

/**
 * Changes to several tables that are committed together, or not at all. It is valid only inside the block that
 * {@link Lakehouse#transaction} runs.
 */
public interface LakeTransaction {
    /**
     * Returns a handle whose writes wait for the end of the block, and whose reads see them. A write's {@link Commit}
     * has its final snapshot id, but its timestamp may yet move.
     */
    LakeTable table(String name);
}
