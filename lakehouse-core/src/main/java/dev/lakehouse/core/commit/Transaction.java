package dev.lakehouse.core.commit;

import dev.lakehouse.Commit;
import dev.lakehouse.CommitConflictException;
import dev.lakehouse.CommitUnknownException;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.restriction.Restriction;
import dev.lakehouse.core.storage.PendingSyncs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * Collects changes to several tables, and commits them in one swap. If another writer gets in first, the changes are
 * applied again on top of its work, unless it changed something that the transaction has read.
 */
public final class Transaction {
    private final Tables tables;
    private final Committer committer;
    private final @Nullable String author;
    private final Map<TableIdentifier, Member> members = new LinkedHashMap<>();
    private boolean ended;

    Transaction(Tables tables, Committer committer, @Nullable String author) {
        this.author = author;
        this.tables = tables;
        this.committer = committer;
    }

    /** Returns a table with this transaction's changes so far. */
    public synchronized TableVersion version(TableIdentifier name) {
        checkOpen();
        Member member = members.computeIfAbsent(
                name, any -> new Member(tables.latest(name).by(author, Restriction.NONE)));
        return new TableVersion(name, member.working.current(), committer.io(), member);
    }

    /** Takes in a table that is yet to be created, and returns it as {@link #version} does. */
    public synchronized TableVersion create(TableVersion proposed) {
        checkOpen();
        members.put(proposed.name(), new Member(proposed));
        return version(proposed.name());
    }

    /** Runs a block, and commits what it did if it returns. */
    public void run(Consumer<Transaction> block) {
        try {
            block.accept(this);
        } catch (Throwable e) {
            end().forEach(Member::discard);
            throw e;
        }
        commit(end());
    }

    private synchronized List<Member> end() {
        ended = true;
        return List.copyOf(members.values());
    }

    private void commit(List<Member> all) {
        // A lone table that was only read was read at one moment, and there is nothing to check.
        if (all.size() <= 1 && all.stream().noneMatch(Member::hasChanged)) {
            all.forEach(Member::discard);
            return;
        }
        try {
            committer.commit(
                    "commit the transaction",
                    all.stream().map(member -> member.pinned).toList(),
                    drafts -> {
                        IntStream.range(0, all.size()).forEach(i -> all.get(i).carryOver(drafts.get(i)));
                        return true;
                    });
        } catch (LakehouseException e) {
            if (!(e instanceof CommitUnknownException)) {
                all.forEach(Member::discard);
            }
            throw e;
        }
        all.stream().filter(member -> member.redone).forEach(member -> member.working.discard());
    }

    /** Returns what gives meaning to the field, spec and sort order ids in files. */
    private static List<?> ids(TableMetadata table) {
        return List.of(table.lastColumnId(), table.specs(), table.sortOrders());
    }

    private void checkOpen() {
        if (ended) {
            throw new InvalidInputException(
                    "The transaction has ended. Its tables and scans can be used only inside its block.");
        }
    }

    /** One table's part in the transaction. */
    private final class Member implements Destination {
        private final TableVersion pinned;
        private final Draft working;
        private final List<Function<Draft, ?>> changes = new ArrayList<>();
        private final List<Write> writes = new ArrayList<>();
        private final Set<Function<TableMetadata, ?>> observed = new LinkedHashSet<>();
        private boolean readRows;
        private boolean redone;

        Member(TableVersion pinned) {
            this.pinned = pinned;
            this.working = new Draft(
                    pinned.name(),
                    pinned.metadata(),
                    PendingSyncs.none(
                            tables.operations(pinned.name(), pinned.metadata()).io()),
                    tables.timeline(),
                    pinned.author());
        }

        @Override
        public void edit(TableVersion table, String action, Consumer<Table> change) {
            stage(action, draft -> {
                change.accept(draft.table());
                return true;
            });
        }

        @Override
        public TableVersion sibling(TableIdentifier name) {
            return version(name);
        }

        @Override
        public Commit append(TableVersion table, Write write) {
            return stage("append to " + table.name(), write);
        }

        /** The block has seen the outcome, so a write whose rows change before the commit is a conflict. */
        @Override
        public Commit change(TableVersion table, String action, Function<TableVersion, Write> attempt) {
            synchronized (Transaction.this) {
                readRows = true;
                return attempt.apply(version(table.name()).by(table.author(), table.restriction()))
                        .commit(write -> stage(action, write));
            }
        }

        private Commit stage(String action, Write write) {
            synchronized (Transaction.this) {
                Commit commit = stage(
                        action, draft -> Write.applyAll(List.of(write), draft).get(0));
                writes.add(write);
                if (!commit.replayed()) {
                    write.asides().forEach(aside -> aside.table().append(aside.write()));
                }
                // The files carry the ids that this transaction gave out, and doing its changes again could give
                // others.
                if (!ids(working.current()).equals(ids(working.start()))) {
                    observed.add(table -> List.of(ids(table), table.schema().asStruct()));
                }
                return commit;
            }
        }

        @Override
        public void observe(Function<TableMetadata, ?> aspect) {
            synchronized (Transaction.this) {
                observed.add(aspect);
            }
        }

        /** What is done through Iceberg's handle cannot be done again, so any other commit to the table is a conflict. */
        @Override
        public Table iceberg(TableVersion table) {
            observe(TableMetadata::metadataFileLocation);
            return Draft.view(table.name(), new CheckedDraft(working, this::whileOpen));
        }

        private void whileOpen(Runnable work) {
            synchronized (Transaction.this) {
                checkOpen();
                work.run();
            }
        }

        private <T> T stage(String action, Function<Draft, T> change) {
            synchronized (Transaction.this) {
                checkOpen();
                T result = Failures.translating(action, () -> working.apply(change));
                changes.add(change);
                return result;
            }
        }

        boolean hasChanged() {
            return !working.current().equals(working.start());
        }

        /** Brings the changes onto the latest version. */
        void carryOver(Draft latest) {
            if (readRows || !observed.isEmpty() || working.toUpdate().pinned()) {
                latest.pin();
            }
            redone = !Objects.equals(
                    latest.start().metadataFileLocation(), working.start().metadataFileLocation());
            if (!redone) {
                latest.commit(latest.start(), hasChanged() ? working.current() : latest.start());
            } else if (observed.stream()
                    .allMatch(aspect -> Objects.equals(aspect.apply(working.start()), aspect.apply(latest.start())))) {
                changes.forEach(latest::apply);
            } else {
                throw new CommitConflictException(
                        "Could not commit the transaction: another writer changed " + pinned.name()
                                + " after the transaction read it. Nothing was committed. Run the transaction again.");
            }
        }

        void discard() {
            working.discard();
            writes.forEach(Write::deleteFiles);
        }
    }
}
