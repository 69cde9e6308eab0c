package usage

import com.fasterxml.jackson.core.type.TypeReference
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows
import protocols.contract.*
import protocols.names.Either
import protocols.names.PairType
import protocols.runtime.*
import protocols.runtime.CodecException.Kind.INVALID
import protocols.runtime.CodecException.Kind.RANGE
import protocols.supervisor.*
import tools.jackson.core.JacksonException
import tools.jackson.databind.DeserializationFeature
import tools.jackson.databind.json.JsonMapper
import tools.jackson.module.kotlin.jacksonObjectMapper

class JacksonTest {
    private val exact = """{"qty":1,"price":99999999999999.99}"""
    private val models: Map<Class<*>, WireModel> =
        mapOf(
            GetXCom::class.java to GetXCom("k", "d", "r", "t").withMapIndex(null),
            Message::class.java to GetVariable("k"),
            Shape::class.java to Group(listOf(Circle(1))),
            TaskHandlerDeclarationBinding::class.java to TaskHandlerDeclarationBinding.NAMED,
            State::class.java to State("lost"),
            Either::class.java to Either.fromJson("\"a\""),
            PairType::class.java to PairType("a", 1),
        )

    private fun faultOf(action: () -> Unit): Pair<CodecException.Kind, String> {
        val causes = generateSequence<Throwable>(assertThrows<JacksonException>(action)) { it.cause }
        val fault = causes.filterIsInstance<CodecException>().first()
        return fault.kind to fault.pointer
    }

    @Test
    fun `Jackson 2 goes through the codecs`() {
        for ((type, model) in models) {
            assertEquals(model.toJson(), mapper.writeValueAsString(model))
            assertEquals(model, mapper.readValue(model.toJson(), type))
            assertEquals(model, mapper.treeToValue(mapper.readTree(model.toJson()), type))
        }
        assertEquals("[$exact]", mapper.writeValueAsString(mapper.readValue("[$exact]", object : TypeReference<List<Item>>() {})))
        assertFails(INVALID, "/key") { mapper.readValue("""{"key": 3}""", GetVariable::class.java) }
    }

    @Test
    fun `Jackson 3 goes through the codecs, with its Kotlin module or without`() {
        for (mapper in listOf(JsonMapper(), jacksonObjectMapper())) {
            for ((type, model) in models) {
                assertEquals(model.toJson(), mapper.writeValueAsString(model))
                assertEquals(model, mapper.readValue(model.toJson(), type))
            }
            assertEquals(INVALID to "/qty", faultOf { mapper.readValue("""{"qty": 0}""", Item::class.java) })
            assertEquals(INVALID to "/qty", faultOf { mapper.readValue("""{"qty": "1"}""", Item::class.java) })
            assertEquals(INVALID to "/qty", faultOf { mapper.writeValueAsString(Item(0)) })
            assertEquals(INVALID to "", faultOf { mapper.readValue("0", TaskHandlerDeclarationBinding::class.java) })
        }
    }

    @Test
    fun `Jackson 3 rounds no decimal`() {
        assertEquals(RANGE to "/price", faultOf { JsonMapper().readValue(exact, Item::class.java) })
        val mapper = JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build()
        assertEquals(exact, mapper.writeValueAsString(mapper.readValue(exact, Item::class.java)))
    }

    @Test
    fun `a node of Jackson 3 is a free-form value`() {
        val node = JsonMapper().readTree("""{"a": [1]}""")
        assertEquals("""[{"a":[1]},{"first":{"a":[1]},"second":2}]""", JsonTree.write(listOf(node, node to 2)))
    }
}
