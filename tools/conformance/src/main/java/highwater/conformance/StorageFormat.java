package highwater.conformance;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Utils;

/**
 * Formats log directories with the release's own {@code kafka-storage.sh}. That takes a second, which a wipe cannot
 * spare, so it is run once for each set of roles and its work is copied.
 */
final class StorageFormat {
    private static final String IDENTITY = "meta.properties";

    private final Path work;
    private final Jvm jvm;
    private final List<String> options = new ArrayList<>(List.of("--cluster-id=" + Uuid.randomUuid()));

    StorageFormat(Scenario scenario, Path work, Jvm jvm) {
        this.work = work;
        this.jvm = jvm;
        if (scenario.without().contains("KIP-966")) {
            options.add("--feature=eligible.leader.replicas.version=0");
        }
    }

    /** Makes the {@code log.dirs} of a server with this config. */
    void apply(Properties config) throws IOException {
        Path directory = Path.of(config.getProperty("log.dirs"));
        Path template = templateFor(config);
        try (Stream<Path> files = Files.walk(template)) {
            for (Path file : files.toList()) {
                Files.copy(file, directory.resolve(template.relativize(file)));
            }
        }
        Properties identity = Utils.loadProps(directory.resolve(IDENTITY).toString());
        identity.put("node.id", config.get("node.id"));
        identity.replace("directory.id", Uuid.randomUuid().toString());
        Home.store(identity, directory.resolve(IDENTITY));
    }

    private Path templateFor(Properties config) throws IOException {
        String name = "formatted-" + config.getProperty("process.roles").replace(',', '-');
        Path template = work.resolve(name);
        if (Files.notExists(template)) {
            Properties own = new Properties();
            own.putAll(config);
            own.put("log.dirs", template.toString());
            Path file = work.resolve(name + ".properties");
            Home.store(own, file);
            runTool(file);
        }
        return template;
    }

    private void runTool(Path config) {
        try {
            jvm.runTool("kafka.tools.StorageTool",
                Stream.concat(Stream.of("format", "--config=" + config), options.stream()).toList());
        } catch (IllegalStateException e) {
            throw e.getMessage().lines()
                .filter(line -> line.contains("ConfigException") || line.contains("IllegalArgumentException"))
                .findFirst().<RuntimeException>map(line -> new BadInputException("Kafka refuses a config: " + line))
                .orElse(e);
        }
    }
}
