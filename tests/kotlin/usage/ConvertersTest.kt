package usage

import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Assertions.assertSame
import org.junit.jupiter.api.Assertions.assertTrue
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows
import protocols.runtime.*
import protocols.supervisor.*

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
}
