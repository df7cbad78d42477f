package highwater.conformance;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The faults in force. Each belongs to the step that made it, so that its {@code for} releases no other. */
final class Holds {
    enum Kind { DOWN, UNPOWERED, PAUSED }

    private record Hold(int step, Machine machine, Kind kind) { }

    private final Set<Hold> holds = new HashSet<>();
    private final Map<Integer, Cut> cuts = new TreeMap<>();

    void add(int step, Collection<Machine> machines, Kind kind) {
        machines.forEach(machine -> holds.add(new Hold(step, machine, kind)));
    }

    void add(int step, Cut cut) {
        cuts.put(step, cut);
    }

    boolean has(Machine machine, Kind kind) {
        return holds.stream().anyMatch(hold -> hold.machine().equals(machine) && hold.kind() == kind);
    }

    boolean keepDown(Machine machine) {
        return has(machine, Kind.DOWN) || has(machine, Kind.UNPOWERED);
    }

    List<Cut> cuts() {
        return cuts.values().stream().filter(cut -> !cut.isEmpty()).toList();
    }

    void release(int step) {
        holds.removeIf(hold -> hold.step() == step);
        cuts.remove(step);
    }

    void start(Collection<Machine> machines) {
        holds.removeIf(hold -> machines.contains(hold.machine()) && hold.kind() != Kind.PAUSED);
    }

    void resume(Collection<Machine> machines) {
        holds.removeIf(hold -> machines.contains(hold.machine()) && hold.kind() == Kind.PAUSED);
    }

    void heal(Collection<Machine> machines) {
        cuts.replaceAll((step, cut) -> cut.healed(machines));
    }

    void releaseAll() {
        holds.clear();
        cuts.clear();
    }
}
