package usage

import com.fasterxml.jackson.databind.ObjectMapper
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.assertThrows
import protocols.runtime.CodecException
import protocols.runtime.WireModel

val mapper = ObjectMapper()

fun assertWrites(
    json: String,
    model: WireModel,
) = assertEquals(mapper.readTree(json), mapper.readTree(model.toJson()))

fun assertFails(
    kind: CodecException.Kind,
    pointer: String,
    action: () -> Unit,
): CodecException = assertThrows<CodecException>(action).also { assertEquals(kind to pointer, it.kind to it.pointer) }

fun bytes(hex: String): ByteArray = hex.replace(" ", "").hexToByteArray()
