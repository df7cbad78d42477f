package highwater.conformance;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Every machine of a scenario, and the cluster at which each runs by now. */
final class Atlas {
    private final Scenario scenario;
    private final Map<String, Layout> layouts = new LinkedHashMap<>();
    private final Map<Machine, String> places = new LinkedHashMap<>();
    private final Map<Machine, Scenario.Client> clients = new HashMap<>();
    private final Map<Machine, Mirror> mirrors = new HashMap<>();
    private final Set<Machine> moved = new HashSet<>();

    Atlas(Scenario scenario) {
        this.scenario = scenario;
        for (Scenario.ClusterSpec cluster : scenario.clusters()) {
            layouts.put(cluster.name(), new Layout(scenario.within(cluster), nextIndex()));
            layout(cluster.name()).machines().forEach(server -> places.put(server, cluster.name()));
        }
        for (Scenario.Client client : scenario.clients()) {
            Machine machine = Machine.client(client.name(), nextIndex(), client.rack());
            places.put(machine, client.cluster());
            clients.put(machine, client);
        }
        for (Mirror mirror : scenario.mirrors()) {
            Machine machine = Machine.mirror(mirror.name(), nextIndex());
            places.put(machine, mirror.beside());
            mirrors.put(machine, mirror);
        }
    }

    private int nextIndex() {
        return Machine.ADMIN.index() + 1 + places.size();
    }

    Scenario scenario() {
        return scenario;
    }

    Collection<Layout> layouts() {
        return layouts.values();
    }

    Layout layout(String cluster) {
        Layout layout = layouts.get(cluster);
        if (layout == null) {
            throw new BadInputException("there is no cluster \"" + cluster + "\"");
        }
        return layout;
    }

    /** Servers, clients and then mirrors, without {@link Machine#ADMIN}. */
    List<Machine> machines(Predicate<Machine> wanted) {
        return places.keySet().stream().filter(wanted).toList();
    }

    String clusterOf(Machine machine) {
        return places.get(machine);
    }

    /** As it runs by now. */
    Scenario.Client client(Machine machine) {
        return clients.get(machine);
    }

    Mirror mirror(Machine machine) {
        return mirrors.get(machine);
    }

    void move(Machine client, String cluster) {
        clients.put(client, scenario.client(client.name()).movedTo(layout(cluster).scenario()));
        places.put(client, cluster);
        moved.add(client);
    }

    /** Where a client has last failed over to. */
    Optional<String> destinationOf(Machine machine) {
        return moved.contains(machine) ? Optional.of(clusterOf(machine)) : Optional.empty();
    }

    /** What the name is in this machine's cluster: nothing if it is another cluster's, and itself if it is none's. */
    Optional<String> localName(String name, Machine machine) {
        Name parts = Name.parse(name);
        if (parts.cluster().equals(Name.ONLY_CLUSTER) || !layouts.containsKey(parts.cluster())) {
            return Optional.of(name);
        }
        return parts.cluster().equals(clusterOf(machine)) ? Optional.of(parts.local()) : Optional.empty();
    }

    /** The scenario's links, one for each direction, between the machines that are at their ends by now. */
    List<SlowLink> links() {
        List<SlowLink> links = new ArrayList<>();
        for (Scenario.Link link : scenario.links()) {
            Set<Machine> near = machinesAt(link.between().get(0));
            Set<Machine> far = machinesAt(link.between().get(1));
            links.add(SlowLink.shared(near, far, link));
            links.add(SlowLink.shared(far, near, link));
        }
        return links;
    }

    private Set<Machine> machinesAt(String end) {
        return Set.copyOf(machines(machine -> end.equals(clusterOf(machine))
            || localName(end, machine).filter(rack -> rack.equals(machine.rack())).isPresent()));
    }
}
