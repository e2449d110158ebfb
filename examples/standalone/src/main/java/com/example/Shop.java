package com.example;

import dev.lakehouse.Commit;
import dev.lakehouse.LakeScan;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import java.util.List;
import java.nio.file.Path;
/** Creates, appends, upserts, travels back and compacts, in the folder that its argument names. */
public final class Shop {
    record Price(String item, int cents) {}

    private Shop() {}

    public static void main(String[] args) {
        try (Lakehouse lake = Lakehouse.local(Path.of(args[0]))) {
            LakeTable prices = lake.newTable("shop.prices").schema(Price.class).key("item").create();
            Commit first = prices.append(List.of(new Price("tea", 300), new Price("jam", 450)));
            prices.upsert(List.of(new Price("jam", 500)));
            long merged = prices.maintenance().compact().run().filesRemoved();

            LakeScan jam = prices.scan().where("item = ?", "jam").select("cents");
            System.out.println("Jam was " + jam.atSnapshot(first.snapshotId()).list(Integer.class) + " and is " + jam.list(Integer.class) + ". Merged " + merged + " files.");
        }
    }
}
