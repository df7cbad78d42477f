package highwater.conformance;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/** How the nodes' JVMs are launched. The last option is the class path, which need not be the harness's own. */
record Jvm(List<String> options) {
    static Jvm read(Path file) throws IOException {
        return new Jvm(Files.readAllLines(file));
    }

    /** The words before the main class. */
    List<String> command() {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return Stream.concat(Stream.of(java), options.stream()).toList();
    }

    String kafkaVersion() throws IOException {
        List<URL> jars = new ArrayList<>();
        for (String jar : options.get(options.size() - 1).split(File.pathSeparator)) {
            jars.add(Path.of(jar).toUri().toURL());
        }
        try (URLClassLoader loader = new URLClassLoader(jars.toArray(URL[]::new), null);
             InputStream resource = loader.getResourceAsStream("kafka/kafka-version.properties")) {
            Properties build = new Properties();
            build.load(resource);
            return build.getProperty("version");
        }
    }
}
