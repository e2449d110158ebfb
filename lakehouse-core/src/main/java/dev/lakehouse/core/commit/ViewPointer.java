package dev.lakehouse.core.commit;

import dev.lakehouse.core.metastore.Pointers;
import dev.lakehouse.core.metastore.UncertainWriteException;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.view.BaseViewOperations;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/** Iceberg's handle on one view's pointer. */
final class ViewPointer extends BaseViewOperations {
    private final TableIdentifier name;
    private final Pointers views;
    private final FileIO io;

    ViewPointer(TableIdentifier name, Pointers views, FileIO io) {
        this.name = name;
        this.views = views;
        this.io = io;
    }

    @Override
    protected void doRefresh() {
        Optional<String> location = views.find(name);
        if (location.isPresent()) {
            refreshFromMetadataLocation(location.get(), null, 0);
        } else if (currentMetadataLocation() != null) {
            throw Pointers.Kind.VIEW.missing(name);
        } else {
            disableRefresh();
        }
    }

    @Override
    protected void doCommit(@Nullable ViewMetadata base, ViewMetadata next) {
        String location = writeNewMetadataIfRequired(next);
        try {
            views.swap(List.of(new Pointers.Swap(name, base == null ? null : base.metadataFileLocation(), location)));
        } catch (UncertainWriteException e) {
            LostReply.resolve(e, () -> views.find(name).equals(Optional.of(location)));
        } catch (RuntimeException e) {
            if (next.metadataFileLocation() == null) {
                Leftovers.delete(io, List.of(location));
            }
            throw e;
        }
    }

    @Override
    protected String viewName() {
        return name.toString();
    }

    @Override
    protected FileIO io() {
        return io;
    }
}
