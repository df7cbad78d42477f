package highwater.conformance;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Level;

/** The process of a mirror: MirrorMaker 2 in dedicated mode, unchanged, with listeners on its log. */
final class MirrorMain {
    /** By name, since only a mirror's class path has it. */
    private static final String MIRROR_MAKER = "org.apache.kafka.connect.mirror.MirrorMaker";
    private static final String RUNTIME = "org.apache.kafka.connect.runtime.";

    private MirrorMain() { }

    /** Takes the node's directory and name. */
    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        Home home = new Home(Path.of(args[0]));
        Journal journal = new Journal(home.journal());
        Scenario scenario = Scenario.of(Json.MAPPER.readTree(Home.scenarioIn(home.directory().getParent()).toFile()));
        Mirror mirror = scenario.mirrors().stream().filter(each -> each.name().equals(args[1])).findAny().orElseThrow();
        Logging.writeTo(System.err);
        listen(journal, scenario.topics().stream()
            .anyMatch(topic -> topic.cluster().equals(mirror.from()) && mirror.copies(topic.name())));
        Standby.loadClasses("org/apache/kafka/clients/", "org/apache/kafka/common/");
        ManagementFactory.getPlatformMBeanServer();
        Standby.awaitStart(journal);
        // Without --clusters it would also run a worker at the source, and fight with a mirror that goes the other way.
        String[] words = {home.config().toString(), "--clusters", mirror.to()};
        Class.forName(MIRROR_MAKER).getMethod("main", String[].class).invoke(null, (Object) words);
    }

    /** It is running once its tasks that copy are, if it is known to have any. */
    private static void listen(Journal journal, boolean hasWork) {
        if (!hasWork) {
            Logging.listen(MIRROR_MAKER, Level.INFO, "MirrorMaker started", match -> journal.write(Event.Kind.RUNNING));
            return;
        }
        Set<String> starting = ConcurrentHashMap.newKeySet();
        Logging.listen(RUNTIME + "distributed.DistributedHerder", Level.INFO,
            "Starting task (MirrorSourceConnector-\\d+)", match -> starting.add(match.group(1)));
        Logging.listen(RUNTIME + "AbstractWorkerSourceTask", Level.INFO,
            "(MirrorSourceConnector-\\d+).* finished initialization and start", match -> {
                if (starting.remove(match.group(1)) && starting.isEmpty()) {
                    journal.write(Event.Kind.RUNNING);
                }
            });
    }
}
