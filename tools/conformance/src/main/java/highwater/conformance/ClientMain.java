package highwater.conformance;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.Semaphore;

/** The process of a producer, consumer or processor. */
final class ClientMain {
    /** The exit status after Kafka has thrown an exception that an application cannot get past. */
    static final int GAVE_UP = 10;
    /** The exit status after a fatal error of a transactional producer, which a new process can get past. */
    static final int FENCED = 11;

    private static volatile boolean terminated;

    private ClientMain() { }

    /** Takes the node's directory and name. */
    public static void main(String[] args) throws Exception {
        Home home = new Home(Path.of(args[0]));
        Journal journal = new Journal(home.journal());
        Path scenarioFile = Home.scenarioIn(home.directory().getParent());
        Atlas atlas = new Atlas(Scenario.of(Json.MAPPER.readTree(scenarioFile.toFile())));
        Scenario.Client client = atlas.scenario().client(args[1]);
        Logging.writeTo(System.err);
        Standby.loadClasses("org/apache/kafka/clients/", "org/apache/kafka/common/");
        ManagementFactory.getPlatformMBeanServer();
        if (client instanceof Scenario.ConsumerSpec consumer && consumer.group() != null) {
            GroupMember.rehearse(atlas.layout(client.cluster()), consumer);
        }
        ClientErrors.listen(atlas.scenario().kafka(), client, journal);

        Instant started = Standby.awaitStart(journal);
        Instant timeZero = Instant.parse(Standby.nextOrder());
        String destination = Standby.nextOrder();
        if (!destination.isEmpty()) {
            client = client.movedTo(atlas.layout(destination).scenario());
        }
        Layout layout = atlas.layout(client.cluster());
        Runnable application = client instanceof Scenario.ProducerSpec producer
            ? new ProducerApplication(layout, producer, journal, timeZero, started)
            : ConsumerApplication.of(layout, (Scenario.ConsumerSpec) client, journal);
        journal.write(Event.Kind.RUNNING, client.cluster(), -1, null);
        runUntilTerminated(application);
    }

    /** Whether SIGTERM has come. The application then closes its client, and the JVM waits for that. */
    static boolean isTerminated() {
        return terminated;
    }

    private static void runUntilTerminated(Runnable application) {
        Semaphore closed = new Semaphore(0);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            terminated = true;
            closed.acquireUninterruptibly();
        }));
        try {
            application.run();
        } finally {
            closed.release();
        }
        if (!terminated) {
            System.exit(GAVE_UP);
        }
    }
}
