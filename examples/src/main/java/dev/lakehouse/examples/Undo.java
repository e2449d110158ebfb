package dev.lakehouse.examples;

import dev.lakehouse.Commit;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import java.nio.file.Path;
import java.util.List;

/** Every commit is kept, so a mistake can be looked at and taken back. */
public final class Undo {
    record Note(String text) {}

    private Undo() {}

    /** Takes the folder of a new lakehouse. */
    public static void main(String[] args) {
        try (Lakehouse lake = Lakehouse.local(Path.of(args[0]))) {
            LakeTable notes = lake.newTable("my.notes").schema(Note.class).create();
            Commit good = notes.append(List.of(new Note("buy tea")));
            notes.truncate();

            System.out.println(
                    "Before: " + notes.scan().atSnapshot(good.snapshotId()).list(Note.class));
            notes.refs().rollbackTo(good.snapshotId());
            System.out.println("Rows again: " + notes.scan().count());
        }
    }
}
