package usage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import protocols.dag.Operator;
import protocols.runtime.CodecException;
import protocols.runtime.MessagePackTree;
import protocols.supervisor.*;

class JavaCallerTest {
    @Test
    void buildsAndReadsMessages() {
        var handler = new TaskHandlerDeclaration("load", TaskHandlerDeclarationBinding.NAMED, List.of());
        var reply = new TaskHandlerParsingResult("f", Map.of("sales", List.of(handler))).withImportErrors(null);
        Message read = Message.Codec.fromTree(MessagePackTree.parse(MessagePackTree.write(reply)));
        assertEquals(reply, read);
        assertEquals(List.of(true, false), List.of(reply.getImportErrors().isSet(), reply.getWarnings().isSet()));
        assertEquals(TaskHandlerParsingResult.TYPE, reply.toTree().get("type"));
        assertEquals("/key", assertThrows(CodecException.class, () -> GetVariable.Codec.fromJson("{}")).getPointer());
    }

    @Test
    void resolvesAndConverts() {
        Operator task = Operator.Codec.resolve(new Operator("t").withRetries(0), Map.of("retries", 3, "queue", "q"));
        assertEquals(List.of(0L, "q"), List.of(task.getRetries(), task.getQueue()));
        var request = new GetVariable("k");
        Object old = Converter.INSTANCE.encode(GetVariable.Codec, request, Versions.KNOWN.get(0)).getValue();
        assertEquals(Map.of("type", "GetVariable", "key", "k"), old);
    }
}
