package dev.lakehouse.core.access;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.Mask;
import dev.lakehouse.Privilege;
import dev.lakehouse.Rule;
import dev.lakehouse.Securable;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.column.Names;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.util.JsonUtil;

/** Rules as named pieces of text, which is how REST and the command line give them. The names are those of the records' components. */
public final class RuleText {
    /** The field that has a rule's kind, such as {@code row-filter}. */
    public static final String KIND = "rule";

    private RuleText() {}

    /** Returns the kind, and then the other fields in order. */
    public static Map<String, String> write(Rule rule) {
        Map<String, String> fields = new LinkedHashMap<>(Map.of(KIND, nameOf(rule.getClass())));
        for (RecordComponent part : rule.getClass().getRecordComponents()) {
            fields.put(
                    part.getName(),
                    String.valueOf(reflecting(() -> part.getAccessor().invoke(rule))));
        }
        return fields;
    }

    public static Rule read(JsonNode json) {
        Class<?> kind = kind(JsonUtil.getString(KIND, json));
        return read(
                kind,
                Stream.of(kind.getRecordComponents())
                        .map(part -> JsonUtil.getString(part.getName(), json))
                        .toList());
    }

    /** Reads a rule from its kind and its fields in order. */
    public static Rule read(String kind, List<String> fields) {
        return read(kind(kind), fields);
    }

    private static Rule read(Class<?> kind, List<String> fields) {
        RecordComponent[] parts = kind.getRecordComponents();
        if (fields.size() != parts.length) {
            throw new InvalidInputException("A rule of the kind " + nameOf(kind) + " has the parts "
                    + Stream.of(parts).map(RecordComponent::getName).toList() + ", and " + fields.size()
                    + " were given.");
        }
        Object[] values = IntStream.range(0, parts.length)
                .mapToObj(i -> value(parts[i].getType(), fields.get(i)))
                .toArray();
        return (Rule) reflecting(() -> kind.getConstructors()[0].newInstance(values));
    }

    private static Object value(Class<?> type, String text) {
        if (type == Privilege.class) {
            return constant(Privilege.values(), text, "privilege");
        } else if (type == Securable.class) {
            String[] parts = text.split(":", 2);
            return new Securable(
                    constant(Securable.Kind.values(), parts[0], "kind of object, as in table:sales.orders,"),
                    parts.length > 1 ? parts[1] : "");
        }
        return type == Mask.class ? mask(text) : text;
    }

    public static Mask mask(String text) {
        String[] parts = text.split(":", 2);
        Mask.Kind kind = constant(Mask.Kind.values(), parts[0], "mask");
        if ((kind == Mask.Kind.FIXED) != (parts.length > 1)) {
            throw new InvalidInputException("Only a fixed mask has a value, and it needs one, as in fixed:0.");
        }
        return new Mask(kind, parts.length > 1 ? parts[1] : "");
    }

    private static Class<?> kind(String name) {
        return choose(List.of(Rule.class.getPermittedSubclasses()), RuleText::nameOf, name, "kind of rule");
    }

    private static <E extends Enum<E>> E constant(E[] all, String text, String what) {
        return choose(List.of(all), one -> one.name().toLowerCase(Locale.ROOT).replace('_', '-'), text, what);
    }

    private static <T> T choose(List<T> all, Function<T, String> name, String text, String what) {
        return all.stream()
                .filter(one -> name.apply(one).equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(Display.brief(text) + " is no " + what
                        + " here. There are: " + all.stream().map(name).toList() + "."));
    }

    private static String nameOf(Class<?> kind) {
        return Names.snakeCase(kind.getSimpleName()).replace('_', '-');
    }

    private static Object reflecting(Callable<Object> call) {
        try {
            return call.call();
        } catch (Exception publicRecordsHaveNone) {
            throw new IllegalStateException(publicRecordsHaveNone);
        }
    }
}
