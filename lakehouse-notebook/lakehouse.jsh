// jshell --class-path lakehouse-notebook.jar --startup DEFAULT --startup lakehouse.jsh
import dev.lakehouse.*;
import dev.lakehouse.abfss.AbfssStorage;
import dev.lakehouse.gcs.GcsStorage;
import dev.lakehouse.notebook.Notebook;
import dev.lakehouse.s3.S3Storage;
import java.time.*;
import static dev.lakehouse.Filter.col;
