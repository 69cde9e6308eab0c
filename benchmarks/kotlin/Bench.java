import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import protocols.runtime.MessagePackTree;
import protocols.supervisor.Converter;
import protocols.supervisor.StartupDetails;
import protocols.supervisor.Versions;

/** Prints, for each kind of work on one message, its result and its best time in seconds. */
public final class Bench {
    private static final int WARM_UP_ROUNDS = 20;
    private static final int ROUNDS = 10;
    private static final long ROUND_NANOS = 50_000_000;
    private static final ObjectMapper MAPPER =
        new ObjectMapper()
            .registerModule(new JavaTimeModule())
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);

    /** Keeps the compiler from dropping work whose result is not used. */
    private static volatile Object sink;

    public static void main(String[] arguments) throws Exception {
        var work = work(MAPPER.readValue(new File(arguments[0]), Object.class));
        var seconds = new LinkedHashMap<String, Double>();
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            for (var each : work.entrySet()) {
                double time = time(each.getValue());
                if (round >= 0) seconds.merge(each.getKey(), time, Math::min);
            }
        }
        var results = new LinkedHashMap<String, Object>();
        work.forEach((name, action) -> results.put(name, action.get()));
        MAPPER.writeValue(System.out, Map.of("seconds", seconds, "results", results));
    }

    private static Map<String, Supplier<Object>> work(Object tree) {
        var ours = StartupDetails.Codec.fromTree(tree);
        var theirs = MAPPER.convertValue(tree, peer.Rooted.class);
        byte[] packed = MessagePackTree.write(ours);
        String oldest = Versions.KNOWN.get(0);
        var work = new LinkedHashMap<String, Supplier<Object>>();
        work.put("decode", () -> StartupDetails.Codec.fromTree(tree));
        work.put("peer decode", () -> MAPPER.convertValue(tree, peer.Rooted.class));
        work.put("encode", ours::toTree);
        work.put("peer encode", () -> MAPPER.convertValue(theirs, Map.class));
        work.put("unpack", () -> StartupDetails.Codec.fromTree(MessagePackTree.parse(packed)));
        work.put("pack", () -> MessagePackTree.write(ours));
        work.put("convert", () -> Converter.INSTANCE.convert(tree, Versions.CURRENT, oldest).getValue());
        return work;
    }

    /** This thread's processor time for one call, so that other load counts for little. */
    private static double time(Supplier<Object> action) {
        var clock = ManagementFactory.getThreadMXBean();
        long start = clock.getCurrentThreadCpuTime();
        long calls = 0;
        long spent = 0;
        while (spent < ROUND_NANOS) {
            long batch = calls / 4 + 1;
            for (long call = 0; call < batch; call++) sink = action.get();
            calls += batch;
            spent = clock.getCurrentThreadCpuTime() - start;
        }
        return spent / 1e9 / calls;
    }
}
