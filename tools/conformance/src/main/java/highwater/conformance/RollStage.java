package highwater.conformance;

import java.util.List;
import java.util.function.BooleanSupplier;

/** The real cluster, as the roll of one step acts on it. */
record RollStage(Cluster cluster, Supervisor supervisor, int step) implements Roll.Stage {
    @Override
    public BooleanSupplier stop(List<Machine> machines) {
        List<BooleanSupplier> exits = machines.stream().map(machine -> cluster.node(machine).watchExit()).toList();
        supervisor.holds().add(step, machines, Holds.Kind.DOWN);
        machines.forEach(machine -> cluster.node(machine).stop());
        return () -> exits.stream().allMatch(BooleanSupplier::getAsBoolean);
    }

    @Override
    public void release() {
        supervisor.holds().release(step);
        supervisor.enforce();
    }

    @Override
    public boolean isServing(Machine machine) {
        return cluster.isServing(machine);
    }

    @Override
    public boolean isOpen(Gate gate, List<Machine> next) {
        return gate.isOpen(cluster.layout(), cluster.metadata(), next);
    }
}
