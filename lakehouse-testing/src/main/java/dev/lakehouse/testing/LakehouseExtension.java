package dev.lakehouse.testing;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.Lakehouse;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * The extension behind {@link LakehouseTest}. Register it in place of that to change the lakehouse's settings.
 *
 * <pre>{@code
 * @RegisterExtension
 * static final LakehouseExtension LAKE = LakehouseExtension.with(lake -> lake.metastore(PostgresContainers.metastore(postgres)));
 * }</pre>
 */
public final class LakehouseExtension implements ParameterResolver {
    private static final ExtensionContext.Namespace STORE = ExtensionContext.Namespace.create(LakehouseExtension.class);

    private final Consumer<Lakehouse.Builder> settings;

    /** For JUnit. */
    public LakehouseExtension() {
        this(builder -> {});
    }

    private LakehouseExtension(Consumer<Lakehouse.Builder> settings) {
        this.settings = settings;
    }

    /** Changes each test's builder, which has been given a local folder. */
    public static LakehouseExtension with(Consumer<Lakehouse.Builder> settings) {
        return new LakehouseExtension(requireNonNull(settings, "settings"));
    }

    @Override
    public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
        return ExtensionContextScope.TEST_METHOD;
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        return type == Lakehouse.class || type == TestClock.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (context.getTestMethod().isEmpty()) {
            throw new ParameterResolutionException(
                    "Each test has a lakehouse of its own, so there is none for a whole class. Take it in a test, or in a @BeforeEach method.");
        }
        TestLake lake = context.getStore(STORE)
                .getOrComputeIfAbsent(TestLake.class, key -> new TestLake(clock(context), settings), TestLake.class);
        return parameter.getParameter().getType() == Lakehouse.class
                ? lake.lakehouse()
                : lake.clock()
                        .orElseThrow(() -> new ParameterResolutionException(
                                "Say when the clock starts, as in @LakehouseTest(clock = \"2024-01-01T00:00:00Z\")."));
    }

    /** The nearest annotation that names a time decides. */
    private static Optional<TestClock> clock(ExtensionContext context) {
        return AnnotationSupport.findAnnotation(context.getElement(), LakehouseTest.class)
                .map(LakehouseTest::clock)
                .filter(start -> !start.isEmpty())
                .map(start -> TestClock.at(Instant.parse(start)))
                .or(() -> context.getParent().flatMap(LakehouseExtension::clock));
    }
}
