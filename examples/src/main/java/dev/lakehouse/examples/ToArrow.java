package dev.lakehouse.examples;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.arrow.ArrowRows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.arrow.vector.ipc.ArrowReader;

/** Any rows can be handed to a library that speaks Arrow. It needs {@code --add-opens=java.base/java.nio=ALL-UNNAMED}. */
public final class ToArrow {
    record Reading(String sensor, double celsius) {}

    private ToArrow() {}

    /** Takes the folder of a new lakehouse. */
    public static void main(String[] args) throws IOException {
        try (Lakehouse lake = Lakehouse.local(Path.of(args[0]))) {
            LakeTable readings =
                    lake.newTable("iot.readings").schema(Reading.class).create();
            readings.append(List.of(new Reading("roof", 21.5), new Reading("cellar", 9)));

            try (ArrowReader arrow = ArrowRows.reader(readings.scan().where("celsius > 20"))) {
                while (arrow.loadNextBatch()) {
                    System.out.print(arrow.getVectorSchemaRoot().contentToTSVString());
                }
            }
        }
    }
}
