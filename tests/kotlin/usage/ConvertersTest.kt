package usage

import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Assertions.assertSame
import org.junit.jupiter.api.Assertions.assertTrue
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows
import protocols.runtime.*
import protocols.supervisor.*
import java.math.BigDecimal
import java.time.Instant

private const val OLDEST = "2026-06-16"

/** The converters' interface. The conformance tests hold what they compute. */
class ConvertersTest {
    private val json = checkNotNull(javaClass.getResource("startup.json")).readText()
    private val startup = StartupDetails.fromJson(json)

    private fun Any?.at(vararg keys: String) = keys.fold(this) { tree, key -> (tree as Map<*, *>)[key] }

    @Test
    fun `the input is untouched and unaltered parts are shared`() {
        val message = JsonTree.parse(json)
        val result = Converter.convert(message, Versions.CURRENT, OLDEST)
        assertEquals(JsonTree.parse(json), message)
        assertEquals(listOf(Loss("/ti_context/arg_bindings", "2026-10-30", OLDEST, Loss.Kind.DROPPED)), result.losses)
        assertSame(message.at("ti_context", "dag_run"), result.value.at("ti_context", "dag_run"))
        assertSame(message, Converter.convert(message, Versions.CURRENT, "2026-12-01").value)
    }

    @Test
    fun `typed entry points take a type or a group`() {
        val old = Converter.encode(Message, startup, OLDEST)
        val expected = startup.copy(tiContext = startup.tiContext.copy(argBindings = Absent))
        assertEquals("StartupDetails", old.type)
        assertEquals(expected, Converter.decode(StartupDetails, old.value, OLDEST).value)
        assertEquals(expected, Converter.decode(ToRuntimeMessage, old.value, OLDEST).value)
    }

    @Test
    fun `a refusal names its place and step`() {
        val binding = XComArgBinding("rows", "extract").withMapIndex(0)
        val mapped = startup.copy(tiContext = startup.tiContext.withArgBindings(listOf(binding)))
        val refused = assertThrows<RefusedException> { Converter.encode(StartupDetails, mapped, OLDEST) }
        assertTrue(refused.pointer.startsWith("/ti_context/arg_bindings/0") && "SDK" in refused.reason)
        assertEquals(Versions.CURRENT to "2026-12-01", refused.from to refused.to)
        assertEquals(Versions.CURRENT, Converter.oldestVersion(mapped.toTree()))
        assertEquals(OLDEST, Converter.oldestVersion(startup.toTree()))
    }

    @Test
    fun `unknown names list the known ones`() {
        val tree = startup.toTree()
        assertEquals(Versions.KNOWN, assertThrows<UnknownVersionException> { Converter.convert(tree, Versions.CURRENT, "1999") }.known)
        for ((message, type) in listOf(mapOf("type" to "Nope") to null, mapOf("type" to listOf(1)) to null, tree to "Nope")) {
            assertTrue("GetXCom" in assertThrows<UnknownTypeException> { Converter.convert(message, Versions.CURRENT, OLDEST, type) }.known)
        }
    }

    @Test
    fun `an invalid message does not crash`() {
        for (junk in listOf(null, 3, "x", Any(), listOf(listOf(1)), mapOf("arg_bindings" to 3, "dag_run" to listOf(1), 1 to 2))) {
            val result = Converter.convert(mapOf("ti" to junk, "ti_context" to junk), Versions.CURRENT, OLDEST, "StartupDetails")
            assertEquals(junk, result.value.at("ti"))
        }
    }

    /** A converter of two versions, from the upgrade of its type T. */
    private fun converting(step: Step) =
        object : VersionConverter(listOf("1", "2")) {
            override fun upgradeTo(version: String) = Hop("1", "2", mapOf("T" to step))

            override fun downgradeFrom(version: String) = Hop("2", "1")

            override fun types() = listOf(Lifetime("T", "1"))
        }

    private fun upgraded(
        message: Any?,
        step: Step,
    ) = converting(step).convert(message, "1", "2", "T").value

    @Test
    fun `no tag and no type is an error`() {
        val error = assertThrows<UnknownTypeException> { converting {}.convert(emptyMap<String, Any?>(), "1", "2") }
        assertTrue("no tag, and no type" in error.message.orEmpty())
    }

    @Test
    fun `casts take native values`() {
        assertEquals(1500L, upgraded(Instant.ofEpochMilli(1500)) { toEpoch(1000, "no") })
        assertEquals("1970-01-01T00:00:01.5Z", upgraded(Instant.ofEpochMilli(1500)) { respellDateTime() })
        assertEquals(9999999999999999L, upgraded(BigDecimal("99999999999999.99")) { scale(100, 1, "no") })
    }

    @Test
    fun `a hook cannot alter the input`() {
        val clear: Hook = { fields, _, _ -> fields.also { (it["a"] as MutableList<*>).clear() } }
        val message = mapOf("a" to mutableListOf(1L))
        assertEquals(mapOf("a" to emptyList<Long>()), upgraded(message) { hook("clear", clear, listOf("a"), listOf("a"), allOf(), "no") })
        assertEquals(listOf(1L), message["a"])
    }
}
