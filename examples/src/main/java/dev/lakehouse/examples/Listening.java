package dev.lakehouse.examples;

import dev.lakehouse.LakeEvent;
import dev.lakehouse.LakeListener;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import java.nio.file.Path;
import java.util.List;

/** A listener hears of every commit, whichever call made it. */
public final class Listening {
    record Click(String page) {}

    private Listening() {}

    /** Takes the folder of a new lakehouse. */
    public static void main(String[] args) {
        LakeListener log = event -> {
            if (event instanceof LakeEvent.Committed commit) {
                commit.snapshots()
                        .forEach(snapshot -> System.out.println(commit.table() + ": " + snapshot.operation()));
            }
        };
        try (Lakehouse lake =
                Lakehouse.builder().local(Path.of(args[0])).listener(log).build()) {
            LakeTable clicks = lake.newTable("web.clicks").schema(Click.class).create();
            clicks.append(List.of(new Click("/home")));
            clicks.append(List.of(new Click("/shop")));
            clicks.maintenance().compact().run();
        }
    }
}
