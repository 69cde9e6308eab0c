package usage

import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test
import protocols.contract.*
import protocols.names.PairType
import protocols.runtime.*
import protocols.runtime.CodecException.Kind.INVALID
import protocols.runtime.CodecException.Kind.RANGE
import protocols.supervisor.XComResult
import java.math.BigDecimal
import java.time.Duration
import java.time.LocalDate
import java.time.OffsetDateTime
import java.util.Optional

class WritingTest {
    enum class Colour { RED }

    @JvmInline
    value class Id(
        val text: String,
    )

    data class Report(
        val id: Id,
        val isFinal: Boolean,
        val day: LocalDate,
        val at: OffsetDateTime,
        val total: BigDecimal,
        val item: Item,
    ) {
        private val secret = "hunter2"
    }

    class Loop {
        val next: Loop get() = this
    }

    private fun assertRefused(
        pointer: String,
        model: WireModel,
        kind: CodecException.Kind = INVALID,
    ) {
        val writers = listOf(WireModel::toTree, WireModel::toJson, WireModel::toJsonBytes, WireModel::toMessagePack)
        for (write in writers) assertFails(kind, pointer) { write(model) }
    }

    private fun assertFreeForm(
        json: String,
        value: Any?,
    ) {
        val result = XComResult("k", value)
        assertEquals(json, JsonTree.write(result.toTree()["value"]))
        assertEquals(json, JsonTree.write(XComResult.fromJson(result.toJson()).value))
        assertEquals(json, JsonTree.write(XComResult.fromMessagePack(result.toMessagePack()).value))
    }

    @Test
    fun `a model that its schema rejects is not written`() {
        assertRefused("/qty", Item(-5))
        assertRefused("/sku", Item(1, sku = "ABC-"))
        assertRefused("/expiry", Item(1, card = "4242"))
        assertRefused("/marks", Item(1, marks = listOf(Colour.RED, "RED")))
        assertRefused("/items", Basket(emptyList()))
        assertRefused("/items", Basket(listOf(Item(1), Item(1))))
        assertRefused("/items/1/qty", Basket(listOf(Item(1), Item(0))))
        assertRefused("/value/0/qty", XComResult("k", listOf(Item(0))))
        assertWrites("""{"items": [{"qty": 1}, {"qty": 1, "sku": "ABC-1"}]}""", Basket(listOf(Item(1), Item(1, sku = "ABC-1"))))
    }

    @Test
    fun `a bound holds at its very edge, both ways`() {
        val edges =
            listOf(
                Triple(Codecs.checked(Codecs.DOUBLE, exclusiveMinimum(0)), Double.MIN_VALUE, -0.0),
                Triple(Codecs.checked(Codecs.DOUBLE, allOf(minimum(0), exclusiveMaximum(1))), -0.0, 1.0),
                Triple(Codecs.checked(Codecs.LONG, maximum(9007199254740992)), 9007199254740992, 9007199254740993),
                Triple(Codecs.checked(Codecs.LONG, allOf(maximum(9), multipleOf(2))), 8L, 7L),
                Triple(Codecs.checked(Codecs.DECIMAL, maximum(0.1)), BigDecimal("0.1"), BigDecimal("0.100000000000000000001")),
                Triple(Codecs.checked(Codecs.STRING, allOf(minLength(2), maxLength(2))), "😀😀", "😀"),
                Triple(Codecs.checked(Codecs.STRING, allOf(pattern(regex("a")), pattern(regex("b")))), "ab", "aa"),
            )
        for ((item, good, bad) in edges) {
            val codec = Codecs.list<Any>(item)
            assertEquals(listOf(good), codec.fromJson(JsonOutput.text().write(codec, listOf(good))))
            assertFails(INVALID, "/0") { codec.fromJson(JsonTree.write(listOf(bad))) }
            assertFails(INVALID, "/0") { JsonOutput.text().write(codec, listOf(bad)) }
        }
    }

    @Test
    fun `an unknown branch cannot have a known tag`() {
        assertRefused("/parts/0/kind", Group(listOf(ShapeUnknown("circle"))))
    }

    @Test
    fun `an undeclared field cannot have a declared key`() {
        for (key in listOf("qty", "sku")) assertRefused("/$key", Item(1, extraFields = mapOf(key to 2)))
        assertRefused("/kind", Circle(extraFields = mapOf("kind" to "group")))
    }

    @Test
    fun `a value that JSON lacks is not written`() {
        assertRefused("/value/a/0", XComResult("k", mapOf("a" to listOf(Double.NaN))))
        assertRefused("/1", PairType("a", extraItems = listOf("c")))
        assertRefused("/key", XComResult("a\uD800", null))
        for (value in listOf(Any(), Loop(), byteArrayOf(1), mapOf(1 to 2), Present(1), Optional.of(1), Duration.ZERO)) {
            assertRefused("/value", XComResult("k", value))
        }
    }

    @Test
    fun `a free-form decimal is never rounded`() {
        val digits = "0.12345678901234567890123"
        assertEquals("[$digits]", JsonTree.write(listOf(BigDecimal(digits))))
        assertFails(RANGE, "/value") { XComResult("k", BigDecimal(digits)).toMessagePack() }
        assertRefused("/value", XComResult("k", BigDecimal("1e999")), RANGE)
        assertFreeForm("[19.99,9007199254740993,0.1]", listOf(BigDecimal("19.99"), BigDecimal("9007199254740993"), 0.1f))
    }

    @Test
    fun `a free-form value takes the user's own objects`() {
        assertFreeForm("""["RED",[1,2],["a"],[3],"c"]""", listOf(Colour.RED, intArrayOf(1, 2), arrayOf("a"), setOf(3), 'c'))
        assertFreeForm("""{"a":[1,null,2.5]}""", mapper.readTree("""{"a": [1, null, 2.5]}"""))
        val at = OffsetDateTime.parse("2027-01-02T03:04+01:00")
        assertFreeForm(
            """{"id":"r","isFinal":true,"day":"2027-01-02","at":"2027-01-02T03:04:00+01:00","total":1.5,"item":{"qty":1}}""",
            Report(Id("r"), true, at.toLocalDate(), at, BigDecimal("1.5"), Item(1)),
        )
    }

    @Test
    fun `a large message is written whole, wherever its chunks end`() {
        for (shift in 0..8) {
            val tree = listOf("a".repeat(shift), List(200_000) { listOf(1) }, "b".repeat(900_000), true)
            assertEquals(mapper.writeValueAsString(tree), JsonOutput.utf8().write(Codecs.JSON, tree).decodeToString())
        }
    }

    @Test
    fun `every character and every length of text survives`() {
        val all = buildString { (0..0x10FFFF).filter { it !in 0xD800..0xDFFF }.forEach(::appendCodePoint) }
        for (text in listOf(all) + (0..1200).flatMap { listOf("a".repeat(it), "\n".repeat(it) + "é") }) {
            val tree = listOf(mapOf(text.take(999) to text), emptyList<Any>(), emptyMap<String, Any>())
            assertEquals(tree, mapper.readValue(JsonTree.write(tree), List::class.java))
        }
    }
}
