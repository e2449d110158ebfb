package dev.lakehouse.benchmarks.ours;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import java.nio.file.Path;
import java.util.List;

/** A first program: it creates a table in the folder that its argument names, appends, and prints the rows. */
public final class LakehouseColdStart {
    record Person(long id, String name) {}

    private LakehouseColdStart() {}

    public static void main(String[] args) {
        try (Lakehouse lake = Lakehouse.local(Path.of(args[0]))) {
            LakeTable people =
                    lake.newTable("bench.people").schema(Person.class).create();
            people.append(List.of(new Person(1, "ada"), new Person(2, "bob"), new Person(3, "eve")));
            for (Person person : people.scan().list(Person.class)) {
                System.out.println("row " + person.id() + " " + person.name());
            }
        }
    }
}
