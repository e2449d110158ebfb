package dev.lakehouse.core.definition;

import dev.lakehouse.QualityRule;
import dev.lakehouse.Rule;
import dev.lakehouse.TableAlteration;
import dev.lakehouse.TablePlan.Change;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The changes that a plan shows, and the calls that make them. */
final class Steps {
    final List<Change> changes = new ArrayList<>();
    final List<String> removedRules = new ArrayList<>();
    final List<Consumer<TableAlteration>> alterations = new ArrayList<>();
    final Map<String, String> properties = new LinkedHashMap<>();
    final List<QualityRule> rules = new ArrayList<>();
    final List<Rule> addedTags = new ArrayList<>();
    final List<Rule> removedTags = new ArrayList<>();

    void show(String description, @Nullable String consent) {
        changes.add(new Change(description, consent, null));
    }

    void alter(String description, @Nullable String consent, Consumer<TableAlteration> call) {
        show(description, consent);
        alterations.add(call);
    }

    void refuse(String description, String obstacle) {
        changes.add(new Change(description, null, obstacle));
    }
}
