package com.example;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import java.util.List;
import java.nio.file.Path;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
/** Takes {@code --lake=FOLDER}. */
@SpringBootApplication
public class ShopApplication {
    record Price(String item, int cents) {}

    public static void main(String[] args) {
        SpringApplication.run(ShopApplication.class, args);
    }

    /** Spring closes it when the application stops. */
    @Bean
    Lakehouse lakehouse(@Value("${lake}") String folder) {
        return Lakehouse.local(Path.of(folder));
    }

    @Bean
    ApplicationRunner report(Lakehouse lake) {
        return arguments -> {
            LakeTable prices = lake.newTable("shop.prices").schema(Price.class).key("item").createIfAbsent();
            prices.upsert(List.of(new Price("tea", 300), new Price("jam", 450)));
            prices.upsert(List.of(new Price("jam", 500)));
            prices.maintenance().compact().submit().await();
            System.out.println("The total is " + lake.sql("select sum(cents) from shop.prices").list(Long.class) + ".");
        };
    }
}
