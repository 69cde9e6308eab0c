import com.dslplatform.json.DslJson;
import com.dslplatform.json.runtime.Settings;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.fasterxml.jackson.module.blackbird.BlackbirdModule;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.msgpack.jackson.dataformat.MessagePackFactory;
import protocols.runtime.DefinitionCodec;
import protocols.runtime.JsonTree;
import protocols.runtime.MessagePackTreeKt;
import protocols.supervisor.Converter;
import protocols.supervisor.Message;
import protocols.supervisor.Versions;

/** Prints the result and the best time in seconds of each kind of work. One JVM does them all, as a real program would. */
public final class Bench {
    private static final int WARM_UP_ROUNDS = 12;
    private static final int ROUNDS = 16;
    private static final long ROUND_NANOS = 20_000_000;
    private static final ObjectMapper JSON =
        mapper(
            JsonFactory.builder()
                .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
                .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
                .build());
    private static final ObjectMapper MESSAGE_PACK = mapper(new MessagePackFactory());
    private static final DslJson<Object> DSL = new DslJson<>(Settings.withRuntime().includeServiceLoader().skipDefaultValues(true));

    /** Keeps the compiler from dropping work whose result is not used. */
    private static volatile Object sink;

    /** Its bytes come from Python in base64. dsl-json reads a union only if the tag is the first key. */
    public static final class Workload {
        public String name, ours, theirs;
        public byte[] json, tagsFirst, packed;
    }

    public static void main(String[] arguments) throws Exception {
        var work = new LinkedHashMap<String, Callable<Object>>();
        for (var workload : JSON.readValue(new File(arguments[0]), Workload[].class)) {
            work(workload).forEach((name, action) -> work.put(workload.name + ": " + name, action));
        }
        var seconds = new LinkedHashMap<String, Double>();
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            for (var each : work.entrySet()) {
                double time = time(each.getValue());
                if (round >= 0) seconds.merge(each.getKey(), time, Math::min);
            }
        }
        var results = new LinkedHashMap<String, Object>();
        for (var each : work.entrySet()) results.put(each.getKey(), each.getValue().call());
        JSON.writeValue(System.out, Map.of("seconds", seconds, "results", results));
    }

    private static ObjectMapper mapper(JsonFactory factory) {
        return new ObjectMapper(factory)
            .registerModules(new BlackbirdModule(), new JavaTimeModule())
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);
    }

    @SuppressWarnings("unchecked")
    private static Map<String, Callable<Object>> work(Workload given) throws Exception {
        var codec = (DefinitionCodec<Object>) Class.forName(given.ours).getField("Codec").get(null);
        var type = Class.forName(given.theirs);
        var reader = JSON.readerFor(type);
        var writer = JSON.writerFor(type);
        var unpacker = MESSAGE_PACK.readerFor(type);
        var packer = MESSAGE_PACK.writerFor(type);
        Object ours = codec.fromJson(given.json);
        Object theirs = reader.readValue(given.json);
        var stream = new ByteArrayOutputStream();
        var work = new LinkedHashMap<String, Callable<Object>>();
        work.put("JSON decode", () -> codec.fromJson(given.json));
        work.put("JSON decode, Jackson", () -> reader.readValue(given.json));
        work.put("JSON decode, dsl-json", () -> DSL.deserialize(type, given.tagsFirst, given.tagsFirst.length));
        work.put("JSON encode", () -> codec.toJsonBytes(ours));
        work.put("JSON encode, Jackson", () -> writer.writeValueAsBytes(theirs));
        work.put("JSON encode, dsl-json", () -> {
            stream.reset();
            DSL.serialize(theirs, stream);
            return stream.toByteArray();
        });
        work.put("MessagePack decode", () -> MessagePackTreeKt.fromMessagePack(codec, given.packed));
        work.put("MessagePack decode, Jackson", () -> unpacker.readValue(given.packed));
        work.put("MessagePack encode", () -> MessagePackTreeKt.toMessagePack(codec, ours));
        work.put("MessagePack encode, Jackson", () -> packer.writeValueAsBytes(theirs));
        if (ours instanceof Message) {
            String oldest = Versions.KNOWN.get(0);
            work.put("JSON decode as any message", () -> Message.Codec.fromJson(given.json));
            work.put("JSON downgrade", () -> {
                var older = Converter.INSTANCE.convert(JsonTree.parse(given.json), Versions.CURRENT, oldest);
                return JsonTree.write(older.getValue()).getBytes(StandardCharsets.UTF_8);
            });
        }
        return work;
    }

    /** This thread's processor time for one call, so that other load counts for little. */
    private static double time(Callable<Object> action) throws Exception {
        var clock = ManagementFactory.getThreadMXBean();
        long start = clock.getCurrentThreadCpuTime();
        long calls = 0;
        long spent = 0;
        while (spent < ROUND_NANOS) {
            long batch = calls / 4 + 1;
            for (long call = 0; call < batch; call++) sink = action.call();
            calls += batch;
            spent = clock.getCurrentThreadCpuTime() - start;
        }
        return spent / 1e9 / calls;
    }
}
