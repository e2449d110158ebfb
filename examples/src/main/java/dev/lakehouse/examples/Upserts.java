package dev.lakehouse.examples;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import java.nio.file.Path;
import java.util.List;

/** A table with a key takes changed rows as they come. */
public final class Upserts {
    record Stock(String item, int count) {}

    private Upserts() {}

    /** Takes the folder of a new lakehouse. */
    public static void main(String[] args) {
        try (Lakehouse lake = Lakehouse.local(Path.of(args[0]))) {
            LakeTable stock =
                    lake.newTable("shop.stock").schema(Stock.class).key("item").create();
            stock.append(List.of(new Stock("tea", 10), new Stock("jam", 4)));

            stock.upsert(List.of(new Stock("jam", 3), new Stock("figs", 12)));

            System.out.println(stock.scan().list(Stock.class));
        }
    }
}
